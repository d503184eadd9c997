//! Guesses how a reply goes on. Answers mostly repeat their evidence, and a model checks several tokens at once in
//! less time than it writes them one by one.

const MOST_GUESSED: usize = 7;
/// A longer run makes the next token no likelier.
const LONG_RUN: usize = 16;
/// What each guessed token adds to a step. Processors have shown a third to two thirds. It is not timed here, as the length
/// of a guess moves a model's figures a little, and one question would then get different answers.
const PROCESSOR_COST: f32 = 0.6;
/// An estimate. A GPU spends most of a step on reading the weights.
const GPU_COST: f32 = 0.15;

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

/// What followed the longest earlier run of the tokens at the end, and as much of it as is likely to pay.
pub(super) fn guess<T: PartialEq>(tokens: &[T], gpu: bool) -> &[T] {
    let run_before = |end: usize| {
        let pairs = tokens[..end].iter().rev().zip(tokens.iter().rev()).take(LONG_RUN);
        pairs.take_while(|(earlier, last)| earlier == last).count()
    };
    let (run, end) = (1..tokens.len()).map(|end| (run_before(end), end)).max().unwrap_or_default();
    &tokens[end..tokens.len().min(end + best_length(run, if gpu { GPU_COST } else { PROCESSOR_COST }))]
}

/// That which gives the most tokens for the time.
fn best_length(run: usize, cost: f32) -> usize {
    let (mut all_right, mut tokens, mut rate) = (1.0, 1.0, 1.0);
    let gains = |&length: &usize| {
        all_right *= odds(run + length - 1);
        tokens += all_right;
        let before = std::mem::replace(&mut rate, tokens / (1.0 + cost * length as f32));
        rate > before
    };
    (1..=MOST_GUESSED).take_while(gains).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guess_grows_with_the_run_that_it_follows_and_on_a_gpu() {
        for (reply, guessed) in [
            ("", ["", ""]),
            ("f", ["", "ghi"]),
            ("def", ["g", "ghij"]),
            ("abcdefgh", ["i", "ijklm"]),
            ("abcdefghijklmnop", ["qr", "qrstuvw"]),
        ] {
            let text = format!("bcdX abcdefghijklmnopqrstuvwxyz.{reply}");
            assert_eq!([false, true].map(|gpu| guess(text.as_bytes(), gpu)), guessed.map(str::as_bytes), "{reply}");
        }
        assert_eq!(guess(b"aaaaaa", false), b"a");
        assert!(guess::<u8>(&[], false).is_empty());
    }
}
