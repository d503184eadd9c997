//! Which of Tesseract's language packs a document needs.

use std::env;
use std::sync::OnceLock;

use super::Tesseract;
use super::tesseract::Mode;
use crate::Error;

/// Each language slows recognition, and some systems install a hundred.
const MOST_LANGUAGES: usize = 4;
/// Fewer words are as often names as they are of any language.
const FEWEST_WORDS: usize = 12;

/// The scripts that Tesseract tells apart without knowing a language, each with its packs. The first is the usual one.
const SCRIPTS: [(&str, &str); 11] = [
    ("Cyrillic", "rus ukr bul srp bel mkd"),
    ("Greek", "ell"),
    ("Arabic", "ara fas urd"),
    ("Hebrew", "heb"),
    ("Han", "chi_sim chi_tra"),
    ("Japanese", "jpn"),
    ("Katakana", "jpn"),
    ("Hangul", "kor"),
    ("Korean", "kor"),
    ("Devanagari", "hin mar nep"),
    ("Thai", "tha"),
];

/// The pack for a text's language, if that is clear.
fn pack_for(text: &str) -> Option<&'static str> {
    let words =
        text.split_whitespace().filter(|word| word.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase()));
    let language = whatlang::detect(text).filter(|guess| guess.is_reliable() && words.count() >= FEWEST_WORDS)?;
    Some(match language.lang().code() {
        "cmn" => "chi_sim",
        "pes" => "fas",
        "nob" => "nor",
        code => code,
    })
}

/// What the parser's caller has asked for.
static WANTED: OnceLock<String> = OnceLock::new();

pub(crate) fn want(pack: &str) {
    WANTED.get_or_init(|| pack.to_owned());
}

/// The packs of the Tesseract that reads scans, by its names for them. Without one there are none.
pub fn scan_languages() -> Vec<String> {
    Tesseract::installed().map(|tesseract| tesseract.packs.clone()).unwrap_or_default()
}

impl Tesseract {
    fn has(&self, pack: &str) -> bool {
        self.packs.iter().any(|installed| installed == pack)
    }

    fn chosen(&self) -> Option<String> {
        let wanted = WANTED.get().filter(|pack| self.has(pack));
        env::var("CARREL_OCR_LANGUAGES").ok().or(wanted.map(|pack| self.with_english(pack)))
    }

    /// English goes with any language, for its names and loan words.
    fn with_english(&self, pack: &str) -> String {
        if pack != "eng" && self.has("eng") { format!("{pack}+eng") } else { pack.to_owned() }
    }

    /// For a first reading, as Tesseract takes them. A scan need not be in the language of what is typed beside it.
    pub(super) fn languages_for(&self, typed: &str) -> String {
        let all = (self.packs.len() <= MOST_LANGUAGES).then(|| self.packs.join("+"));
        let typed = pack_for(typed).filter(|pack| self.has(pack));
        self.chosen()
            .or(all)
            .unwrap_or_else(|| self.with_english(typed.unwrap_or(if self.has("eng") { "eng" } else { &self.packs[0] })))
    }

    /// Those for a second reading, if what the first has found is in another language.
    pub(super) fn better_languages(&self, used: &str, found: &str) -> Result<Option<String>, Error> {
        match pack_for(found).filter(|pack| self.chosen().is_none() && !used.split('+').any(|used| used == *pack)) {
            Some(pack) if self.has(pack) => Ok(Some(self.with_english(pack))),
            Some(pack) => Err(Error::NeedsLanguage { pack: pack.to_owned() }),
            None => Ok(None),
        }
    }

    /// The packs of a page's script, if none of them was used: those that are installed, or the error that names one.
    pub(super) fn other_script(&self, png: &[u8], used: &str) -> Result<Option<String>, Error> {
        let report = self.run(png, "osd", Mode::Script, super::TIME_FOR_A_PAGE).unwrap_or_default();
        let field = |name| report.lines().find_map(|line: &str| line.strip_prefix(name));
        let script = field("Script: ").filter(|_| {
            field("Script confidence: ").is_some_and(|sure| sure.parse().is_ok_and(|sure: f32| sure >= 1.5))
        });
        let Some((_, packs)) = SCRIPTS.iter().find(|(name, _)| Some(*name) == script) else { return Ok(None) };
        let mut packs = packs.split(' ');
        match packs.clone().find(|pack| self.has(pack)) {
            Some(_) if self.chosen().is_some() || packs.any(|pack| used.split('+').any(|used| used == pack)) => {
                Ok(None)
            }
            Some(pack) => Ok(Some(self.with_english(pack))),
            None => Err(Error::NeedsLanguage { pack: packs.next().unwrap_or_default().to_owned() }),
        }
    }
}
