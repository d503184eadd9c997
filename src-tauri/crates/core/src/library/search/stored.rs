//! The stored form of the index. Each blob begins with its part's id, so that one which has ended up under
//! another part counts as damage, and cannot make a hidden document's words findable.

use std::collections::HashMap;

use carrel_access::{Scope, sql};
use carrel_index::{PartKey, Query, VECTOR_BYTES};

use crate::base::api::DocumentId;
use crate::base::error::Result;

/// What the index takes for one part.
#[derive(Default)]
pub(super) struct Packed {
    pub terms: Vec<u8>,
    pub vectors: Vec<u8>,
}

/// What a part's passages give, apart from their vectors.
pub(crate) struct Terms {
    pub(super) packed: Vec<u8>,
    pub(super) words: String,
}

impl Terms {
    pub(crate) fn of(passages: &[String]) -> Self {
        let passages = Vec::from_iter(passages.iter().map(String::as_str));
        let (packed, words) = carrel_index::pack_with_vocabulary(&passages);
        Self { packed, words }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.packed.len() + self.words.len()
    }
}

/// A statement that writes to a part, whose id is its first value. What an attachment holds is to be sealed.
macro_rules! with_part {
    ($text:literal) => {
        carrel_access::sql!(concat!(
            ", part (part, is_attached) AS MATERIALIZED (
                 SELECT column1, EXISTS (SELECT 1 FROM attached_parts WHERE id = column1) FROM (VALUES (?))
             ) ",
            $text
        ))
    };
}
pub(crate) use with_part;

fn labelled(part: PartKey, packed: &[u8]) -> Vec<u8> {
    [&part.to_le_bytes(), packed].concat()
}

/// A blob with the wrong label reads as empty, which is never sound.
fn contents(part: PartKey, blob: &[u8]) -> &[u8] {
    blob.strip_prefix(&part.to_le_bytes()).unwrap_or_default()
}

pub(crate) async fn put_terms(scope: &mut Scope<'_>, part: PartKey, terms: &Terms) -> Result<()> {
    let sql = with_part!(
        "REPLACE INTO part_terms SELECT part, sealed_if(is_attached, ?, 'part_terms.packed', part) FROM part"
    );
    scope.query(sql).bind(part).bind(labelled(part, &terms.packed)).run().await?;
    let sql = with_part!(
        "REPLACE INTO part_words SELECT part, sealed_if(is_attached, ?, 'part_words.words', part) FROM part"
    );
    scope.query(sql).bind(part).bind(&terms.words).run().await?;
    Ok(())
}

/// Gives a query the words that complete its prefixes, from all that the member may read.
pub(super) async fn complete(scope: &mut Scope<'_>, query: &mut Query) -> Result<()> {
    // The words are in order, so those that begin alike follow the first.
    let sql = sql!(
        "SELECT substr(words, instr(words, prefix)) FROM (SELECT ' ' || ? AS prefix) CROSS JOIN part_words WHERE instr(words, prefix)"
    );
    for prefix in query.prefixes() {
        scope.query(sql).bind(prefix).all::<(String,)>().await?.iter().for_each(|(words,)| query.complete(words));
    }
    Ok(())
}

/// Adds the vectors of the passages from `first` on.
pub(crate) async fn put_vectors(scope: &mut Scope<'_>, part: PartKey, first: u32, packed: &[u8]) -> Result<()> {
    let sql = with_part!(
        ", new (first) AS (VALUES (?))
         INSERT INTO part_vectors SELECT part, first, sealed_if(is_attached, ?, 'part_vectors.packed', part, first) FROM part, new"
    );
    scope.query(sql).bind(part).bind(first).bind(labelled(part, packed)).run().await?;
    Ok(())
}

/// Takes a document's current revision out of the index. Its vectors are set aside, so that the passages which the
/// next revision keeps are not embedded again.
pub(crate) async fn retire(scope: &mut Scope<'_>, document: DocumentId) -> Result<()> {
    let sql = sql!("SELECT id FROM parts WHERE document_id = ? AND is_current");
    for (part,) in scope.query(sql).bind(document).all::<(PartKey,)>().await? {
        let vectors = get(scope, &[part]).await?.remove(&part).unwrap_or_default().vectors;
        for (ordinal, vector) in (0_u32..).zip(vectors.chunks_exact(VECTOR_BYTES)) {
            let sql = with_part!(
                "REPLACE INTO spare_vectors
                 SELECT document_id, digest, sealed_if(is_attached, ?, 'spare_vectors.packed', document_id, digest)
                 FROM part CROSS JOIN passages ON part_id = part WHERE ordinal = ?"
            );
            scope.query(sql).bind(part).bind(vector).bind(ordinal).run().await?;
        }
        scope.query(sql!("DELETE FROM records WHERE part_id = ?")).bind(part).run().await?;
        scope.query(sql!("DELETE FROM part_terms WHERE part_id = ?")).bind(part).run().await?;
        scope.query(sql!("DELETE FROM part_words WHERE part_id = ?")).bind(part).run().await?;
        scope.query(sql!("DELETE FROM part_vectors WHERE part_id = ?")).bind(part).run().await?;
    }
    Ok(())
}

#[derive(sqlx::FromRow)]
struct Row {
    part_id: PartKey,
    first: Option<u32>,
    terms: Option<Vec<u8>>,
    vectors: Option<Vec<u8>>,
}

pub(super) async fn get(scope: &mut Scope<'_>, parts: &[PartKey]) -> Result<HashMap<PartKey, Packed>> {
    let sql = sql!(
        "SELECT part_id, first, terms, vectors FROM json_each(?) wanted CROSS JOIN part_indexes ON part_id = wanted.value"
    );
    let mut rows: Vec<Row> = scope.query(sql).bind(serde_json::to_string(parts)?).all().await?;
    rows.sort_unstable_by_key(|row| (row.part_id, row.first));
    let mut found: HashMap<PartKey, Packed> = HashMap::new();
    for Row { part_id, terms, vectors, .. } in rows {
        let packed = found.entry(part_id).or_default();
        packed.terms.extend_from_slice(contents(part_id, &terms.unwrap_or_default()));
        packed.vectors.extend_from_slice(contents(part_id, &vectors.unwrap_or_default()));
    }
    Ok(found)
}
