//! Writing what the member may read to a file, unencrypted.
//!
//! Writing takes time. So the file takes its name only after its contents have been authorised again, and noted
//! for receipts.

use std::io::{self, BufRead, BufReader, Seek, Write};

use carrel_access::{NewFile, Outlet, Place, Revisions, Scope, sql};
use carrel_exchange::Format;
use carrel_index::{SketchKey, Trace};
use sha2::{Digest, Sha256};

use super::conversion::{self, Outgoing};
use crate::base::api::*;
use crate::base::error::{Fault, Result};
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
pub(super) struct Export {
    file: NewFile,
    /// As they were before any of it was read.
    revisions: Revisions,
    /// Items of the desk too. Each with the documents that it quotes, and the number of its messages that were withheld.
    pub conversations: Vec<(Place, Vec<DocumentId>, usize)>,
    pub documents: Vec<(DocumentId, Action)>,
    pub memories: Vec<MemoryId>,
    /// About what it takes on its disk, where a failure would end the writing early.
    pub bytes: u64,
    key: SketchKey,
    /// Of the conversations and memories in it. `None` for a saved original, which is known as its document.
    traces: Option<Vec<Trace>>,
    /// What the files in an archive are known by once it is unpacked, where a trace may not tell them.
    pub members: Vec<Vec<u8>>,
}

impl Export {
    pub(super) async fn begin(call: &Call, ticket: Ticket) -> Result<(Self, Outlet)> {
        call.read().await?;
        let (file, mut scope) = (call.begin_file(ticket).await?, call.read().await?);
        scope.require_replaceable(&copies::located(file.path())).await?;
        let (revisions, key, traces) = (scope.revisions().await?, scope.sketch_key().await?, Some(Vec::new()));
        let out = file.outlet()?;
        Ok((
            Self {
                file,
                revisions,
                conversations: Vec::new(),
                documents: Vec::new(),
                memories: Vec::new(),
                bytes: 0,
                key,
                traces,
                members: Vec::new(),
            },
            out,
        ))
    }

    pub(super) fn trace<'a>(&mut self, stamp: &str, texts: impl IntoIterator<Item = &'a str>) {
        self.traces.get_or_insert_default().push(Trace::of(&self.key, stamp, &mut texts.into_iter()));
    }

    pub(super) async fn take(
        &mut self,
        call: &Call,
        id: ConversationId,
        format: ExportFormat,
    ) -> Result<carrel_exchange::Conversation> {
        let mut scope = call.read_in(id).await?;
        let Outgoing { id, contents, quoted } = conversion::read(&mut scope).await?;
        if !scope.is_temporary() {
            // The other formats have the words of Markdown.
            let format = if format == ExportFormat::Json { Format::Json } else { Format::Markdown };
            let texts = contents.current_branch().into_iter().map(|message| message.text.as_str());
            self.trace(&carrel_exchange::stamp(format, &contents), texts);
        }
        call.note(|details| details.sources.extend(&quoted));
        let withheld = contents.messages.iter().filter(|message| message.withheld).count();
        self.conversations.push((id.into(), quoted.into_iter().collect(), withheld));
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
            // Which of its rows are the member's may have changed.
            is_readable &=
                scope.query(sql!("SELECT 1 FROM readable WHERE id = ? AND is_whole")).bind(id).exists().await?;
        }
        if is_readable { Ok(()) } else { Err(Fault::ExportOvertaken) }
    }

    pub(super) async fn finish(mut self, call: &Call, out: Outlet) -> Result<()> {
        let bytes = self.bytes.max(out.length());
        if let Err(error) = tokio::task::spawn_blocking(|| out.finish()).await? {
            return Err(self.file.lacks_room(&error, bytes).map_or(Fault::Write(error), Fault::from));
        }
        tracing::debug!(step = "written", "export");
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
        // On a full disk or from a damaged workspace, an export is how the user gets their work out. So it does not depend
        // on being noted.
        let is_of_the_disk = |fault: &Fault| matches!(fault.code(), Code::Storage | Code::Damaged);
        let mut scope = match call.write().await {
            Err(fault) if is_of_the_disk(&fault) => call.read().await?,
            scope => scope?,
        };
        if !scope.revisions().await?.has_same_rights(&self.revisions) {
            match self.authorise(&mut scope).await {
                Err(fault) if matches!(fault.code(), Code::NotFound | Code::Forbidden) => Err(Fault::ExportOvertaken),
                authorised => authorised,
            }?;
        }
        // Erasing a conversation changes no right.
        for (id, ..) in &self.conversations {
            scope.enter(*id).await?;
        }
        match self.note(scope, &digest).await {
            Err(fault) if is_of_the_disk(&fault) => {
                tracing::warn!("an export was not noted, so no receipt will name it")
            }
            noted => noted?,
        }
        writing(|| self.file.finish()).await
    }

    async fn note(&mut self, mut scope: Scope<'_>, digest: &[u8]) -> Result<()> {
        scope.require_writer()?;
        let path = self.file.path();
        for (place, quoted, _) in &self.conversations {
            // Nothing stays of a temporary chat, its file's name included.
            scope.enter(*place).await?;
            let Some(id) = &place.id().filter(|_| !scope.is_temporary()) else { continue };
            copies::note(&mut scope, CopyKind::Export, path, Item::Conversation(*id), None).await?;
            for document in quoted {
                copies::note(&mut scope, CopyKind::Export, path, Item::Document(*document), Some(*id)).await?;
            }
        }
        for (id, _) in &self.documents {
            copies::note(&mut scope, CopyKind::Export, path, Item::Document(*id), None).await?;
        }
        if let Some(traces) = self.traces.take() {
            scope.note_export(digest, traces).await?;
        }
        for member in &self.members {
            scope.note_export(member, Vec::new()).await?;
        }
        Ok(scope.commit().await?)
    }
}

pub(super) async fn writing<T: Send + 'static>(work: impl FnOnce() -> io::Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await?.map_err(Fault::Write)
}

pub(crate) async fn conversation(call: &Call, request: ExportConversation) -> Result<()> {
    call.read_in(request.conversation).await?;
    let (mut export, mut out) = Export::begin(call, request.ticket).await?;
    let contents = export.take(call, request.conversation, request.format).await?;
    let out = writing(move || carrel_exchange::write(request.format.into(), &contents, &mut out).map(|()| out)).await?;
    export.finish(call, out).await
}

pub(crate) async fn original(call: &Call, request: SaveOriginal) -> Result<()> {
    let mut scope = call.read().await?;
    let original = documents::original(call, &mut scope, request.document, request.revision).await?;
    let is_earlier = documents::is_earlier(&mut scope, request.document, request.revision).await?;
    drop(scope);
    let (mut export, mut out) = Export::begin(call, request.ticket).await?;
    export.documents.push((request.document, if is_earlier { Action::Manage } else { Action::Download }));
    (export.traces, export.bytes) = (None, original.length);
    let mut pieces = original.pieces();
    while !out.has_failed()
        && let Some(piece) = pieces.next().await?
    {
        out = writing(move || out.write_all(&piece).map(|()| out)).await?;
    }
    export.finish(call, out).await
}
