//! Sets of columns: those that come with Carrel, and a member's own.

use carrel_access::{name_key, sql};
use carrel_words::words;

use super::columns;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::session::{Call, jobs};

/// English comes first.
const SHIPPED: [(&str, &str); 4] = [
    ("en", include_str!("../../../columns/en.txt")),
    ("de", include_str!("../../../columns/de.txt")),
    ("pt", include_str!("../../../columns/pt.txt")),
    ("zh", include_str!("../../../columns/zh.txt")),
];

/// A set is a line with its name, and then a line `label = question` for each column.
fn shipped(language: &str) -> Vec<ColumnSet> {
    let (_, file) = SHIPPED.iter().find(|(own, _)| language.starts_with(own)).unwrap_or(&SHIPPED[0]);
    let heading = |line: &str| {
        line.split_once(" = ").map(|(label, question)| Heading { label: label.into(), question: question.into() })
    };
    let lines = Vec::from_iter(file.lines());
    let sets = lines.split(|line| line.is_empty()).filter_map(<[&str]>::split_first);
    sets.map(|(name, lines)| ColumnSet {
        id: None,
        name: (*name).into(),
        columns: lines.iter().copied().filter_map(heading).collect(),
    })
    .collect()
}

pub(crate) async fn list(call: &Call, request: ListColumnSets) -> Result<Vec<ColumnSet>> {
    let own = call
        .read()
        .await?
        .query(sql!("SELECT id, name, columns FROM column_sets ORDER BY name COLLATE NOCASE"))
        .all()
        .await?;
    let set = |(id, name, columns): (_, _, String)| {
        Ok(ColumnSet { id: Some(id), name, columns: serde_json::from_str(&columns)? })
    };
    shipped(&request.language.unwrap_or_default()).into_iter().map(Ok).chain(own.into_iter().map(set)).collect()
}

pub(crate) async fn save(call: &Call, request: SaveColumnSet) -> Result<ColumnSetId> {
    let name = names::name(words!(noun.title), &request.name)?;
    let mut scope = call.write_in(DeskKind::Review.at(request.review)).await?;
    let headings = columns::all(&mut scope)
        .await?
        .into_iter()
        .map(|ReviewColumn { label, question, .. }| Heading { label, question });
    let own: Vec<(ColumnSetId, String)> = scope.query(sql!("SELECT id, name FROM column_sets")).all().await?;
    let id = own
        .iter()
        .find(|(_, other)| name_key(other) == name_key(&name))
        .map_or_else(ColumnSetId::random, |(id, _)| *id);
    let sql = sql!(
        ", new (id) AS (VALUES (?)) INSERT INTO column_sets (id, name, columns, member_id)
         SELECT new.id, sealed(?, 'column_sets.name', new.id), sealed(?, 'column_sets.columns', new.id), person FROM new, me WHERE true
         ON CONFLICT DO UPDATE SET name = excluded.name, columns = excluded.columns"
    );
    scope.query(sql).bind(id).bind(name).bind(serde_json::to_string(&Vec::from_iter(headings))?).run().await?;
    scope.commit().await?;
    Ok(id)
}

pub(crate) async fn delete(call: &Call, request: DeleteColumnSet) -> Result<()> {
    let mut scope = call.write().await?;
    let sql = sql!("DELETE FROM column_sets WHERE id IN (SELECT id FROM column_sets WHERE id = ?)");
    if scope.query(sql).bind(request.set).run().await? == 0 {
        return Err(Fault::missing(words!(noun.column_set)));
    }
    jobs::commit_and_purge(call, scope, None).await
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_language_has_the_same_sets() {
        for language in ["en", "de-AT", "pt", "zh", "fi"] {
            assert_eq!(
                Vec::from_iter(super::shipped(language).iter().map(|set| set.columns.len())),
                [11, 10, 9, 7],
                "{language}"
            );
        }
    }
}
