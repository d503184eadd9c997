//! Titles. A short first question is its own title, and the model names a longer one. It is shown that question and
//! nothing else, so no title has a source that could be taken away.

use carrel_access::{Scope, sql};
use carrel_words::words;
use unicode_segmentation::UnicodeSegmentation;

use crate::base::api::{ConversationId, MessageId};
use crate::base::error::{Fault, Result};
use crate::base::facts::facts_stand_in;
use crate::base::names;
use crate::chat::jobs::{self, Purpose};
use crate::chat::wording;
use crate::model::{Model, aside};
use crate::session::Call;

const TITLE_LETTERS: usize = 60;
const TITLE_TOKENS: usize = 24;
/// How much of the question the model reads, in bytes.
const SHOWN: usize = 600;

pub(crate) fn shortened(text: &str) -> String {
    let line = names::one_line(text).split_whitespace().collect::<Vec<_>>().join(" ");
    match line.grapheme_indices(true).nth(TITLE_LETTERS) {
        None => line,
        Some((end, _)) => {
            format!("{}…", &line[..line[..end].rfind(' ').filter(|space| *space > end / 2).unwrap_or(end)])
        }
    }
}

/// Gives a conversation that has no title the start of its question.
pub(crate) async fn begin(scope: &mut Scope<'_>, message: MessageId, question: &str) -> Result<()> {
    let title = shortened(question);
    let sql = sql!(
        "UPDATE conversations SET title = sealed(?, 'conversations.title', id) WHERE id IN (SELECT id FROM entered WHERE title = '')"
    );
    if scope.query(sql).bind(&title).run().await? == 1 && title.ends_with('…') {
        jobs::request(scope, Purpose::Title, Some(message)).await?;
    }
    Ok(())
}

pub(crate) async fn rename(scope: &mut Scope<'_>, title: &str) -> Result<()> {
    if scope.is_temporary() {
        return Err(Fault::Invalid(words!(temporary.no_title)));
    }
    scope
        .query(sql!(
            "UPDATE conversations SET title = sealed(?, 'conversations.title', id) WHERE id IN (SELECT id FROM entered)"
        ))
        .bind(title)
        .run()
        .await?;
    Ok(())
}

/// A reply as a title, unless it is rather an answer, or names something that the question does not.
fn usable(reply: &str, question: &str) -> Option<String> {
    let line = reply.lines().next()?.trim_start_matches(['#', '*', ' ']);
    let title =
        shortened(line.strip_prefix("Title:").unwrap_or(line).trim_matches(|letter| "\"'“”„«»*`.。 ".contains(letter)));
    let (own, asked) = (carrel_index::keywords(&title), carrel_index::keywords(question));
    let is_about_it = own.iter().filter(|word| asked.contains(word)).count() * 2 >= own.len().max(1);
    // Titles are often in capitals throughout, so only their numbers can be checked.
    (is_about_it && !title.ends_with('…') && facts_stand_in(&title.to_lowercase(), [question].into_iter()))
        .then_some(title)
}

/// The job. It leaves a title alone that the member has chosen meanwhile.
pub(crate) async fn improve(call: &Call, model: &Model, conversation: ConversationId, question: &str) -> Result<()> {
    let prompt = wording::title(&question[..question.floor_char_boundary(SHOWN)]);
    let Some(title) = usable(&aside::on_own_words(model, &prompt, TITLE_TOKENS).await?, question) else {
        return Ok(());
    };
    let mut scope = call.write_in(conversation).await?;
    let sql = sql!(
        "UPDATE conversations SET title = sealed(?, 'conversations.title', id) WHERE id IN (SELECT id FROM entered WHERE title = ?)"
    );
    scope.query(sql).bind(title).bind(shortened(question)).run().await?;
    Ok(scope.commit().await?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_title_is_the_first_words_on_one_line() {
        assert_eq!(shortened("When is\n\nthe rent  due?"), "When is the rent due?");
        assert_eq!(shortened(&"word ".repeat(40)), format!("{}…", "word ".repeat(12).trim_end()));
        assert_eq!(shortened(&"租".repeat(70)), format!("{}…", "租".repeat(60)));
    }

    #[test]
    fn a_reply_that_is_no_title_of_the_question_is_dropped() {
        let title = |reply: &str| {
            usable(reply, "Can you tell me when the rent for flat 12 is due, and what happens if it is late?")
        };
        assert_eq!(title("**Title: \"Late Rent for Flat 12\"**\nI hope this helps.").unwrap(), "Late Rent for Flat 12");
        for reply in ["Rent for flat 13", "Sure, here you go!", &"The rent is due. ".repeat(9), "..."] {
            assert_eq!(title(reply), None, "{reply}");
        }
    }
}
