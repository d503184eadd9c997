//! What becomes of a file that Carrel has read before.

use std::path::Path;

use carrel_access::{Error, Known, Scope, Way, Whereabouts, sql};
use carrel_index::{Hashes, Likeness};
use carrel_words::{Words, words};

use super::files;
use crate::base::api::{Action, DocumentId, FolderId, Item, Target};
use crate::base::error::Result;
use crate::base::paths;
use crate::library::copies;

pub(super) enum Fate {
    LeftOut(Words),
    Unchanged(DocumentId),
    Revises(DocumentId),
    /// With the document that the file gave before, whose restrictions it is to have.
    New(Option<(DocumentId, Likeness)>),
}

/// The fate of a file whose bytes are what they were, if its text has no say in that.
pub(super) fn unchanged(known: &Known, way: Way) -> Option<Fate> {
    known.right.filter(|_| known.is_unchanged).and(match known.whereabouts {
        Whereabouts::There | Whereabouts::Missed => Some(Fate::Unchanged(known.document)),
        Whereabouts::Trashed => Some(Fate::LeftOut(words!(file.in_the_trash))),
        Whereabouts::Erased => (way != Way::Named).then_some(Fate::LeftOut(words!(file.erased))),
    })
}

/// The fate of one that has been parsed. A table with owners is the same paper for as long as it has its columns.
pub(super) async fn changed(
    scope: &mut Scope<'_>,
    known: &Known,
    hashes: &Hashes,
    has_owners: bool,
    way: Way,
) -> Result<Fate> {
    let document = known.document;
    if !has_owners && !scope.may_revise(document, hashes).await? {
        return Ok(Fate::New(Some((document, Likeness::Loose))));
    }
    Ok(match (known.right, known.whereabouts) {
        (Some(Action::Manage), Whereabouts::Erased) if way != Way::Named => Fate::LeftOut(words!(file.erased)),
        (Some(Action::Manage), Whereabouts::Trashed) if way != Way::Named => Fate::LeftOut(words!(file.in_the_trash)),
        (Some(Action::Manage), at)
            if at != Whereabouts::Erased && (has_owners || !known.is_renamed) && !known.is_superseded =>
        {
            Fate::Revises(document)
        }
        _ => Fate::New(Some((document, Likeness::Near))),
    })
}

/// A scan leaves a file to an administrator who may change its document.
pub(super) fn require_right(known: &Known, way: Way) -> Result<()> {
    match known.right != Some(Action::Manage) && way == Way::Watched && known.whereabouts != Whereabouts::Erased {
        true => Err(Error::Forbidden { action: Action::Manage, what: words!(noun.document) }.into()),
        false => Ok(()),
    }
}

/// A document follows its file to a new name and, as far as that widens no right, to the folder of a new directory.
pub(super) async fn follow(scope: &mut Scope<'_>, known: &Known, to: &Path, folder: FolderId, way: Way) -> Result<()> {
    let sql = sql!("SELECT source_path FROM documents WHERE id = ?");
    let (from,) = scope.query(sql).bind(known.document).one().await?;
    let from = paths::from_bytes(from);
    if !from.exists() {
        copies::forget(scope, Item::Document(known.document), &from).await?;
    }
    let sql = sql!("UPDATE documents SET name = iif(? AND NOT renamed, ?, name), source_path = ? WHERE id = ?");
    let values = scope.query(sql).bind(!known.has_same_name).bind(files::name_of(to));
    values.bind(paths::to_bytes(to)).bind(known.document).run().await?;
    if way != Way::Named && known.folder != Some(folder) {
        scope.follow(Target::Document(known.document), folder, way).await?;
    }
    Ok(())
}
