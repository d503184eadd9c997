//! Proposing a memory. The model is shown one sentence of the member's own, so no document can become one unasked.

use std::sync::LazyLock;

use carrel_access::sql;
use regex::Regex;

use crate::base::api::{ConversationId, MessageId};
use crate::base::error::Result;
use crate::base::facts::facts_stand_in;
use crate::base::sentences::sentences;
use crate::chat::wording;
use crate::model::{Model, aside};
use crate::session::Call;

/// In bytes. A longer message is more likely something pasted than something said.
const LONGEST_MESSAGE: usize = 1500;
const LONGEST_SENTENCE: usize = 300;
const PROPOSAL_TOKENS: usize = 100;

/// The first sentence in which the member seems to say something of themselves, or asks that it be remembered.
pub(crate) fn statement(message: &str) -> Option<&str> {
    static ASKED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^(?:(?:please |bitte )?(?:remember|note|merke? dir|lembre-se|lembra-te)(?: that|, dass| de que| que|:|,) +|remember +|请?记住[，：]?)")
            .expect("a fixed pattern")
    });
    static OWN: LazyLock<Regex> = LazyLock::new(|| {
        let english = r"(?:my|our) (?:\S+ ){1,4}(?:is|are|ends|starts|begins|has|have)|i(?:['’]m| am) (?:an?|the|based)|i (?:now )?(?:live|work|prefer|always|never)|call me";
        let others = r"(?:mein|unser)e? (?:\S+ ){1,3}(?:ist|sind|endet|beginnt)|ich (?:wohne|arbeite|heiße|bevorzuge)|(?:o |a )?(?:meu|minha) (?:\S+ ){1,3}(?:é|termina|começa)|(?:eu )?(?:moro|trabalho|prefiro)";
        Regex::new(&format!(r"(?i)^(?:(?:actually|correction|by the way|also|no|hi|hello)[,:!] )?(?:(?:{english}|{others}) |我的.+是|我(?:叫|住在|喜欢))"))
            .expect("a fixed pattern")
    });
    if message.len() > LONGEST_MESSAGE {
        return None;
    }
    let candidates = sentences(message).into_iter().map(|range| &message[range]);
    candidates.filter(|sentence| sentence.len() <= LONGEST_SENTENCE && !sentence.ends_with(['?', '？'])).find_map(
        |sentence| {
            let asked = ASKED.find(sentence).map(|opening| &sentence[opening.end()..]);
            asked.filter(|rest| !rest.is_empty()).or(OWN.is_match(sentence).then_some(sentence))
        },
    )
}

/// The job. Without a model that can be trusted to reword it, the sentence itself is proposed.
pub(crate) async fn propose(
    call: &Call,
    model: Option<&Model>,
    conversation: ConversationId,
    message: MessageId,
    said: &str,
) -> Result<()> {
    let Some(sentence) = statement(said) else { return Ok(()) };
    let mut text = sentence.to_owned();
    if let Some(model) = model.filter(|model| !model.is_small()) {
        let reply = aside::on_own_words(model, &wording::propose(sentence), PROPOSAL_TOKENS).await?;
        if reply.starts_with(wording::NOTHING) {
            return Ok(());
        }
        let keeps_to_it = !super::words(&reply).is_disjoint(&super::words(sentence))
            && facts_stand_in(&reply, [sentence].into_iter());
        if keeps_to_it && reply.len() <= LONGEST_SENTENCE {
            text = reply;
        }
    }
    let mut scope = call.write_in(conversation).await?;
    let sql = sql!(
        "SELECT 1 FROM memories WHERE (message_id = ? OR text = ?) AND (NOT proposed OR conversation_id = ?) LIMIT 1"
    );
    if !scope.query(sql).bind(message).bind(&text).bind(conversation).exists().await? {
        super::insert(&mut scope, &text, Some(message), true).await?;
    }
    Ok(scope.commit().await?)
}

#[cfg(test)]
mod tests {
    use super::statement;

    #[test]
    fn only_what_a_member_says_of_themselves_is_proposed() {
        for (message, proposed) in [
            ("Hello. My hourly rate is 140 euros. What do I owe?", Some("My hourly rate is 140 euros.")),
            ("Please remember that invoices go out on Fridays.", Some("invoices go out on Fridays.")),
            ("Actually, I live in Lisbon.", Some("Actually, I live in Lisbon.")),
            ("Ich wohne in Köln.", Some("Ich wohne in Köln.")),
            ("我的车位是七号。", Some("我的车位是七号。")),
            ("Our financial year ends in June.", Some("Our financial year ends in June.")),
            ("My tenant wants to know the notice period.", None),
            ("My rent is due when?", None),
            ("I want a summary of the lease.", None),
            ("The tenant wrote: my rent is too high.", None),
        ] {
            assert_eq!(statement(message), proposed, "{message}");
        }
    }
}
