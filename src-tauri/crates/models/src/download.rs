//! Fetches one pinned file, resuming where an earlier try stopped, and checks its hash.

use std::{
    fs,
    io::{self, Read, SeekFrom},
    path::Path,
    time::Duration,
};

use reqwest::{Client, Response, StatusCode, header};
use sha2::{Digest, Sha256};
use tokio::io::{AsyncSeekExt, AsyncWriteExt};
use url::Url;

use crate::{ConnectionFault, catalogue::PinnedFile, http};

/// A mirror may fetch a large file itself before it sends the first byte.
const PATIENCE: Duration = Duration::from_secs(120);

/// How long a download that has dropped waits before each new try: about ten minutes in all.
const PAUSES: [u32; 14] = [1, 2, 4, 8, 15, 30, 60, 60, 60, 60, 60, 60, 60, 60];
const PAUSE_UNIT: Duration = if cfg!(test) { Duration::from_millis(1) } else { Duration::from_secs(1) };

pub(crate) enum Failure {
    Status(u16),
    Connection(ConnectionFault),
    NotTheFile,
    Mismatch(&'static str),
    Io(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        Self::Connection((&error).into())
    }
}

/// Makes the file at `path` as long as `file`, and reports its length as it grows.
pub(crate) async fn fetch(
    url: &Url,
    file: &PinnedFile,
    path: &Path,
    report: &(dyn Fn(u64) + Sync),
) -> Result<(), Failure> {
    let mut have = length(path).await;
    if have > file.bytes {
        tokio::fs::remove_file(path).await?;
        have = 0;
    }
    report(have);
    if have == file.bytes {
        return Ok(());
    }
    let client = http::client_for(url, PATIENCE).build()?;
    // Until something has arrived, a failure is reported at once: there may be no network at all.
    let mut pauses = [].iter();
    loop {
        let outcome = fetch_rest(&client, url, file, path, have, report).await;
        let before = std::mem::replace(&mut have, length(path).await);
        if !matches!(outcome, Err(Failure::Connection(_) | Failure::Status(408 | 429 | 500..))) {
            return outcome;
        }
        if have == file.bytes {
            return Ok(());
        }
        if before < have {
            pauses = PAUSES.iter();
        }
        let Some(&pause) = pauses.next() else { return outcome };
        tokio::time::sleep(PAUSE_UNIT * pause).await;
    }
}

pub(crate) async fn length(path: &Path) -> u64 {
    tokio::fs::metadata(path).await.map_or(0, |metadata| metadata.len())
}

async fn fetch_rest(
    client: &Client,
    url: &Url,
    file: &PinnedFile,
    path: &Path,
    have: u64,
    report: &(dyn Fn(u64) + Sync),
) -> Result<(), Failure> {
    let mut request = client.get(url.clone()).header(header::ACCEPT_ENCODING, "identity");
    if have > 0 {
        request = request.header(header::RANGE, format!("bytes={have}-"));
    }
    let mut response = request.send().await?;
    let mut position = first_position(&response, file, have)?;

    // Bytes go to their position and are never appended, so a write of a cancelled download that
    // lands late, or a server that starts from the top, only repeats what belongs there.
    let mut options = tokio::fs::OpenOptions::new();
    let mut output = options.create(true).write(true).truncate(false).open(path).await?;
    output.seek(SeekFrom::Start(position)).await?;
    let outcome = loop {
        match response.chunk().await {
            Ok(Some(chunk)) if position + chunk.len() as u64 > file.bytes => {
                drop(output.into_std().await);
                tokio::fs::remove_file(path).await?;
                return Err(Failure::Mismatch(file.name));
            }
            Ok(Some(chunk)) => {
                output.write_all(&chunk).await?;
                position += chunk.len() as u64;
                report(position);
            }
            Ok(None) if position == file.bytes => break Ok(()),
            Ok(None) => break Err(Failure::Connection(ConnectionFault::Broken)),
            Err(error) => break Err(error.into()),
        }
    };
    output.flush().await?;
    outcome
}

/// Where in the file the response begins. Anything but the file, such as a network's sign-in page,
/// is refused here, before it can overwrite what has arrived so far.
fn first_position(response: &Response, file: &PinnedFile, have: u64) -> Result<u64, Failure> {
    let content_type = response.headers().get(header::CONTENT_TYPE);
    let is_page = content_type.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    let has_other_size = response.content_length().is_some_and(|bytes| bytes != file.bytes);
    match response.status() {
        StatusCode::OK if is_page || has_other_size => Err(Failure::NotTheFile),
        StatusCode::OK => Ok(0),
        StatusCode::PARTIAL_CONTENT => range_start(response).filter(|&start| start <= have).ok_or(Failure::NotTheFile),
        status => Err(Failure::Status(status.as_u16())),
    }
}

fn range_start(response: &Response) -> Option<u64> {
    let range = response.headers().get(header::CONTENT_RANGE)?.to_str().ok()?;
    range.strip_prefix("bytes ")?.split_once('-')?.0.parse().ok()
}

/// Checks what is on disk against the pinned hash, and removes a file that differs.
/// `advance` is told of each run of bytes, and stops the work by failing.
pub(crate) fn verify(
    file: &PinnedFile,
    path: &Path,
    advance: &mut dyn FnMut(u64) -> io::Result<()>,
) -> Result<(), Failure> {
    if matches(file, path, advance)? {
        return Ok(());
    }
    fs::remove_file(path)?;
    Err(Failure::Mismatch(file.name))
}

pub(crate) fn matches(
    file: &PinnedFile,
    path: &Path,
    advance: &mut dyn FnMut(u64) -> io::Result<()>,
) -> io::Result<bool> {
    let mut input = fs::File::open(path)?;
    let mut hash = Sha256::new();
    let mut buffer = vec![0; 1 << 20];
    while let read @ 1.. = input.read(&mut buffer)? {
        hash.update(&buffer[..read]);
        advance(read as u64)?;
    }
    Ok(hex::encode(hash.finalize()) == file.sha256)
}
