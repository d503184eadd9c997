//! Writing what the member may read to a file, unencrypted.
//!
//! Writing takes time. So the file takes its name only after its contents have been authorised again, and noted
//! for receipts.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use carrel_access::{NewFile, Revisions, Scope, sql};
use carrel_exchange::{Archive, Format};
use carrel_index::{Hashes, Sketch, SketchKey};
use sha2::{Digest, Sha256};

use super::conversion::{self, Outgoing};
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::chat::memory;
use crate::library::{copies, documents};
use crate::session::Call;

impl From<ExportFormat> for Format {
    fn from(format: ExportFormat) -> Self {
        match format {
            ExportFormat::Markdown => Self::Markdown,
            ExportFormat::Html => Self::Html,
            ExportFormat::Docx => Self::Docx,
            ExportFormat::Json => Self::Json,
        }
    }
}

/// A file that is being written, and what has gone into it.
struct Export {
    file: NewFile,
    /// As they were before any of it was read.
    revisions: Revisions,
    /// Each with the documents that it quotes, and the number of its messages that were withheld.
    conversations: Vec<(ConversationId, Vec<DocumentId>, usize)>,
    documents: Vec<(DocumentId, Action)>,
    memories: Vec<MemoryId>,
    key: SketchKey,
    /// Of the conversations and memories in it. `None` for a saved original, which is known as its document.
    sketches: Option<Vec<Sketch>>,
}

impl Export {
    async fn begin(call: &Call, ticket: Ticket) -> Result<(Self, BufWriter<File>)> {
        let (mut scope, file) = (call.read().await?, call.files().create(ticket)?);
        scope.require_replaceable(&copies::located(file.path())).await?;
        let (revisions, key, sketches) = (scope.revisions().await?, scope.sketch_key().await?, Some(Vec::new()));
        let out = BufWriter::new(file.open()?);
        Ok((
            Self {
                file,
                revisions,
                conversations: Vec::new(),
                documents: Vec::new(),
                memories: Vec::new(),
                key,
                sketches,
            },
            out,
        ))
    }

    fn sketch<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) {
        self.sketches.get_or_insert_default().push(Hashes::of(&self.key, texts).sketch());
    }

    async fn take(
        &mut self,
        call: &Call,
        id: ConversationId,
        format: ExportFormat,
    ) -> Result<carrel_exchange::Conversation> {
        let mut scope = call.read_in(id).await?;
        let Outgoing { id, contents, quoted } = conversion::read(&mut scope).await?;
        if !scope.is_temporary() {
            self.sketch(contents.current_branch().into_iter().map(|message| message.text.as_str()));
            // In a short one, most words are headings and sources. The other formats have those of Markdown.
            let mut written = Vec::new();
            carrel_exchange::write(
                if format == ExportFormat::Json { Format::Json } else { Format::Markdown },
                &contents,
                &mut written,
            )?;
            self.sketch([&*String::from_utf8_lossy(&written)]);
        }
        call.note(|details| details.sources.extend(&quoted));
        let withheld = contents.messages.iter().filter(|message| message.withheld).count();
        self.conversations.push((id, quoted.into_iter().collect(), withheld));
        Ok(contents)
    }

    /// Fails if the member has lost the right to anything in it.
    async fn authorise(&self, scope: &mut Scope<'_>) -> Result<()> {
        scope.judge().await?;
        let sql = sql!(
            "SELECT count(*) FROM json_each(?) JOIN memories m ON m.id = unhex(value, '-') WHERE standing < {withheld}"
        );
        let (memories,): (u32,) = scope.query(sql).bind(serde_json::to_string(&self.memories)?).one().await?;
        let mut is_readable = memories as usize == self.memories.len();
        for (id, _, withheld) in &self.conversations {
            scope.enter(*id).await?;
            scope.judge().await?;
            let (now,): (u32,) =
                scope.query(sql!("SELECT count(*) FROM messages WHERE standing >= {withheld}")).one().await?;
            is_readable &= now as usize == *withheld;
        }
        for (id, action) in &self.documents {
            scope.require_document(*id, *action).await?;
        }
        if is_readable { Ok(()) } else { Err(Fault::ExportOvertaken) }
    }

    async fn finish(mut self, call: &Call) -> Result<()> {
        let (mut written, mut digest) = (self.file.open()?, Sha256::new());
        let hashing = move || {
            written.rewind()?;
            let mut reader = BufReader::with_capacity(1 << 20, written);
            while let length @ 1.. = reader.fill_buf().inspect(|bytes| digest.update(bytes))?.len() {
                reader.consume(length);
            }
            Ok(digest.finalize())
        };
        let digest = writing(hashing).await?;
        let (mut scope, path) = (call.write().await?, self.file.path());
        if !scope.revisions().await?.has_same_rights(&self.revisions) {
            match self.authorise(&mut scope).await {
                Err(fault) if matches!(fault.code(), Code::NotFound | Code::Forbidden) => Err(Fault::ExportOvertaken),
                authorised => authorised,
            }?;
        }
        for (id, quoted, _) in &self.conversations {
            // Erasing a conversation changes no right. Nothing stays of a temporary chat, its file's name included.
            scope.enter(*id).await?;
            if scope.is_temporary() {
                continue;
            }
            copies::note(&mut scope, CopyKind::Export, path, Item::Conversation(*id), None).await?;
            for document in quoted {
                copies::note(&mut scope, CopyKind::Export, path, Item::Document(*document), Some(*id)).await?;
            }
        }
        for (id, _) in &self.documents {
            copies::note(&mut scope, CopyKind::Export, path, Item::Document(*id), None).await?;
        }
        if let Some(sketches) = self.sketches.take() {
            scope.note_export(&digest, sketches).await?;
        }
        // On a full disk, an export is how the user gets their work out. So it does not depend on the note.
        match scope.commit().await.map_err(Fault::from) {
            Err(fault) if fault.code() == Code::Storage => {
                tracing::warn!("an export was not noted, so no receipt will name it")
            }
            noted => noted?,
        }
        writing(|| self.file.finish()).await
    }
}

async fn writing<T: Send + 'static>(work: impl FnOnce() -> io::Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await?.map_err(Fault::Write)
}

pub(crate) async fn conversation(call: &Call, request: ExportConversation) -> Result<()> {
    call.read_in(request.conversation).await?;
    let (mut export, mut out) = Export::begin(call, request.ticket).await?;
    let contents = export.take(call, request.conversation, request.format).await?;
    writing(move || carrel_exchange::write(request.format.into(), &contents, &mut out).and_then(|()| out.flush()))
        .await?;
    export.finish(call).await
}

pub(crate) async fn original(call: &Call, request: SaveOriginal) -> Result<()> {
    call.read().await?.require_document(request.document, Action::Download).await?;
    let (mut export, mut out) = Export::begin(call, request.ticket).await?;
    let bytes = documents::original(call, &mut call.read().await?, request.document, request.revision).await?;
    let sql = sql!("SELECT 1 FROM documents WHERE id = ? AND revision > ?");
    let is_earlier = call.read().await?.query(sql).bind(request.document).bind(request.revision).exists().await?;
    export.documents.push((request.document, if is_earlier { Action::Manage } else { Action::Download }));
    export.sketches = None;
    writing(move || out.write_all(&bytes).and_then(|()| out.flush())).await?;
    export.finish(call).await
}

#[derive(sqlx::FromRow)]
struct Listed {
    id: DocumentId,
    folder: String,
    name: String,
    revision: u32,
    is_current: bool,
    level: Action,
}

type Zip = Archive<BufWriter<File>>;

pub(crate) async fn archive(call: &Call, request: ExportArchive) -> Result<Exported> {
    let (is_whole, mut scope) = (request.conversations.is_none(), call.read().await?);
    let (conversations, documents): (Vec<ConversationId>, Vec<Listed>) = match request.conversations {
        Some(chosen) => (chosen, Vec::new()),
        None => {
            let sql =
                sql!("SELECT id FROM conversations WHERE session IS NULL AND head IS NOT NULL ORDER BY created_at");
            let conversations = scope.query(sql).all().await?.into_iter().map(|(id,)| id).collect();
            let sql = sql!(
                "SELECT d.id, d.folder, iif(is_current, d.name, r.file_name) AS name, r.number AS revision, is_current, d.level
                 FROM readable d CROSS JOIN revisions r ON r.document_id = d.id
                 WHERE conversation_id IS NULL OR conversation_id IN (SELECT id FROM conversations) ORDER BY is_current DESC, r.id"
            );
            (conversations, scope.query(sql).all().await?)
        }
    };
    drop(scope);

    let (mut export, out) = Export::begin(call, request.ticket).await?;
    let (mut zip, mut exported, total) =
        (Archive::new(out), Exported::default(), conversations.len() + documents.len());
    let report = |Exported { conversations, originals, texts }: &Exported| {
        call.report(Progress::Export { done: conversations + originals + texts, total: total as u32 });
    };
    for id in conversations {
        let contents = export.take(call, id, request.format).await?;
        zip = writing(move || zip.add_conversation(request.format.into(), &contents).map(|()| zip)).await?;
        exported.conversations += 1;
        report(&exported);
    }
    for document in documents {
        let action = document.level.min(Action::Download);
        *(if action == Action::Download { &mut exported.originals } else { &mut exported.texts }) += 1;
        export.documents.push((document.id, if document.is_current { action } else { Action::Manage }));
        zip = add_document(call, zip, document).await?;
        report(&exported);
    }
    if is_whole {
        let mut memories = memory::list(call, ListMemories {}).await?;
        memories.retain(|memory| memory.standing < Standing::Withheld);
        export.memories = memories.iter().map(|memory| memory.id).collect();
        let text: String = memories.iter().rev().map(|memory| format!("{}\n\n", memory.text)).collect();
        if !text.is_empty() {
            export.sketch([text.as_str()]);
            zip = writing(move || zip.add_file(&[], "memories.txt", text.as_bytes()).map(|()| zip)).await?;
        }
    }
    writing(|| zip.finish()?.flush()).await?;
    export.finish(call).await.map(|()| exported)
}

async fn add_document(call: &Call, mut zip: Zip, document: Listed) -> Result<Zip> {
    let Listed { id, folder, name, revision, is_current, level } = document;
    let mut scope = call.read().await?;
    let (name, bytes) = if level >= Action::Download {
        (name, documents::original(call, &mut scope, id, Some(revision)).await?)
    } else {
        call.note_source(id);
        (
            format!("{name}.txt"),
            DocumentText { pages: documents::pages(&mut scope, id, revision).await? }.to_string().into(),
        )
    };
    drop(scope);
    writing(move || {
        let earlier = ["earlier revisions"].into_iter().filter(|_| !is_current);
        let folders = Vec::from_iter(["documents"].into_iter().chain(folder.split_terminator('/')).chain(earlier));
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let name = if is_current { name.clone() } else { format!("{stem} (revision {revision}){extension}") };
        zip.add_file(&folders, &name, &bytes).map(|()| zip)
    })
    .await
}
