//! Keeps text from spelling the tokens that give a prompt its structure, such as `<|im_end|>`.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::template::TAGS;

/// Splits a token without changing how the text reads.
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// The tokens that text must not form.
pub(crate) struct AddedTokens(AhoCorasick);

impl AddedTokens {
    pub fn new(tokens: impl IntoIterator<Item = String>) -> Self {
        // Some vocabularies add runs of white space, which are ordinary text.
        let marks = tokens.into_iter().filter(|token| !token.trim().is_empty()).chain(TAGS.map(String::from));
        Self(AhoCorasick::new(marks).expect("a vocabulary is far below the automaton's limits"))
    }

    /// The best that can be done for a server, whose vocabulary is unknown.
    pub fn of_common_models() -> &'static Self {
        static COMMON: LazyLock<AddedTokens> = LazyLock::new(|| {
            let barred = ('a'..='z').chain('A'..='Z').map(|letter| format!("<|{letter}"));
            let named = "<｜ <s> </s> <bos> <eos> <start_of_turn> <end_of_turn> <turn|> \
                <<SYS>> <</SYS>> [INST] [/INST] \
                [SYSTEM_PROMPT] [/SYSTEM_PROMPT] [TOOL_CALLS] [TOOL_RESULTS] [gMASK] <sop>";
            AddedTokens::new(barred.chain(named.split(' ').map(str::to_owned)))
        });
        &COMMON
    }

    /// The same text with every token in it split, and without NUL, which ends a C string.
    pub fn neutralise(&self, text: &str) -> String {
        let text = text.replace('\0', " ");
        let mut spans: Vec<_> = self.0.find_overlapping_iter(&text).map(|found| (found.start(), found.end())).collect();
        spans.sort_unstable();
        spans.dedup_by_key(|(start, _)| *start);

        let mut safe = String::with_capacity(text.len());
        let mut copied = 0;
        for (start, end) in spans {
            let second = text.ceil_char_boundary(start + 1);
            if second == end {
                // A token of one character cannot be split.
                safe.push_str(&text[copied..start]);
                safe.push(' ');
            } else {
                safe.push_str(&text[copied..second]);
                safe.push(ZERO_WIDTH_SPACE);
            }
            copied = second;
        }
        safe + &text[copied..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_arrangement_of_fragments_leaves_a_token() {
        let tokens = ["<|a|>", "<<", "|><|", "§", "｜é｜"];
        let added = AddedTokens::new(tokens.map(String::from));
        let fragments = ["<", "|", "a|>", "<|a|>", "§", "\0", "｜é", "｜"];
        for number in 0..fragments.len().pow(4) {
            let text: String = (0..4).map(|place| fragments[number >> (3 * place) & 7]).collect();
            let safe = added.neutralise(&text);
            assert!(!tokens.iter().any(|token| safe.contains(token)), "{text:?} gave {safe:?}");
            assert_eq!(safe.replace(ZERO_WIDTH_SPACE, ""), text.replace(['§', '\0'], " "));
        }
    }

    #[test]
    fn ordinary_text_is_unchanged() {
        let text = "if a < b || f <| x {\n\n  安全 [1] <b>\n}";
        assert_eq!(AddedTokens::of_common_models().neutralise(text), text);
        assert_eq!(AddedTokens::new(["\n\n".into(), String::new()]).neutralise(text), text);
    }
}
