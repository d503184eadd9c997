//! Noticing files and conversations that may be another client's, before they are added.

use std::path::Path;

use carrel_access::{Statement, name_key, sql};
use regex::Regex;

use crate::admin::listing;
use crate::base::Sink;
use crate::base::api::{CheckFiles, Doubts};
use crate::base::error::Result;
use crate::library::imports::files::{self, Contents};
use crate::library::originals::{Original, Readable};
use crate::session::Call;

/// The user is waiting. Every path is looked at, but only so many files are compared, and fewer are read for names.
const COMPARED_BYTES: usize = 256 << 20;
const COMPARED_FILES: usize = 2000;
const PARSED_FILES: usize = 10;
const NAMED: usize = 20;
/// A shorter name would stand in any text.
const SHORTEST_NAME: usize = 3;

/// Matches a name as whole words, however they are parted. Scripts without spaces have no edges to go by.
fn pattern(name: &str) -> Option<Regex> {
    let name = name_key(name);
    let words: Vec<String> = name
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(regex::escape)
        .collect();
    let edge = r"[^\p{Cased}\d]";
    let pattern = format!(r"(?:^|{edge}){}(?:$|{edge})", words.join(r"[^\p{L}\d]*"));
    Regex::new(&pattern).ok().filter(|_| words.concat().len() >= SHORTEST_NAME)
}

/// The other workspaces that are unlocked. One with other members has none: they could learn of them.
pub(super) struct Neighbours {
    calls: Vec<Call>,
    names: Vec<Regex>,
}

impl Neighbours {
    pub(super) fn of(call: &Call) -> Self {
        let (own, mut sessions) = (listing::own(call), call.host().all_sessions());
        sessions.retain(|other| !own.shared && other.workspace != own.id && !other.is_hidden());
        let calls = Vec::from_iter(
            sessions.into_iter().map(|session| Call::new(call.host(), session, "check_files", Sink::default())),
        );
        // In "Acme Holdings", a file that says "Acme" names nobody else.
        let names = calls.iter().filter_map(|other| pattern(&listing::own(other).name));
        Self { names: names.filter(|name| !name.is_match(&name_key(&own.name))).collect(), calls }
    }

    pub(super) fn are_named_in(&self, text: &str) -> bool {
        let text = if self.names.is_empty() { String::new() } else { name_key(text) };
        self.names.iter().any(|name| name.is_match(&text))
    }

    /// Whether the user may read the same bytes in one of them.
    async fn have_file(&self, sha256: &[u8]) -> bool {
        let sql = sql!(
            "SELECT 1 FROM revisions r CROSS JOIN readable d ON d.id = r.document_id WHERE r.sha256 = ? AND d.is_whole LIMIT 1"
        );
        self.have(sql, sha256).await
    }

    pub(super) async fn have_conversation(&self, origin: &[u8]) -> bool {
        self.have(sql!("SELECT 1 FROM conversations WHERE origin = ?"), origin).await
    }

    /// One that has just locked has nothing.
    async fn have(&self, sql: Statement<1>, digest: &[u8]) -> bool {
        for other in &self.calls {
            let found = async { Result::<_>::Ok(other.read().await?.query(sql).bind(digest).exists().await?) };
            if matches!(found.await, Ok(true)) {
                return true;
            }
        }
        false
    }
}

pub(crate) async fn check(call: &Call, request: CheckFiles) -> Result<Doubts> {
    call.read().await?;
    let (picked, neighbours) = (call.files().peek(request.ticket)?, Neighbours::of(call));
    if neighbours.calls.is_empty() {
        return Ok(Doubts::default());
    }
    let (mut doubts, mut compared) = (Doubts::default(), 0);
    let found = tokio::task::spawn_blocking(move || files::find(&picked)).await??;
    for (number, found) in found.into_iter().filter(|found| found.obstacle.is_none()).enumerate() {
        let name = files::name_of(&found.path);
        let mut is_doubtful = neighbours.are_named_in(&[found.folders.join("/"), name.clone()].join("/"));
        if !is_doubtful
            && number < COMPARED_FILES
            && compared < COMPARED_BYTES
            && let Some(contents) = read(&found.path).await?
        {
            compared += contents.original.length as usize;
            is_doubtful = neighbours.have_file(&contents.original.sha256).await
                || (number < PARSED_FILES && neighbours.are_named_in(&text(call, &name, contents.original).await));
        }
        doubts.count += u32::from(is_doubtful);
        doubts.names.extend((is_doubtful && doubts.names.len() < NAMED).then_some(name));
    }
    Ok(doubts)
}

/// A file that cannot be read is no doubt. Its import reports it.
async fn read(path: &Path) -> Result<Option<Contents>> {
    let path = path.to_owned();
    Ok(tokio::task::spawn_blocking(move || files::read(&path).ok()).await?)
}

async fn text(call: &Call, name: &str, original: Original) -> String {
    let pages =
        Readable::new(name, original).text(call).await.into_iter().flatten().flat_map(|extracted| extracted.pages);
    pages.map(|page| page.text + "\n").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_as_whole_words_however_they_are_parted() {
        let holds = |name: &str, text: &str| pattern(name).is_some_and(|pattern| pattern.is_match(&name_key(text)));
        assert!(
            holds("Birch & Co", "2026_birch-co_lease.pdf")
                && holds("Birch & Co", "To BIRCH\n& CO.")
                && holds("华为", "致华为公司")
        );
        assert!(!holds("Birch", "silverbirches") && !holds("A", "a lease") && !holds("(", "("));
    }
}
