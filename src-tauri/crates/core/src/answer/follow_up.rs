//! Telling greetings and follow-ups from questions that stand alone, so that each gets the right search.
//!
//! Asking the model to rewrite a question would double the wait, and small models do it badly. In a language without
//! lists of words, only a question with at most one word of its own is a follow-up.

use carrel_index::keywords;
use unicode_segmentation::UnicodeSegmentation;

use super::words::{self, ABOUT_US, COURTESY, List, MANNER, OPENER, PAPER, POINTER, REWORDING, SMALL_TALK, SUMMARY};
use crate::chat::context::history::Exchange;

/// How many exchanges back a run of follow-ups is traced to its subject.
pub(super) const REACH: u32 = 4;
/// With more words of its own than this, a question says what it is about, whatever else it holds.
const MOST_OWN_WORDS: usize = 4;
/// How much of an earlier question or answer goes into a query, in bytes.
const BORROWED: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    SmallTalk,
    /// It is about what was said: "make it more polite", "what did I ask first?"
    AboutUs,
    /// It has no word of its own: "and the second one?"
    Bare,
    /// It may lean on the turn before: "when is it due?"
    Leaning,
    Standalone,
}

pub(super) fn kind(question: &str) -> Kind {
    let words = words::split(question);
    if words.iter().any(|word| SMALL_TALK.has(word))
        && words.iter().all(|word| SMALL_TALK.has(word) || COURTESY.has(word))
    {
        return Kind::SmallTalk;
    }
    let opening = &words[usize::from(words.first().is_some_and(|word| word == "please"))..];
    let is_rewording = matches!(opening, [verb, object, ..] if REWORDING.has(verb) && POINTER.has(object));
    if is_rewording || (words.len() <= 10 && ABOUT_US.is_in(question) && !PAPER.is_in(question)) {
        return Kind::AboutUs;
    }
    match own_words(question, &[]) {
        0 => Kind::Bare,
        1 => Kind::Leaning,
        own if own <= MOST_OWN_WORDS && (POINTER.is_in(question) || carries_on(question)) => Kind::Leaning,
        _ => Kind::Standalone,
    }
}

fn carries_on(question: &str) -> bool {
    let words = words::split(question);
    words.first().is_some_and(|word| OPENER.has(word)) || words.windows(2).any(|pair| OPENER.has(&pair.join(" ")))
}

/// How many of its words say what it is about, `besides` those of some lists.
fn own_words(question: &str, besides: &[List]) -> usize {
    let lists = || [POINTER, OPENER, MANNER].into_iter().chain(besides.iter().copied());
    let unspaced = lists().flat_map(List::all).filter(|word| words::is_unspaced(word));
    let rest = unspaced.fold(question.to_lowercase(), |text, word| text.replace(word, " "));
    // Two Chinese characters make a word.
    let halves = |word: String| if word.len() > 2 && word.graphemes(true).count() == 1 { 1 } else { 2 };
    let own = keywords(&rest).into_iter().filter(|word| !lists().any(|list| list.has(word)));
    own.map(halves).sum::<usize>().div_ceil(2)
}

/// Whether a question without its names still asks about anything in particular.
pub(super) fn has_subject(query: &str) -> bool {
    own_words(query, &[PAPER, SUMMARY]) > 0
}

/// Whether it only turns the question before to other documents, as "And for Harbour?" does.
pub(super) fn only_opens(question: &str, names_any: bool) -> bool {
    names_any && carries_on(question) && own_words(question, &[PAPER]) <= 2
}

/// A query for a follow-up: the question that named the subject, the last answer, and the follow-up itself.
pub(super) fn in_context(question: &str, earlier: &[Exchange]) -> Option<String> {
    let earlier: Vec<&Exchange> =
        earlier.iter().filter(|exchange| kind(&exchange.question) != Kind::SmallTalk).collect();
    let last = earlier.last()?;
    let subject = earlier.iter().rfind(|exchange| kind(&exchange.question) == Kind::Standalone).unwrap_or(&earlier[0]);
    let start = |text: &str| text[..text.floor_char_boundary(BORROWED)].to_owned();
    let answer = last.answer.as_ref().map(|answer| start(&answer.text)).unwrap_or_default();
    Some([start(&subject.question), answer, question.into()].join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn questions_are_told_apart() {
        for (expected, questions) in [
            (Kind::SmallTalk, &["Hi!", "Good morning, Carrel", "Thank you very much.", "Vielen Dank!", "你好"][..]),
            (
                Kind::AboutUs,
                &[
                    "What is my name, and what do I do?",
                    "What did I ask you about first?",
                    "Make it more polite.",
                    "Please translate that into German",
                ],
            ),
            (Kind::Bare, &["and the second one?", "Why?", "Tell me more, please", "Und der zweite?", "第二个呢？"]),
            (
                Kind::Leaning,
                &["When is it due?", "What about the late fee?", "E quem paga isso?", "它什么时候到期？", "Kiedy?"],
            ),
            (
                Kind::Standalone,
                &[
                    "What is the capital of France?",
                    "Hello, when is the rent due?",
                    "Make a list of the tenants",
                    "Is my name on the lease?",
                    "Is my name on the lease of the flat in Harbour Street?",
                    "Does the lease say that tenants may keep dogs in the garden?",
                    "Wann ist die Miete fällig?",
                ],
            ),
        ] {
            questions.iter().for_each(|question| assert_eq!(kind(question), expected, "{question}"));
        }
    }
}
