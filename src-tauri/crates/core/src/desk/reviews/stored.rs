//! A cell as the database has it.

use carrel_access::{Scope, sql};
use carrel_index::PartKey;
use carrel_words::words;

use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::library::documents::reading::Quote;

#[derive(Default)]
pub(crate) struct Stored {
    pub state: CellState,
    pub decision: Option<CellDecision>,
    pub value: String,
    pub quotes: Vec<Quote>,
    pub others: Vec<Quote>,
}

/// The filled cells of some rows of the entered review.
pub(super) async fn of(
    scope: &mut Scope<'_>,
    documents: &[DocumentId],
) -> Result<Vec<((DocumentId, ColumnId), Stored)>> {
    let sql = sql!(
        "SELECT document_id, column_id, state, decision, c.value, quotes, others
         FROM json_each(?) wanted CROSS JOIN cells c ON c.document_id = unhex(wanted.value, '-')"
    );
    let cell = |(document, column, state, decision, value, quotes, others): (_, _, _, _, _, String, String)| {
        let (quotes, others) = (serde_json::from_str(&quotes)?, serde_json::from_str(&others)?);
        Ok(((document, column), Stored { state, decision, value, quotes, others }))
    };
    scope.query(sql).bind(serde_json::to_string(documents)?).all().await?.into_iter().map(cell).collect()
}

/// What the member may read of a row's document now.
pub(crate) async fn parts(scope: &mut Scope<'_>, document: DocumentId) -> Result<Vec<PartKey>> {
    let found =
        scope.query(sql!("SELECT '[' || parts || ']' FROM covered WHERE id = ?")).bind(document).optional().await?;
    let (parts,): (String,) = found.ok_or(Fault::missing(words!(noun.document)))?;
    Ok(serde_json::from_str(&parts)?)
}

impl Stored {
    /// It is pending if it has not been filled.
    pub(crate) async fn read(scope: &mut Scope<'_>, document: DocumentId, column: ColumnId) -> Result<Self> {
        let own = of(scope, &[document]).await?.into_iter().find(|((_, id), _)| *id == column);
        Ok(own.map(|(_, cell)| cell).unwrap_or_default())
    }

    /// Stores it as from the document as it is now. Only a decision takes the place of one.
    pub(super) async fn write(&self, scope: &mut Scope<'_>, document: DocumentId, column: ColumnId) -> Result<()> {
        let sql = sql!(
            "INSERT INTO cells (state, decision, value, quotes, others, document_id, parts, column_id)
             SELECT ?, ?, sealed(?, 'cells.value', c.id, d.id), sealed(?, 'cells.quotes', c.id, d.id),
                 sealed(?, 'cells.others', c.id, d.id), d.id, d.parts, c.id
             FROM covered d, review_columns c WHERE d.id = ? AND c.id = ?
             ON CONFLICT DO UPDATE SET (state, decision, value, quotes, others, parts)
                 = (excluded.state, excluded.decision, excluded.value, excluded.quotes, excluded.others, excluded.parts)
             WHERE decision IS NULL OR excluded.decision IS NOT NULL"
        );
        let values = scope.query(sql).bind(self.state).bind(self.decision).bind(&self.value);
        let values = values.bind(serde_json::to_string(&self.quotes)?).bind(serde_json::to_string(&self.others)?);
        Ok(values.bind(document).bind(column).run().await.map(drop)?)
    }

    pub(super) fn shown(self, Described { document_id, name, .. }: &Described) -> Cell {
        let standing = if self.state == CellState::Changed { Standing::Changed } else { Standing::Current };
        let cite = |(number, Quote { page, place, text, .. })| Citation {
            number,
            document_id: *document_id,
            name: name.clone(),
            page,
            place,
            quote: text,
            standing,
            imported: false,
        };
        let (own, mut all) = (self.quotes.len(), (1..).zip(self.quotes.into_iter().chain(self.others)).map(cite));
        Cell {
            state: self.state,
            decision: self.decision,
            value: self.value,
            citations: all.by_ref().take(own).collect(),
            others: all.collect(),
        }
    }
}
