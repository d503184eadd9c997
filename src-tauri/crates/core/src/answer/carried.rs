//! Carrying a prompt on. The built-in model keeps what it has read, so a follow-up that only adds to the last prompt
//! costs no more than what it adds. This lives in one session, and holds only while no right has changed.

use carrel_access::Revisions;
use carrel_models::{Chat, Role};

use super::evidence::Evidence;
use super::prepared::{Fitted, Prepared};
use super::rounds::LEAST_ROOM;
use crate::base::api::MessageId;
use crate::base::error::Result;
use crate::chat::context::Budget;
use crate::chat::context::manifest::Text;
use crate::chat::conversations::Question;
use crate::chat::wording;
use crate::session::{Call, Holds, Kept};

/// The last prompt, with the reply as the model wrote it. Its sources take in what tools found, which the reply may repeat.
pub(super) struct Carried {
    prepared: Prepared,
    answer: MessageId,
    reply: String,
}

impl Kept for Option<Carried> {
    const HOLDS: Holds = Holds::DerivedText;
}

impl Carried {
    pub(super) async fn keep(call: &Call, budget: &Budget, prepared: Prepared, answer: MessageId, reply: String) {
        if prepared.revisions.is_some() {
            // A server is not known to keep anything, and would read the longer prompt afresh.
            let is_kept = matches!(budget.model.chat, Chat::BuiltIn { .. });
            *call.session.hold().await = is_kept.then_some(Self { prepared, answer, reply });
        }
    }

    /// The prompt for a question that follows the carried answer, if there is room. If the passages that bear on it
    /// are among the last ones, those become its evidence and none is sent again.
    pub(super) async fn extend(
        call: &Call,
        budget: &Budget,
        revisions: &Revisions,
        question: &Question,
        evidence: &Evidence,
    ) -> Result<Option<Fitted>> {
        let carried = call.session.hold::<Option<Self>>().await.take();
        let follows = |carried: &Self| {
            Some(carried.answer) == question.parent
                && carried.prepared.revisions.is_some_and(|then| then.has_same_rights(revisions))
        };
        let Some(Self { prepared, answer, reply }) = carried.filter(follows) else { return Ok(None) };
        let Prepared { mut prompt, evidence: earlier, sources, .. } = prepared;

        let same = evidence.among(&earlier, budget.terse);
        let (text, new) = match &same {
            Some(_) => (wording::question_on_the_same(&question.text), Vec::new()),
            None => {
                let new = wording::passages(budget.terse, &evidence.as_sent(budget.terse));
                (wording::question(budget.terse, &question.text, &new), new)
            }
        };
        let sizes = budget.sizes(&Vec::from_iter([&reply, &text, &question.text].into_iter().chain(&new))).await?;
        prompt.manifest.prompt_tokens += sizes[0] + sizes[1];
        let (tokens, tools) = (prompt.manifest.prompt_tokens, prompt.tool_tokens);
        let crowds_out_tools = tools > 0 && tokens + LEAST_ROOM > budget.limit();
        // What was left out may matter to this question.
        if tokens - tools > budget.carried || crowds_out_tools || prompt.left_out {
            return Ok(None);
        }
        prompt.list(Text::Answer(answer), sizes[0], true);
        for (passage, &size) in evidence.passages().iter().zip(&sizes[3..]) {
            prompt.list(Text::Passage(passage.key()), size, true);
        }
        prompt.list(Text::Question(question.id), sizes[2], true);
        prompt.say(Role::Assistant, reply);
        prompt.say(Role::User, text);
        prompt.inherited = vec![sources];
        Ok(Some(Fitted { prompt, evidence: same.unwrap_or_else(|| evidence.clone()) }))
    }
}
