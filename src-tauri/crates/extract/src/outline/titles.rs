//! Tells a heading from the opening words of a text, where no style does.

use crate::clean;

const LONGEST: usize = 120;
/// What follows these belongs to no clause.
const CLOSINGS: [&str; 10] = [
    "in witness",
    "as witness",
    "signed by",
    "signed for",
    "signed sealed",
    "signed, sealed",
    "executed as",
    "executed by",
    "en foi de quoi",
    "e, por estarem",
];

fn words(text: &str) -> usize {
    text.split(' ').count().max(text.chars().filter(|c| clean::is_unspaced(*c)).count() / 2)
}

fn is_capitalised(text: &str) -> bool {
    const SMALL: [&str; 8] = ["with", "from", "upon", "under", "after", "into", "between", "against"];
    let is_small =
        |word: &str| word.starts_with(char::is_lowercase) && word.chars().count() > 3 && !SMALL.contains(&word);
    text.starts_with(char::is_uppercase) && !text.split(' ').any(is_small)
}

/// Whether a whole line could be a heading.
pub(super) fn is_title(line: &str) -> bool {
    let text = line.strip_suffix(['.', ':']).filter(|text| is_capitalised(text)).unwrap_or(line);
    let is_open = !text.ends_with("; or")
        && !text.ends_with("; and")
        && !text.ends_with(['.', ',', ';', ':', '。', '；', '，', '：'])
        && !text.contains(". ");
    let opens = text.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase());
    opens && is_open && text.len() <= LONGEST && words(text) <= if is_capitalised(text) { 14 } else { 8 }
}

/// Whether a line is a heading by its capitals alone.
pub(crate) fn is_shouted(line: &str) -> bool {
    !line.contains(char::is_lowercase) && line.chars().filter(|c| c.is_uppercase()).count() > 3 && is_title(line)
}

/// The heading with which a clause's text opens, as in "Assignment. Neither party may…".
pub(super) fn run_in(text: &str) -> Option<&str> {
    let head = &text[..text.floor_char_boundary(LONGEST)];
    let end = [". ", ": ", " – ", " - ", "—", ".–", "："].iter().filter_map(|mark| head.find(mark)).min()?;
    let title = head[..end].trim_end();
    let is_abbreviation = title.rsplit(' ').next().is_some_and(|word| word.chars().count() < 3 || word.contains('.'));
    (is_title(title) && title.chars().count() > 3 && !is_abbreviation && (words(title) <= 4 || is_capitalised(title)))
        .then_some(title)
}

/// A heading as it is shown in a place.
pub(super) fn tidy(heading: &str) -> String {
    heading[..heading.floor_char_boundary(LONGEST)].trim_end_matches([':', '：', ' ', '.']).to_owned()
}

/// Whether the line opens the signatures.
pub(crate) fn is_closing(line: &str) -> bool {
    let opens_with = |words: &&str| line.get(..words.len()).is_some_and(|head| head.eq_ignore_ascii_case(words));
    line.starts_with(char::is_uppercase) && CLOSINGS.iter().any(opens_with)
}

/// Whether the line is an entry of a table of contents: dots lead to a page's number.
pub(super) fn has_leader(line: &str) -> bool {
    let before = line.trim_end_matches(|c: char| c.is_ascii_digit());
    before.len() < line.len() && ["...", ". . .", "…"].iter().any(|dots| before.trim_end().ends_with(dots))
}
