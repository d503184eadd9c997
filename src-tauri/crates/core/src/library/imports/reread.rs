//! Reading again, from its original, each document that an earlier reader has stored.
//!
//! The document and its revision stay what they are. New parts take over from the old ones, which stay for as long as
//! answers come from them, and say which of their text the new reading lacks.

use std::collections::HashMap;
use std::time::Instant;

use carrel_access::{Scope, Work, name_key, sql};
use carrel_extract::READER;
use carrel_words::{Words, words};

use super::misread::Text;
use super::store::{Revision, Target};
use super::tables::Columns;
use crate::base::api::{Code, DocumentId, MemberId, Progress, ReadAgain};
use crate::base::error::Result;
use crate::library::originals::{Original, Readable};
use crate::library::search::stored;
use crate::session::{Call, Holds, Kept};

/// Held while documents are read again. Two sessions may read the same one, and the first stores it.
#[derive(Default)]
struct Rereading;

impl Kept for Rereading {
    const HOLDS: Holds = Holds::Nothing;
}

/// `outdated` is the current revisions that are to be read again, of the member's attachments and of what they manage.
macro_rules! with_outdated {
    ($sql:literal) => {
        sql!(concat!(
            ", outdated AS NOT MATERIALIZED (
                SELECT r.*, d.owner_column, d.key_column FROM readable d CROSS JOIN revisions r ON r.document_id = d.id
                WHERE r.is_current AND r.reader < ? AND NOT r.lacks_original AND d.is_whole AND (d.level = {manage} OR d.conversation_id IS NOT NULL)
            ) ",
            $sql
        ))
    };
}

#[derive(sqlx::FromRow)]
struct Outdated {
    id: i64,
    file_name: String,
    password: Option<String>,
    encoding: Option<String>,
    names: Option<String>,
    #[sqlx(flatten)]
    columns: Columns,
}

pub(crate) async fn run(call: &Call, _: ReadAgain) -> Result<()> {
    // Mostly nothing is due, and each document that is has an entry of its own.
    call.leave_unaudited();
    all(call).await
}

pub(crate) async fn all(call: &Call) -> Result<()> {
    let _alone = call.session.hold::<Rereading>().await;
    let sql = with_outdated!("SELECT document_id FROM outdated ORDER BY id DESC");
    let due: Vec<(DocumentId,)> = call.read().await?.query(sql).bind(READER).all().await?;
    for (done, (document,)) in (0..).zip(&due) {
        call.report(Progress::ReadingAgain { done, total: due.len() as u32 });
        // Questions go first.
        call.session.urgency.until_busy(false).await;
        let (step, started) = (call.step("reread_job"), Instant::now());
        step.note_source(*document);
        let result = read_again(&step, *document).await;
        step.audit(&result, started).await;
        // One damaged original holds up no other.
        result.or_else(|fault| if fault.code() == Code::Damaged { Ok(()) } else { Err(fault) })?;
        call.session.jobs_due.notify_one();
    }
    Ok(())
}

async fn read_again(call: &Call, document: DocumentId) -> Result<()> {
    let mut scope = call.read().await?;
    let sql = with_outdated!(
        "SELECT r.id, r.file_name, r.password, r.encoding, r.columns AS names, r.owner_column, r.key_column
         FROM outdated r WHERE r.document_id = ?"
    );
    let Some(outdated): Option<Outdated> = scope.query(sql).bind(READER).bind(document).optional().await? else {
        return Ok(());
    };
    let owners = owners(&mut scope, document, &outdated).await?;
    let original = Original::stored(call, &mut scope, outdated.id, false).await?;
    let sql = sql!(
        "SELECT x.part_id, x.ordinal, x.page_number, x.text FROM parts p CROSS JOIN passages x ON x.part_id = p.id
         WHERE p.document_id = ? AND p.is_current ORDER BY p.id, x.ordinal"
    );
    let before: Vec<(i64, u32, Option<u32>, String)> = scope.query(sql).bind(document).all().await?;
    drop(scope);

    let Outdated { id, file_name, password, encoding, columns, .. } = outdated;
    let read = Revision::read_among(
        call,
        Readable { password, encoding, ..Readable::new(file_name, original) },
        &columns,
        owners,
    )
    .await?;
    let compare = move || {
        let revision = read.map_err(|refused| refused.refusal.words)?;
        revision.check_no_loss(before.iter().map(|(.., page, text)| (*page, text.len())))?;
        let (mut text, mut misread) = (Text::of(revision.texts()), Vec::new());
        for (part, ordinal, _, passage) in &before {
            misread.extend(text.lacks(passage).into_iter().map(|range| (*part, *ordinal, range.start, range.end)));
        }
        Ok::<_, Words>((revision, misread))
    };
    let outcome = tokio::task::spawn_blocking(compare).await?;

    // Reading takes time, so the rights are checked again with the write.
    let mut scope = call.write_for(Work::Import).await?;
    let sql = with_outdated!("UPDATE revisions SET reader = ? WHERE id IN (SELECT id FROM outdated WHERE id = ?)");
    if scope.query(sql).bind(READER).bind(READER).bind(id).run().await? == 0 {
        return Ok(());
    }
    match outcome {
        Ok((revision, misread)) => {
            stored::retire(&mut scope, document).await?;
            let sql = sql!(
                "INSERT INTO misreadings SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)"
            );
            scope.query(sql).bind(serde_json::to_string(&misread)?).run().await?;
            scope.supersede(document).await?;
            let target = Target::of(&mut scope, document).await?;
            revision.store_reading(&mut scope, target, None).await?;
        }
        Err(cause) => {
            let sql = sql!(
                "UPDATE revisions AS r SET warnings = sealed_if((SELECT is_attached FROM revisions WHERE id = r.id),
                     json_insert(opened(warnings, 'revisions.warnings', document_id, number), '$[#]', ?),
                     'revisions.warnings', document_id, number)
                 WHERE id = ?"
            );
            scope.query(sql).bind(words!(warning.not_read_again, cause).to_stored()).bind(id).run().await?;
        }
    }
    super::commit_and_wake(call, scope).await
}

/// Who owned the rows of each name. To match the names with today's members would change rights.
async fn owners(scope: &mut Scope<'_>, document: DocumentId, outdated: &Outdated) -> Result<HashMap<String, MemberId>> {
    let names: Vec<String> = serde_json::from_str(outdated.names.as_deref().unwrap_or("[]"))?;
    let owners = outdated.columns.owner_column.as_deref().map(name_key);
    let Some(column) = names.iter().position(|name| Some(name_key(name)) == owners) else { return Ok(HashMap::new()) };
    let sql = sql!(
        "SELECT DISTINCT coalesce(r.folded ->> ?, r.cells ->> ?), p.owner_id FROM parts p CROSS JOIN records r ON r.part_id = p.id
         WHERE p.document_id = ? AND p.is_current AND length(p.owner_id) > 0"
    );
    Ok(scope.query(sql).bind(column as u32).bind(column as u32).bind(document).all().await?.into_iter().collect())
}
