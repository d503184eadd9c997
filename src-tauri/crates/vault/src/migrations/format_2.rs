//! The part of the step to format 2 that SQL cannot say.

use sqlx::{AssertSqlSafe, Executor, SqliteConnection};

use super::{Count, Step};
use crate::Result;
use crate::salvage::TWIN;

const PIECE_BYTES: usize = 1 << 20;

/// The small tables on which rights and other rows depend.
const TWINNED: &str = "workspace members groups group_members rules folders documents revisions parts conversations
    chosen_sources source_sets source_passages source_links memories given_rows misreadings departed origins directories
    watches copies receipts losses review_columns column_sets struck_entries";

pub(super) const STEP: Step = Step {
    sql: include_str!("../../migrations/0002_reading.sql"),
    rust: Some(|copy| Box::pin(finish(copy))),
    drops: &["jobs.leased_until", "originals", "workspace.recovery_recipient", "workspace.recovery_member"],
    counts: &[Count {
        table: "pieces",
        rows: "SELECT coalesce(sum((length(bytes) + 1048575) / 1048576), 0) FROM originals",
    }],
};

async fn finish(copy: &mut SqliteConnection) -> Result<()> {
    cut_originals(copy).await?;
    for table in TWINNED.split_whitespace() {
        make_twin(copy, table).await?;
    }
    Ok(())
}

/// One at a time, so that the pieces of each take the room that it had.
async fn cut_originals(copy: &mut SqliteConnection) -> Result<()> {
    let next = "SELECT revision_id, bytes FROM originals LIMIT 1";
    while let Some((revision, bytes)) = sqlx::query_as::<_, (i64, Vec<u8>)>(next).fetch_optional(&mut *copy).await? {
        sqlx::query("DELETE FROM originals WHERE revision_id = ?").bind(revision).execute(&mut *copy).await?;
        for (ordinal, piece) in (0_u32..).zip(bytes.chunks(PIECE_BYTES)) {
            sqlx::query("INSERT INTO pieces VALUES (?, ?, ?)")
                .bind(revision)
                .bind(ordinal)
                .bind(piece)
                .execute(&mut *copy)
                .await?;
        }
    }
    // The view is for stock tools.
    let sql = "DROP TABLE originals;
        CREATE VIEW originals AS SELECT id AS revision_id,
            (SELECT CAST(group_concat(bytes, '' ORDER BY ordinal) AS BLOB) FROM pieces WHERE revision_id = r.id) AS bytes
        FROM revisions r";
    copy.execute(sql).await?;
    Ok(())
}

/// Triggers keep it the same as its table, but for the verdicts on source sets, which are only a cache.
async fn make_twin(copy: &mut SqliteConnection, table: &str) -> Result<()> {
    let sql = "SELECT group_concat(name, ', '), group_concat(name, ', ' ORDER BY pk) FILTER (WHERE pk),
                   group_concat(name, ', ') FILTER (WHERE name NOT IN ('verdict', 'judged'))
               FROM pragma_table_info(?)";
    let (columns, key, lasting): (String, String, String) =
        sqlx::query_as(sql).bind(table).fetch_one(&mut *copy).await?;
    let is =
        |row: &str| Vec::from_iter(key.split(", ").map(|column| format!("{column} = {row}.{column}"))).join(" AND ");
    let (twin, of) =
        (format!("{TWIN}{table}"), if lasting == columns { String::new() } else { format!("OF {lasting} ") });
    // The twin's columns have no type, and its index would not serve a comparison with a value that has one.
    let (remove, add) = (
        format!("DELETE FROM {twin} WHERE {}", is("+old")),
        format!("INSERT INTO {twin} SELECT * FROM {table} WHERE {}", is("new")),
    );
    let sql = format!(
        "CREATE TABLE {twin} ({columns}, PRIMARY KEY ({key}) ON CONFLICT REPLACE) WITHOUT ROWID;
         INSERT INTO {twin} SELECT * FROM {table};
         CREATE TRIGGER {twin}_i AFTER INSERT ON {table} BEGIN {add}; END;
         CREATE TRIGGER {twin}_u AFTER UPDATE {of}ON {table} BEGIN {remove}; {add}; END;
         CREATE TRIGGER {twin}_d AFTER DELETE ON {table} BEGIN {remove}; END"
    );
    copy.execute(AssertSqlSafe(sql)).await?;
    Ok(())
}
