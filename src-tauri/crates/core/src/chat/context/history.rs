//! What came before a question on its branch. An answer is there only while all that stood behind it may be used.

use carrel_access::{Scope, SourceSet, sql};

use crate::base::api::{MessageId, Role};
use crate::base::error::Result;
use crate::base::sentences::without_markers;
use crate::chat::wording::{self, NO_ANSWER};

/// A question with its answer.
pub(crate) struct Exchange {
    pub question_id: MessageId,
    pub question: String,
    /// Known even if the answer may not be used.
    pub answer_id: Option<MessageId>,
    pub answer: Option<Derived>,
}

/// An answer that may be used.
pub(crate) struct Derived {
    pub sources: SourceSet,
    pub text: String,
}

impl Exchange {
    pub(crate) fn answer_text(&self) -> &str {
        self.answer.as_ref().map_or(NO_ANSWER, |answer| &answer.text)
    }

    pub(super) fn worded(&self) -> String {
        wording::exchange(&self.question, self.answer_text())
    }

    pub(crate) fn sources(&self) -> Option<SourceSet> {
        self.answer.as_ref().map(|answer| answer.sources)
    }
}

/// A summary that may be used.
#[derive(sqlx::FromRow)]
pub(crate) struct Summary {
    pub set_id: SourceSet,
    pub turns: u32,
    pub text: String,
}

/// The newest summary that may be used, and the exchanges after it, oldest first.
#[derive(Default)]
pub(crate) struct History {
    pub summary: Option<Summary>,
    pub exchanges: Vec<Exchange>,
}

#[derive(sqlx::FromRow)]
struct Row {
    id: MessageId,
    role: Role,
    set_id: Option<SourceSet>,
    is_usable: bool,
    text: String,
}

/// Walks up from `last`, for so many messages or else as far as a summary.
async fn walk(scope: &mut Scope<'_>, last: Option<MessageId>, most: Option<u32>) -> Result<Vec<Row>> {
    let sql = sql!(
        ", earlier (id, depth, most) AS (
                   VALUES (?, 1, ?)
                   UNION ALL
                   SELECT m.parent_id, depth + 1, most FROM earlier CROSS JOIN messages m ON m.id = earlier.id
                   WHERE coalesce(depth < most, NOT EXISTS (SELECT 1 FROM summaries WHERE through = m.id AND is_usable))
               )
               SELECT m.id, m.role, m.set_id, m.is_usable, iif(m.is_usable, m.text, '') AS text
               FROM earlier CROSS JOIN messages m ON m.id = earlier.id ORDER BY depth DESC"
    );
    let mut rows: Vec<Row> = scope.query(sql).bind(last).bind(most).all().await?;
    rows.iter_mut().for_each(|row| scope.recall(&mut row.text));
    Ok(rows)
}

fn exchanges(rows: impl IntoIterator<Item = Row>) -> Vec<Exchange> {
    let mut exchanges = Vec::new();
    for Row { id, role, set_id, is_usable, text } in rows {
        if role == Role::User {
            exchanges.push(Exchange { question_id: id, question: text, answer_id: None, answer: None });
        } else if let Some(exchange) = exchanges.last_mut() {
            exchange.answer_id = Some(id);
            // Its markers number the passages of another prompt.
            exchange.answer =
                set_id.filter(|_| is_usable).map(|sources| Derived { sources, text: without_markers(&text) });
        }
    }
    exchanges
}

/// The branch that ends in `last`.
pub(crate) async fn through(scope: &mut Scope<'_>, last: Option<MessageId>) -> Result<History> {
    let rows = walk(scope, last, None).await?;
    let sql =
        sql!("SELECT set_id, turns, text FROM summaries WHERE through = ? AND is_usable ORDER BY id DESC LIMIT 1");
    let mut summary: Option<Summary> = scope.query(sql).bind(rows.first().map(|row| row.id)).optional().await?;
    summary.iter_mut().for_each(|summary| scope.recall(&mut summary.text));
    let exchanges = exchanges(rows.into_iter().skip(summary.iter().len()));
    Ok(History { summary, exchanges })
}

/// Its last few exchanges, whether or not they are summarised.
pub(crate) async fn recent(scope: &mut Scope<'_>, last: Option<MessageId>, count: u32) -> Result<Vec<Exchange>> {
    Ok(exchanges(walk(scope, last, Some(2 * count)).await?))
}
