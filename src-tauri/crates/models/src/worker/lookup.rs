//! Guesses how a reply goes on. Answers mostly repeat their evidence, and a model checks several tokens at once in
//! less time than it writes them one by one. How much less depends on the computer, so that is measured as it writes.

use std::time::Duration;

const MOST_GUESSED: usize = 7;
/// A longer run makes the next token no likelier.
const LONG_RUN: usize = 16;
/// Under the odds after a long run, so that a cost which was measured too high is measured again.
const MOST_COST: f32 = 0.8;
/// What one step counts for in the running means.
const WEIGHT: f32 = 0.25;

/// That the next token is the one which followed a run of this length before. They are those of `starter` on XQuAD.
fn odds(run: usize) -> f32 {
    match run {
        0 => 0.0,
        1 => 0.45,
        2..4 => 0.7,
        4..8 => 0.75,
        8..LONG_RUN => 0.82,
        _ => 0.9,
    }
}

pub(super) struct Lookup {
    /// Seconds for a step without a guess.
    plain: Option<f32>,
    /// What each guessed token adds, as a share of that.
    cost: f32,
}

impl Default for Lookup {
    fn default() -> Self {
        Self { plain: None, cost: 0.33 }
    }
}

impl Lookup {
    /// What followed the longest earlier run of the tokens at the end, and as much of it as is likely to pay.
    pub fn guess<'a, T: PartialEq>(&self, tokens: &'a [T]) -> &'a [T] {
        let run_before = |end: usize| {
            let pairs = tokens[..end].iter().rev().zip(tokens.iter().rev()).take(LONG_RUN);
            pairs.take_while(|(earlier, last)| earlier == last).count()
        };
        let (run, end) = (1..tokens.len()).map(|end| (run_before(end), end)).max().unwrap_or_default();
        &tokens[end..tokens.len().min(end + self.best_length(run))]
    }

    /// That which gives the most tokens for the time.
    fn best_length(&self, run: usize) -> usize {
        let (mut all_right, mut tokens, mut rate) = (1.0, 1.0, 1.0);
        let gains = |&length: &usize| {
            all_right *= odds(run + length - 1);
            tokens += all_right;
            let before = std::mem::replace(&mut rate, tokens / (1.0 + self.cost * length as f32));
            rate > before
        };
        (1..=MOST_GUESSED).take_while(gains).count()
    }

    /// Learns from a step that checked so many guessed tokens.
    pub fn note(&mut self, guessed: usize, took: Duration) {
        let (seconds, toward) = (took.as_secs_f32(), |mean: f32, new: f32| mean + WEIGHT * (new - mean));
        match (guessed, self.plain) {
            (0, plain) => self.plain = Some(toward(plain.unwrap_or(seconds), seconds)),
            (_, Some(plain)) if plain > 0.0 => {
                self.cost = toward(self.cost, ((seconds / plain - 1.0) / guessed as f32).clamp(0.0, MOST_COST));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(lookup: &Lookup, reply: &str) -> String {
        String::from_utf8(lookup.guess(format!("bcdX abcdefghijklmnopqrstuvwxyz.{reply}").as_bytes()).into()).unwrap()
    }

    #[test]
    fn a_guess_grows_with_the_run_that_it_follows() {
        let lookup = Lookup::default();
        for (reply, guessed) in
            [("", ""), ("f", "g"), ("def", "gh"), ("abcdefgh", "ijk"), ("abcdefghijklmnop", "qrstu")]
        {
            assert_eq!(after(&lookup, reply), guessed, "{reply}");
        }
        assert_eq!(lookup.guess(b"aaaaaa"), b"a");
        assert!(lookup.guess::<u8>(&[]).is_empty());
    }

    #[test]
    fn it_shrinks_where_guesses_cost_much_and_grows_again_when_they_do_not() {
        let mut lookup = Lookup::default();
        lookup.note(0, Duration::from_millis(100));
        for (milliseconds, guessed) in [(400, ["", "q"]), (110, ["ghijklm", "qrstuvw"])] {
            (0..30).for_each(|_| lookup.note(2, Duration::from_millis(milliseconds)));
            assert_eq!(["def", "abcdefghijklmnop"].map(|reply| after(&lookup, reply)), guessed);
        }
    }
}
