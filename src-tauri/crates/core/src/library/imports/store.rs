//! Writing a document's revision: its original, pages, passages and terms, and the job that gives it vectors.

use std::collections::HashMap;
use std::path::Path;

use crate::library::search::stored::with_part;
use carrel_access::{Permitted, Scope, sql};
use carrel_extract::{Page, Passage, READER, Sent};
use carrel_index::PartKey;
use carrel_words::{Words, words};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::files::Refusal;
use super::tables::{self, Columns, Layout, Owner, Parsed, Share};
use crate::base::api::{DocumentId, FolderId, ImportId, MemberId, Time};
use crate::base::error::Result;
use crate::base::paths;
use crate::library::originals::Readable;
use crate::library::search::{embed, stored, with_context};
use crate::session::Call;

const ROWS_AT_ONCE: usize = 500;

/// A parsed file, with the slow work done before the write lock is taken.
pub(crate) struct Revision {
    source: Readable,
    pub(super) sha256: Vec<u8>,
    format: String,
    unread_pages: Vec<u32>,
    warnings: Vec<Words>,
    parts: Vec<Part>,
    layout: Option<Layout>,
    sent: Option<Sent>,
}

/// A file that could not be read, given back for another try.
pub(super) struct Refused {
    pub refusal: Refusal,
    pub source: Readable,
}

struct Part {
    owner: Owner,
    pages: Vec<Page>,
    digests: Vec<[u8; 16]>,
    terms: stored::Terms,
    /// Its passages, records and outline as JSON lists of rows. A statement for each would hold the lock several times as long.
    passages: Vec<String>,
    records: Vec<String>,
    outline: Vec<String>,
}

/// What a new file is compared with.
#[derive(PartialEq, sqlx::FromRow)]
pub(super) struct Current {
    pub document_id: DocumentId,
    /// Of one in the Trash, only the columns are known.
    pub is_trashed: bool,
    pub sha256: Vec<u8>,
    pub text_digest: Vec<u8>,
    pub is_complete: bool,
    pub password: Option<String>,
    pub encoding: Option<String>,
    #[sqlx(flatten)]
    pub columns: Columns,
}

/// `None` for a document that has been erased. One that damage has cost something is like no file, so that its own mends it.
pub(super) async fn current(scope: &mut Scope<'_>, id: DocumentId) -> Result<Option<Current>> {
    let sql = sql!(
        "SELECT document_id, 0 AS is_trashed, sha256, iif(lacks_original OR lacks_text, x'', text_digest) AS text_digest,
                   is_complete AND NOT (lacks_original OR lacks_text) AS is_complete, password, encoding, owner_column, key_column
               FROM readable d CROSS JOIN revisions r ON r.document_id = d.id WHERE d.id = ? AND is_current
               UNION ALL SELECT id, 1, x'', x'', 1, NULL, NULL, owner_column, key_column
               FROM documents WHERE id = ? AND trashed_at IS NOT NULL AND level = {manage}"
    );
    Ok(scope.query(sql).bind(id).bind(id).optional().await?)
}

pub(super) async fn new_document(
    scope: &mut Scope<'_>,
    id: DocumentId,
    folder: FolderId,
    name: &str,
    source: &Path,
) -> Result<()> {
    let sql = sql!(
        "INSERT INTO documents (id, name, source_path, updated_at, folder_id, added_by, state, revision)
               SELECT ?, ?, ?, ?, id, (SELECT id FROM me), iif(held, 'awaiting_review', 'active'), 1
               FROM folders WHERE id = ? AND level = {manage}"
    );
    let values = scope.query(sql).bind(id).bind(name).bind(paths::to_bytes(source));
    values.bind(Time::now()).bind(folder).insert().await?;
    Ok(())
}

/// Moves a document on to its next revision. The one before keeps its text, for the answers that quote it, and
/// leaves the index. Unless an administrator makes it, a revision is held for review as a new document would be.
pub(super) async fn next_revision(scope: &mut Scope<'_>, document: &Permitted) -> Result<DocumentId> {
    stored::retire(scope, document.id).await?;
    scope.query(sql!("DELETE FROM jobs WHERE purpose = 'embed' AND document_id = ?")).bind(document.id).run().await?;
    let sql = sql!(
        "UPDATE documents SET revision = revision + 1, updated_at = ?,
                   state = iif((SELECT held AND NOT me.is_admin FROM folders, me WHERE folders.id = ?),
                               'awaiting_review', state)
               WHERE id = ?"
    );
    scope.query(sql).bind(Time::now()).bind(document.folder_id).bind(document.id).run().await?;
    Ok(document.id)
}

fn in_chunks(rows: &[impl Serialize]) -> Vec<String> {
    rows.chunks(ROWS_AT_ONCE).map(|rows| serde_json::to_string(rows).expect("numbers and text are JSON")).collect()
}

impl Part {
    fn prepare(Share { owner, pages, records, outline }: Share) -> Self {
        let (mut texts, mut digests, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        for (page_ordinal, page) in pages.iter().enumerate() {
            for Passage { range, place, context, is_margin } in &page.passages {
                let text = &page.text[range.clone()];
                let whole = with_context(context, text);
                let digest: [u8; 16] = Sha256::digest(&whole).first_chunk().copied().unwrap_or_default();
                rows.push((
                    rows.len(),
                    hex::encode(digest),
                    page_ordinal,
                    page.number,
                    range.start,
                    place,
                    // The header of a table of records is stored once, with its revision.
                    if records.is_empty() { context.as_str() } else { "" },
                    text,
                    is_margin,
                ));
                digests.push(digest);
                texts.push(whole);
            }
        }
        let terms = stored::Terms::of(&texts);
        let passages = in_chunks(&rows);
        Self {
            owner,
            pages,
            digests,
            terms,
            passages,
            records: in_chunks(&records),
            outline: in_chunks(&Vec::from_iter(outline.iter().enumerate())),
        }
    }

    /// About its room in the database.
    fn bytes(&self) -> u64 {
        let texts = self.pages.iter().map(|page| &page.text).chain(&self.passages).chain(&self.records);
        (texts.map(String::len).sum::<usize>() + self.terms.bytes()) as u64
    }

    async fn store(self, scope: &mut Scope<'_>, document: DocumentId, revision: u32) -> Result<PartKey> {
        let sql = sql!(
            "INSERT INTO parts (document_id, revision, owner_id, passage_count, stamp)
                   VALUES (?, ?, ?, ?, (SELECT content + 1 FROM moment))"
        );
        let values = scope.query(sql).bind(document).bind(revision).bind(self.owner.stored());
        let part = values.bind(self.digests.len() as i64).insert().await?;
        for (page_ordinal, page) in (0_u32..).zip(&self.pages) {
            let sql = with_part!(
                ", new (ordinal) AS (VALUES (?))
                 INSERT INTO pages SELECT part, ordinal, ?, sealed_if(is_attached, ?, 'pages.text', part, ordinal) FROM part, new"
            );
            let values = scope.query(sql).bind(part).bind(page_ordinal);
            values.bind(page.number).bind(&page.text).run().await?;
        }
        for rows in &self.passages {
            let sql = with_part!(
                "INSERT INTO passages (part_id, ordinal, digest, page_ordinal, page_number, start, place, context, text, is_margin)
                 SELECT part, value ->> 0, blinded_if(is_attached, unhex(value ->> 1)), value ->> 2, value ->> 3, value ->> 4,
                     sealed_if(is_attached, value ->> 5, 'passages.place', part, value ->> 0),
                     sealed_if(is_attached, value ->> 6, 'passages.context', part, value ->> 0),
                     sealed_if(is_attached, value ->> 7, 'passages.text', part, value ->> 0), value ->> 8
                 FROM part, jsonb_each(?)"
            );
            scope.query(sql).bind(part).bind(rows).run().await?;
        }
        for rows in &self.records {
            let sql = sql!("INSERT INTO records (part_id, ordinal, position, key, cells, folded, numbers, currencies, dates)
                       SELECT ?, value ->> 'ordinal', value ->> 'position', value ->> 'key', value -> 'cells', value -> 'folded',
                           value -> 'numbers', value -> 'currencies', value -> 'dates'
                       FROM jsonb_each(?)");
            scope.query(sql).bind(part).bind(rows).run().await?;
        }
        for rows in &self.outline {
            let sql = with_part!(
                "INSERT INTO outlines (part_id, ordinal, kind, number, heading, level, passage)
                 SELECT part, value ->> 0, value ->> '$[1].kind',
                     sealed_if(is_attached, value ->> '$[1].number', 'outlines.number', part, value ->> 0),
                     sealed_if(is_attached, value ->> '$[1].heading', 'outlines.heading', part, value ->> 0),
                     value ->> '$[1].level', value ->> '$[1].passage'
                 FROM part, jsonb_each(?)"
            );
            scope.query(sql).bind(part).bind(rows).run().await?;
        }
        stored::put_terms(scope, part, &self.terms).await?;
        Ok(part)
    }
}

impl Revision {
    /// Parses it in a child process, as records if `columns` names any. The inner error is the file's own.
    pub(super) async fn read(call: &Call, source: Readable, columns: &Columns) -> Result<Result<Self, Refused>> {
        let members = if columns.are_named() { call.read().await?.members_by_name().await? } else { HashMap::new() };
        Self::read_among(call, source, columns, members).await
    }

    /// The same, with the member whom each name in the owners' column stands for.
    pub(super) async fn read_among(
        call: &Call,
        source: Readable,
        columns: &Columns,
        members: HashMap<String, MemberId>,
    ) -> Result<Result<Self, Refused>> {
        let parsed = if columns.are_named() {
            let (table, columns) = (source.table(call).await?, columns.clone());
            tokio::task::spawn_blocking(move || tables::divide(table?, &columns, &members)).await?
        } else {
            source.text(call).await?.map(Parsed::from).map_err(Refusal::from)
        };
        let Parsed { format, unread_pages, warnings, shares, layout, sent } = match parsed {
            Ok(parsed) => parsed,
            Err(refusal) => return Ok(Err(Refused { refusal, source })),
        };
        let preparing = move || {
            let (sha256, parts) = (source.original.sha256.clone(), shares.into_iter().map(Part::prepare).collect());
            Self { source, sha256, format, unread_pages, warnings, parts, layout, sent }
        };
        Ok(Ok(tokio::task::spawn_blocking(preparing).await?))
    }

    /// Of all its passages, in order, and of whose they are.
    pub(super) fn text_digest(&self) -> Vec<u8> {
        let mut digest = Sha256::new_with_prefix(self.layout.as_ref().map_or("", |layout| &layout.key_column));
        for part in &self.parts {
            digest.update(part.owner.stored().unwrap_or_default());
            digest.update(part.digests.as_flattened());
        }
        digest.finalize().to_vec()
    }

    /// The text of each of its pages.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(|part| &part.pages).map(|page| page.text.as_str())
    }

    /// Fails if a page that an earlier reading had text for could not be read now, as when Tesseract has gone. `before`
    /// is the page and the length of each of that reading's passages.
    pub(super) fn check_no_loss(&self, before: impl Iterator<Item = (Option<u32>, usize)>) -> Result<(), Words> {
        let mut lengths: HashMap<u32, usize> = self.unread_pages.iter().map(|page| (*page, 0)).collect();
        before.for_each(|(page, length)| {
            page.and_then(|page| lengths.get_mut(&page)).into_iter().for_each(|all| *all += length)
        });
        let is_poorer = |page: &Page| {
            page.number.and_then(|number| lengths.get(&number)).is_some_and(|before| 2 * page.text.len() < *before)
        };
        match self.parts.iter().flat_map(|part| &part.pages).any(is_poorer) {
            true => Err(self.warnings.first().cloned().unwrap_or(words!(file.no_text))),
            false => Ok(()),
        }
    }

    /// Stores it as the document's current revision.
    pub(super) async fn store(
        self,
        scope: &mut Scope<'_>,
        document: DocumentId,
        import: Option<ImportId>,
    ) -> Result<()> {
        let Readable { name, original, password, encoding, .. } = &self.source;
        scope.require_room(original.length + self.parts.iter().map(Part::bytes).sum::<u64>())?;
        let sql = sql!(
            "INSERT INTO revisions (sha256, bytes, file_name, password, encoding, created_at, document_id, number,
                                          text_digest, format, unread_pages, warnings)
                   SELECT ?, ?, sealed_if(is_attached_here, ?, 'revisions.file_name', id, revision),
                       sealed_if(is_attached_here, ?, 'revisions.password', id, revision), ?, updated_at, id, revision, x'', '', '[]', '[]'
                   FROM documents WHERE id = ? AND (level = {manage} OR is_attached_here)"
        );
        let values = scope.query(sql).bind(&self.sha256).bind(original.length as i64).bind(name);
        let revision = values.bind(password).bind(encoding).bind(document).insert().await?;
        let target = Target::of(scope, document).await?;
        let (mut pieces, mut ordinal) = (original.pieces(), 0_u32);
        while let Some(piece) = pieces.next().await? {
            let sql = sql!(
                ", new (revision, ordinal) AS (VALUES (?, ?))
                 INSERT INTO pieces SELECT revision, ordinal, sealed_if(?, ?, 'pieces.bytes', revision, ordinal) FROM new"
            );
            scope.query(sql).bind(revision).bind(ordinal).bind(target.is_attached).bind(piece).run().await?;
            ordinal += 1;
        }
        self.store_reading(scope, target, import).await
    }

    /// Stores what was read, for a current revision that has its original and no current parts.
    pub(super) async fn store_reading(
        self,
        scope: &mut Scope<'_>,
        Target { document, number, is_attached }: Target,
        import: Option<ImportId>,
    ) -> Result<()> {
        let (layout, sent) = (self.layout.as_ref(), self.sent.as_ref());
        let numbers = self.parts.iter().flat_map(|part| &part.pages).filter_map(|page| page.number);
        let page_count = numbers.chain(self.unread_pages.iter().copied()).max();
        let sql = sql!(
            ", new (is_attached) AS (VALUES (?))
             UPDATE revisions SET reader = ?, text_digest = sealed_if(is_attached, ?, 'revisions.text_digest', document_id, number),
                 format = ?, page_count = ?, unread_pages = ?,
                 warnings = sealed_if(is_attached, ?, 'revisions.warnings', document_id, number), columns = ?, unmatched = ?,
                 sender = sealed_if(is_attached, nullif(?, ''), 'revisions.sender', document_id, number), sent_at = ? * 1000
             FROM new WHERE document_id = ? AND number = ?"
        );
        let values = scope.query(sql).bind(is_attached).bind(READER).bind(self.text_digest());
        let values = values.bind(&self.format).bind(page_count);
        let warnings = Vec::from_iter(self.warnings.iter().map(Words::to_stored));
        let values = values.bind(json(&self.unread_pages)).bind(json(&warnings));
        let values =
            values.bind(layout.map(|layout| json(&layout.columns))).bind(layout.map(|layout| json(&layout.unmatched)));
        let values = values.bind(sent.map(|sent| &sent.sender)).bind(sent.and_then(|sent| sent.time));
        values.bind(document).bind(number).run().await?;

        let sql = sql!(
            ", new (key, owner) AS (VALUES (?, ?))
                   UPDATE documents SET key_column = key, owner_column = owner FROM new
                   WHERE id = ? AND (key_column, owner_column) IS NOT (key, owner)"
        );
        let columns = scope.query(sql).bind(layout.map(|layout| &layout.key_column));
        columns.bind(layout.and_then(|layout| layout.owner_column.as_ref())).bind(document).run().await?;
        let has_owners = layout.is_some_and(|layout| layout.owner_column.is_some());
        for part in self.parts {
            let part = part.store(scope, document, number).await?;
            embed::request_vectors(scope, part, import).await?;
        }
        if has_owners && number > 1 {
            scope.note_given_rows(document).await?;
        }
        Ok(())
    }
}

/// A document's current revision, as the place for a reading.
#[derive(sqlx::FromRow)]
pub(super) struct Target {
    document: DocumentId,
    number: u32,
    is_attached: bool,
}

impl Target {
    pub(super) async fn of(scope: &mut Scope<'_>, document: DocumentId) -> Result<Self> {
        let sql = sql!(
            "SELECT id AS document, revision AS number, conversation_id IS NOT NULL AS is_attached FROM documents WHERE id = ?"
        );
        Ok(scope.query(sql).bind(document).one().await?)
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::json!(value).to_string()
}
