//! Traces, which tell a text that Carrel has exported without giving it away.
//!
//! An export holds what is sealed for one member, and every member has the key of the hashes. From a sketch's phrases of
//! three words they could piece it together. So a trace has hashes of long runs that share no word: each would have to be
//! guessed whole.

use serde::{Deserialize, Serialize};

use crate::{Hashes, SketchKey};

/// In words.
const RUN: usize = 12;
const MOST_RUNS: usize = 128;
/// A file that holds this share of an export's runs is taken for it. Less may be what the export quotes.
const ENOUGH: f32 = 0.6;
/// With fewer runs, one that is found is worth a look.
const FEW: usize = 20;
/// Fewer runs stand for an export only if they are most of it.
const FEWEST: usize = 4;

/// The last words of a text that is being read.
#[derive(Default)]
pub(crate) struct Runs([i64; RUN]);

impl Runs {
    /// The hash of the run that this word ends.
    pub(crate) fn after(&mut self, key: &SketchKey, word: i64) -> Option<u32> {
        self.0.copy_within(1.., 0);
        self.0[RUN - 1] = word;
        (self.0[0] != 0).then(|| key.of_words(self.0))
    }
}

/// What is kept of an export. Its bytes are stored, so its fields and hashes never change.
#[derive(Default, Serialize, Deserialize)]
pub struct Trace {
    stamp: Vec<u32>,
    runs: Vec<u32>,
    /// How many runs begin in its texts.
    length: usize,
}

impl Trace {
    /// The `stamp` is a few words of the export that are no secret and stand in no other paper. It tells one that is too
    /// short for runs. No run crosses from one of the `texts` to the next, as the other may be known.
    pub fn of(key: &SketchKey, stamp: &str, texts: &mut dyn Iterator<Item = &str>) -> Self {
        let (mut all, mut words) = (Vec::new(), 0);
        for text in texts {
            let mut runs = Runs::default();
            key.read(&mut [text].into_iter(), |_, mark| {
                words += 1;
                all.extend(runs.after(key, mark).map(|hash| (hash, words)));
            });
        }
        // The smallest come first, as they do among a file's probes.
        all.sort_unstable();
        all.dedup_by_key(|(hash, _)| *hash);
        let mut kept: Vec<(u32, usize)> = Vec::new();
        for &(hash, end) in &all {
            if kept.len() < MOST_RUNS && kept.iter().all(|(_, other)| other.abs_diff(end) >= RUN) {
                kept.push((hash, end));
            }
        }
        // One long cell among short ones may be a clause that every contract has.
        if kept.len() < FEWEST && 2 * (all.len() + RUN) < words {
            kept.clear();
        }
        Self {
            stamp: Hashes::of(key, [stamp]).inner_phrases().copied().collect(),
            runs: kept.into_iter().map(|(hash, _)| hash).collect(),
            length: all.len(),
        }
    }

    /// Damaged bytes give a trace that is like nothing.
    pub fn unpack(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).unwrap_or_default()
    }

    /// Its stored form.
    pub fn pack(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("numbers can be written")
    }

    /// As [those of a sketch](crate::Sketch::marks).
    pub fn marks(&self) -> impl Iterator<Item = (i64, u8)> {
        let weight = 1 + u8::from(self.runs.len() < FEW);
        let stamp = self.stamp.iter().map(|hash| (i64::from(*hash), 2));
        stamp.chain(self.runs.iter().map(move |hash| (i64::from(*hash), weight)))
    }

    fn has_stamp_in(&self, text: &Hashes) -> bool {
        !self.stamp.is_empty() && self.stamp.iter().all(|hash| text.phrases.binary_search(hash).is_ok())
    }

    fn share_in(&self, text: &Hashes) -> f32 {
        self.runs.iter().filter(|hash| text.runs.binary_search(hash).is_ok()).count() as f32
            / self.runs.len().max(1) as f32
    }

    /// Whether a text holds more of it than it did before.
    pub fn has_grown_in(&self, text: &Hashes, before: &Hashes) -> bool {
        self.has_stamp_in(text) && !self.has_stamp_in(before) || self.share_in(text) > self.share_in(before)
    }

    /// Whether a text is to be taken for the export, and not for the document to which it has this
    /// [closeness](Hashes::closeness). An export may be little more than quotes, which a copy of their document holds too.
    pub fn is_in(&self, text: &Hashes, closest_document: f32) -> bool {
        let runs = self.share_in(text);
        let of_the_text = (runs * self.length as f32 / text.runs.len().max(1) as f32).min(1.0);
        self.has_stamp_in(text) || runs >= ENOUGH && runs + of_the_text > closest_document
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: SketchKey = SketchKey([7; 16]);

    fn words(name: &str, count: usize) -> Vec<String> {
        (0..count).map(|number| format!("{name}{number}")).collect()
    }

    fn trace(stamp: &str, texts: &[&str]) -> Trace {
        Trace::unpack(&Trace::of(&KEY, stamp, &mut texts.iter().copied()).pack())
    }

    fn is_found(trace: &Trace, file: &str) -> bool {
        let file = Hashes::of(&KEY, [file]);
        let probes = [file.probes(), file.export_probes()].concat();
        let weights = trace.marks().take(25).filter(|(mark, _)| probes.contains(mark)).map(|(_, weight)| weight);
        weights.sum::<u8>() >= 2 && trace.is_in(&file, 0.0)
    }

    #[test]
    fn an_edited_export_is_found_by_its_runs_and_a_short_one_by_its_stamp() {
        for length in [40, 400, 4000] {
            let (mut text, other) = (words("w", length), words("other", 600).join(" "));
            let long = trace("", &["Who pays?", &text.join(" ")]);
            text.iter_mut().skip(60).step_by(60).for_each(|word| word.push('s'));
            assert!(is_found(&long, &format!("{other} {}", text.join("\n"))), "{length}");
            assert!(!is_found(&long, &format!("{other} {}", text[..length / 3].join(" "))), "{length}");
        }
        let short = trace("You, 2026-05-04 09:21 UTC", &["The code is 4711."]);
        assert!(is_found(&short, "## You, 2026-05-04 09:21 UTC\n\nThe code is 4711. Checked."));
        assert!(!is_found(&short, "Sent 2026-05-04 09:21 UTC"));
    }

    #[test]
    fn one_clause_does_not_stand_for_a_table_and_runs_count_without_the_stamp() {
        let (clause, cells) = (words("w", 20).join(" "), words("cell", 100));
        let table = Vec::from_iter(cells.iter().map(String::as_str).chain([&*clause]));
        assert!(!is_found(&trace("", &table), &clause) && is_found(&trace("", &[&clause]), &clause));

        let stamp = "You, 2026-05-04 09:21 UTC";
        let [heading, text] = [stamp, &clause].map(|text| Hashes::of(&KEY, [text]));
        assert!(trace(stamp, &[&clause]).has_grown_in(&text, &heading));
        assert!(!trace(stamp, &[&clause]).has_grown_in(&text, &text));
    }

    #[test]
    fn knowing_the_start_of_an_export_tells_nothing_of_its_next_word() {
        assert_eq!(trace("", &["The code of the safe is 4711."]).pack(), trace("", &["Shall I resign?"]).pack());

        let text = words("w", 200);
        let kept = trace("", &[&text.join(" ")]);
        let confirms = |guess: &[String]| kept.share_in(&Hashes::of(&KEY, [&*guess.join(" ")])) > 0.0;
        assert!(!text.windows(RUN - 1).any(confirms));
        let starts = Vec::from_iter((0..=text.len() - RUN).filter(|&at| confirms(&text[at..at + RUN])));
        assert!(starts.len() > 5 && starts.windows(2).all(|pair| pair[1] - pair[0] >= RUN));
    }
}
