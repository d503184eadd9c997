//! Files that are attached to one conversation. Each is a document that no rule reaches and no list shows.

use std::path::PathBuf;

use carrel_access::{Scope, sql};
use carrel_words::words;
use secrecy::ExposeSecret;

use super::files::{self, Contents, Refusal};
use super::store::Revision;
use super::tables::Columns;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::library::copies;
use crate::library::originals::Readable;
use crate::session::{Call, jobs};

const MOST_AT_ONCE: usize = 20;

/// Those of the entered conversation.
pub(crate) async fn list(scope: &mut Scope<'_>) -> Result<Vec<Attachment>> {
    let sql = sql!(
        "SELECT d.id, d.name, r.page_count AS pages, r.bytes, NOT r.is_complete AS incomplete
               FROM readable d CROSS JOIN revisions r ON r.document_id = d.id
               WHERE d.conversation_id = (SELECT id FROM entered) ORDER BY r.id"
    );
    Ok(scope.query(sql).all().await?)
}

pub(crate) async fn attach(call: &Call, request: AttachFiles) -> Result<Vec<Attached>> {
    if call.read_in(request.conversation).await?.is_temporary() {
        return Err(Fault::Invalid(words!(temporary.no_attachment)));
    }
    let paths = call.files().redeem(request.ticket)?;
    if paths.len() > MOST_AT_ONCE || paths.iter().any(|path| path.is_dir()) {
        return Err(Fault::Invalid(words!(import.too_many_attachments)));
    }
    let mut outcomes = Vec::new();
    for path in paths {
        let name = files::name_of(&path);
        outcomes.push(match parse(call, path.clone(), &request).await? {
            Ok(revision) => {
                let mut scope = call.write_in(request.conversation).await?;
                let id = store(&mut scope, &name, revision).await?;
                copies::note(&mut scope, CopyKind::Original, &path, Item::Document(id), None).await?;
                scope.commit().await?;
                call.note_source(id);
                Attached { name, id: Some(id), code: None, message: None, message_words: None, retry: None }
            }
            Err(Refusal { code, words }) => {
                let retry = matches!(code, FileFault::NeedsPassword | FileFault::Encoding)
                    .then(|| call.files().offer(vec![path]));
                Attached {
                    name,
                    id: None,
                    code: Some(code),
                    message: Some(words.to_string()),
                    message_words: Some(words),
                    retry,
                }
            }
        });
    }
    call.session.jobs_due.notify_one();
    Ok(outcomes)
}

/// The inner error is the file's own.
async fn parse(call: &Call, path: PathBuf, request: &AttachFiles) -> Result<Result<Revision, Refusal>> {
    let name = files::name_of(&path);
    let Contents { original, .. } = match tokio::task::spawn_blocking(move || files::read(&path)).await? {
        Ok(contents) => contents,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let password = request.password.as_ref().map(|password| password.0.expose_secret().to_owned());
    let source = Readable { password, encoding: request.encoding.clone(), ..Readable::new(name, original) };
    Ok(Revision::read(call, source, &Columns::default()).await?.map_err(|refused| refused.refusal))
}

/// Attaches it to the entered conversation.
pub(crate) async fn store(scope: &mut Scope<'_>, name: &str, revision: Revision) -> Result<DocumentId> {
    let sql = sql!("INSERT INTO documents (id, name, conversation_id, added_by, folder_id, updated_at, source_path, state, revision)
               SELECT ?, sealed(?, 'documents.name', ?), entered.id, me.id, f.id, now, x'', 'active', 1
               FROM entered, me, folders f WHERE f.parent_id IS NULL");
    let id = DocumentId::random();
    scope.query(sql).bind(id).bind(name).bind(id).run().await?;
    revision.store(scope, id, None).await?;
    Ok(id)
}

pub(crate) async fn remove(call: &Call, request: RemoveAttachment) -> Result<()> {
    let mut scope = call.write_in(request.conversation).await?;
    let sql = sql!(
        "UPDATE documents SET state = 'deleted' WHERE id IN (SELECT id FROM readable WHERE id = ? AND is_attached_here)"
    );
    if scope.query(sql).bind(request.document).run().await? == 0 {
        return Err(Fault::missing(words!(noun.attachment)));
    }
    call.note_source(request.document);
    jobs::commit_and_purge(call, scope, Some(request.document)).await
}
