//! Erasure and its receipt. The rows are marked here, which takes effect at once, and a purge then clears them.

use sqlx::SqliteConnection;

use crate::gate::ended;
use crate::maintenance::with_derived;
use crate::{DocumentId, Error, Gate, Item, MemberId, Result, Scope, Statement, Time, Workspaces};

data! {
    /// What was erased, when, and where Carrel knows of copies that it cannot reach.
    pub struct Receipt {
        pub time: Time,
        pub erased: Vec<Erased>,
        /// How many of the member's own answers, summaries and memories went with the documents; `null` if what came
        /// from them was left.
        pub derived: Option<u32>,
        pub copies: Vec<KnownCopy>,
        /// False while another program's reading holds up the last step. Carrel finishes it at the next chance.
        pub complete: bool,
    }

    /// One line of a receipt.
    pub struct Erased {
        /// `null` for the workspace itself.
        pub item: Option<Item>,
        /// Empty in a receipt that the workspace keeps, as a title would outlive its erasure there.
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
    }

    /// A file outside the workspace.
    #[derive(PartialEq, Eq)]
    pub struct KnownCopy {
        pub kind: CopyKind,
        /// `null` for another member's file. In a receipt that the workspace keeps, only the directory of an export
        /// or original.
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

/// A known copy, as one member may see it. An unfinished backup may hold anything.
#[derive(sqlx::FromRow)]
struct Located {
    kind: CopyKind,
    directory: Option<String>,
    name: String,
    time: Time,
}

/// A member learns the paths of their own files, and that there are backups. An administrator also learns where the
/// backups are, and that other members have files. With no member, it is for any administrator.
const COPIES: Statement<3> = unscoped!("
    WITH reader (id, is_admin) AS (SELECT ?1, coalesce((SELECT is_admin FROM members WHERE id = ?1), 1))
    SELECT kind, iif(iif(kind = 'backup', is_admin, kind <> 'moved' AND member_id = reader.id), directory, NULL) AS directory, name,
        max(coalesce(time, unixepoch() * 1000)) AS time
    FROM copies, reader
    WHERE (?2 IS NULL OR item IN (SELECT unhex(value, '-') FROM json_each(?2))
            OR item IN (SELECT d.id FROM json_each(?2) JOIN documents d ON d.conversation_id = unhex(value, '-'))
            OR item IS NULL AND coalesce(time >= ?3, 1))
        AND (is_admin OR kind = 'backup' OR member_id = reader.id)
    GROUP BY kind, member_id, copies.directory, name ORDER BY kind, time");

impl Located {
    fn shown(&self, with_name: bool) -> KnownCopy {
        let name = if with_name || self.kind == CopyKind::Backup { self.name.as_str() } else { "" };
        KnownCopy { kind: self.kind, path: self.directory.clone().map(|directory| directory + name), time: self.time }
    }
}

/// Erases `items`, keeps a receipt without names for `member`, and gives the one with names.
pub(crate) async fn erase(
    connection: &mut SqliteConnection,
    member: Option<MemberId>,
    items: &[Item],
    erase_derived: bool,
) -> Result<Receipt> {
    let (mut erased, mut since, time) = (Vec::new(), Time::now(), Time::now());
    for &item in items {
        let sql = match item {
            Item::Conversation(_) => {
                // An imported one has older dates, but only more backups are named for that.
                unscoped!("SELECT title, created_at FROM conversations WHERE id = ?")
            }
            Item::Document(_) => {
                unscoped!(
                    "SELECT name, coalesce((SELECT min(created_at) FROM revisions WHERE document_id = d.id), 0)
                 FROM documents d WHERE id = ?"
                )
            }
        };
        let (name, first_stored) = sql.on(connection).bind(item.id()).one().await?;
        erased.push(Erased { item: Some(item), name });
        since = since.min(first_stored);
    }
    let ids = serde_json::to_string(&Vec::from_iter(items.iter().map(|item| item.id())))?;
    let copies: Vec<Located> = COPIES.on(connection).bind(member).bind(&ids).bind(since).all().await?;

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
    let derived = if erase_derived { Some(count_derived(connection, member, &ids).await?) } else { None };

    let receipt = |with_names: bool| Receipt {
        time,
        erased: (erased.iter())
            .map(|line| Erased { item: line.item, name: if with_names { line.name.clone() } else { String::new() } })
            .collect(),
        derived,
        copies: copies.iter().map(|copy| copy.shown(with_names)).collect(),
        complete: true,
    };
    let keep = unscoped!("INSERT INTO receipts (member_id, receipt) VALUES (?, ?)").on(connection).bind(member);
    keep.bind(serde_json::to_string(&receipt(false))?).run().await?;
    Ok(receipt(true))
}

/// Only the member's own are counted: what others asked is their business.
async fn count_derived(connection: &mut SqliteConnection, member: Option<MemberId>, documents: &str) -> Result<u32> {
    let sql = with_derived!(
        "SELECT count(*) FROM derived d JOIN source_sets s ON s.id = d.id WHERE s.member_id = ? AND (
                   EXISTS (SELECT 1 FROM messages WHERE set_id = s.id AND text <> '')
                   OR EXISTS (SELECT 1 FROM summaries WHERE set_id = s.id AND text <> '')
                   OR EXISTS (SELECT 1 FROM memories WHERE set_id = s.id AND text <> ''))"
    );
    Ok(sql.on(connection).bind(documents).bind(member).one::<(u32,)>().await?.0)
}

impl Scope<'_> {
    /// Erases conversations of the member's and documents that they manage, unless there is a hold.
    pub async fn erase(&mut self, items: &[Item], erase_derived: bool) -> Result<Receipt> {
        for &item in items {
            self.require_item(item, erase_derived).await?;
        }
        self.require_no_hold().await?;
        erase(self.link.connection(), Some(self.member), items, erase_derived).await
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
