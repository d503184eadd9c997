//! Citations. Small models cannot cite, so each sentence of an answer is matched to a span of a passage that was
//! in its prompt. A quote is always cut from the stored text.

use std::ops::Range;

use super::evidence::Evidence;
use super::prepared::Prepared;
use crate::base::api::{Grounding, Span};
use crate::base::error::Result;
use crate::base::facts::facts_stand_in;
use crate::base::sentences::{Unmarked, claims, sentences, unmark};
use crate::chat::conversations::Question;
use crate::chat::conversations::messages::Spans;
use crate::library::search::Projection;
use crate::session::Call;

/// A sentence cites the passage that holds at least this share of its words.
const CITES: f32 = 0.3;
/// An answer is grounded when a passage that bears on the question holds this share of a sentence.
const GROUNDS: f32 = 0.5;
/// How much the question's words count, beside the sentence's, in choosing among passages and spans. A short
/// answer such as a year stands in many places.
const QUESTION_WEIGHT: f32 = 0.3;
/// A quote takes in a neighbouring sentence only for this much more of the claim.
const WIDENS: f32 = 0.15;

/// The idf-weighted part of a text's words that a passage holds.
type Share<'a> = &'a dyn Fn(&str, &str) -> f32;

#[derive(PartialEq)]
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
}

impl Attributed {
    fn new(grounding: Grounding) -> Self {
        Self { text: String::new(), spans: Spans::default(), quotes: Vec::new(), grounding }
    }

    /// The answer when there is no model: the passages themselves.
    pub(super) fn listing(evidence: &Evidence) -> Self {
        let mut answer =
            Self::new(if evidence.bearing().contains(&true) { Grounding::Grounded } else { evidence.unless_backed() });
        for (index, passage) in evidence.passages().iter().enumerate() {
            answer.push(if index > 0 { "\n\n" } else { "" });
            answer.push(&passage.text);
            answer.cite(Quote { passage: index, range: 0..passage.text.len() });
        }
        answer
    }

    fn push(&mut self, text: &str) -> Span {
        let start = self.text.len();
        self.text += text;
        Span::of(&self.text, start..self.text.len()).expect("both ends lie between characters")
    }

    fn cite(&mut self, quote: Quote) {
        let index = self.quotes.iter().position(|known| *known == quote).unwrap_or_else(|| {
            self.quotes.push(quote);
            self.quotes.len() - 1
        });
        self.push(" ");
        let marker = self.push(&format!("[{}]", index + 1));
        self.spans.markers.push(marker);
    }
}

pub(super) async fn run(call: &Call, question: &Question, prepared: &Prepared, reply: &str) -> Result<Attributed> {
    let mut projection = call.session.hold::<Projection>().await;
    projection.refresh(call).await?;
    let view = projection.view(&prepared.reach);
    Ok(attribute(reply, &question.text, &prepared.evidence, &|text, passage| view.share(text, passage)))
}

fn attribute(reply: &str, question: &str, evidence: &Evidence, share: Share) -> Attributed {
    let Unmarked { text, markers } = unmark(reply);
    let wholes: Vec<String> = evidence.passages().iter().map(|passage| passage.whole()).collect();
    let asked: Vec<f32> = wholes.iter().map(|passage| QUESTION_WEIGHT * share(question, passage)).collect();
    let claims = claims(&text);
    let mut answer = Attributed::new(evidence.unless_backed());
    let mut copied = 0;

    for (index, claim) in claims.iter().enumerate() {
        let sentence = &text[claim.clone()];
        let backing: Vec<f32> = wholes.iter().map(|passage| share(sentence, passage)).collect();
        let until = claims.get(index + 1).map_or(usize::MAX, |next| next.start);
        let written = markers.iter().filter(|marker| (index == 0 || marker.at > claim.start) && marker.at <= until);
        let mut cited: Vec<usize> =
            written.filter_map(|marker| marker.number.checked_sub(1)).filter(|at| *at < wholes.len()).collect();
        cited.sort_unstable();
        cited.dedup();
        if !cited.iter().any(|at| backing[*at] >= CITES) {
            let candidates = (0..wholes.len()).filter(|at| backing[*at] >= CITES);
            cited.extend(first_best(candidates, |at| backing[*at] + asked[*at]));
        }

        let known =
            cited.iter().flat_map(|at| [wholes[*at].as_str(), &evidence.passages()[*at].name]).chain([question]);
        let is_backed = cited.iter().any(|at| backing[*at] >= CITES) && facts_stand_in(sentence, known);
        if is_backed && cited.iter().any(|at| backing[*at] >= GROUNDS && evidence.bearing()[*at]) {
            answer.grounding = Grounding::Grounded;
        }

        answer.push(&text[copied..claim.start]);
        let span = answer.push(sentence);
        copied = claim.end;
        // A sentence that only leads in to a list claims nothing.
        if !is_backed && !sentence.ends_with([':', '：']) {
            answer.spans.unverified.push(span);
        }
        for passage in cited {
            answer.cite(Quote { passage, range: quote(&evidence.passages()[passage].text, sentence, question, share) });
        }
    }
    answer.push(&text[copied..]);
    // An answer that does not draw on the documents is marked as a whole.
    if matches!(answer.grounding, Grounding::Unrelated | Grounding::General) {
        answer.spans.unverified.clear();
    }
    answer
}

fn first_best<T>(candidates: impl Iterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = candidates.map(|candidate| (score(&candidate), candidate));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, candidate)| candidate)
}

/// The one to three sentences of one paragraph that back a claim best.
fn quote(passage: &str, claim: &str, question: &str, share: Share) -> Range<usize> {
    let sentences = sentences(passage);
    let spans =
        (1..=3).flat_map(|width| sentences.windows(width).map(move |run| (width, run[0].start..run[width - 1].end)));
    let spans = spans.filter(|(_, span)| !passage[span.clone()].contains("\n\n"));
    let score = |(width, span): &(usize, Range<usize>)| {
        let text = &passage[span.clone()];
        share(claim, text) + QUESTION_WEIGHT * share(question, text) - WIDENS * *width as f32
    };
    first_best(spans, score).map_or(0..passage.len(), |(_, span)| span)
}

#[cfg(test)]
mod tests {
    use carrel_index::{Hit, Index, pack_terms};

    use super::*;
    use crate::answer::evidence::Weighed;
    use crate::base::api::DocumentId;
    use crate::library::search::Passage;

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
        };
        let evidence =
            Evidence::of((0..).zip(PASSAGES).map(passage).map(|passage| Weighed { passage, bears: bearing }));
        let mut index = Index::default();
        index.insert(1, &pack_terms(&PASSAGES), &[]).unwrap();
        let view = index.within(&[1]);
        attribute(reply, "What is the rent?", &evidence, &|text, passage| view.share(text, passage))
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
    fn a_written_marker_stays_only_if_it_names_a_passage() {
        let answer = attributed("😀 Pets are banned [1][47]. Zebras hum [2].", true);
        assert_eq!(answer.text, "😀 Pets are banned. [1] Zebras hum. [2]");
        assert_eq!(answer.spans.markers[0], Span { start: 20, end: 23 });
        assert_eq!(answer.spans.unverified, [Span { start: 24, end: 35 }]);
    }

    #[test]
    fn a_changed_number_or_name_is_unverified() {
        for reply in
            ["The monthly rent is 1,300 euros, paid to Halden Estates.", "The monthly rent is paid to Birch Estates."]
        {
            let answer = attributed(reply, true);
            assert_eq!((answer.grounding, answer.spans.unverified.len()), (Grounding::Unbacked, 1), "{reply}");
        }
    }

    #[test]
    fn passages_that_do_not_bear_on_the_question_ground_nothing() {
        assert_eq!(attributed("Pets are banned.", false).grounding, Grounding::Unrelated);
    }
}
