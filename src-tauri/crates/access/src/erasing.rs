//! Erasure and its receipt. The rows are marked here, which takes effect at once, and a purge then clears them.

use sqlx::SqliteConnection;

use crate::gate::ended;
use crate::{
    DeskKind, DocumentId, Error, Gate, Item, MemberId, Reach, Result, Scope, Statement, Time, Workspaces, catching_up,
    derived,
};

data! {
    /// What was erased, when, by whom, and where Carrel knows of copies that it cannot reach.
    pub struct Receipt {
        pub time: Time,
        /// The workspace's name, as it is when the receipt is given.
        #[serde(default)]
        pub workspace: String,
        /// The name of the member who gets the receipt, as it is then. Unless `is_automatic`, they erased. Empty for a guest.
        #[serde(default)]
        pub member: String,
        /// Carrel erased it, as its time in the Trash had run out.
        #[serde(default)]
        pub is_automatic: bool,
        pub erased: Vec<Erased>,
        /// How many of the member's own answers, summaries and memories went with the documents; `null` if what came
        /// from them was left.
        pub derived: Option<u32>,
        pub copies: Vec<KnownCopy>,
        /// The documents that stay, and have the same file or text as one that was erased.
        #[serde(default)]
        pub twins: Vec<Twin>,
        /// It is the receipt that the workspace keeps, which has no path, and no name of what was erased.
        #[serde(default)]
        pub is_kept: bool,
        /// False while another program's reading holds up the last step, or a stray copy stays. Carrel finishes at the next chance.
        pub complete: bool,
    }

    /// One line of a receipt.
    pub struct Erased {
        /// `null` for the workspace itself.
        pub item: Option<Item>,
        /// Empty in a receipt that the workspace keeps, as a title would outlive its erasure there.
        pub name: String,
        /// What it was, if it was no conversation.
        #[serde(default)]
        pub desk: Option<DeskKind>,
    }

    /// An identical copy inside the workspace.
    #[derive(sqlx::FromRow)]
    pub struct Twin {
        pub document: DocumentId,
        /// With its folder. Empty in a receipt that the workspace keeps.
        pub name: String,
    }

    /// What kind of file a copy is.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum CopyKind {
        Backup,
        Export,
        /// The file that it was added or imported from.
        Original,
        /// Another workspace, to which a conversation with quotes from it was moved. It has no path.
        Moved,
        /// A part of a backup, restore or export that is under way or was cut short, and could not be removed.
        Stray,
        /// The database as it was before a repair.
        Damaged,
    }

    /// A file outside the workspace.
    #[derive(PartialEq, Eq)]
    pub struct KnownCopy {
        pub kind: CopyKind,
        /// `null` for another member's file, and in a receipt that the workspace keeps.
        pub path: Option<String>,
        pub time: Time,
    }
}

/// Where a copy is. The two stand apart, as a file's name may be a title and is erased with it.
pub struct Location {
    /// With the separator at its end.
    pub directory: String,
    /// The file's name.
    pub name: String,
}

impl Location {
    /// What recognises it once its name is sealed.
    pub(crate) fn mark(&self, key: &carrel_index::SketchKey) -> Vec<u8> {
        key.mark([self.directory.as_bytes(), self.name.as_bytes()].concat().as_slice()).to_be_bytes().into()
    }
}

/// A known copy, as one member may see it. An unfinished backup may hold anything.
#[derive(sqlx::FromRow)]
struct Located {
    kind: CopyKind,
    directory: Option<String>,
    name: String,
    time: Time,
}

/// A member learns the paths of their own files, and that there are backups. An administrator also learns where the
/// backups are, and that other members have files. With no member, it is for any administrator. A file whose
/// name is sealed from them is told from another by its time.
const COPIES: Statement<3> = unscoped!("
    WITH reader (id, is_admin) AS (SELECT ?1, coalesce((SELECT is_admin FROM members WHERE id = ?1), 1))
    SELECT kind, iif(iif(kind = 'backup', is_admin, kind <> 'moved' AND member_id = reader.id), directory, NULL) AS directory,
        coalesce(opened(name, 'copies.name', item), '') AS name, max(coalesce(time, unixepoch() * 1000)) AS time
    FROM copies, reader
    WHERE (?2 IS NULL OR item IN (SELECT unhex(value, '-') FROM json_each(?2))
            OR item IN (SELECT d.id FROM json_each(?2) JOIN documents d ON d.conversation_id = unhex(value, '-'))
            OR item IS NULL AND coalesce(time >= ?3, 1))
        AND (is_admin OR kind = 'backup' OR member_id = reader.id)
    GROUP BY kind, member_id, copies.directory, coalesce(opened(copies.name, 'copies.name', item), time) ORDER BY kind, time");

impl Located {
    fn shown(&self, with_path: bool) -> KnownCopy {
        let path = self.directory.clone().filter(|_| with_path).map(|directory| directory + &self.name);
        KnownCopy { kind: self.kind, path, time: self.time }
    }
}

/// Erases `items`, keeps a receipt without names for `member`, and gives the one with names. Neither names the
/// workspace or the member yet.
pub(crate) async fn erase(
    connection: &mut SqliteConnection,
    member: Option<MemberId>,
    items: &[Item],
    reach: Reach,
    twins: Vec<Twin>,
    strays: &[KnownCopy],
    is_automatic: bool,
) -> Result<Receipt> {
    catching_up::before_erasing(connection).await?;
    let erase_derived = reach != Reach::Nothing;
    let (mut erased, mut since, time) = (Vec::new(), Time::now(), Time::now());
    for &item in items {
        let sql = match item {
            Item::Conversation(_) => {
                // An imported one has older dates, but only more backups are named for that.
                unscoped!(
                    "SELECT coalesce(opened(title, 'conversations.title', id), ''), desk, created_at FROM conversations WHERE id = ?"
                )
            }
            Item::Document(_) => {
                unscoped!(
                    "SELECT iif(conversation_id IS NULL, name, coalesce(opened(name, 'documents.name', id), '')), NULL,
                     coalesce((SELECT min(created_at) FROM revisions WHERE document_id = d.id), 0)
                 FROM documents d WHERE id = ?"
                )
            }
        };
        let (name, desk, first_stored) = sql.on(connection).bind(item.id()).one().await?;
        erased.push(Erased { item: Some(item), name, desk });
        // What was stored under a clock that ran ahead may be in any backup.
        since = since.min(if first_stored > time { jiff::Timestamp::UNIX_EPOCH.into() } else { first_stored });
    }
    let ids = serde_json::to_string(&Vec::from_iter(items.iter().map(|item| item.id())))?;
    let copies: Vec<Located> = COPIES.on(connection).bind(member).bind(&ids).bind(since).all().await?;
    let mut derived = None;
    if erase_derived {
        let mut sets = derived::of(connection, &ids).await?;
        sets.retain(|set| set.repeats || reach == Reach::Descendants);
        let sql =
            unscoped!("UPDATE source_sets SET least_standing = {erased} WHERE id IN (SELECT value FROM json_each(?))");
        sql.on(connection).bind(serde_json::to_string(&Vec::from_iter(sets.iter().map(|set| set.id)))?).run().await?;
        // What others asked is their business.
        derived = Some(sets.iter().filter(|set| set.is_stored && Some(set.member_id) == member).count() as u32);
    }

    for &item in items {
        let document: Option<DocumentId> = match item {
            Item::Conversation(id) => {
                unscoped!("DELETE FROM conversations WHERE id = ?").on(connection).bind(id).run().await?;
                None
            }
            Item::Document(id) => {
                let sql = unscoped!(
                    "UPDATE documents SET state = 'deleted', source_path = x'', erased = ?1, name = iif(?1, '', name),
                               updated_at = ?2, trashed_from = NULL, trashed_at = NULL, trashed_by = NULL
                           WHERE id = ?3"
                );
                sql.on(connection).bind(erase_derived).bind(time).bind(id).run().await?;
                Some(id)
            }
        };
        let sql = unscoped!(
            "INSERT INTO jobs (purpose, actor_id, document_id, created_at) VALUES ('purge', coalesce(?, x''), ?, ?)"
        );
        sql.on(connection).bind(member).bind(document).bind(time).run().await?;
    }

    let receipt = |with_names: bool| Receipt {
        time,
        workspace: String::new(),
        member: String::new(),
        is_automatic,
        erased: (erased.iter())
            .map(|line| Erased { name: if with_names { line.name.clone() } else { String::new() }, ..*line })
            .collect(),
        derived,
        copies: (copies.iter().map(|copy| copy.shown(with_names)))
            .chain(strays.iter().map(|stray| KnownCopy { path: stray.path.clone().filter(|_| with_names), ..*stray }))
            .collect(),
        twins: Vec::from_iter(
            twins.iter().map(|twin| Twin { name: if with_names { twin.name.clone() } else { String::new() }, ..*twin }),
        ),
        is_kept: !with_names,
        complete: strays.iter().all(|copy| copy.kind != CopyKind::Stray),
    };
    let keep = unscoped!("INSERT INTO receipts (member_id, receipt) VALUES (?, ?)").on(connection).bind(member);
    keep.bind(serde_json::to_string(&receipt(false))?).run().await?;
    Ok(receipt(true))
}

impl Scope<'_> {
    /// Erases conversations of the member's and, for an administrator, documents that they manage, unless there is a hold.
    pub async fn erase(&mut self, items: &[Item], reach: Reach) -> Result<Receipt> {
        for &item in items {
            self.require_erasable(item, reach != Reach::Nothing).await?;
        }
        self.require_no_hold().await?;
        let sql = privileged!(
            ", doomed AS MATERIALIZED (SELECT unhex(value, '-') AS id FROM json_each(?)),
             held AS MATERIALIZED (SELECT sha256, text_digest FROM main.revisions WHERE document_id IN doomed)
             SELECT id AS document, ltrim(folder || '/', '/') || name AS name FROM documents
             WHERE id IN (
                 SELECT document_id FROM main.revisions WHERE EXISTS (SELECT 1 FROM held)
                     AND (sha256 IN (SELECT sha256 FROM held)
                         OR opened(text_digest, 'revisions.text_digest', document_id, number) IN (SELECT text_digest FROM held))
             ) AND id NOT IN doomed AND (state <> 'deleted' OR trashed_at IS NOT NULL) ORDER BY 2"
        );
        let ids = serde_json::to_string(&Vec::from_iter(items.iter().map(|item| item.id())))?;
        let twins = self.query(sql).bind(ids).all().await?;
        let strays = self.gate.sweep_strays().await?;
        erase(self.link.connection(), Some(self.member), items, reach, twins, &strays, false).await
    }

    /// With `or_tombstone`, also a document that has been erased without what came from it.
    pub async fn require_erasable(&mut self, item: Item, or_tombstone: bool) -> Result<()> {
        self.require_item(item, or_tombstone).await?;
        if matches!(item, Item::Document(_)) && !self.is_admin { Err(Error::NotForManagers) } else { Ok(()) }
    }

    /// Under a hold, nothing is written over a backup.
    pub async fn require_replaceable(&mut self, file: &Location) -> Result<()> {
        let sql = unscoped!("SELECT 1 FROM copies WHERE item IS NULL AND directory = ? AND name = ? LIMIT 1");
        let is_backup = self.query(sql).bind(&file.directory).bind(&file.name).exists().await?;
        if is_backup { self.require_no_hold().await } else { Ok(()) }
    }

    /// Every known copy of anything in the workspace. For administrators.
    pub async fn all_copies(&mut self) -> Result<Vec<KnownCopy>> {
        self.require_admin()?;
        let all = COPIES.on(self.link.connection()).bind(self.member).bind(None::<String>).bind(0);
        let copies: Vec<Located> = all.all().await?;
        Ok(copies.iter().map(|copy| copy.shown(true)).collect())
    }
}

impl Gate {
    /// Deletes the workspace, if the member is an administrator and there is no hold at that very moment.
    pub async fn delete_workspace(&self, workspaces: &Workspaces) -> Result<()> {
        let deletion = workspaces.vault.begin_deletion(&self.database).await.map_err(ended)?;
        let sql = unscoped!("SELECT is_admin, held_since IS NOT NULL FROM members m, workspace WHERE m.id = ?");
        match sql.on(&mut *deletion.connect().await?).bind(self.member).one().await? {
            (false, _) => Err(Error::NotAdministrator),
            (_, true) => Err(Error::Held),
            _ => Ok(()),
        }?;
        Ok(deletion.commit().await?)
    }
}
