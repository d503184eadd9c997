//! The rolling summary of a branch. Each is made from the one before it and the turns since, and inherits their
//! sources. So when a source goes, the chain is rebuilt from the last summary that did not have it.

use carrel_access::{SourceSet, sql};

use super::Budget;
use super::history::{self, Exchange, History, Summary};
use crate::base::api::{self, ConversationId, MessageId, Progress, ReadSummary, Standing, Time};
use crate::base::error::Result;
use crate::chat::wording;
use crate::model::aside;
use crate::session::Call;

/// The branch that ends in `last`, with as much of it summarised as its budget needs.
pub(crate) async fn fitted(
    call: &Call,
    budget: &Budget,
    conversation: ConversationId,
    last: Option<MessageId>,
) -> Result<History> {
    let History { mut summary, mut exchanges } = history::through(&mut call.read_in(conversation).await?, last).await?;
    let texts: Vec<String> = exchanges.iter().map(Exchange::worded).collect();
    let mut sizes = budget.sizes(&texts).await?;
    // A question that was refused for its size has never been part of the conversation.
    for (size, exchange) in sizes.iter_mut().zip(&exchanges) {
        if exchange.answer_id.is_none() && *size > budget.limit() {
            *size = 0;
        }
    }
    if sizes.iter().sum::<usize>() <= budget.turns {
        return Ok(History { summary, exchanges });
    }

    // Half of the budget is freed, so that not every turn needs a summary. The newest turn stays if it can.
    let mut taken = 0;
    let kept = sizes.iter().rev().enumerate().take_while(|(newer, size)| {
        taken += **size;
        taken <= if *newer == 0 { budget.turns } else { budget.turns / 2 }
    });
    let recent = exchanges.split_off(sizes.len() - kept.count());
    let mut groups: Vec<(usize, Vec<&Exchange>)> = Vec::new();
    for (exchange, size) in exchanges.iter().zip(sizes).filter(|(_, size)| *size > 0) {
        match groups.last_mut().filter(|(taken, _)| taken + size <= budget.piece) {
            Some((taken, group)) => {
                *taken += size;
                group.push(exchange);
            }
            None => groups.push((size, vec![exchange])),
        }
    }
    for (done, (_, group)) in (0..).zip(&groups) {
        call.report(Progress::Summarising { done, total: groups.len() as u32 });
        summary = Some(extend(call, budget, conversation, summary, group).await?);
    }
    Ok(History { summary, exchanges: recent })
}

/// Makes and stores the summary that follows `before`.
async fn extend(
    call: &Call,
    budget: &Budget,
    conversation: ConversationId,
    before: Option<Summary>,
    group: &[&Exchange],
) -> Result<Summary> {
    let answers = group.iter().filter_map(|exchange| exchange.sources());
    let inherited: Vec<SourceSet> = answers.chain(before.as_ref().map(|summary| summary.set_id)).collect();
    let mut scope = call.write_in(conversation).await?;
    let set_id = scope.record_sources(&[], &inherited).await?;
    scope.commit().await?;

    let (turns, mut text) = before.map_or((0, String::new()), |summary| (summary.turns, summary.text));
    let texts: Vec<String> = group.iter().map(|exchange| exchange.worded()).collect();
    for piece in budget.pieces(&texts, budget.piece).await? {
        let prompt = wording::summarise(&text, &piece, budget.summary);
        text = aside::write(call, &budget.model, conversation, set_id, &prompt, budget.summary).await?;
    }

    let summary = Summary { set_id, turns: turns + group.len() as u32, text };
    let through = group.last().map(|exchange| exchange.answer_id.unwrap_or(exchange.question_id));
    let mut scope = call.write_in(conversation).await?;
    scope.require_usable(set_id).await?;
    let sql = sql!(
        "INSERT INTO summaries (through, turns, set_id, text, conversation_id, created_at)
               SELECT ?, ?, ?, sealed(?, 'summaries.text', ?), entered.id, now FROM entered, me"
    );
    let stored = scope.keep(&summary.text);
    scope.query(sql).bind(through).bind(summary.turns).bind(set_id).bind(stored).bind(set_id).run().await?;
    scope.note_unrelated(set_id).await?;
    scope.commit().await?;
    Ok(summary)
}

pub(crate) async fn read(call: &Call, request: ReadSummary) -> Result<Option<api::Summary>> {
    let mut scope = call.read_in(request.conversation).await?;
    let sql = sql!(", branch (id, depth) AS (
                   SELECT head, 0 FROM entered
                   UNION ALL SELECT m.parent_id, depth + 1 FROM branch CROSS JOIN messages m ON m.id = branch.id
               )
               SELECT s.set_id, s.text, s.through, s.turns, s.created_at, s.standing, NOT s.is_usable
               FROM branch CROSS JOIN summaries s ON s.through = branch.id ORDER BY s.is_usable DESC, depth, s.id DESC LIMIT 1");
    type Row = (SourceSet, String, MessageId, u32, Time, Standing, bool);
    let Some((set, mut text, through, turns, created_at, standing, outdated)) =
        scope.query(sql).optional::<Row>().await?
    else {
        return Ok(None);
    };
    scope.recall(&mut text);
    let sql = sql!(", behind (id) AS (VALUES (?) UNION SELECT l.inherited_id FROM behind CROSS JOIN source_links l ON l.set_id = behind.id)
               SELECT name FROM readable
               WHERE id IN (SELECT s.document_id FROM behind CROSS JOIN source_passages s ON s.set_id = behind.id)
               ORDER BY name COLLATE NOCASE");
    let documents = scope.query(sql).bind(set).all().await?.into_iter().map(|(name,)| name).collect();
    Ok(Some(api::Summary { text, through, turns, created_at, standing, outdated, documents }))
}
