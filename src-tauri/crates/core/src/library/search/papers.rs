//! The documents that a question can name.

use std::sync::Arc;

use carrel_access::{Scope, sql};
use carrel_index::{PartKey, file_stem};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::base::api::DocumentId;
use crate::base::error::Result;

/// A document that the member may search.
pub(crate) struct Paper {
    pub id: DocumentId,
    pub name: String,
    /// Those of its name without the extension, each as [`plain`] gives it.
    pub words: Vec<String>,
    pub parts: Vec<PartKey>,
    pub passages: u32,
}

/// In lower case and without accents.
pub(crate) fn plain(word: &str) -> String {
    word.nfkd().filter(|letter| !is_combining_mark(*letter)).flat_map(char::to_lowercase).collect()
}

impl Paper {
    pub(crate) fn new(id: DocumentId, name: String, parts: Vec<PartKey>, passages: u32) -> Self {
        let words = file_stem(&name).split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        Self { id, words: words.map(plain).collect(), name, parts, passages }
    }
}

pub(crate) fn parts(papers: &[Arc<Paper>]) -> Vec<PartKey> {
    papers.iter().flat_map(|paper| paper.parts.iter().copied()).collect()
}

pub(super) async fn all(scope: &mut Scope<'_>) -> Result<Vec<Arc<Paper>>> {
    let sql =
        sql!("SELECT document_id, name, id, passage_count FROM parts WHERE is_indexed ORDER BY name, document_id, id");
    let rows: Vec<(DocumentId, String, PartKey, u32)> = scope.query(sql).all().await?;
    let paper = |rows: &[(DocumentId, String, PartKey, u32)]| {
        let (parts, passages) = (rows.iter().map(|row| row.2).collect(), rows.iter().map(|row| row.3).sum());
        Arc::new(Paper::new(rows[0].0, rows[0].1.clone(), parts, passages))
    };
    Ok(rows.chunk_by(|one, other| one.0 == other.0).map(paper).collect())
}
