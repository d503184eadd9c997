//! Checks each sentence of an answer against its evidence, and cites it. Small models cannot cite, so the markers that a
//! model writes count for nothing. A quote is always cut from the stored text.

use std::ops::Range;

use carrel_claims::{Finding, Source};

use super::evidence::Evidence;
use super::prepared::Prepared;
use super::quoting;
use super::words::WHETHER;
use crate::base::api::{Correction, Grounding, Span};
use crate::base::error::Result;
use crate::base::sentences::{claims, sentences, without_markers};
use crate::chat::conversations::Question;
use crate::chat::conversations::messages::Spans;
use crate::library::search::{Passage, Projection};
use crate::model;
use crate::session::Call;

/// A sentence is compared with so many passages: those that hold most of its words.
const COMPARED: usize = 4;
/// One that is not backed still points to a passage that holds this share of its words, so that it can be checked.
const NEAREST: f32 = 0.3;
/// How much the question's words count, beside the sentence's, in choosing among passages. A short answer such as a year
/// stands in many places.
const QUESTION_WEIGHT: f32 = 0.3;

/// The idf-weighted part of a text's words that a passage holds.
type Share<'a> = &'a dyn Fn(&str, &str) -> f32;

#[derive(Clone, PartialEq)]
pub(super) struct Quote {
    /// Its place in the evidence.
    pub passage: usize,
    /// Bytes of that passage's text.
    pub range: Range<usize>,
}

/// An answer as it is stored. Marker `[n]` in its text names the n-th quote.
pub(super) struct Attributed {
    pub text: String,
    pub spans: Spans,
    pub quotes: Vec<Quote>,
    pub grounding: Grounding,
    /// The length of `text` as spans count it.
    units: u32,
}

impl Attributed {
    fn new(evidence: &Evidence) -> Self {
        let spans =
            Spans { searched: evidence.sought().to_vec(), is_comparison: evidence.is_comparison(), ..Spans::default() };
        Self { text: String::new(), spans, quotes: Vec::new(), grounding: evidence.unless_backed(), units: 0 }
    }

    /// The answer that no model has written: the evidence itself, or its totals.
    pub(super) fn listing(evidence: &Evidence) -> Self {
        let mut answer = Self::new(evidence);
        if evidence.bearing().contains(&true) {
            answer.grounding = Grounding::Grounded;
        }
        for (passage, range) in evidence.shown() {
            answer.push(if answer.text.is_empty() { "" } else { "\n\n" });
            let quote = &evidence.passages()[passage].text[range.clone()];
            answer.push(evidence.totals().map_or(quote, |totals| &totals[passage]));
            answer.cite(Quote { passage, range });
        }
        answer
    }

    fn push(&mut self, text: &str) -> Span {
        let start = self.units;
        self.text += text;
        self.units += text.encode_utf16().count() as u32;
        Span { start, end: self.units }
    }

    /// Gives the marker's number.
    fn cite(&mut self, quote: Quote) -> u32 {
        let index = self.quotes.iter().position(|known| *known == quote).unwrap_or_else(|| {
            self.quotes.push(quote);
            self.quotes.len() - 1
        });
        self.push(" ");
        let marker = self.push(&format!("[{}]", index + 1));
        self.spans.markers.push(marker);
        index as u32 + 1
    }
}

/// A sentence of the answer, how it stands, and the sentences of the evidence that this rests on.
struct Checked {
    claim: Range<usize>,
    finding: Finding,
    quotes: Vec<Quote>,
}

pub(super) async fn run(call: &Call, question: &Question, prepared: &Prepared, reply: &str) -> Result<Attributed> {
    let (text, evidence) = (without_markers(reply), &prepared.evidence);
    let mut checked = {
        let mut projection = call.session.hold::<Projection>().await;
        projection.refresh(call).await?;
        let view = projection.view(&prepared.reach);
        check(&text, &question.text, evidence, &|text, passage| view.share(text, passage))
    };
    if let Some(entailment) = call.config().store().entailment() {
        for one in &mut checked {
            let Finding::Reworded { is_close, is_english: true, .. } = &mut one.finding else { continue };
            let claim = text[one.claim.clone()].replace(['*', '`'], "");
            // The sentences before a quote say what its "it" is, and distract where it has none.
            let premises = [false, true].map(|with_earlier| {
                let quoted = one.quotes.iter().map(|Quote { passage, range }| {
                    &evidence.passages()[*passage].text[if with_earlier { 0 } else { range.start }..range.end]
                });
                Vec::from_iter(quoted).join(" ")
            });
            let pairs = premises.each_ref().map(|premise| [premise.as_str(), &claim]);
            let entails = |logits: &Vec<f32>| matches!(logits[..], [against, follows, neither] if follows.exp() > against.exp() + neither.exp());
            *is_close = model::worker(call).await?.score(&entailment, &pairs).await?.iter().any(entails);
        }
    }
    Ok(attribute(&text, checked, evidence))
}

fn check(text: &str, question: &str, evidence: &Evidence, share: Share) -> Vec<Checked> {
    let passages = evidence.passages();
    let wholes: Vec<String> = passages.iter().map(Passage::whole).collect();
    let asked: Vec<f32> = wholes.iter().map(|passage| QUESTION_WEIGHT * share(question, passage)).collect();
    let label = |Passage { name, place, page, context, .. }: &Passage| {
        format!(
            "{}; {}; {}; {context}",
            name.replace(['.', '_'], " "),
            place.as_deref().unwrap_or_default(),
            page.unwrap_or(1)
        )
    };
    let labels: Vec<String> = passages.iter().map(label).collect();
    // Each passage's sentences with the ones before them, those with most of the question first.
    let split = |passage: &Passage| {
        let all = sentences(&passage.text);
        let before = |at: usize| all.get(at.wrapping_sub(1)).cloned().unwrap_or_default();
        let mut each: Vec<_> = all
            .iter()
            .enumerate()
            .map(|(at, own)| (share(question, &passage.text[own.clone()]), own.clone(), before(at)))
            .collect();
        each.sort_by(|one, other| other.0.total_cmp(&one.0));
        each
    };
    let split: Vec<_> = passages.iter().map(split).collect();

    let check = |claim: Range<usize>| {
        let sentence = &text[claim.clone()];
        if let Some(quote) = only_affirms(sentence, question, evidence, &labels) {
            return Checked { claim, finding: Finding::Backed(vec![0]), quotes: vec![quote] };
        }
        let mut nearest: Vec<(usize, f32)> =
            wholes.iter().map(|passage| share(sentence, passage)).enumerate().collect();
        nearest.sort_by(|one, other| (other.1 + asked[other.0]).total_cmp(&(one.1 + asked[one.0])));
        nearest.truncate(COMPARED);
        let (mut quotes, mut sources) = (Vec::new(), Vec::new());
        for &(at, _) in &nearest {
            let passage = &passages[at].text;
            for (_, own, before) in &split[at] {
                quotes.push(Quote { passage: at, range: own.clone() });
                sources.push(Source {
                    sentence: &passage[own.clone()],
                    before: &passage[before.clone()],
                    passage,
                    label: &labels[at],
                });
            }
        }
        let finding = carrel_claims::check(sentence, question, &sources);
        let cited = match &finding {
            Finding::Backed(cited) | Finding::Reworded { sources: cited, .. } => cited.clone(),
            Finding::Contradicted(source) | Finding::Unbacked(Some(source)) => vec![*source],
            Finding::Unbacked(None) if nearest.first().is_some_and(|(_, share)| *share >= NEAREST) => {
                let shares = sources.iter().map(|source| share(sentence, source.sentence)).enumerate();
                let shares = shares.filter(|(at, share)| *share > 0.0 && evidence.bearing()[quotes[*at].passage]);
                shares
                    .reduce(|best, next| if next.1 > best.1 { next } else { best })
                    .map(|(at, _)| at)
                    .into_iter()
                    .collect()
            }
            _ => Vec::new(),
        };
        Checked { claim, finding, quotes: cited.into_iter().map(|at| quotes[at].clone()).collect() }
    };
    claims(text).into_iter().map(check).collect()
}

/// "Yes, it has such a clause" says what Carrel has found itself, and the best quote backs it.
fn only_affirms(sentence: &str, question: &str, evidence: &Evidence, labels: &[String]) -> Option<Quote> {
    let (passage, range) =
        evidence.shown().next().filter(|(at, _)| evidence.bearing()[*at] && WHETHER.is_in(question))?;
    let is_of_one = evidence.sought().len() == 1 && evidence.sought()[0].found == Some(true);
    let asked = Source { sentence: question, passage: &labels[passage], label: &labels[passage], ..Source::default() };
    let affirms = is_of_one && matches!(carrel_claims::check(sentence, "", &[asked]), Finding::Backed(_));
    affirms.then_some(Quote { passage, range })
}

fn attribute(text: &str, checked: Vec<Checked>, evidence: &Evidence) -> Attributed {
    let is_backed =
        |one: &Checked| matches!(one.finding, Finding::Backed(_) | Finding::Reworded { is_close: true, .. });
    let answers =
        checked.iter().any(|one| is_backed(one) && one.quotes.iter().any(|quote| evidence.bearing()[quote.passage]));
    let (mut answer, mut copied) = (Attributed::new(evidence), 0);
    for one in checked {
        let sentence = &text[one.claim.clone()];
        answer.push(&text[copied..one.claim.start]);
        let span = answer.push(sentence);
        copied = one.claim.end;
        // A sentence that only leads in to a list claims nothing, and a "yes" no more than what follows it.
        let claims_nothing = match one.finding {
            Finding::Empty => answers,
            Finding::Contradicted(_) => false,
            _ => sentence.ends_with([':', '：']),
        };
        if !is_backed(&one) && !claims_nothing {
            answer.spans.unverified.push(span);
        }
        for quote in one.quotes {
            let citation = answer.cite(quote);
            if let Finding::Contradicted(_) = one.finding {
                answer.spans.corrections.push(Correction { span, citation });
            }
        }
    }
    answer.push(&text[copied..]);
    match answer.grounding {
        _ if answers => {
            answer.grounding =
                if answer.spans.unverified.is_empty() { Grounding::Grounded } else { Grounding::Unbacked }
        }
        // An answer that does not draw on the documents is marked as a whole.
        Grounding::Unrelated | Grounding::General if answer.spans.corrections.is_empty() => {
            answer.spans.unverified.clear()
        }
        _ => {}
    }
    if matches!(answer.grounding, Grounding::Unbacked | Grounding::Unsure) && !answers {
        // The evidence stays on the screen, whatever the model has made of it.
        let is_new = |(passage, _): &(usize, Range<usize>)| answer.quotes.iter().all(|quote| quote.passage != *passage);
        answer
            .quotes
            .extend(Vec::from_iter(evidence.shown().filter(is_new).map(|(passage, range)| Quote { passage, range })));
    }
    // An answer may give one item of a list, and be true.
    let is_list =
        |(at, range): &(usize, Range<usize>)| quoting::has_list(&evidence.passages()[*at].text[range.clone()]);
    let list = evidence.shown().next().filter(is_list).map(|(passage, range)| Quote { passage, range });
    answer.quotes.extend(list.filter(|list| answers && !answer.quotes.contains(list)));
    answer
}

#[cfg(test)]
mod tests {
    use carrel_index::{Hit, Index, pack_terms};

    use super::*;
    use crate::answer::evidence::Weighed;
    use crate::base::api::DocumentId;

    const PASSAGES: [&str; 2] = [
        "The lease began in spring. The monthly rent is 1,200 euros, paid to Halden Estates. Pets are banned.",
        "Either party may end the lease with three months of written notice.",
    ];

    fn attributed(reply: &str, bearing: bool) -> Attributed {
        let passage = |(ordinal, text): (u32, &str)| Passage {
            hit: Hit { part: 1, passage: ordinal, score: 1.0, cosine: None },
            document: DocumentId::random(),
            name: "lease.txt".into(),
            page: None,
            place: None,
            context: String::new(),
            text: text.into(),
            is_margin: false,
            excerpt: None,
        };
        let evidence = Evidence::of(
            (0..).zip(PASSAGES).map(passage).map(|passage| Weighed { bears: bearing, ..Weighed::bearing(passage) }),
        );
        let mut index = Index::default();
        index.insert(1, &pack_terms(&PASSAGES), &[]).unwrap();
        let view = index.within(&[1]);
        let text = without_markers(reply);
        attribute(
            &text,
            check(&text, "What is the rent?", &evidence, &|text, passage| view.share(text, passage)),
            &evidence,
        )
    }

    fn quotes(answer: &Attributed) -> Vec<&'static str> {
        answer.quotes.iter().map(|quote| &PASSAGES[quote.passage][quote.range.clone()]).collect()
    }

    #[test]
    fn each_sentence_cites_the_span_that_backs_it() {
        let answer = attributed("Notice is three months, in writing. The monthly rent is 1200 euros.", true);
        assert_eq!(answer.text, "Notice is three months, in writing. [1] The monthly rent is 1200 euros. [2]");
        assert_eq!(quotes(&answer), [PASSAGES[1], "The monthly rent is 1,200 euros, paid to Halden Estates."]);
        assert_eq!((answer.grounding, answer.spans.unverified.len()), (Grounding::Grounded, 0));
    }

    #[test]
    fn one_sentence_that_nothing_backs_loses_its_marker_and_ungrounds_the_answer() {
        let answer = attributed("😀 Pets are banned [1][47]. Zebras hum [2].", true);
        assert_eq!(answer.text, "😀 Pets are banned. [1] Zebras hum.");
        assert_eq!(answer.grounding, Grounding::Unbacked);
        assert_eq!(answer.spans.markers[0], Span { start: 20, end: 23 });
        assert_eq!(answer.spans.unverified, [Span { start: 24, end: 35 }]);
    }

    #[test]
    fn a_changed_number_or_name_is_set_right_by_its_quote() {
        for reply in
            ["The monthly rent is 1,300 euros, paid to Halden Estates.", "The monthly rent is paid to Birch Estates."]
        {
            let answer = attributed(reply, true);
            assert_eq!((answer.grounding, answer.spans.unverified.len()), (Grounding::Unbacked, 1), "{reply}");
            assert_eq!(answer.spans.corrections, [Correction { span: answer.spans.unverified[0], citation: 1 }]);
            assert!(quotes(&answer)[0].contains("1,200 euros, paid to Halden"));
        }
    }

    #[test]
    fn passages_that_do_not_bear_on_the_question_ground_nothing() {
        assert_eq!(attributed("Pets are banned.", false).grounding, Grounding::Unrelated);
    }
}
