//! Review tables. `rights.sql` decides which rows there are, and which cells still stand.

pub(crate) mod columns;
pub(crate) mod deciding;
pub(crate) mod rows;
pub(crate) mod run;
pub(crate) mod sets;
mod stored;
mod value;

use std::collections::HashMap;

use carrel_access::{Scope, sql};

pub(super) use self::stored::{Stored, parts};
use super::items;
use crate::base::api::*;
use crate::base::error::Result;
use crate::library::documents::reading;
use crate::session::Call;

pub(crate) async fn create(call: &Call, request: CreateReview) -> Result<DeskId> {
    let (id, mut scope) = items::create(call, DeskKind::Review, &request.title, request.sources).await?;
    columns::insert(&mut scope, request.columns).await?;
    items::commit(scope).await.map(|()| id)
}

/// The documents that have a row, with their folders, in order.
async fn covered(scope: &mut Scope<'_>, only: Option<&[DocumentId]>) -> Result<Vec<(DocumentId, String, String)>> {
    let mut rows: Vec<(DocumentId, String, String)> = match only {
        None => scope.query(sql!("SELECT id, name, folder FROM covered")).all().await?,
        Some(ids) => {
            let sql =
                sql!("SELECT d.id, name, folder FROM json_each(?) CROSS JOIN covered d ON d.id = unhex(value, '-')");
            scope.query(sql).bind(serde_json::to_string(ids)?).all().await?
        }
    };
    rows.sort_by_cached_key(|(id, name, folder)| (folder.to_lowercase(), name.to_lowercase(), *id));
    rows.dedup();
    Ok(rows)
}

pub(crate) async fn show(call: &Call, request: ShowReview) -> Result<Review> {
    let mut scope = call.read_in(DeskKind::Review.at(request.review)).await?;
    let (columns, covered) =
        (columns::all(&mut scope).await?, covered(&mut scope, request.documents.as_deref()).await?);
    let ids = Vec::from_iter(covered.iter().map(|(id, ..)| *id));
    let mut cells: HashMap<_, _> = stored::of(&mut scope, &ids).await?.into_iter().collect();
    let described = reading::described(&mut scope, &Vec::from_iter(ids.iter().copied().map(reading::current))).await?;
    let folders: HashMap<DocumentId, String> = covered.into_iter().map(|(id, _, folder)| (id, folder)).collect();
    let row = |described: Described| {
        let cell = |column: &ReviewColumn| {
            cells.remove(&(described.document_id, column.id)).unwrap_or_default().shown(&described)
        };
        ReviewRow {
            cells: columns.iter().map(cell).collect(),
            folder: folders[&described.document_id].clone(),
            described,
        }
    };
    let rows = described.into_iter().map(row).collect();
    call.note(|details| details.sources = ids);
    Ok(Review { title: items::title(&mut scope).await?, columns, rows })
}
