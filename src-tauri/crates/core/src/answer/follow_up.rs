//! Telling greetings and follow-ups from questions that stand alone, so that each gets the right search.
//!
//! Asking the model to rewrite a question would double the wait, and small models do it badly. The word lists cover
//! English, German, Portuguese, Spanish, French and Chinese. In any language, a question with at most one word of its
//! own is a follow-up.

use carrel_index::keywords;
use unicode_segmentation::UnicodeSegmentation;

use crate::chat::context::history::Exchange;

/// How many exchanges back a run of follow-ups is traced to its subject.
pub(super) const REACH: u32 = 4;
/// With more words of its own than this, a question says what it is about, whatever else it holds.
const MOST_OWN_WORDS: usize = 4;
/// How much of an earlier question or answer goes into a query, in bytes.
const BORROWED: usize = 300;

const SMALL_TALK: &str = "hi hello hey morning afternoon evening thanks thank thx cheers bye goodbye ok okay great \
    hallo servus danke dank tschüss morgen tag olá oi obrigado obrigada tchau dia hola gracias adiós días bonjour salut \
    bonsoir merci 你好 您好 谢谢 再见";
/// These may go with small talk, and make none alone.
const COURTESY: &str = "good carrel you there so very much a lot many how are that that's is was all for your the help \
    helpful guten vielen schön sehr bom muito tudo bem buenos muchas beaucoup";

/// Words that point back at something.
const POINTERS: &str = "it its it's they them their he him his she her that those this these there one ones other others \
    another former latter second third same else more again too also instead \
    es er sie ihm ihn ihr ihre sein seine dies diese dieser dieses davon dazu dafür damit darüber dort zweite zweiten \
    dritte dritten andere anderen \
    ele ela eles elas dele dela isso isto esse essa disso segundo segunda terceiro terceira outro outra \
    él ella ellos eso ese esa otro otra ça cela celui celle deuxième troisième autre";
const CHINESE_POINTERS: [&str; 9] = ["第二个", "第三个", "另一个", "它", "他", "她", "这", "那", "呢"];
/// Words that carry on from the turn before when they open a question.
const OPENERS: &str = "and but so then also und aber e mas y pero et mais";
/// Words that say how to answer, and not what about.
const MANNER: &str = "please tell explain say mean first last once go continue elaborate shorter longer simpler detail";

/// With a word that points back, these ask for the last answer in other words.
const REWORDING: &str = "make rewrite rephrase reword shorten simplify translate übersetze kürze formuliere traduza \
    reescreva traduce traduis";

/// These ask about the member or the conversation, which memories and history answer.
const ABOUT_US: [&str; 8] = [
    "my name",
    "who am i",
    "did i ask",
    "did i say",
    "did i tell",
    "did you say",
    "this conversation",
    "our conversation",
];

fn holds(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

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
    let lower = question.to_lowercase().replace('’', "'");
    let words: Vec<&str> = lower
        .split(|letter: char| !letter.is_alphanumeric() && letter != '\'')
        .filter(|word| !word.is_empty())
        .collect();
    if words.iter().any(|word| holds(SMALL_TALK, word))
        && words.iter().all(|word| holds(SMALL_TALK, word) || holds(COURTESY, word))
    {
        return Kind::SmallTalk;
    }
    let opening = words.strip_prefix(&["please"]).unwrap_or(&words);
    let is_rewording = matches!(opening, [verb, object, ..] if holds(REWORDING, verb) && holds(POINTERS, object));
    let spaced = format!(" {} ", words.join(" "));
    if is_rewording || (words.len() <= 10 && ABOUT_US.iter().any(|phrase| spaced.contains(&format!(" {phrase} ")))) {
        return Kind::AboutUs;
    }
    let rest = CHINESE_POINTERS.iter().fold(lower.clone(), |text, pointer| text.replace(pointer, " "));
    let points = rest != lower
        || words.iter().any(|word| holds(POINTERS, word))
        || words.first().is_some_and(|word| holds(OPENERS, word))
        || words.windows(2).any(|pair| matches!(pair, ["what" | "how", "about"]));
    // Two Chinese characters make a word.
    let halves = |word: String| if word.len() > 2 && word.graphemes(true).count() == 1 { 1 } else { 2 };
    let own =
        keywords(&rest).into_iter().filter(|word| ![POINTERS, OPENERS, MANNER].iter().any(|list| holds(list, word)));
    match own.map(halves).sum::<usize>().div_ceil(2) {
        0 => Kind::Bare,
        1 => Kind::Leaning,
        own if points && own <= MOST_OWN_WORDS => Kind::Leaning,
        _ => Kind::Standalone,
    }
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
