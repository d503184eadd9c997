//! Reading a stored document's originals again, to store them elsewhere or otherwise.

use carrel_access::{Arrival, Scope, Way, sql};
use carrel_index::Hashes;
use carrel_words::words;

use super::store::{self, Revision};
use super::tables::Columns;
use crate::base::api::{Action, CopyKind, DocumentId, DocumentState, FolderId, Item};
use crate::base::error::{Fault, Result};
use crate::base::paths;
use crate::library::originals::Readable;
use crate::library::{copies, documents};
use crate::session::Call;

/// A document with all its revisions parsed, oldest first.
pub(crate) struct Portable {
    pub name: String,
    pub revisions: Vec<Revision>,
    source_path: Vec<u8>,
    confidential: bool,
    state: DocumentState,
}

/// A revision's original, with what opened it. It needs `download`.
pub(crate) async fn source(call: &Call, document: DocumentId, number: u32) -> Result<Readable> {
    let mut scope = call.read().await?;
    let original = documents::original(call, &mut scope, document, Some(number)).await?;
    let sql = sql!("SELECT file_name, password, encoding FROM revisions WHERE document_id = ? AND number = ?");
    let (name, password, encoding): (String, _, _) = scope.query(sql).bind(document).bind(number).one().await?;
    Ok(Readable { password, encoding, ..Readable::new(name, original) })
}

async fn read_again(call: &Call, document: DocumentId, number: u32, columns: &Columns) -> Result<Revision> {
    let read = Revision::read(call, source(call, document, number).await?, columns).await?;
    read.map_err(|refused| Fault::Unreadable(refused.refusal.words))
}

/// Makes the next revision from the original of revision `number`, which must still be the current one.
pub(crate) async fn revise_as(call: &Call, document: DocumentId, number: u32, columns: &Columns) -> Result<()> {
    let revision = read_again(call, document, number, columns).await?;
    let mut scope = call.write().await?;
    scope.require_admin()?;
    let permitted = scope.require_document(document, Action::Manage).await?;
    let unchanged =
        scope.query(sql!("SELECT 1 FROM documents WHERE id = ? AND revision = ?")).bind(document).bind(number);
    if !unchanged.exists().await? {
        return Err(Fault::Invalid(words!(document.just_revised)));
    }
    if store::current(&mut scope, document).await?.is_none_or(|current| current.text_digest != revision.text_digest()) {
        store::next_revision(&mut scope, &permitted).await?;
        revision.store(&mut scope, document, None).await?;
    }
    super::commit_and_wake(call, scope).await
}

impl Portable {
    pub(crate) async fn read(call: &Call, document: DocumentId) -> Result<Self> {
        let mut scope = call.read().await?;
        scope.require_document(document, Action::Download).await?;
        // A member of the same name there may be someone else, so rows leave their owners behind, and stay closed.
        let sql = sql!(
            "SELECT name, source_path, confidential OR owner_column IS NOT NULL, state, key_column, revision
                   FROM documents WHERE id = ?"
        );
        let (name, source_path, confidential, state, mut key_column, latest): (_, _, _, _, Option<String>, u32) =
            scope.query(sql).bind(document).one().await?;
        drop(scope);
        let mut revisions = Vec::new();
        for number in 1..=latest {
            let columns = Columns { owner_column: None, key_column: key_column.take_if(|_| number == latest) };
            revisions.push(read_again(call, document, number, &columns).await?);
        }
        Ok(Self { name, revisions, source_path, confidential, state })
    }

    /// Adds it to a folder that the member manages.
    pub(crate) async fn store(self, scope: &mut Scope<'_>, folder: Option<FolderId>) -> Result<DocumentId> {
        let folder = scope.require_folder(folder, Action::Manage).await?;
        let source = paths::from_bytes(self.source_path);
        let (id, key, mut texts) = (DocumentId::random(), scope.sketch_key().await?, Vec::new());
        store::new_document(scope, id, folder, &self.name, &source).await?;
        if source.file_name().is_some() {
            copies::note(scope, CopyKind::Original, &source, Item::Document(id), None).await?;
        }
        for (earlier, revision) in self.revisions.into_iter().enumerate() {
            if earlier > 0 {
                let document = scope.require_document(id, Action::Manage).await?;
                store::next_revision(scope, &document).await?;
            }
            texts.push((revision.sha256.clone(), Hashes::of(&key, revision.texts())));
            revision.store(scope, id, None).await?;
        }
        let sql = sql!("UPDATE documents SET confidential = ?, state = iif(state = 'active', ?, state) WHERE id = ?");
        scope.query(sql).bind(self.confidential).bind(self.state).bind(id).run().await?;
        for (sha256, hashes) in &texts {
            let location = copies::located(&source);
            scope
                .admit(Arrival {
                    document: id,
                    is_revision: false,
                    sha256,
                    hashes,
                    way: Way::Named,
                    location,
                    predecessor: None,
                })
                .await?;
        }
        Ok(id)
    }
}
