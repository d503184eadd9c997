//! Rejoins the lines of a paragraph, and the words that were broken at their ends.

use std::collections::HashSet;

use crate::clean;

const HYPHENS: [char; 2] = ['-', '\u{2010}'];
/// After these a hyphen stands for a shared ending, as in "short- and long-term".
const CONJUNCTIONS: [&str; 7] = ["and", "or", "und", "oder", "bzw", "och", "og"];

/// These follow a hyphen in coinages such as "grep-able", and vouch for no other word.
const SUFFIXES: [&str; 6] = ["able", "less", "like", "ness", "ship", "wise"];

/// The hyphenated words that a document has inside its lines. They keep their hyphen at a line's
/// end too.
#[derive(Default)]
pub(crate) struct Compounds(HashSet<String>);

impl Compounds {
    pub fn add<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        for line in lines {
            for (index, hyphen) in line.match_indices(HYPHENS) {
                let (before, after) = (&line[..index], &line[index + hyphen.len()..]);
                if after.starts_with(char::is_alphabetic) {
                    self.0.insert(key(before, after));
                    self.0.insert(key("", after));
                }
            }
        }
    }

    /// "low-dimensional" elsewhere vouches for "high-dimensional" too.
    fn is_compound(&self, before: &str, after: &str) -> bool {
        let head = last_word(before).chars().count();
        let tail = first_word(after);
        let long_parts = head > 3 && tail.chars().count() > 3 && !SUFFIXES.contains(&tail);
        head == 1 || self.0.contains(&key(before, after)) || long_parts && self.0.contains(&key("", after))
    }

    /// Appends the next line of the same paragraph.
    pub fn join(&self, text: &mut String, next: &str) {
        let broken = text.strip_suffix(HYPHENS);
        match broken.filter(|before| before.ends_with(char::is_alphanumeric)) {
            Some(_) if CONJUNCTIONS.contains(&first_word(next)) => text.push(' '),
            Some(before) => {
                let syllable = before.ends_with(char::is_lowercase)
                    && next.starts_with(char::is_lowercase)
                    && !self.is_compound(before, next);
                if syllable {
                    text.pop();
                }
            }
            None if text.ends_with('\u{ad}') => {}
            None => return clean::unwrap_onto(text, next),
        }
        text.push_str(next);
    }
}

fn first_word(text: &str) -> &str {
    let mut words = text.split(|c: char| !c.is_alphabetic());
    words.next().unwrap_or_default()
}

fn last_word(text: &str) -> &str {
    let mut words = text.rsplit(|c: char| !c.is_alphabetic());
    words.next().unwrap_or_default()
}

fn key(before: &str, after: &str) -> String {
    format!("{}-{}", last_word(before), first_word(after)).to_lowercase()
}
