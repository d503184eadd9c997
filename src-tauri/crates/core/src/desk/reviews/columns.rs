//! The columns of a review.

use carrel_access::{Scope, name_key, sql};
use carrel_words::words;

use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::desk::items;
use crate::session::{Call, jobs};

const MOST: usize = 100;
const LONGEST_QUESTION: usize = 1000;

/// Of the entered review, in order.
pub(crate) async fn all(scope: &mut Scope<'_>) -> Result<Vec<ReviewColumn>> {
    Ok(scope.query(sql!("SELECT id, label, question FROM review_columns ORDER BY position")).all().await?)
}

pub(crate) async fn one(scope: &mut Scope<'_>, id: ColumnId) -> Result<ReviewColumn> {
    all(scope).await?.into_iter().find(|column| column.id == id).ok_or(Fault::missing(words!(noun.column)))
}

fn checked(id: ColumnId, Heading { label, question }: Heading) -> Result<ReviewColumn> {
    names::at_most(words!(noun.question), &question, LONGEST_QUESTION)?;
    match names::one_line(&question) {
        question if question.is_empty() => Err(Fault::Invalid(words!(chat.blank))),
        question => Ok(ReviewColumn { id, label: names::name(words!(noun.label), &label)?, question }),
    }
}

async fn store(scope: &mut Scope<'_>, columns: &[ReviewColumn]) -> Result<()> {
    if !(1..=MOST).contains(&columns.len()) {
        return Err(Fault::Invalid(words!(desk.columns, limit = MOST)));
    }
    for (position, ReviewColumn { id, label, question }) in columns.iter().enumerate() {
        if columns[..position].iter().any(|other| name_key(&other.label) == name_key(label)) {
            return Err(Fault::Invalid(words!(desk.same_label, label = label.as_str())));
        }
        let sql = sql!(
            ", new (id) AS (VALUES (?)) INSERT INTO review_columns (id, position, label, question, conversation_id)
             SELECT new.id, ?, sealed(?, 'review_columns.label', new.id), sealed(?, 'review_columns.question', new.id), entered.id
             FROM new, entered WHERE true
             ON CONFLICT DO UPDATE SET (position, label, question) = (excluded.position, excluded.label, excluded.question)"
        );
        scope.query(sql).bind(id).bind(position as u32).bind(label).bind(question).run().await?;
    }
    Ok(())
}

pub(super) async fn insert(scope: &mut Scope<'_>, headings: Vec<Heading>) -> Result<()> {
    let mut columns = all(scope).await?;
    for heading in headings {
        columns.push(checked(ColumnId::random(), heading)?);
    }
    store(scope, &columns).await
}

pub(crate) async fn add(call: &Call, request: AddColumns) -> Result<()> {
    let mut scope = call.write_in(DeskKind::Review.at(request.review)).await?;
    insert(&mut scope, request.columns).await?;
    items::commit(scope).await
}

pub(crate) async fn update(call: &Call, request: UpdateColumn) -> Result<()> {
    let mut scope = call.write_in(DeskKind::Review.at(request.review)).await?;
    let (old, mut columns) = (one(&mut scope, request.column).await?, all(&mut scope).await?);
    let new = request.heading.map_or(Ok(old.clone()), |heading| checked(old.id, heading))?;
    if new.question != old.question {
        scope.query(sql!("DELETE FROM cells WHERE column_id = ? AND decision IS NULL")).bind(old.id).run().await?;
        // No document has these parts.
        scope.query(sql!("UPDATE cells SET parts = '-' WHERE column_id = ?")).bind(old.id).run().await?;
    }
    let at = columns.iter().take_while(|column| column.id != old.id).count();
    columns.remove(at);
    columns.insert(request.position.map_or(at, |position| columns.len().min(position as usize)), new);
    store(&mut scope, &columns).await?;
    items::commit(scope).await
}

pub(crate) async fn remove(call: &Call, request: RemoveColumn) -> Result<()> {
    let mut scope = call.write_in(DeskKind::Review.at(request.review)).await?;
    let column = one(&mut scope, request.column).await?;
    scope.query(sql!("DELETE FROM review_columns WHERE id = ?")).bind(column.id).run().await?;
    let rest = all(&mut scope).await?;
    store(&mut scope, &rest).await?;
    items::touch(&mut scope).await?;
    jobs::commit_and_purge(call, scope, None).await
}
