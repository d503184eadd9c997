//! What its formatting makes of a run of text: whether a person sees it, and as what.

use carrel_words::{Words, words};

/// Red, green and blue.
pub(crate) type Colour = [u8; 3];

pub(crate) const BLACK: Colour = [0; 3];
pub(crate) const WHITE: Colour = [255; 3];

/// Reads `RRGGBB`, with or without a `#`.
pub(crate) fn colour(hex: &str) -> Option<Colour> {
    let hex = Some(hex.trim_start_matches('#')).filter(|hex| hex.len() == 6)?;
    let [_, red, green, blue] = u32::from_str_radix(hex, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

/// How far apart two colours are, from 0 to 255.
pub(crate) fn contrast(one: Colour, other: Colour) -> u8 {
    one.iter().zip(other).map(|(one, other)| one.abs_diff(other)).max().unwrap_or(0)
}

/// Stands for text under a black bar.
pub(crate) const BLACKED_OUT: char = '█';

pub(crate) fn is_dark(colour: Colour) -> bool {
    contrast(colour, BLACK) < 80
}

/// Whether text in one colour cannot be read on the other.
pub(crate) fn blends(ink: Colour, ground: Colour) -> bool {
    contrast(ink, ground) < 12
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Format {
    /// Struck out, or deleted as a tracked change.
    pub struck: bool,
    pub hidden: bool,
    pub raised: bool,
    pub capitals: bool,
    pub font: Font,
    /// `None` is automatic: black, or white on a dark ground.
    pub ink: Option<Colour>,
    /// A marker pen's colour. Automatic text stays black on it.
    pub highlight: Option<Colour>,
    /// What lies behind it, where that is known.
    pub ground: Option<Colour>,
}

/// The fonts that show other signs than the characters that a file stores.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Font {
    #[default]
    Text,
    Symbol,
    Wingdings,
    Wingdings2,
}

impl Font {
    pub fn named(name: &str) -> Self {
        let name = name.rsplit('+').next().unwrap_or(name).to_lowercase().replace([' ', '\'', '"'], "");
        match name.trim_end_matches("-regular") {
            "symbol" | "symbolmt" => Self::Symbol,
            "wingdings" => Self::Wingdings,
            "wingdings2" => Self::Wingdings2,
            _ => Self::Text,
        }
    }

    /// What it shows for a character. Programs store its signs as they are, or moved up by `0xf000`.
    pub fn shows(self, character: char) -> char {
        let code = match u32::from(character) {
            code @ 0xf020..=0xf0ff => code as u8,
            code @ 0x21..=0xff if self != Self::Text => code as u8,
            _ => return character,
        };
        let among = |codes: &[u8], signs: &str| signs.chars().nth(codes.iter().position(|known| *known == code)?);
        let sign = match (self, code) {
            (_, b' ') => Some(' '),
            (Self::Symbol, b'A'..=b'Z') => "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ".chars().nth(usize::from(code - b'A')),
            (Self::Symbol, b'a'..=b'z') => "αβχδεφγηιϕκλμνοπθρστυϖωξψζ".chars().nth(usize::from(code - b'a')),
            (Self::Symbol, ..0x7f) => Some(code.into()),
            (Self::Symbol, _) => among(
                b"\xa0\xa2\xa3\xa5\xab\xac\xae\xb0\xb1\xb2\xb3\xb4\xb8\xb9\xbb\xbe\xd2\xd3\xd4\xd6\xde\xe2\xe3\xe4\xe5",
                "€′≤∞↔←→°±″≥×÷≠≈—®©™√⇒®©™∑",
            ),
            (Self::Wingdings2, _) => among(b"OPQRST\xa3*", "✗✓☒☑☒☒☐☐"),
            _ => among(b"opqr\xa8\xa1mx\xfd\xfe\xfb\xfc\xe0\xe8\xdf(*", "☐☐☐☐☐○○☒☒☑✗✓→→←☎✉"),
        };
        sign.unwrap_or('•')
    }
}

/// What formatting has kept out of a document's text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unseen {
    pub struck: bool,
    /// In the colour of what lies behind it, or under something else.
    pub covered: bool,
}

impl Unseen {
    pub fn warnings(self) -> impl Iterator<Item = Words> {
        self.struck
            .then_some(words!(warning.struck_out))
            .into_iter()
            .chain(self.covered.then_some(words!(warning.covered)))
    }
}

impl Format {
    pub fn is_seen(&self) -> bool {
        !self.struck && !self.hidden && !self.is_covered()
    }

    fn is_covered(&self) -> bool {
        match self.highlight {
            Some(highlight) => blends(self.ink.unwrap_or(BLACK), highlight),
            None => self.ink.zip(self.ground).is_some_and(|(ink, ground)| blends(ink, ground)),
        }
    }

    /// Appends a run as a person sees it.
    pub fn write(&self, run: &str, text: &mut String, unseen: &mut Unseen) {
        if !self.is_seen() {
            let has_words = !self.hidden && run.contains(char::is_alphanumeric);
            unseen.struck |= has_words && self.struck;
            unseen.covered |= has_words && !self.struck;
            // It leaves a blank or a bar, so the words on either side do not meet.
            let left = if self.highlight.or(self.ground).is_some_and(is_dark) { BLACKED_OUT } else { ' ' };
            text.extend((!self.hidden && !self.struck && !text.ends_with(left)).then_some(left));
            return;
        }
        let shown: String = run.chars().map(|character| self.font.shows(character)).collect();
        let shown = if self.capitals { shown.to_uppercase() } else { shown };
        text.push_str(&if self.raised { raised(&shown) } else { shown });
    }
}

/// Raised text in a form that cannot pass for a part of the number or word before it. The "st" of "1st" is such a part.
pub(crate) fn raised(text: &str) -> String {
    let letter = text.trim();
    if letter.len() == 1 && letter.contains(|c: char| c.is_ascii_alphabetic() && !"eo".contains(c)) {
        return text.replace(letter, &format!("[{letter}]"));
    }
    let small = |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
    let is_bracketed = letter.starts_with(['[', '(']);
    text.chars().map(|c| small(c).filter(|_| !is_bracketed).unwrap_or(c)).collect()
}

/// A tick box or a radio button.
pub(crate) fn tick(is_ticked: bool) -> &'static str {
    if is_ticked { "☒" } else { "☐" }
}
