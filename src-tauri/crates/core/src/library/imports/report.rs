//! How far an import has come, and what became of each file.

use carrel_access::sql;

use super::require;
use crate::base::api::*;
use crate::base::error::Result;
use crate::base::stored_words;
use crate::session::Call;

/// Reading a file costs about as much as this many more of its bytes, whatever its size.
const BYTES_FOR_A_FILE: f64 = 50_000.0;

#[derive(sqlx::FromRow)]
struct Tally {
    #[sqlx(flatten)]
    import: Import,
    bytes_read: f64,
    bytes_waiting: f64,
    reading_ms: f64,
    passages: u32,
    passage_ms: f64,
}

impl Tally {
    /// Supposes that the waiting files are like those that have been read.
    fn estimate(self, embeds: bool) -> Import {
        let Self { mut import, bytes_read, bytes_waiting, reading_ms, passages, passage_ms } = self;
        let passage_ms = if embeds { passage_ms } else { 0.0 };
        if import.state == ImportState::Indexing && !embeds {
            import.state = ImportState::Done;
        }
        let read = bytes_read + BYTES_FOR_A_FILE * f64::from(import.files - import.waiting - import.cancelled);
        let waiting = bytes_waiting + BYTES_FOR_A_FILE * f64::from(import.waiting);
        let for_those_read = reading_ms + passage_ms * f64::from(passages);
        let unembedded = passage_ms * f64::from(import.passages_left);
        if import.state == ImportState::Done {
            import.fraction = 1.0;
        } else if read > 0.0 && for_those_read > 0.0 {
            let left = unembedded + for_those_read * waiting / read;
            import.fraction = (1.0 - left / (for_those_read * (1.0 + waiting / read))).clamp(0.0, 1.0);
            import.seconds_left = (import.state != ImportState::Paused).then_some((left / 1000.0).ceil() as u32);
        }
        import
    }
}

pub(crate) async fn list(call: &Call, _: ListImports) -> Result<Vec<Import>> {
    call.leave_unaudited();
    let sql = sql!("SELECT *, CASE WHEN waiting + passages_left = 0 THEN 'done' WHEN paused THEN 'paused'
                              WHEN waiting > 0 THEN 'reading' ELSE 'indexing' END AS state
               FROM (
                   SELECT i.id, i.name, i.paused, i.created_at, i.watch_id IS NOT NULL AS watched,
                       (SELECT passage_milliseconds FROM workspace) AS passage_ms,
                       count(*) AS files,
                       count(*) FILTER (WHERE f.status = 'waiting') AS waiting,
                       count(*) FILTER (WHERE f.status = 'failed') AS failed,
                       count(*) FILTER (WHERE f.status = 'cancelled') AS cancelled,
                       count(*) FILTER (WHERE f.status = 'unchanged' AND f.message IS NOT NULL) AS left_out,
                       count(*) FILTER (WHERE NOT (SELECT is_complete FROM revisions
                                             WHERE document_id = f.document_id AND number = f.revision)) AS incomplete,
                       total(f.bytes) FILTER (WHERE f.status NOT IN ('waiting', 'cancelled')) AS bytes_read,
                       total(f.bytes) FILTER (WHERE f.status = 'waiting') AS bytes_waiting,
                       total(f.milliseconds) AS reading_ms,
                       i.passages,
                       (SELECT coalesce(sum(p.passage_count - p.embedded), 0) FROM jobs j CROSS JOIN parts p ON p.id = j.part_id
                        WHERE j.import_id = i.id) AS passages_left
                   FROM imports i JOIN import_files f ON f.import_id = i.id GROUP BY i.id
               )
               ORDER BY created_at DESC");
    let tallies: Vec<Tally> = call.read().await?.query(sql).all().await?;
    let embeds = call.config().store().embedder().is_some();
    let is_news = |import: &Import| {
        !import.watched || import.state != ImportState::Done || import.failed + import.incomplete + import.left_out > 0
    };
    Ok(tallies.into_iter().map(|tally| tally.estimate(embeds)).filter(is_news).collect())
}

pub(crate) async fn list_files(call: &Call, request: ListImportFiles) -> Result<Vec<FileOutcome>> {
    type Row = (u32, String, FileStatus, Option<DocumentId>, Option<FileFault>, Option<String>, String, bool);
    let mut scope = call.read().await?;
    require(call, &mut scope, request.import).await?;
    let sql = sql!(
        "SELECT f.number, f.path, f.status, f.document_id, f.code, f.message, coalesce(
                   (SELECT json_array(json(unread_pages), json(warnings)) FROM revisions
                    WHERE document_id = f.document_id AND number = f.revision),
                   '[[], []]'),
                   EXISTS (SELECT 1 FROM documents WHERE id = f.document_id AND (state = 'awaiting_review' OR doubt IS NOT NULL AND (SELECT is_admin FROM me)))
               FROM import_files f WHERE f.import_id = ? ORDER BY f.number"
    );
    let outcome = |(number, path, status, id, code, message, left_out, awaits_review): Row| {
        let (unread_pages, warnings) = serde_json::from_str(&left_out)?;
        let (message, message_words) = stored_words::one(message);
        let (warnings, warning_words) = stored_words::all(warnings);
        Ok(FileOutcome {
            number,
            path,
            status,
            id,
            code,
            message,
            message_words,
            unread_pages,
            warnings,
            warning_words,
            awaits_review,
        })
    };
    let mut outcomes: Vec<FileOutcome> =
        scope.query(sql).bind(request.import).all().await?.into_iter().map(outcome).collect::<Result<_>>()?;
    let is_problem =
        |file: &FileOutcome| file.message.is_some() || !file.unread_pages.is_empty() || !file.warnings.is_empty();
    outcomes.retain(|file| !request.problems_only || is_problem(file));
    Ok(outcomes)
}
