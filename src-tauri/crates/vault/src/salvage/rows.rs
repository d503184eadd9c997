//! Reading a table's rows from its pages, round those that are damaged. SQLite itself stops at the first, and cannot
//! reach what lies below it. Every page that is parsed here has been authenticated.

use std::collections::HashSet;

use sqlx::{AssertSqlSafe, Executor, SqliteConnection};

use super::pages::{Pages, USABLE};
use crate::{Error, Result};

/// The first byte of a page of a tree. A table without rowids is stored as an index.
const INDEX_BRANCH: u8 = 2;
const TABLE_BRANCH: u8 = 5;
const TABLE_LEAF: u8 = 13;

enum Value<'a> {
    Null,
    Integer(i64),
    Real(f64),
    Text(&'a str),
    Blob(&'a [u8]),
}

/// A row as its page has it.
struct Cell<'a> {
    rowid: Option<i64>,
    length: usize,
    start: &'a [u8],
    /// The page on which it goes on, or 0.
    next: u32,
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        value = value << 7 | u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
    }
    Some(value << 8 | u64::from(*bytes.split_off_first()?))
}

fn page_number(bytes: &[u8]) -> Option<u32> {
    bytes.first_chunk().copied().map(u32::from_be_bytes)
}

/// The pages below a page, and its rows.
fn parse(page: &[u8]) -> Option<(Vec<u32>, Vec<Cell<'_>>)> {
    let &[kind, _, _, high, low, ..] = page else { return None };
    let is_branch = matches!(kind, INDEX_BRANCH | TABLE_BRANCH);
    let (mut children, mut cells) = (Vec::new(), Vec::new());
    let pointers =
        page.get(if is_branch { 12 } else { 8 }..)?.as_chunks().0.get(..u16::from_be_bytes([high, low]).into())?;
    for pointer in pointers {
        let mut cell = page.get(u16::from_be_bytes(*pointer).into()..)?;
        if is_branch {
            children.push(page_number(cell.split_off(..4)?)?);
        }
        if kind == TABLE_BRANCH {
            continue;
        }
        let length = varint(&mut cell)? as usize;
        let rowid = if kind == TABLE_LEAF { Some(varint(&mut cell)? as i64) } else { None };
        let most = if kind == TABLE_LEAF { USABLE - 35 } else { (USABLE - 12) * 64 / 255 - 23 };
        let least = (USABLE - 12) * 32 / 255 - 23;
        let kept = if length <= most { length } else { least + (length - least) % (USABLE - 4) };
        let start = cell.split_off(..if kept <= most { kept } else { least })?;
        cells.push(Cell { rowid, length, start, next: if start.len() < length { page_number(cell)? } else { 0 } });
    }
    children.extend(page_number(&page[8..]).filter(|_| is_branch));
    Some((children, cells))
}

fn values(record: &[u8]) -> Option<Vec<Value<'_>>> {
    let (mut header, mut body) = record.split_at_checked(varint(&mut &*record)? as usize)?;
    varint(&mut header)?;
    let mut values = Vec::new();
    while !header.is_empty() {
        values.push(match varint(&mut header)? as usize {
            0 => Value::Null,
            kind @ 1..=6 => {
                let (first, rest) = body.split_off(..[1, 2, 3, 4, 6, 8][kind - 1])?.split_first()?;
                Value::Integer(rest.iter().fold(first.cast_signed().into(), |sum, byte| sum << 8 | i64::from(*byte)))
            }
            7 => Value::Real(f64::from_be_bytes(*body.split_off(..8)?.first_chunk()?)),
            kind @ (8 | 9) => Value::Integer(kind as i64 - 8),
            kind if kind % 2 == 0 => Value::Blob(body.split_off(..kind.checked_sub(12)? / 2)?),
            kind => Value::Text(str::from_utf8(body.split_off(..kind.checked_sub(13)? / 2)?).ok()?),
        });
    }
    Some(values)
}

/// `None` if a page of it is damaged.
async fn record(pages: &mut Pages<'_, '_>, cell: &Cell<'_>) -> Result<Option<Vec<u8>>> {
    let (mut record, mut next) = (cell.start.to_vec(), cell.next);
    while record.len() < cell.length {
        let Some(page) = pages.read(next).await? else { return Ok(None) };
        record.extend(&page[4..USABLE.min(4 + cell.length - record.len())]);
        next = page_number(&page).unwrap_or_default();
    }
    Ok(Some(record))
}

/// Copies what can be read of the table at page `root`. False if that is not all of it.
pub(super) async fn copy(
    pages: &mut Pages<'_, '_>,
    root: u32,
    table: &str,
    draft: &mut SqliteConnection,
) -> Result<bool> {
    // In the order in which they are stored, each with whether it stands for the rowid.
    let sql = "SELECT format('\"%w\"', c.name), NOT t.wr AND c.pk AND c.type = 'INTEGER' AND max(c.pk) OVER () = 1
               FROM pragma_table_list t, pragma_table_info(t.name, 'main') c WHERE t.schema = 'main' AND t.name = ?
               ORDER BY iif(t.wr AND c.pk, c.pk - 1000, c.cid)";
    let columns: Vec<(String, bool)> = sqlx::query_as(sql).bind(table).fetch_all(&mut *draft).await?;
    let has_rowids = sqlx::query_scalar("SELECT NOT wr FROM pragma_table_list WHERE schema = 'main' AND name = ?");
    let has_rowids: bool = has_rowids.bind(table).fetch_one(&mut *draft).await?;
    let (mut waiting, mut seen, mut is_whole) = (vec![root], HashSet::new(), true);
    draft.execute("BEGIN").await?;
    while let Some(number) = waiting.pop().filter(|number| seen.insert(*number)) {
        let page = pages.read(number).await?;
        let Some((children, cells)) = page.as_deref().and_then(parse) else {
            let (children, is_sure) = pages.children(number).await?;
            // Only a table with rowids has no rows in its branches.
            is_whole &= has_rowids && is_sure && !children.is_empty();
            waiting.extend(children.into_iter().rev());
            continue;
        };
        waiting.extend(children.into_iter().rev());
        for cell in cells {
            let Some(record) = record(pages, &cell).await? else {
                is_whole = false;
                continue;
            };
            // A row from before a column was added ends early.
            let values = values(&record).filter(|values| values.len() <= columns.len()).ok_or(Error::Unrepairable)?;
            let names = Vec::from_iter(columns[..values.len()].iter().map(|(name, _)| name.as_str()));
            let sql = format!(
                r#"INSERT INTO main."{table}" ({}) VALUES ({})"#,
                names.join(", "),
                vec!["?"; names.len()].join(", ")
            );
            let mut insert = sqlx::query(AssertSqlSafe(sql));
            for (value, (_, is_rowid)) in values.into_iter().zip(&columns) {
                insert = match value {
                    Value::Null => insert.bind(cell.rowid.filter(|_| *is_rowid)),
                    Value::Integer(value) => insert.bind(value),
                    Value::Real(value) => insert.bind(value),
                    Value::Text(value) => insert.bind(value),
                    Value::Blob(value) => insert.bind(value),
                };
            }
            insert.execute(&mut *draft).await?;
        }
    }
    draft.execute("COMMIT").await?;
    Ok(is_whole && waiting.is_empty())
}
