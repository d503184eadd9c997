//! A member with an open session.

use carrel_core::{Error, Operation, Sink};
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::task::JoinHandle;

use super::*;

#[derive(Clone)]
pub struct Person {
    pub lab: Lab,
    pub handle: Handle,
    pub workspace: WorkspaceId,
    pub id: MemberId,
}

/// An answer that the model has begun and is holding back.
pub struct Slow {
    pub conversation: ConversationId,
    pub shown: String,
    pub progress: UnboundedReceiver<Progress>,
    pub result: JoinHandle<Result<Answer, Error>>,
}

impl Person {
    pub async fn new(lab: &Lab, handle: Handle) -> Self {
        let session = lab.app.call(Some(handle), DescribeSession {}, Sink::default()).await.unwrap();
        Self { lab: lab.clone(), handle, workspace: session.workspace.id, id: session.member }
    }

    pub async fn call<O: Operation>(&self, request: O) -> Result<O::Response, Error> {
        self.lab.app.call(Some(self.handle), request, Sink::default()).await
    }

    pub async fn ok<O: Operation>(&self, request: O) -> O::Response {
        self.call(request).await.unwrap_or_else(|error| panic!("{} failed: {error}", O::NAME))
    }

    pub async fn refused<O: Operation>(&self, request: O) -> Code {
        self.call(request).await.err().unwrap_or_else(|| panic!("{} was not refused", O::NAME)).code()
    }

    /// A call by name, which is shorter for requests with many optional fields.
    pub async fn send(&self, operation: &str, request: Value) -> Result<Value, Code> {
        self.lab
            .app
            .dispatch(operation, Some(self.handle), request, Sink::default())
            .await
            .map_err(|error| error.code())
    }

    pub fn adding(&self, path: std::path::PathBuf, folder: &str) -> StartImport {
        StartImport {
            ticket: self.lab.app.offer(vec![path]),
            folder: None,
            subfolder: Some(folder.into()),
            password: None,
            encoding: None,
            owner_column: None,
            key_column: None,
        }
    }

    /// Starts an import or a revision, reads its files, and says what became of each.
    pub async fn import(&self, request: impl Operation<Response = ImportId>) -> Vec<FileOutcome> {
        self.finish(self.ok(request).await).await
    }

    pub async fn finish(&self, import: ImportId) -> Vec<FileOutcome> {
        self.ok(FinishImport { import }).await;
        self.ok(ListImportFiles { import, problems_only: false }).await
    }

    /// What a scan of the watched folders reports.
    pub async fn scan(&self) -> Vec<FileOutcome> {
        let mut outcomes = Vec::new();
        for import in self.ok(ScanWatches {}).await {
            outcomes.extend(self.finish(import).await);
        }
        outcomes
    }

    pub async fn watch(&self, directory: &str) -> Vec<FileOutcome> {
        self.ok(WatchFolder { ticket: self.lab.app.offer(vec![self.lab.directory(directory)]), folder: None }).await;
        self.scan().await
    }

    pub async fn add_directory(&self, directory: &str) -> Vec<FileOutcome> {
        self.import(self.adding(self.lab.path(directory), "")).await
    }

    pub async fn update(&self, document: DocumentId, mut change: Value) {
        change["document"] = json!(document);
        self.send("update_document", change).await.unwrap();
    }

    /// Each document's folder and name.
    pub async fn paths(&self) -> Vec<String> {
        self.documents().await.iter().map(|document| format!("{}/{}", document.folder, document.name)).collect()
    }

    pub async fn add(&self, folder: &str, name: &str, text: &str) -> DocumentId {
        let outcome = self.import(self.adding(self.lab.file(name, text), folder)).await.remove(0);
        outcome.id.unwrap_or_else(|| panic!("{outcome:?}"))
    }

    /// Adds a CSV file whose column `owner` names each row's owner.
    pub async fn add_table(&self, folder: &str, name: &str, text: &str) -> FileOutcome {
        let request =
            StartImport { owner_column: Some("owner".into()), ..self.adding(self.lab.file(name, text), folder) };
        self.import(request).await.remove(0)
    }

    pub async fn issue(&self, targets: &[Target], action: Action) -> IssuedPass {
        self.ok(IssuePass { name: "editor".into(), targets: targets.into(), action, until: in_milliseconds(3_600_000) })
            .await
    }

    pub async fn revise(&self, document: DocumentId, text: &str) {
        let ticket = self.lab.app.offer(vec![self.lab.file("next version.txt", text)]);
        let outcome = self.import(StartRevision { document, ticket, password: None, encoding: None }).await.remove(0);
        assert_eq!(outcome.status, FileStatus::Updated);
    }

    pub async fn folder(&self, path: &str) -> FolderId {
        self.ok(CreateFolder { parent: None, path: path.into() }).await
    }

    /// Adds a member, whose passphrase is `PASSPHRASE` and their name, and unlocks for them.
    pub async fn invite(&self, name: &str) -> Self {
        let passphrase = format!("{PASSPHRASE} {name}");
        self.ok(AddMember { name: name.into(), passphrase: passphrase.as_str().into() }).await;
        self.lab.unlock(self.workspace, name, &passphrase).await.unwrap()
    }

    pub async fn rule(&self, effect: Effect, who: &Self, action: Action, target: Target) -> RuleId {
        self.ok(SetRule { subject: Subject::Member(who.id), target, effect, action, until: None }).await
    }

    pub async fn share(&self, who: &Self, document: DocumentId) -> RuleId {
        self.rule(Effect::Allow, who, Action::Read, Target::Document(document)).await
    }

    pub async fn search(&self, query: &str) -> Vec<SearchResult> {
        self.ok(Search { query: query.into(), limit: Some(100), mode: Some(SearchMode::Keyword) }).await.results
    }

    pub async fn finds(&self, secret: &str) -> bool {
        dump(self.search(secret).await).contains(secret)
    }

    pub async fn documents(&self) -> Vec<Document> {
        self.ok(ListDocuments::default()).await
    }

    pub async fn ask(&self, question: &str) -> Answer {
        self.ok(asking(question, None)).await
    }

    pub async fn follow_up(&self, conversation: ConversationId, question: &str) -> Answer {
        self.ok(asking(question, Some(conversation))).await
    }

    pub async fn messages(&self, conversation: ConversationId) -> Vec<Message> {
        self.ok(showing(conversation)).await.messages
    }

    pub async fn choose(&self, conversation: ConversationId, sources: Sources) {
        self.send("update_conversation", json!({ "conversation": conversation, "sources": sources })).await.unwrap();
    }

    pub async fn attach(&self, conversation: ConversationId, name: &str, text: &str) -> DocumentId {
        let ticket = self.lab.app.offer(vec![self.lab.file(name, text)]);
        self.ok(AttachFiles { conversation, ticket, password: None, encoding: None }).await[0].id.unwrap()
    }

    pub async fn remember(&self, text: &str) -> MemoryId {
        self.ok(AddMemory { text: text.into(), ..Default::default() }).await.id
    }

    pub async fn set_context(&self, tokens: u32) {
        let settings = ChatSettings { context_tokens: Some(tokens), ..self.ok(GetChatSettings {}).await };
        self.ok(SetChatSettings { settings }).await;
    }

    pub async fn export(&self, conversation: ConversationId, format: ExportFormat) -> String {
        let path = self.lab.file(&format!("export-{conversation}"), "");
        self.ok(ExportConversation { conversation, format, ticket: self.lab.app.offer_to_replace(path.clone()) }).await;
        std::fs::read_to_string(path).unwrap()
    }

    pub async fn add_file(&self, name: &str, bytes: &[u8]) -> FileOutcome {
        self.import(self.adding(self.lab.file(name, bytes), "")).await.remove(0)
    }

    pub async fn original(&self, document: DocumentId) -> Result<Vec<u8>, Code> {
        let path = self.lab.directory("saved").join(marker());
        let request = SaveOriginal { document, revision: None, ticket: self.lab.app.offer(vec![path.clone()]) };
        self.call(request).await.map(|()| std::fs::read(path).unwrap()).map_err(|error| error.code())
    }

    pub async fn back_up(&self, name: &str) -> std::path::PathBuf {
        let path = self.lab.directory("backups").join(name);
        self.ok(BackUp { ticket: self.lab.app.offer(vec![path.clone()]) }).await;
        path
    }

    pub async fn conversations(&self) -> Vec<ConversationEntry> {
        self.ok(ListConversations::default()).await
    }

    /// Asks, and returns once the first words are shown.
    pub async fn ask_slowly(&self, question: &str) -> Slow {
        self.lab.echo.hold(true);
        let (sender, mut progress) = mpsc::unbounded_channel();
        let (me, request) = (self.clone(), asking(question, None));
        let sink = Sink::new(move |news| drop(sender.send(news)));
        let result = tokio::spawn(async move { me.lab.app.call(Some(me.handle), request, sink).await });
        let Some(Progress::Asked { conversation }) = eventually(progress.recv()).await else { panic!("not asked") };
        let text = loop {
            if let Progress::Answer { text, .. } = eventually(progress.recv()).await.expect("nothing shown") {
                break text;
            }
        };
        Slow { conversation, shown: text, progress, result }
    }
}

impl Slow {
    /// Its result, and all that was shown after the first words.
    pub async fn end(mut self) -> (Result<Answer, Code>, String) {
        let result = eventually(self.result).await.unwrap().map_err(|error| error.code());
        (result, std::iter::from_fn(|| self.progress.try_recv().ok()).map(dump).collect())
    }
}
