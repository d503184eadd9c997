//! The system's Tesseract, or the one in Carrel's package. Images and text pass through pipes, never files.

use std::env;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use hayro::kurbo::Rect;

use crate::child::{self, WATCH_INTERVAL};
use crate::process::piped;
use crate::{Budget, Error, Limit};

pub(super) const TIME_FOR_A_PAGE: Duration = Duration::from_secs(120);
/// An application that is started from the desktop does not have these on its `PATH`.
const USUAL_PLACES: &[&str] = if cfg!(windows) {
    &[r"C:\Program Files\Tesseract-OCR\tesseract.exe"]
} else {
    &["/opt/homebrew/bin/tesseract", "/usr/local/bin/tesseract"]
};

/// The program and its packs in the package of Windows or macOS, from the folder of Carrel's programs.
const PACKED: [&str; 2] = if cfg!(windows) {
    [r"tesseract\tesseract.exe", r"tesseract\tessdata"]
} else {
    ["tesseract", "../Resources/tessdata"]
};

/// How Tesseract is to look at a page. The numbers are its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Script = 0,
    AnyWayUp = 1,
    Upright = 3,
    /// As one block, without columns.
    Lines = 6,
}

#[derive(Clone)]
pub(super) struct Word {
    pub text: String,
    /// In pixels.
    pub bounds: Rect,
    /// From 0 to 100.
    pub confidence: f32,
    pub line: usize,
}

pub(super) struct Page {
    pub bounds: Rect,
    pub words: Vec<Word>,
}

pub(crate) struct Tesseract {
    program: PathBuf,
    /// The folder of its packs, if it does not know that itself.
    data: Option<PathBuf>,
    /// Its languages. There is at least one.
    pub(super) packs: Vec<String>,
    finds_orientation: bool,
}

impl Tesseract {
    pub fn installed() -> Result<&'static Self, Error> {
        static FOUND: OnceLock<Option<Tesseract>> = OnceLock::new();
        let found = FOUND.get_or_init(|| match env::var_os("CARREL_TESSERACT") {
            Some(program) => Self::at(program.into(), None),
            None => {
                let own = ["tesseract"].iter().chain(USUAL_PLACES).find_map(|program| Self::at(program.into(), None));
                Self::choose(Self::packed(), own)
            }
        });
        found.as_ref().ok_or(Error::NeedsTesseract)
    }

    /// Users add a language by installing it for a Tesseract of their own.
    fn choose(packed: Option<Self>, own: Option<Self>) -> Option<Self> {
        let has_them_all =
            |packed: &Self| own.iter().flat_map(|own| &own.packs).all(|pack| packed.packs.contains(pack));
        packed.filter(has_them_all).or(own)
    }

    fn packed() -> Option<Self> {
        let carrel = env::current_exe().ok()?;
        // macOS gives the link by which Carrel was started. Tesseract cannot use the canonical paths of Windows.
        let carrel = if cfg!(windows) { carrel } else { carrel.canonicalize().ok()? };
        let [program, data] = PACKED.map(|path| carrel.with_file_name(path));
        data.is_dir().then(|| Self::at(program, Some(data)))?
    }

    fn command(&self) -> Command {
        let mut command = piped(&self.program);
        command.envs(self.data.iter().map(|folder| ("TESSDATA_PREFIX", folder)));
        command
    }

    fn at(program: PathBuf, data: Option<PathBuf>) -> Option<Self> {
        let unasked = Self { program, data, packs: Vec::new(), finds_orientation: false };
        let listing = unasked.command().arg("--list-langs").output().ok()?.stdout;
        let listing = String::from_utf8_lossy(&listing);
        let mut installed: Vec<&str> = listing.lines().skip(1).map(str::trim).collect();
        let finds_orientation = installed.contains(&"osd");
        installed.retain(|name| !matches!(*name, "" | "osd" | "equ" | "snum"));
        let packs = Vec::from_iter(installed.into_iter().map(String::from));
        (!packs.is_empty()).then_some(Self { packs, finds_orientation, ..unasked })
    }

    /// Each page of an image file, and at least one.
    pub(super) fn recognise(
        &self,
        image: &[u8],
        languages: &str,
        mode: Mode,
        time: Duration,
    ) -> Result<Vec<Page>, Error> {
        let mode = if mode == Mode::AnyWayUp && !self.finds_orientation { Mode::Upright } else { mode };
        Some(pages(&self.run(image, languages, mode, time)?))
            .filter(|pages| !pages.is_empty())
            .ok_or(Error::TesseractFailed)
    }

    /// The caller has checked the image's signature: Tesseract takes any other input for a list of paths and addresses
    /// to open.
    pub(super) fn run(&self, image: &[u8], languages: &str, mode: Mode, time: Duration) -> Result<String, Error> {
        child::allow(time);
        let mut process = self
            .command()
            .args(["stdin", "stdout", "-l", languages, "--psm", &(mode as u8).to_string()])
            .args(["-c", if mode == Mode::Script { "min_characters_to_try=20" } else { "tessedit_create_tsv=1" }])
            // One threshold for the whole page turns a shaded cell black.
            .args(["-c", "thresholding_method=2"].iter().filter(|_| mode == Mode::Lines))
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
        Ok(String::from_utf8_lossy(&table).into_owned())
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

/// Reads Tesseract's table, in which a row of level 1 opens a page, 4 opens a line and 5 is a word.
fn pages(table: &str) -> Vec<Page> {
    let (mut pages, mut line) = (Vec::<Page>::new(), 0);
    for row in table.lines() {
        let cells: Vec<&str> = row.split('\t').collect();
        let number = |index: usize| cells.get(index).and_then(|cell| cell.parse().ok()).unwrap_or(0.0);
        let bounds = Rect::from_origin_size((number(6), number(7)), (number(8), number(9)));
        match (cells.as_slice(), pages.last_mut()) {
            (["1", ..], _) => pages.push(Page { bounds, words: Vec::new() }),
            (["4", ..], _) => line += 1,
            (["5", .., text], Some(page)) if !text.trim().is_empty() => {
                page.words.push(Word { text: text.trim().to_owned(), bounds, confidence: number(10) as f32, line });
            }
            _ => {}
        }
    }
    pages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_own_tesseract_is_taken_when_it_has_a_language_that_the_packed_one_lacks() {
        let with = |program: &str, packs: &[&str]| {
            let packs = packs.iter().map(|pack| pack.to_string()).collect();
            Some(Tesseract { program: program.into(), data: None, packs, finds_orientation: true })
        };
        let chosen = |packed, own| Tesseract::choose(packed, own).unwrap().program;
        let packed = || with("packed", &["deu", "eng"]);
        assert_eq!(chosen(packed(), None), PathBuf::from("packed"));
        assert_eq!(chosen(packed(), with("own", &["eng"])), PathBuf::from("packed"));
        assert_eq!(chosen(packed(), with("own", &["eng", "tha"])), PathBuf::from("own"));
        assert_eq!(chosen(None, with("own", &["eng"])), PathBuf::from("own"));
    }
}
