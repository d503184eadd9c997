//! The bytes of a file, which this process only ever holds a piece of, and their way to a parser.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use carrel_access::{Scope, sql};
use carrel_extract::{Drawn, Extracted, Highlight, Input, Parser, PlacedWord, Source, Table, Wording};
use carrel_words::words;
use sha2::{Digest, Sha256};
use tokio::io::AsyncReadExt;

use crate::base::api::{Action, DocumentId};
use crate::base::error::{Fault, Result};
use crate::session::{Call, Session};

pub(crate) const PIECE_BYTES: usize = 1 << 20;

/// A file's bytes. Each reading of them ends in an error unless it gave exactly these.
#[derive(Clone)]
pub(crate) struct Original {
    pub length: u64,
    pub sha256: Vec<u8>,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Memory(Arc<[u8]>),
    File(PathBuf),
    /// The right to it is checked for each piece: `download`, or `read` for a PDF that is to be drawn.
    Stored {
        session: Arc<Session>,
        revision: i64,
        is_drawn: bool,
    },
}

/// One reading of an original.
pub(crate) struct Pieces<'a> {
    original: &'a Original,
    file: Option<tokio::fs::File>,
    given: u64,
    digest: Sha256,
    /// A reading that skips the start cannot check the hash.
    skips: bool,
}

fn not_read(cause: carrel_words::Words) -> Fault {
    Fault::Unreadable(words!(file.not_opened, cause))
}

impl Original {
    pub(crate) fn in_memory(bytes: &[u8]) -> Self {
        Self { length: bytes.len() as u64, sha256: Sha256::digest(bytes).to_vec(), place: Place::Memory(bytes.into()) }
    }

    pub(crate) fn in_file(path: PathBuf, length: u64, sha256: Vec<u8>) -> Self {
        Self { length, sha256, place: Place::File(path) }
    }

    pub(crate) async fn stored(call: &Call, scope: &mut Scope<'_>, revision: i64, is_drawn: bool) -> Result<Self> {
        let sql = sql!("SELECT bytes, sha256, lacks_original FROM revisions WHERE id = ?");
        match scope.query(sql).bind(revision).one().await? {
            (_, _, true) => Err(Fault::Damaged(words!(damage.no_original))),
            (length, sha256, false) => {
                Ok(Self { length, sha256, place: Place::Stored { session: call.session.clone(), revision, is_drawn } })
            }
        }
    }

    pub(crate) fn pieces(&self) -> Pieces<'_> {
        Pieces { original: self, file: None, given: 0, digest: Sha256::new(), skips: false }
    }

    /// The bytes in a range, which lies within it. It takes scopes as [`Pieces::next`] does.
    pub(crate) async fn slice(&self, Range { start, end }: Range<u64>) -> Result<Vec<u8>> {
        let skipped = if matches!(self.place, Place::File(_)) { 0 } else { start - start % PIECE_BYTES as u64 };
        let (mut pieces, mut bytes) =
            (Pieces { given: skipped, skips: skipped > 0, ..self.pieces() }, Vec::<u8>::new());
        while pieces.given < end
            && let Some(piece) = pieces.next().await?
        {
            bytes.extend(piece);
        }
        Ok(bytes[(start - skipped) as usize..(end - skipped) as usize].to_vec())
    }
}

impl Pieces<'_> {
    /// A stored one takes a scope of its own, so the caller holds none, unless it is the writer.
    pub(crate) async fn next(&mut self) -> Result<Option<Vec<u8>>> {
        let Original { length, sha256, place } = self.original;
        let (start, wanted) = (self.given as usize, (length - self.given).min(PIECE_BYTES as u64));
        let piece = match place {
            _ if wanted == 0 => return Ok(None),
            Place::Memory(bytes) => {
                self.given += wanted;
                return Ok(Some(bytes[start..self.given as usize].to_vec()));
            }
            Place::File(path) => self.read(path, wanted).await.map_err(|error| not_read((&error).into()))?,
            Place::Stored { session, revision, is_drawn } => {
                stored_piece(session, *revision, (start / PIECE_BYTES) as u32, *is_drawn).await?
            }
        };
        self.given += wanted;
        self.digest.update(&piece);
        if piece.len() as u64 == wanted
            && (self.given < *length || self.skips || self.digest.clone().finalize()[..] == *sha256)
        {
            return Ok(Some(piece));
        }
        Err(match place {
            Place::File(_) => not_read(words!(cause.changed)),
            _ => Fault::Damaged(words!(damage.no_original)),
        })
    }

    async fn read(&mut self, path: &PathBuf, length: u64) -> std::io::Result<Vec<u8>> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tokio::fs::File::open(path).await?),
        };
        let mut piece = Vec::with_capacity(length as usize);
        file.take(length).read_to_end(&mut piece).await?;
        Ok(piece)
    }
}

async fn stored_piece(session: &Session, revision: i64, ordinal: u32, is_drawn: bool) -> Result<Vec<u8>> {
    let mut scope = session.gate.read().await?;
    let piece = match is_drawn {
        true => scope.piece_to_draw(revision, ordinal).await?,
        false => {
            let sql = sql!("SELECT bytes FROM pieces WHERE revision_id = ? AND ordinal = ?");
            scope.query(sql).bind(revision).bind(ordinal).optional().await?
        }
    };
    if let Some((bytes,)) = piece {
        return Ok(bytes);
    }
    // The right to it has ended meanwhile, or else a piece is missing.
    let document =
        scope.query(sql!("SELECT document_id FROM revisions WHERE id = ?")).bind(revision).optional().await?;
    let (document,): (DocumentId,) = document.ok_or(Fault::missing(words!(noun.document)))?;
    scope.require_document(document, if is_drawn { Action::Read } else { Action::Download }).await?;
    Ok(Vec::new())
}

/// An original with what a parser needs to know of it.
#[derive(Clone)]
pub(crate) struct Readable {
    /// Its extension decides among the formats that are plain text.
    pub name: String,
    pub password: Option<String>,
    pub encoding: Option<String>,
    pub original: Original,
    /// That of the files before it, if it is one of several small ones.
    pub parser: Option<Arc<Parser>>,
}

/// The inner error is the parser's.
type Parsed<T> = Result<Result<T, carrel_extract::Error>>;

impl Readable {
    pub(crate) fn new(name: impl Into<String>, original: Original) -> Self {
        Self { name: name.into(), password: None, encoding: None, original, parser: None }
    }

    pub(crate) async fn text(&self, call: &Call) -> Parsed<Extracted> {
        let (source, (sending, rest)) = (self.source(), self.send());
        let language = call.preferences().await.scan_language;
        let input = Input { source: &source, rest, language: language.as_deref(), parser: self.parser.as_deref() };
        tokio::try_join!(sending, async { Ok(carrel_extract::extract(&call.config().program, input).await) })
            .map(|((), parsed)| parsed)
    }

    pub(crate) async fn table(&self, call: &Call) -> Parsed<Table> {
        let (source, (sending, rest)) = (self.source(), self.send());
        tokio::try_join!(sending, async {
            Ok(carrel_extract::extract_table(&call.config().program, Input { rest, ..Input::from(&source) }).await)
        })
        .map(|((), parsed)| parsed)
    }

    pub(crate) async fn draw(&self, call: &Call, highlight: &Highlight) -> Parsed<Drawn> {
        let (source, (sending, rest)) = (self.source(), self.send());
        tokio::try_join!(sending, async {
            Ok(carrel_extract::draw(&call.config().program, Input { rest, ..Input::from(&source) }, highlight).await)
        })
        .map(|((), parsed)| parsed)
    }

    pub(crate) async fn place_words(&self, call: &Call, wording: &Wording) -> Parsed<Vec<PlacedWord>> {
        let (source, (sending, rest)) = (self.source(), self.send());
        tokio::try_join!(sending, async {
            Ok(carrel_extract::place_words(&call.config().program, Input { rest, ..Input::from(&source) }, wording)
                .await)
        })
        .map(|((), parsed)| parsed)
    }

    fn source(&self) -> Source {
        Source {
            name: self.name.clone(),
            bytes: Vec::new(),
            password: self.password.clone(),
            encoding: self.encoding.clone(),
        }
    }

    fn send(&self) -> (impl Future<Output = Result<()>>, Option<tokio::sync::mpsc::Receiver<Vec<u8>>>) {
        let ((sender, receiver), mut pieces) = (tokio::sync::mpsc::channel(2), self.original.pieces());
        let sending = async move {
            // A parser that takes no more has ended, and says why itself.
            while let Some(piece) = pieces.next().await?
                && sender.send(piece).await.is_ok()
            {}
            Ok(())
        };
        (sending, Some(receiver))
    }
}
