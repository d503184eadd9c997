//! Documents to try Carrel on. The companies and the building in them are made up.

use carrel_access::sql;

use super::store::{self, Revision};
use super::tables::Columns;
use crate::base::api::{AddSamples, DocumentId};
use crate::base::error::{Fault, Result};
use crate::library::documents::folders;
use crate::library::originals::{Original, Readable};
use crate::session::Call;

const FOLDER: &str = "Samples";
const SAMPLES: [(&str, &str); 3] = [
    ("Sample lease.md", include_str!("../../../samples/lease.md")),
    ("Sample meeting notes.md", include_str!("../../../samples/meeting.md")),
    ("Sample service charges.csv", include_str!("../../../samples/charges.csv")),
];

pub(crate) async fn add(call: &Call, _: AddSamples) -> Result<()> {
    let path = [FOLDER.to_owned()];
    folders::descend(&mut call.read().await?, None, &path).await?;
    let mut revisions = Vec::new();
    for (name, text) in SAMPLES {
        let read = Revision::read(call, Readable::new(name, Original::in_memory(text.as_bytes())), &Columns::default())
            .await?;
        revisions.push((name, read.map_err(|refused| Fault::Unreadable(refused.refusal.words))?));
    }
    let mut scope = call.write().await?;
    let folder = folders::ensure(&mut scope, None, &path).await?;
    for (name, revision) in revisions {
        let there = scope
            .query(sql!("SELECT 1 FROM readable WHERE folder_id = ? AND name = ? LIMIT 1"))
            .bind(folder)
            .bind(name);
        if !there.exists().await? {
            let document = DocumentId::random();
            store::new_document(&mut scope, document, folder, name, "".as_ref()).await?;
            revision.store(&mut scope, document, None).await?;
            call.note_source(document);
        }
    }
    super::commit_and_wake(call, scope).await
}
