//! The numbers down the side of a pleading, a transcript or a bill, which count its lines and are no part of them.

use super::spans::{self, Span};
use crate::clean;

const FEWEST: usize = 5;

pub(super) fn remove(words: &mut Vec<Span>) {
    let number = |word: &Span| word.text.trim().parse::<u16>().ok().filter(|_| word.text.trim().len() <= 4);
    let mut numbers: Vec<(usize, u16)> =
        words.iter().enumerate().filter_map(|(at, word)| Some((at, number(word)?))).collect();
    if numbers.len() < FEWEST {
        return;
    }
    let (top, bottom) = extent(numbers.iter().map(|(at, _)| words[*at].baseline));
    // A footer may begin further out than the text does.
    let beside = || words.iter().filter(|word| number(word).is_none() && (top..=bottom).contains(&word.baseline));
    let (left, right) = (extent(beside().map(|word| word.left)).0, extent(beside().map(|word| word.right)).1);
    let on_the_left = numbers.iter().filter(|(at, _)| words[*at].right < left).count() >= FEWEST;
    numbers.retain(|(at, _)| if on_the_left { words[*at].right < left } else { words[*at].left > right });
    numbers.sort_by(|a, b| words[a.0].baseline.total_cmp(&words[b.0].baseline));
    let counts = |step: u16| {
        numbers.windows(2).filter(|pair| pair[1].1 == pair[0].1 + step).count() * 10 >= (numbers.len() - 1) * 9
    };
    if numbers.len() < FEWEST || !counts(1) && !counts(5) || !count_lines(words, &numbers) {
        return;
    }
    numbers.sort_unstable();
    let mut index = 0..;
    words.retain(|_| index.next().is_some_and(|index| numbers.binary_search_by_key(&index, |(at, _)| *at).is_err()));
}

fn extent(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(least, most), value| (least.min(value), most.max(value)))
}

/// The rows of a table and the items of a list are numbered too. But no sentence runs on from one to the next, and
/// none is empty.
fn count_lines(words: &[Span], numbers: &[(usize, u16)]) -> bool {
    let own: Vec<usize> = numbers.iter().map(|(at, _)| *at).collect();
    let others = words.iter().enumerate().filter(|(at, _)| !own.contains(at));
    let lines = spans::lines(others.map(|(_, word)| word.clone()).collect());
    let (mut empty, mut running_on) = (0, 0);
    for number in own.iter().map(|at| &words[*at]) {
        match lines.iter().position(|line| line[0].shares_line_with(number)) {
            None => empty += 1,
            Some(0) => {}
            Some(at) => {
                let (above, line) = (&lines[at - 1], &lines[at]);
                let is_open = above.len() == 1 && above[0].is_prose() && !clean::ends_sentence(&above[0].text);
                running_on += usize::from(
                    is_open && line.len() == 1 && line[0].text.trim_start().starts_with(char::is_lowercase),
                );
            }
        }
    }
    (empty + running_on) * 4 >= own.len() && !lines.is_empty()
}
