//! Estimates tokens for a model whose vocabulary is unknown. Too many wastes context; too few has the prompt refused
//! or silently cut. So it begins with what a small vocabulary needs, and follows what the server counts.

use crate::{Message, Tools};

/// A vocabulary that is thrifty with one kind of character may not be with another, so each has its own rate.
const ASCII: usize = 0;
const DIGITS: usize = 1;
const ALPHABETS: usize = 2;
const WIDE: usize = 3;
const KINDS: usize = 4;

/// No vocabulary is thriftier than this. A lower count leaves out what the server had in its cache.
const LEAST_RATES: [f64; KINDS] = [0.3, 0.25, 0.15, 0.15];
const HIGHEST_RATE: f64 = 4.0;
/// For the next text, which is not quite like the last.
const MARGIN: f64 = 1.1;
/// How much of a rate is kept when a count says that it is too high.
const SLOWEST_FALL: f64 = 0.9;

/// What a small vocabulary needs for each kind of character in a text, in sixths of a token.
#[derive(Clone, Copy, Default)]
pub(super) struct Estimate([usize; KINDS]);

impl Estimate {
    pub fn of(text: &str) -> Self {
        Self::default().and(text)
    }

    pub fn of_prompt(messages: &[Message], tools: Option<Tools<'_>>) -> Self {
        let mut estimate = messages.iter().fold(Self::default(), |estimate, message| estimate.and(&message.text));
        let Some(Tools { offered, rounds, .. }) = tools else { return estimate };
        for tool in offered {
            estimate = estimate.and(&tool.to_json().to_string());
        }
        for round in rounds {
            estimate = estimate.and(&round.text);
            for (call, result) in &round.calls {
                estimate = estimate.and(&call.name).and(&call.arguments).and(result);
            }
        }
        estimate
    }

    fn and(mut self, text: &str) -> Self {
        for character in text.chars() {
            let (kind, sixths) = match character {
                'a'..='z' | ' ' => (ASCII, 2),
                // Many vocabularies give each digit a token.
                '0'..='9' => (DIGITS, 6),
                // Marks, and capitals in a row as in codes and Base64, seldom merge.
                '\0'..='\x7f' => (ASCII, 6),
                '\u{80}'..='\u{7ff}' => (ALPHABETS, 7),
                // Chinese, Japanese, Korean and Indic scripts fall back to bytes in small vocabularies.
                '\u{800}'..='\u{ffff}' => (WIDE, 15),
                _ => (WIDE, 24),
            };
            self.0[kind] += sixths;
        }
        self
    }

    fn sixths(self) -> usize {
        self.0.iter().sum()
    }
}

/// For each kind of character, the share of an [`Estimate`] that this model takes. Until that is known, all of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Rates([Option<f64>; KINDS]);

impl Rates {
    pub fn tokens(&self, estimate: Estimate) -> usize {
        let each = estimate.0.into_iter().zip(self.0).map(|(sixths, rate)| sixths as f64 * rate.unwrap_or(1.0));
        (each.sum::<f64>() / 6.0).ceil() as usize
    }

    /// The server has counted `tokens` in a text. That tells of a kind only if most of the text is of it.
    pub fn learn(&mut self, estimate: Estimate, tokens: usize) {
        let Some(kind) = estimate.0.iter().position(|&sixths| 3 * sixths > 2 * estimate.sixths()) else { return };
        let rate = 6.0 * tokens as f64 / estimate.sixths() as f64;
        if (LEAST_RATES[kind]..=HIGHEST_RATE).contains(&rate) {
            self.0[kind] = Some((rate * MARGIN).max(self.0[kind].unwrap_or(0.0) * SLOWEST_FALL));
        }
    }

    /// A prompt that should have fitted did not.
    pub fn raise(&mut self) {
        self.0 = self.0.map(|rate| Some((rate.unwrap_or(1.0) * 1.5).min(HIGHEST_RATE)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_tells_only_of_the_script_that_was_counted() {
        let (english, chinese) = (Estimate::of(&"the rent ".repeat(100)), Estimate::of(&"租金".repeat(100)));
        let mut rates = Rates::default();
        assert_eq!((rates.tokens(english), rates.tokens(chinese)), (300, 500));
        rates.learn(chinese, 100);
        assert_eq!(rates.tokens(english), 300);
        assert!((100..=111).contains(&rates.tokens(chinese)));

        rates.learn(Estimate::of(&("the rent ".repeat(100) + &"租金".repeat(60))), 260);
        assert_eq!(rates.tokens(english), 300);
    }

    #[test]
    fn a_rate_rises_at_once_falls_slowly_and_ignores_a_count_that_cannot_be_whole() {
        let (text, mut rates) = (Estimate::of(&"the rent ".repeat(100)), Rates::default());
        for (counted, expected) in [(5, 300..=300), (200, 220..=221), (400, 440..=441), (200, 396..=397)] {
            rates.learn(text, counted);
            assert!(expected.contains(&rates.tokens(text)), "{counted}: {}", rates.tokens(text));
        }
    }
}
