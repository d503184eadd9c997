//! The few words that a model makes of a cell's quote. They are kept only if the quote backs them.

use carrel_claims::{Finding, Source};

use crate::base::error::{Fault, Result};
use crate::base::sentences::sentences;
use crate::chat::wording;
use crate::library::documents::reading::Quote;
use crate::model::{Model, aside};

const TOKENS: usize = 24;
const MOST_WORDS: usize = 10;

/// Empty if the model gives none that holds.
pub(super) async fn of(model: &Model, question: &str, quote: &Quote) -> Result<String> {
    match aside::on_own_words(model, &wording::short_value(question, &quote.text), TOKENS).await {
        Err(Fault::EmptyReply) => Ok(String::new()),
        reply => Ok(checked(&reply?, question, &quote.text).unwrap_or_default().into()),
    }
}

fn checked<'a>(reply: &'a str, question: &str, quote: &str) -> Option<&'a str> {
    let value = reply.lines().next()?.trim_matches(|sign: char| sign.is_whitespace() || "*\"“”.。".contains(sign));
    let ranges = sentences(quote);
    let source = |at: usize| {
        let before = at.checked_sub(1).map_or("", |before| &quote[ranges[before].clone()]);
        Source { sentence: &quote[ranges[at].clone()], before, passage: quote, label: "" }
    };
    let finding = carrel_claims::check(value, question, &Vec::from_iter((0..ranges.len()).map(source)));
    let is_backed = value.split_whitespace().count() <= MOST_WORDS && matches!(finding, Finding::Backed(_));
    (is_backed && !is_heading(value, quote)).then_some(value)
}

/// Whether it is, numbers aside, a whole sentence or line that leads on to more. "19.1 Applicable Law" is backed by its
/// clause, and answers nothing.
fn is_heading(value: &str, quote: &str) -> bool {
    let words = |text: &str| {
        let all = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
        Vec::from_iter(all.map(str::to_lowercase))
    };
    // As sentences, "Law. This" would run on, as "Mr. Smith" does.
    let mut leading = Vec::from_iter(quote.split(['.', '。', '\n']).map(words).filter(|piece| !piece.is_empty()));
    leading.pop();
    leading.contains(&words(value))
}

#[cfg(test)]
mod tests {
    use super::checked;

    #[test]
    fn a_value_stays_only_if_the_quote_backs_it() {
        let (notice, term) =
            ("Either party may end this agreement on ninety (90) days' notice.", "The lease ends on 3 March 2031.");
        let assign = "The tenant may not assign the lease.";
        let law = "19. CHOICE OF LAW. 19.1 Applicable Law. This Agreement is governed by the laws of California.";
        let headed = "Governing law\n\nThis lease is governed by the laws of England.";
        for (reply, question, quote, kept) in [
            ("19.1 Applicable Law", "Which law governs?", law, None),
            ("Choice of law", "Which law governs?", law, None),
            ("California", "Which law governs?", law, Some("California")),
            ("Governing law", "Which law governs?", headed, None),
            ("900", "What is the rent?", "4. Rent. The rent is 900. It is due monthly.", Some("900")),
            ("**90 days**.", "How much notice is needed?", notice, Some("90 days")),
            ("90 months", "How much notice is needed?", notice, None),
            ("30 days", "How much notice is needed?", notice, None),
            ("March 3, 2031", "When does the lease end?", term, Some("March 3, 2031")),
            ("3 March 2030", "When does the lease end?", term, None),
            ("New York", "What law governs?", "The laws of the State of New York govern.", Some("New York")),
            ("New Jersey", "What law governs?", "The laws of the State of New York govern.", None),
            ("Yes", "Which law governs this lease?", "This lease is governed by the laws of England.", None),
            ("yes", "When does the lease end?", term, None),
            ("Ja", "Welches Recht gilt für den Vertrag?", "Für den Vertrag gilt das deutsche Recht.", None),
            ("Yes", "Does the lease end in 2031?", term, Some("Yes")),
            ("No", "May the tenant assign the lease?", assign, Some("No")),
            ("Yes", "May the tenant assign the lease?", assign, None),
        ] {
            assert_eq!(checked(reply, question, quote), kept, "{reply}");
        }
    }
}
