//! Guesses how a reply goes on. Answers mostly repeat their evidence, and a model checks several tokens at once in
//! less time than it writes them one by one.

/// A wrong guess costs about a third of a token, and after a shorter run most are wrong.
const LEAST_RUN: usize = 3;
const MOST_GUESSED: usize = 7;

/// What followed the longest earlier run of the tokens at the end. The longer that run, the more of it.
pub(super) fn guess<T: PartialEq>(tokens: &[T]) -> &[T] {
    let run_before = |end: usize| {
        let pairs = tokens[..end].iter().rev().zip(tokens.iter().rev()).take(LEAST_RUN + MOST_GUESSED - 1);
        pairs.take_while(|(earlier, last)| earlier == last).count()
    };
    let ends = (LEAST_RUN..tokens.len()).filter(|&end| tokens.get(end - 1) == tokens.last());
    match ends.map(|end| (run_before(end), end)).max() {
        Some((run @ LEAST_RUN.., end)) => &tokens[end..tokens.len().min(end + run + 1 - LEAST_RUN)],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guess_grows_with_the_run_that_it_follows() {
        let after =
            |reply: &str| String::from_utf8(guess(format!("bcdX abcdefghijklmnopqrs. {reply}").as_bytes()).into());
        for (reply, guessed) in [("", ""), ("de", ""), ("def", "g"), ("abcd", "efg"), ("abcdefghijk", "lmnopqr")] {
            assert_eq!(after(reply).unwrap(), guessed, "{reply}");
        }
        assert_eq!(guess(b"aaaaaa"), b"a");
        assert!(guess::<u8>(&[]).is_empty());
    }
}
