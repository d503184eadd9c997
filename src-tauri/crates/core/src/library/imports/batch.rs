//! The files of one turn. Small ones share parsers, and a group of them a transaction: each of those costs more than
//! such a file does. One group is parsed while the one before it is stored.

use std::sync::Arc;
use std::time::{Duration, Instant};

use carrel_access::Work;
use carrel_extract::Parser;
use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesOrdered;

use super::file::{self, Parsed, Stored, Waiting};
use super::files::Refusal;
use crate::base::error::Result;
use crate::session::Call;

pub(super) const MOST_FILES: u32 = 256;
const SMALL_BYTES: u64 = 256 << 10;
const GROUP_FILES: usize = 16;
/// While one waits for the disk, the database or its parser, the other's words are worked out.
const PARSED_AT_ONCE: usize = 2;
/// No further file joins a group after this, so that other writers do not wait long for it.
const GROUP_TIME: Duration = Duration::from_millis(100);
/// No further group is begun after this, so that a question or a pause does not wait long.
const TURN_TIME: Duration = Duration::from_millis(700);

/// Files that follow one another, each with the time that it took.
type Group = Vec<(Parsed, Duration)>;

/// Why the file after a group could not be read.
type Failure = Result<Refusal>;

/// Imports the first of `files`, and some after it. Gives how many no longer wait.
pub(super) async fn import(call: &Call, files: &[Waiting]) -> Result<usize> {
    let small = files.iter().take_while(|file| file.bytes <= SMALL_BYTES).count();
    let (files, parser) = (&files[..small.max(1)], (small > 1).then(Arc::default));
    let (started, mut done) = (Instant::now(), 0);
    let (mut group, mut failure) = parse(call, files, parser.as_ref()).await;
    // Only the first of a turn is refused. A later one's fault may come from those before it, which were not stored yet.
    if let Some(why) = failure.take_if(|_| group.is_empty()) {
        return file::refuse(call, &files[0], why, started.elapsed()).await.map(|()| 1);
    }
    loop {
        let end = done + group.len();
        let later = if failure.is_none() && started.elapsed() < TURN_TIME { &files[end..] } else { &[] };
        let (settled, next) = tokio::join!(settle(call, &files[done..end], group), parse(call, later, parser.as_ref()));
        done += settled?;
        (group, failure) = next;
        if done < end || group.is_empty() || files[0].is_paused(call).await? {
            return Ok(done);
        }
    }
}

async fn parse(call: &Call, files: &[Waiting], parser: Option<&Arc<Parser>>) -> (Group, Option<Failure>) {
    let begin = |file| file::parse(call, file, parser.cloned());
    let (started, mut group, mut waiting) = (Instant::now(), Group::new(), files.iter().take(GROUP_FILES));
    let (mut parsing, mut last) =
        (FuturesOrdered::from_iter(waiting.by_ref().take(PARSED_AT_ONCE).map(begin)), started);
    while let Some(outcome) = parsing.next().await {
        match outcome {
            Ok(Ok(parsed)) => group.push((parsed, std::mem::replace(&mut last, Instant::now()).elapsed())),
            Ok(Err(refusal)) => return (group, Some(Ok(refusal))),
            Err(fault) => return (group, Some(Err(fault))),
        }
        tracing::trace!(step = "parsed", "import");
        if started.elapsed() < GROUP_TIME {
            parsing.extend(waiting.next().map(begin));
        }
    }
    (group, None)
}

/// Gives how many of the files no longer wait.
async fn settle(call: &Call, files: &[Waiting], parsed: Group) -> Result<usize> {
    let (started, count) = (Instant::now(), parsed.len());
    match store(call, files, parsed).await {
        Ok(done) => Ok(done),
        Err(fault) if count == 1 => file::refuse(call, &files[0], Err(fault), started.elapsed()).await.map(|()| 1),
        // Nothing of them is stored, and one at a time shows whose fault it is.
        Err(_) => {
            let mut done = 0;
            while done < count && alone(call, &files[done..=done]).await? == 1 {
                done += 1;
            }
            Ok(done)
        }
    }
}

fn alone<'a>(call: &'a Call, file: &'a [Waiting]) -> BoxFuture<'a, Result<usize>> {
    Box::pin(import(call, file))
}

/// In their order, up to the first that is outdated.
async fn store(call: &Call, files: &[Waiting], parsed: Group) -> Result<usize> {
    let (mut scope, mut documents) = (call.write_for(Work::Import).await?, Vec::new());
    for (file, (parsed, took)) in files.iter().zip(parsed) {
        match file::store(call, &mut scope, file, parsed, took).await? {
            Stored::Done(document) => documents.push(document),
            Stored::Outdated => break,
        }
    }
    scope.commit().await?;
    documents.iter().flatten().for_each(|id| call.note_source(*id));
    Ok(documents.len())
}
