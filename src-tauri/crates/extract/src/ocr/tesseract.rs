//! Text recognition by the system's Tesseract. Images and text pass through pipes, never files.

use std::env;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::Child;
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use hayro::kurbo::Rect;

use crate::child::{self, WATCH_INTERVAL};
use crate::hyphens::Compounds;
use crate::letters::Letter;
use crate::parent::piped;
use crate::{Budget, Error, Limit, clean};

pub(crate) const TIME_FOR_A_PAGE: Duration = Duration::from_secs(120);
/// Below this mean confidence, a paragraph is a picture's texture or a script without data.
const LEAST_CONFIDENCE: f32 = 50.0;
/// Each language slows recognition, and some systems install a hundred.
const MOST_LANGUAGES: usize = 4;
/// An application that is started from the desktop does not have these on its `PATH`.
const USUAL_PLACES: &[&str] = if cfg!(windows) {
    &[r"C:\Program Files\Tesseract-OCR\tesseract.exe"]
} else {
    &["/opt/homebrew/bin/tesseract", "/usr/local/bin/tesseract"]
};

/// The text of one page, or why there is none. A blank page has none and no error.
pub(crate) type Recognised = Result<Recognition, Error>;

pub(crate) struct Recognition {
    pub paragraphs: Vec<String>,
    /// Each with the box of its word, in pixels.
    pub letters: Vec<Letter>,
}

pub(crate) struct Tesseract {
    program: PathBuf,
    languages: String,
    finds_orientation: bool,
}

impl Tesseract {
    pub fn installed() -> Result<&'static Self, Error> {
        static FOUND: OnceLock<Option<Tesseract>> = OnceLock::new();
        let found = FOUND.get_or_init(|| match env::var_os("CARREL_TESSERACT") {
            Some(program) => Self::at(program.into()),
            None => ["tesseract"].iter().chain(USUAL_PLACES).find_map(|program| Self::at(program.into())),
        });
        found.as_ref().ok_or(Error::NeedsTesseract)
    }

    fn at(program: PathBuf) -> Option<Self> {
        let listing = piped(&program).arg("--list-langs").output().ok()?.stdout;
        let listing = String::from_utf8_lossy(&listing);
        let mut installed: Vec<&str> = listing.lines().skip(1).map(str::trim).collect();
        let finds_orientation = installed.contains(&"osd");
        installed.retain(|name| !matches!(*name, "" | "osd" | "equ" | "snum"));
        if installed.len() > MOST_LANGUAGES {
            installed = vec!["eng"];
        }
        let languages = env::var("CARREL_OCR_LANGUAGES").unwrap_or_else(|_| installed.join("+"));
        (!installed.is_empty()).then_some(Self { program, languages, finds_orientation })
    }

    /// Each page of an image file. The caller has checked its signature: Tesseract takes any other
    /// input for a list of paths and addresses to open.
    pub fn recognise(&self, image: &[u8], time: Duration) -> Result<Vec<Recognised>, Error> {
        child::allow(time);
        let layout = if self.finds_orientation { "1" } else { "3" };
        let mut process = piped(&self.program)
            .args(["stdin", "stdout", "-l", &self.languages, "--psm", layout])
            .args(["-c", "tessedit_create_tsv=1"])
            // Its threads spin, and on a busy computer several are slower than one.
            .env("OMP_THREAD_LIMIT", "1")
            .spawn()
            .map_err(|_| Error::NeedsTesseract)?;
        let (input, output) = (process.stdin.take(), process.stdout.take());
        let mut table = Vec::new();
        thread::scope(|scope| {
            scope.spawn(|| input.map(|mut input| input.write_all(image)));
            scope.spawn(|| output.map(|mut output| output.read_to_end(&mut table)));
            let ended = wait(&mut process, time);
            let _ = process.kill().and_then(|()| process.wait());
            ended
        })?;
        let pages = pages(&String::from_utf8_lossy(&table));
        if pages.is_empty() {
            return Err(Error::TesseractFailed);
        }
        Ok(pages)
    }
}

fn wait(process: &mut Child, time: Duration) -> Result<(), Error> {
    let (started, memory) = (Instant::now(), Budget::default().memory_bytes);
    loop {
        match process.try_wait() {
            Ok(Some(status)) if status.success() => return Ok(()),
            Ok(None) => thread::sleep(WATCH_INTERVAL),
            _ => return Err(Error::TesseractFailed),
        }
        if started.elapsed() > time {
            return Err(Error::TooLarge(Limit::Time(time)));
        }
        if child::resident_bytes(process.id()) > Some(memory) {
            return Err(Error::TooLarge(Limit::Memory(memory)));
        }
    }
}

#[derive(Default)]
struct Paragraph {
    lines: Vec<String>,
    letters: Vec<Letter>,
    confidence: f32,
    words: usize,
}

/// Reads Tesseract's table, in which a row of level 1 opens a page, 3 a paragraph and 4 a line.
fn pages(table: &str) -> Vec<Recognised> {
    let mut pages: Vec<Vec<Paragraph>> = Vec::new();
    let mut sideways = false;
    for row in table.lines() {
        let cells: Vec<&str> = row.split('\t').collect();
        match (cells.as_slice(), pages.last_mut()) {
            (["1", ..], _) => pages.push(Vec::new()),
            (["3", ..], Some(page)) => page.push(Paragraph::default()),
            (["4", ..], Some(page)) => {
                sideways = bounds(&cells).is_some_and(|line| line.height() > 2.0 * line.width());
                page.last_mut().into_iter().for_each(|paragraph| paragraph.lines.push(String::new()))
            }
            (["5", .., confidence, word], Some(page)) if !word.trim().is_empty() => {
                if let Some(paragraph) = page.last_mut()
                    && let Some(line) = paragraph.lines.last_mut()
                {
                    clean::unwrap_onto(line, word);
                    paragraph.letters.extend(Letter::all(word, bounds(&cells).unwrap_or_default(), sideways));
                    paragraph.confidence += confidence.parse().unwrap_or(0.0);
                    paragraph.words += 1;
                }
            }
            _ => {}
        }
    }
    pages.into_iter().map(legible).collect()
}

fn bounds(cells: &[&str]) -> Option<Rect> {
    let number = |index: usize| cells.get(index)?.parse::<f64>().ok();
    Some(Rect::from_origin_size((number(6)?, number(7)?), (number(8)?, number(9)?)))
}

fn legible(mut paragraphs: Vec<Paragraph>) -> Recognised {
    let words = |paragraphs: &[Paragraph]| paragraphs.iter().map(|p| p.words).sum::<usize>();
    let seen = words(&paragraphs);
    paragraphs.retain(|p| p.words > 0 && p.confidence >= LEAST_CONFIDENCE * p.words as f32);
    if words(&paragraphs) * 3 < seen {
        return Err(Error::Illegible);
    }
    let lines = paragraphs.iter().flat_map(|paragraph| &paragraph.lines);
    let compounds = Compounds::of(lines.map(String::as_str));
    Ok(Recognition {
        paragraphs: paragraphs.iter().map(|paragraph| joined(&paragraph.lines, &compounds)).collect(),
        letters: paragraphs.into_iter().flat_map(|paragraph| paragraph.letters).collect(),
    })
}

fn joined(lines: &[String], compounds: &Compounds) -> String {
    let longest = lines.iter().map(String::len).max().unwrap_or(0);
    let mut text = lines.first().cloned().unwrap_or_default();
    for pair in lines.windows(2) {
        let full = longest > 40 && pair[0].len() * 4 > longest * 3;
        if pair[1].starts_with(char::is_lowercase) || full && !clean::opens_list_item(&pair[1]) {
            compounds.join(&mut text, &pair[1]);
        } else {
            text.push('\n');
            text.push_str(&pair[1]);
        }
    }
    text
}
