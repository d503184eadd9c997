//! Writing a document's revision: its original, pages, passages and terms, and the job that gives it vectors.

use std::path::Path;

use carrel_extract::{Extracted, Passage, Source};
use sha2::{Digest, Sha256};

use super::files::Refusal;
use super::paths;
use crate::access::{Permitted, Scope};
use crate::api::{DocumentId, FolderId, ImportId, Time};
use crate::call::Call;
use crate::error::Result;
use crate::jobs;
use crate::search::{stored, with_context};

const ROWS_AT_ONCE: usize = 500;

/// A parsed file, with the slow work done before the write lock is taken.
pub(crate) struct Revision {
    source: Source,
    sha256: Vec<u8>,
    extracted: Extracted,
    digests: Vec<[u8; 16]>,
    terms: Vec<u8>,
    /// Its passages as JSON lists of rows. A statement for each passage would hold the lock several times as long.
    rows: Vec<String>,
}

/// What a new file is compared with.
#[derive(sqlx::FromRow)]
pub(super) struct Current {
    pub sha256: Vec<u8>,
    pub text_digest: Vec<u8>,
    pub is_complete: bool,
    pub password: Option<String>,
    pub encoding: Option<String>,
}

pub(super) async fn current(scope: &mut Scope<'_>, id: DocumentId) -> Result<Current> {
    let sql = "SELECT sha256, text_digest, is_complete, password, encoding FROM revisions WHERE document_id = ? AND is_current";
    scope.query(sql).bind(id).one().await
}

pub(super) async fn new_document(
    scope: &mut Scope<'_>,
    folder: FolderId,
    name: &str,
    source: &Path,
) -> Result<DocumentId> {
    let sql = "INSERT INTO documents (id, name, source_path, updated_at, folder_id, added_by, state, revision)
               SELECT ?, ?, ?, ?, id, (SELECT id FROM me), iif(held, 'awaiting_review', 'active'), 1
               FROM folders WHERE id = ? AND level = 4
               RETURNING id";
    let values = scope.query(sql).bind(DocumentId::random()).bind(name).bind(paths::to_bytes(source));
    Ok(values.bind(Time::now()).bind(folder).one::<(DocumentId,)>().await?.0)
}

/// Moves a document on to its next revision. The one before keeps its text, for the answers that quote it, and
/// leaves the index. Unless an administrator makes it, a revision is held for review as a new document would be.
pub(super) async fn next_revision(scope: &mut Scope<'_>, document: &Permitted) -> Result<DocumentId> {
    stored::retire(scope, document.id).await?;
    scope.query("DELETE FROM jobs WHERE purpose = 'embed' AND document_id = ?").bind(document.id).run().await?;
    let sql = "UPDATE documents SET revision = revision + 1, updated_at = ?,
                   state = iif((SELECT held AND NOT me.is_admin FROM folders, me WHERE folders.id = ?),
                               'awaiting_review', state)
               WHERE id = ?";
    scope.query(sql).bind(Time::now()).bind(document.folder_id).bind(document.id).run().await?;
    Ok(document.id)
}

fn rows(extracted: &Extracted, digests: &[[u8; 16]]) -> Vec<String> {
    let mut numbered = digests.iter().enumerate();
    let mut rows = Vec::with_capacity(digests.len());
    for (page_ordinal, page) in extracted.pages.iter().enumerate() {
        for (Passage { range, place, context }, (ordinal, digest)) in page.passages.iter().zip(&mut numbered) {
            let text = &page.text[range.clone()];
            rows.push((ordinal, hex::encode(digest), page_ordinal, page.number, range.start, place, context, text));
        }
    }
    rows.chunks(ROWS_AT_ONCE).map(|rows| serde_json::to_string(rows).expect("numbers and text are JSON")).collect()
}

impl Revision {
    /// Parses it in a child process. The inner error is the file's own.
    pub(super) async fn read(call: &Call, source: Source) -> Result<Result<Self, Refusal>> {
        let extracted = match carrel_extract::extract(&call.app.config().program, &source).await {
            Ok(extracted) => extracted,
            Err(error) => return Ok(Err(error.into())),
        };
        let sha256 = |source: &Source| Sha256::digest(&source.bytes).to_vec();
        Ok(Ok(tokio::task::spawn_blocking(move || {
            let sha256 = sha256(&source);
            Self::prepare(source, sha256, extracted)
        })
        .await?))
    }
    pub(super) fn prepare(source: Source, sha256: Vec<u8>, extracted: Extracted) -> Self {
        let texts: Vec<String> = (extracted.pages.iter())
            .flat_map(|page| {
                page.passages.iter().map(|passage| with_context(&passage.context, &page.text[passage.range.clone()]))
            })
            .collect();
        let digest = |text: &String| Sha256::digest(text).first_chunk().copied().unwrap_or_default();
        let terms = carrel_index::pack_terms(&texts.iter().map(String::as_str).collect::<Vec<_>>());
        let digests: Vec<[u8; 16]> = texts.iter().map(digest).collect();
        Self { source, sha256, rows: rows(&extracted, &digests), digests, terms, extracted }
    }

    /// Of all its passages, in order.
    pub(super) fn text_digest(&self) -> Vec<u8> {
        Sha256::digest(self.digests.as_flattened()).to_vec()
    }

    /// Stores it as the document's current revision.
    pub(super) async fn store(
        self,
        scope: &mut Scope<'_>,
        document: DocumentId,
        import: Option<ImportId>,
    ) -> Result<()> {
        let text_digest = self.text_digest();
        let Extracted { format, pages, unread_pages, warnings } = self.extracted;
        let Source { name, bytes, password, encoding } = self.source;
        let page_count = pages.iter().filter_map(|page| page.number).chain(unread_pages.iter().copied()).max();
        let sql = "INSERT INTO revisions (sha256, text_digest, bytes, format, page_count, unread_pages, warnings,
                                          file_name, password, encoding, created_at, document_id, number)
                   SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, updated_at, id, revision FROM documents
                   WHERE id = ? AND (level = 4 OR is_attached_here) RETURNING id, number";
        let values =
            scope.query(sql).bind(self.sha256).bind(text_digest).bind(bytes.len() as i64).bind(format).bind(page_count);
        let values = values.bind(serde_json::to_string(&unread_pages)?).bind(serde_json::to_string(&warnings)?);
        let (revision, number): (i64, u32) =
            values.bind(name).bind(password).bind(encoding).bind(document).one().await?;
        scope.query("INSERT INTO originals VALUES (?, ?)").bind(revision).bind(bytes).run().await?;

        let sql = "INSERT INTO parts (document_id, revision, passage_count, stamp)
                   VALUES (?, ?, ?, (SELECT content + 1 FROM moment)) RETURNING id";
        let (part,): (i64,) =
            scope.query(sql).bind(document).bind(number).bind(self.digests.len() as i64).one().await?;
        for (page_ordinal, page) in (0_u32..).zip(&pages) {
            let values = scope.query("INSERT INTO pages VALUES (?, ?, ?, ?)").bind(part).bind(page_ordinal);
            values.bind(page.number).bind(&page.text).run().await?;
        }
        for rows in &self.rows {
            let sql = "INSERT INTO passages (part_id, ordinal, digest, page_ordinal, page_number, start, place, context, text)
                       SELECT ?, value ->> 0, unhex(value ->> 1), value ->> 2, value ->> 3, value ->> 4, value ->> 5,
                           value ->> 6, value ->> 7
                       FROM jsonb_each(?)";
            scope.query(sql).bind(part).bind(rows).run().await?;
        }
        stored::put_terms(scope, part, &self.terms).await?;
        jobs::request_vectors(scope, part, import).await
    }
}
