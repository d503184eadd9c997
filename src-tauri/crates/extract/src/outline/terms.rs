//! The terms that a document defines.

const QUOTES: [char; 9] = ['"', '“', '”', '„', '«', '»', '‘', '’', '\''];
const MEANS: [&str; 14] = [
    "means",
    "mean ",
    "shall mean",
    "shall have the meaning",
    "has the meaning",
    "have the meaning",
    "is defined as",
    "refers to",
    "bedeutet",
    "bezeichnet",
    "significa",
    "désigne",
    "signifie",
    "betekent",
];
const LONGEST: usize = 60;

/// Those of one sentence: `“Price” means…`, `Price means…` and `… (the “Price”)`.
pub(super) fn defined(sentence: &str) -> Vec<&str> {
    let means = |rest: &str| MEANS.iter().any(|words| rest.trim_start_matches([' ', ',', ':']).starts_with(words));
    let mut terms = Vec::new();
    for (at, quote) in sentence.match_indices(QUOTES) {
        let inside = &sentence[at + quote.len()..];
        let opens = !sentence[..at].ends_with(char::is_alphanumeric);
        let closes = |(at, quote): &(usize, &str)| !inside[at + quote.len()..].starts_with(char::is_alphanumeric);
        let near = &inside[..inside.floor_char_boundary(LONGEST)];
        if let Some((end, quote)) = near.match_indices(QUOTES).find(closes).filter(|_| opens) {
            let rest = &inside[end + quote.len()..];
            if rest.starts_with(')') || rest.starts_with(" genannt") || means(rest) {
                terms.push(inside[..end].trim_end_matches([',', '.']).trim());
            }
        }
    }
    let head = &sentence[..sentence.floor_char_boundary(LONGEST)];
    let is_name = |term: &&str| term.split(' ').all(|word| word.starts_with(char::is_uppercase) || word == "of");
    let unquoted = [" means ", " shall mean "].iter().find_map(|words| Some(head.split_once(words)?.0));
    terms.extend(unquoted.filter(is_name).filter(|term| !["This", "That", "It", "Which"].contains(term)));
    terms.retain(|term| term.starts_with(char::is_uppercase) && term.split(' ').count() <= 7);
    terms
}
