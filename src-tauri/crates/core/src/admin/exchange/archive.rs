//! Exporting many conversations, or all that a member may read, to one zip. Damage keeps out only what it has hit.

use std::io;

use carrel_access::{Mend, Outlet, sql};
use carrel_exchange::Archive;
use carrel_words::words;
use sha2::{Digest, Sha256};

use super::export::{Export, writing};
use crate::admin::damage;
use crate::base::api::*;
use crate::base::error::Result;
use crate::chat::memory;
use crate::desk::items;
use crate::library::{copies, documents};
use crate::session::Call;

#[derive(sqlx::FromRow)]
struct Listed {
    id: DocumentId,
    folder: String,
    name: String,
    revision: u32,
    is_current: bool,
    level: Action,
    bytes: u64,
}

impl Listed {
    fn folders(&self) -> Vec<String> {
        let earlier = ["earlier revisions"].into_iter().filter(|_| !self.is_current);
        ["documents"].into_iter().chain(self.folder.split_terminator('/')).chain(earlier).map(String::from).collect()
    }

    fn file_name(&self, ending: &str) -> String {
        let name = format!("{}{ending}", self.name);
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        if self.is_current { name.clone() } else { format!("{stem} (revision {}){extension}", self.revision) }
    }

    fn in_words(&self) -> carrel_words::Words {
        let path = format!("{}/{}", self.folder, self.name);
        damage::document(path.trim_start_matches('/'), Some(self.revision).filter(|_| !self.is_current))
    }
}

/// An archive that is written off the async threads.
struct Zip(Option<Archive<Outlet>>);

impl Zip {
    async fn change(
        &mut self,
        step: impl FnOnce(&mut Archive<Outlet>) -> io::Result<()> + Send + 'static,
    ) -> Result<()> {
        let mut archive = self.0.take().expect("an error ends the export");
        self.0 = Some(writing(move || step(&mut archive).map(|()| archive)).await?);
        Ok(())
    }

    async fn begin(&mut self, document: &Listed, ending: &str, length: u64) -> Result<()> {
        let (folders, name) = (document.folders(), document.file_name(ending));
        self.change(move |zip| zip.begin_file(&Vec::from_iter(folders.iter().map(String::as_str)), &name, length)).await
    }

    fn out(&self) -> Option<&Outlet> {
        self.0.as_ref().and_then(Archive::out)
    }

    async fn add_original(&mut self, call: &Call, document: &Listed) -> Result<()> {
        let original = documents::original(call, &mut call.read().await?, document.id, Some(document.revision)).await?;
        self.begin(document, "", original.length).await?;
        let mut pieces = original.pieces();
        while !self.out().is_some_and(Outlet::has_failed) {
            match pieces.next().await {
                Ok(Some(piece)) => self.change(move |zip| zip.add_bytes(&piece)).await?,
                Ok(None) => break,
                Err(fault) => return self.change(Archive::drop_file).await.and(Err(fault)),
            }
        }
        Ok(())
    }

    async fn add_text(&mut self, call: &Call, document: &Listed) -> Result<()> {
        call.note_source(document.id);
        let pages = documents::pages(&mut call.read().await?, document.id, document.revision).await?;
        let text = DocumentText { pages }.to_string();
        self.begin(document, ".txt", text.len() as u64).await?;
        self.change(move |zip| zip.add_bytes(text.as_bytes())).await
    }
}

/// `None` for what is damaged. If the damage has cost nothing, it is mended and `$read` runs again.
macro_rules! unless_damaged {
    ($call:expr, $read:expr) => {{
        let outcome = match $read.await {
            Err(fault) if fault.is_damage() && $call.mend(Mend::WithoutLoss).await.unwrap_or(false) => $read.await,
            outcome => outcome,
        };
        match outcome {
            Err(fault) if fault.code() == Code::Damaged => None,
            outcome => Some(outcome?),
        }
    }};
}

pub(crate) async fn write(call: &Call, request: ExportArchive) -> Result<Exported> {
    let (is_whole, mut scope) = (request.conversations.is_none(), call.read().await?);
    let (conversations, documents): (Vec<ConversationId>, Vec<Listed>) = match request.conversations {
        Some(chosen) => (chosen, Vec::new()),
        None => {
            let sql =
                sql!("SELECT id FROM conversations WHERE session IS NULL AND head IS NOT NULL ORDER BY created_at");
            let conversations = scope.query(sql).all().await?.into_iter().map(|(id,)| id).collect();
            let sql = sql!(
                "SELECT d.id, d.folder, iif(is_current, d.name, r.file_name) AS name, r.number AS revision, is_current, d.level, r.bytes
                 FROM readable d CROSS JOIN revisions r ON r.document_id = d.id
                 WHERE conversation_id IS NULL OR conversation_id IN (SELECT id FROM conversations) ORDER BY is_current DESC, r.id"
            );
            (conversations, scope.query(sql).all().await?)
        }
    };
    let mut left_out = damage::losses(&mut scope, false).await?;
    left_out.retain(|lost| matches!(lost.item, Some(Item::Conversation(id)) if conversations.contains(&id)));
    drop(scope);

    let (mut export, out) = Export::begin(call, request.ticket).await?;
    let (mut zip, mut exported) = (Zip(Some(Archive::new(out))), Exported { left_out, ..Exported::default() });
    let total = (conversations.len() + documents.len()) as u32;
    let mut progress = (1..).map(|done| Progress::Export { done, total });
    for (id, progress) in conversations.into_iter().zip(&mut progress) {
        if let Some(contents) = unless_damaged!(call, export.take(call, id, request.format)) {
            zip.change(move |zip| zip.add_conversation(request.format.into(), &contents)).await?;
            exported.conversations += 1;
        } else {
            let (title,): (String,) =
                call.read().await?.query(sql!("SELECT title FROM conversations WHERE id = ?")).bind(id).one().await?;
            exported.left_out.push(Lost::new(Some(Item::Conversation(id)), words!(damage.conversation, title)));
        }
        call.report(progress);
    }
    export.bytes = zip.out().map_or(0, Outlet::length) + documents.iter().map(|document| document.bytes).sum::<u64>();
    for (document, progress) in documents.iter().zip(progress) {
        let (action, item) = (document.level.min(Action::Download), Some(Item::Document(document.id)));
        export.documents.push((document.id, if document.is_current { action } else { Action::Manage }));
        if action == Action::Download && unless_damaged!(call, zip.add_original(call, document)).is_some() {
            exported.originals += 1;
        } else {
            let original =
                (action == Action::Download).then(|| words!(damage.original, document = document.in_words()));
            let has_text = unless_damaged!(call, zip.add_text(call, document)).is_some();
            let text = (!has_text).then(|| words!(damage.text, document = document.in_words()));
            exported.texts += u32::from(has_text);
            exported.left_out.extend(original.into_iter().chain(text).map(|what| Lost::new(item, what)));
        }
        call.report(progress);
    }
    if is_whole {
        for DeskItem { id, kind, title, .. } in items::list(call, ListDesk {}).await? {
            let (folder, format, ending) = match kind {
                DeskKind::Review => ("reviews", TableFormat::Xlsx, "xlsx"),
                DeskKind::Note => ("notes", TableFormat::Docx, "docx"),
                DeskKind::Chronology => ("chronologies", TableFormat::Xlsx, "xlsx"),
            };
            let Some(bytes) = unless_damaged!(call, export.take_from_desk(call, id, format)) else {
                exported.left_out.push(Lost::new(None, words!(general.quoted, text = title)));
                continue;
            };
            export.members.push(Sha256::digest(&bytes).to_vec());
            zip.change(move |zip| zip.add_file(&[folder], &format!("{title}.{ending}"), &bytes)).await?;
            exported.desk += 1;
        }
        let memories = unless_damaged!(call, memory::list(call, ListMemories {}));
        exported.left_out.extend(memories.is_none().then(|| Lost::new(None, words!(damage.memories))));
        let memories =
            Vec::from_iter(memories.into_iter().flatten().filter(|memory| memory.standing < Standing::Withheld));
        export.memories = memories.iter().map(|memory| memory.id).collect();
        let text: String = memories.iter().rev().map(|memory| format!("{}\n\n", memory.text)).collect();
        if !text.is_empty() {
            export.trace("", [text.as_str()]);
            export.members.push(copies::of_memories(text.len() as u64));
            zip.change(move |zip| zip.add_file(&[], copies::MEMORIES, text.as_bytes())).await?;
        }
    }
    if !exported.left_out.is_empty() {
        let list: String = exported.left_out.iter().map(|lost| format!("{}\n", lost.what)).collect();
        zip.change(move |zip| zip.add_file(&[], "left out because of damage.txt", list.as_bytes())).await?;
    }
    let out = writing(|| zip.0.expect("an error ends the export").finish()).await?;
    export.finish(call, out).await.map(|()| exported)
}
