//! The pages of the generation in force, one by one. <https://sqlite.org/fileformat.html> describes them.

use std::collections::HashMap;

use sqlx::{Connection, SqliteConnection};

use crate::connection::{self, PAGE_BYTES};
use crate::rotation::Held;
use crate::{Error, Result, vouch};

/// The rest of a page is SQLCipher's.
pub(super) const USABLE: usize = PAGE_BYTES as usize - 80;
/// SQLite leaves the page at one gibibyte unused.
const LOCK_PAGE: u32 = ((1 << 30) / PAGE_BYTES) as u32 + 1;
/// In a pointer map, a page of a tree that is not its root.
const BRANCH: u8 = 5;

pub(super) struct Pages<'a, 'b> {
    held: &'a Held<'b>,
    connection: SqliteConnection,
    /// The pages below each page of a tree, once they have been asked for.
    children: Option<HashMap<u32, Vec<u32>>>,
    has_all_maps: bool,
}

async fn connect(Held { database, old, .. }: &Held<'_>) -> Result<SqliteConnection> {
    connection::open(&database.folder.database(old.number), &old.key).await
}

impl<'a, 'b> Pages<'a, 'b> {
    pub(super) async fn of(held: &'a Held<'b>) -> Result<Self> {
        Ok(Self { held, connection: connect(held).await?, children: None, has_all_maps: true })
    }

    /// `None` if it is damaged, or past the end of the file.
    pub(super) async fn read(&mut self, number: u32) -> Result<Option<Vec<u8>>> {
        let query = sqlx::query_scalar("SELECT data FROM sqlite_dbpage WHERE pgno = ?").bind(number);
        let page = query.fetch_optional(&mut self.connection).await;
        match vouch(&mut self.connection, page).await {
            Err(Error::DamagedDatabase) => {
                std::mem::replace(&mut self.connection, connect(self.held).await?).close().await?;
                Ok(None)
            }
            page => page,
        }
    }

    /// The pages below a damaged one, and whether those are surely all. Pointer maps name each page's parent, and format 1 has none.
    pub(super) async fn children(&mut self, parent: u32) -> Result<(Vec<u32>, bool)> {
        if self.children.is_none() {
            let sql = "SELECT page_count * (auto_vacuum > 0) FROM pragma_page_count, pragma_auto_vacuum";
            let last: u32 = sqlx::query_scalar(sql).fetch_one(&mut self.connection).await?;
            let mut children = HashMap::<u32, Vec<u32>>::new();
            for map in (2..last).step_by(USABLE / 5 + 1).map(|map| map + u32::from(map == LOCK_PAGE)) {
                let entries = self.read(map).await?.unwrap_or_default();
                self.has_all_maps &= !entries.is_empty();
                for (page, &[kind, parent @ ..]) in (map + 1..=last).zip(entries.as_chunks::<5>().0).take(USABLE / 5) {
                    if kind == BRANCH {
                        children.entry(u32::from_be_bytes(parent)).or_default().push(page);
                    }
                }
            }
            self.children = Some(children);
        }
        Ok((self.children.as_ref().and_then(|all| all.get(&parent)).cloned().unwrap_or_default(), self.has_all_maps))
    }

    pub(super) async fn close(self) -> Result<()> {
        Ok(self.connection.close().await?)
    }
}
