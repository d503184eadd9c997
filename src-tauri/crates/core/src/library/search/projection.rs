//! A session's index in memory. It holds the parts that the member may search, and follows the database.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::take;
use std::sync::Arc;

use carrel_access::{Revisions, Scope, sql};
use carrel_index::{Hit, Index, Names, PartKey, Query, VECTOR_BYTES, View};

use super::papers::{self, Paper};
use super::stored::{self, Packed};
use super::{Reach, rebuild};
use crate::base::api::{MemberId, WorkspaceId};
use crate::base::error::Result;
use crate::session::{Call, Holds, Kept};

/// Parts are loaded in groups of about this many passages, which bounds the memory that a load takes meanwhile.
const GROUP: u32 = 2048;

/// Whose index this is, and as of when. It holds no content, and changes with each expiry of a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    workspace: WorkspaceId,
    member: MemberId,
    revisions: Revisions,
}

#[derive(Clone, Copy, PartialEq, Eq, sqlx::FromRow)]
struct Part {
    id: PartKey,
    /// The revision of content at which its terms or vectors were last written.
    stamp: i64,
    passage_count: u32,
    embedded: u32,
    is_attached: bool,
}

#[derive(sqlx::FromRow)]
struct Listed {
    #[sqlx(flatten)]
    part: Part,
    name: String,
    folder: String,
}

/// The index and its list of contents. They move together, so a load that is cancelled leaves them in step.
#[derive(Default)]
struct Loaded {
    index: Index,
    names: Names,
    parts: BTreeMap<PartKey, Part>,
}

#[derive(Default)]
pub(crate) struct Projection {
    loaded: Loaded,
    admitted: Vec<PartKey>,
    without_vectors: u32,
    /// Loaded by the first question.
    papers: Option<Vec<Arc<Paper>>>,
    /// `None` whenever the rest may be out of date.
    key: Option<Key>,
}

impl Kept for Projection {
    const HOLDS: Holds = Holds::Content;
}

impl Projection {
    /// The index as of the last refresh.
    pub(crate) fn view(&self, reach: &Reach) -> View<'_> {
        self.loaded.index.within(self.parts(reach))
    }

    /// Refreshes it, and gives the documents in `reach`, by name.
    pub(crate) async fn papers(&mut self, call: &Call, reach: &Reach) -> Result<Vec<Arc<Paper>>> {
        self.refresh(call).await?;
        if self.papers.is_none() {
            self.papers = Some(papers::all(&mut call.read().await?).await?);
        }
        let parts: HashSet<&PartKey> = self.parts(reach).iter().collect();
        Ok(self.papers.iter().flatten().filter(|paper| parts.contains(&paper.parts[0])).cloned().collect())
    }

    pub(super) fn search(
        &self,
        reach: &Reach,
        query: &Query,
        by_words: bool,
        vector: Option<&[f32]>,
        limit: usize,
    ) -> Vec<Hit> {
        self.view(reach).search_for(query, by_words, &self.loaded.names, vector, limit)
    }

    fn parts<'a>(&'a self, reach: &'a Reach) -> &'a [PartKey] {
        reach.parts.as_deref().unwrap_or(&self.admitted)
    }

    pub(super) fn is_empty(&self, reach: &Reach) -> bool {
        self.parts(reach).is_empty()
    }

    /// Brings it up to the member's rights and the content at this moment, rebuilding what will not load.
    pub(crate) async fn refresh(&mut self, call: &Call) -> Result<()> {
        let damaged = self.load(call).await?;
        if !damaged.is_empty() {
            rebuild::parts(call, &damaged).await?;
            self.load(call).await?;
        }
        Ok(())
    }

    /// Forgets parts whose hits failed the second check, and rebuilds those that the member can still search.
    pub(super) async fn distrust(&mut self, call: &Call, mut parts: Vec<PartKey>) -> Result<()> {
        parts.sort_unstable();
        parts.dedup();
        self.key = None;
        parts.iter().for_each(|&part| self.loaded.remove(part));
        rebuild::parts(call, &parts).await.map(drop)
    }

    /// Gives the parts that could not be loaded.
    async fn load(&mut self, call: &Call) -> Result<Vec<PartKey>> {
        let mut scope = call.read().await?;
        let key =
            Key { workspace: call.session.workspace, member: scope.member(), revisions: scope.revisions().await? };
        if self.key.is_some_and(|old| (old.workspace, old.member) != (key.workspace, key.member)) {
            call.note(|details| details.out_of_scope = true);
            *self = Self::default();
        }
        let mut damaged = Vec::new();
        if self.key != Some(key) {
            self.papers = None;
            damaged = self.catch_up(&mut scope, key.revisions).await?;
            let parts = self.loaded.parts.values();
            self.admitted = parts.clone().filter(|part| !part.is_attached).map(|part| part.id).collect();
            self.without_vectors = parts.map(|part| part.passage_count.saturating_sub(part.embedded)).sum();
            self.key = damaged.is_empty().then_some(key);
        }
        call.note(|details| {
            details.index_revision = Some(key.revisions.content);
            details.index_lag = Some(self.without_vectors);
        });
        call.diagnose("searchable_parts", self.admitted.len() as f64);
        Ok(damaged)
    }

    async fn catch_up(&mut self, scope: &mut Scope<'_>, now: Revisions) -> Result<Vec<PartKey>> {
        self.admitted.clear();
        // Only a change of rights can take a part away. Otherwise, as all through an import, rights need be worked
        // out only for the parts that were written since.
        let before = self.key.take().map(|key| key.revisions);
        let since = before.filter(|before| before.has_same_rights(&now));
        let sql = sql!(
            "SELECT id, stamp, passage_count, embedded, is_attached, name, folder FROM parts
                   WHERE stamp > ? AND is_indexed ORDER BY id"
        );
        let listed: Vec<Listed> = scope.query(sql).bind(since.map_or(-1, |since| since.content)).all().await?;
        let mut parts = Vec::from_iter(listed.iter().map(|listed| listed.part));
        let mut gone = Vec::new();
        if since.is_none() {
            gone.extend(self.loaded.parts.keys().filter(|id| parts.binary_search_by_key(id, |part| &part.id).is_err()));
        }
        parts.retain(|part| self.loaded.parts.get(&part.id) != Some(part));

        let mut damaged = Vec::new();
        let mut change = Change { gone, ..Change::default() };
        // One group is decrypted while the one before it goes into the index.
        for group in groups(&parts) {
            let ids: Vec<PartKey> = group.iter().map(|part| part.id).collect();
            let (applied, packed) = tokio::join!(self.apply(change), stored::get(scope, &ids));
            damaged.extend(applied?);
            change = Change { parts: group.to_vec(), packed: packed?, ..Change::default() };
        }
        damaged.extend(self.apply(Change { listed, is_last: true, ..change }).await?);
        if groups(&parts).nth(1).is_some() {
            tokio::task::spawn_blocking(release_free_memory).await?;
        }
        Ok(damaged)
    }

    /// Merging postings can take a second, so it stays off the async threads.
    async fn apply(&mut self, change: Change) -> Result<Vec<PartKey>> {
        if change.gone.is_empty() && change.parts.is_empty() && change.listed.is_empty() {
            return Ok(Vec::new());
        }
        let mut loaded = take(&mut self.loaded);
        let (damaged, loaded) = tokio::task::spawn_blocking(move || (loaded.apply(change), loaded)).await?;
        self.loaded = loaded;
        Ok(damaged)
    }
}

/// A load frees nearly as much as it keeps, and glibc would hold on to that for as long as the process lives.
fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code, reason = "the standard library has no such call")]
    {
        // SAFETY: this is glibc's signature, and any thread may call it with any value.
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

fn groups(parts: &[Part]) -> impl Iterator<Item = &[Part]> {
    let mut passages = 0;
    parts.split_inclusive(move |part| {
        passages = part.passage_count.saturating_add(if passages < GROUP { passages } else { 0 });
        passages >= GROUP
    })
}

#[derive(Default)]
struct Change {
    gone: Vec<PartKey>,
    parts: Vec<Part>,
    packed: HashMap<PartKey, Packed>,
    /// The parts whose names may be new.
    listed: Vec<Listed>,
    is_last: bool,
}

impl Loaded {
    fn remove(&mut self, part: PartKey) {
        self.parts.remove(&part);
        self.index.remove(part);
        self.names.remove(part);
    }

    /// Gives the parts whose stored index is not sound.
    fn apply(&mut self, Change { gone, parts, mut packed, listed, is_last }: Change) -> Vec<PartKey> {
        gone.into_iter().for_each(|part| self.remove(part));
        let parts: Vec<(Part, Packed)> =
            parts.into_iter().map(|part| (part, packed.remove(&part.id).unwrap_or_default())).collect();
        let stored = parts.iter().map(|(part, packed)| (part.id, &*packed.terms, &*packed.vectors));
        let counts = if is_last { self.index.insert_all(stored) } else { self.index.insert_some(stored) };
        let mut damaged = Vec::new();
        for ((part, packed), count) in parts.iter().zip(counts) {
            if count == Ok(part.passage_count as usize) && packed.vectors.len() == part.embedded as usize * VECTOR_BYTES
            {
                self.parts.insert(part.id, *part);
            } else {
                self.remove(part.id);
                damaged.push(part.id);
            }
        }
        for Listed { part, name, folder } in listed.iter().filter(|listed| self.parts.contains_key(&listed.part.id)) {
            self.names.set(part.id, name, folder);
        }
        damaged
    }
}
