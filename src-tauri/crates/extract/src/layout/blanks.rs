//! What is typed over a row of underscores takes that row's place in its sentence.

use super::spans::Span;

/// A page with more is a drawing, and the search for each one's words would take long.
const MOST_BLANKS: usize = 500;

fn is_blank(word: &Span) -> bool {
    let text = word.text.trim_start();
    text.starts_with("__") || text.len() > 5 && text.chars().all(|c| c == '.' || c == '…')
}

pub(super) fn fill(words: &mut Vec<Span>) {
    let blanks: Vec<usize> = (0..words.len()).filter(|&at| is_blank(&words[at])).take(MOST_BLANKS).collect();
    let mut is_moved = vec![false; words.len()];
    for at in blanks {
        let blank = &words[at];
        let is_level = |word: &Span| (-0.75..0.35).contains(&((word.baseline - blank.baseline) / blank.size));
        let mut typed: Vec<usize> = Vec::new();
        for (index, word) in
            words.iter().enumerate().filter(|(index, word)| is_level(word) && !is_moved[*index] && !is_blank(word))
        {
            let is_on_it = (blank.left..blank.right).contains(&word.left.midpoint(word.right));
            // A value that is drawn after the rest of the line may be longer than its blank.
            let overflows = typed.last().is_some_and(|&last| {
                last + 1 == index
                    && last > at + 3
                    && (0.0..0.6).contains(&((word.left - words[last].right) / word.size))
            });
            typed.extend((is_on_it || overflows).then_some(index));
        }
        if typed.is_empty() {
            continue;
        }
        typed.sort_by(|&a, &b| words[a].left.total_cmp(&words[b].left));
        let mut value = words[typed[0]].clone();
        typed[1..].iter().for_each(|&index| value.absorb(words[index].clone()));
        typed.iter().for_each(|&index| is_moved[index] = true);
        let follows = words.get(at + 1).is_some_and(|next| next.text.starts_with(char::is_alphanumeric));
        let leads = at > 0 && words[at - 1].text.ends_with(|c: char| c.is_alphanumeric() || c == ':')
            || blank.text.starts_with(' ');
        let space = |is_needed| if is_needed { " " } else { "" };
        words[at].text = format!("{}{}{}", space(leads), value.text.trim(), space(follows));
        words[at].letters = value.letters;
    }
    let mut is_moved = is_moved.into_iter();
    words.retain(|_| is_moved.next() != Some(true));
}
