//! Keeping track of the files outside the workspace that hold something of it, so that a receipt can name them.

use std::path::Path;

use carrel_access::{Location, Scope, sql};

use crate::base::api::{ConversationId, CopyKind, DocumentId, Item};
use crate::base::error::Result;
use crate::base::paths::shown;

pub(crate) fn located(path: &Path) -> Location {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let (whole, name) = (shown(&path), path.file_name().unwrap_or_default().to_string_lossy());
    let whole = whole.trim_end_matches(std::path::is_separator);
    Location { directory: whole.strip_suffix(&*name).unwrap_or(whole).into(), name: name.into() }
}

/// Notes that the member's file holds `item`, perhaps as quotes in a conversation. Its name is sealed where it may be
/// a title or an attachment's.
pub(crate) async fn note(
    scope: &mut Scope<'_>,
    kind: CopyKind,
    path: &Path,
    item: Item,
    quoted_in: Option<ConversationId>,
) -> Result<()> {
    let Location { directory, name } = located(path);
    let sql =
        sql!("DELETE FROM copies WHERE id IN (SELECT id FROM copies WHERE item = ? AND directory = ? AND name = ?)");
    scope.query(sql).bind(item.id()).bind(&directory).bind(&name).run().await?;
    let sql = sql!(
        ", new (kind, directory, name, item, quoted_in) AS (VALUES (?, ?, ?, ?, ?))
         INSERT INTO copies (kind, directory, name, item, conversation_id, member_id, time)
         SELECT kind, directory, sealed_if(
                 quoted_in IS NOT NULL OR NOT EXISTS (SELECT 1 FROM documents WHERE id = item AND conversation_id IS NULL),
                 name, 'copies.name', item),
             item, quoted_in, id, now FROM new, me"
    );
    scope.query(sql).bind(kind).bind(directory).bind(name).bind(item.id()).bind(quoted_in).run().await?;
    Ok(())
}

/// For an original that is no longer at its path.
pub(crate) async fn forget(scope: &mut Scope<'_>, item: Item, path: &Path) -> Result<()> {
    let Location { directory, name } = located(path);
    let sql = sql!("DELETE FROM copies WHERE kind = 'original' AND item = ? AND directory = ? AND name = ?");
    scope.query(sql).bind(item.id()).bind(directory).bind(name).run().await?;
    Ok(())
}

/// Notes that quotes from a document have gone to another workspace, and not which.
pub(crate) async fn note_moved(scope: &mut Scope<'_>, document: DocumentId) -> Result<()> {
    let sql = sql!(
        "INSERT INTO copies (kind, directory, name, item, member_id, time) SELECT 'moved', '', '', ?, id, now FROM me"
    );
    scope.query(sql).bind(document).run().await?;
    Ok(())
}

/// The file of an archive that holds its member's memories.
pub(crate) const MEMORIES: &str = "memories.txt";

/// What such a file is known by. Its hash would let other members guess a short memory.
pub(crate) fn of_memories(length: u64) -> Vec<u8> {
    format!("{MEMORIES} {length}").into()
}
