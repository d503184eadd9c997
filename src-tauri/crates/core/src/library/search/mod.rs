//! Search: filter first, rank in memory, and check each hit again as its text is read.

pub(crate) mod embed;
pub(crate) mod occurrences;
pub(crate) mod papers;
mod projection;
mod rebuild;
pub(crate) mod stored;
pub(crate) mod wide;

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use carrel_access::{PassageKey, Scope, sql};
use carrel_index::{Hit, PartKey, Query};
use carrel_words::words;

use crate::base::api::{ConversationId, DocumentId, Search, SearchMode, SearchResult, SearchResults};
use crate::base::error::{Fault, Result};
use crate::base::{milliseconds, names};
use crate::model;
use crate::session::Call;

pub(crate) use projection::Projection;
pub(crate) use rebuild::verify;

const LONGEST_QUERY: usize = 10_000;
const MOST_RESULTS: u32 = 1000;
/// Hits are read in groups of at least this many, until enough have met a search's conditions.
const CHECKED_AT_ONCE: usize = 200;
const SHORTEST_PREFIX: usize = 2;

/// Where a search looks: by default, in all the documents that the member may read.
#[derive(Clone, Default)]
pub(crate) struct Reach {
    conversation: Option<ConversationId>,
    /// `None` if they are the usual ones.
    parts: Option<Vec<PartKey>>,
}

impl Reach {
    /// A conversation's chosen sources and its attachments.
    pub(crate) async fn of(call: &Call, conversation: ConversationId) -> Result<Self> {
        let mut scope = call.read_in(conversation).await?;
        let sql =
            sql!("SELECT chooses OR EXISTS (SELECT 1 FROM readable WHERE conversation_id = entered.id) FROM entered");
        if !scope.query(sql).one::<(bool,)>().await?.0 {
            return Ok(Self::default());
        }
        let parts: Vec<(PartKey,)> = scope.query(sql!("SELECT id FROM parts WHERE is_searched")).all().await?;
        Ok(Self { conversation: Some(conversation), parts: Some(parts.into_iter().map(|(part,)| part).collect()) })
    }

    /// Some of those.
    pub(crate) fn only(conversation: ConversationId, parts: Vec<PartKey>) -> Self {
        Self { conversation: Some(conversation), parts: Some(parts) }
    }

    /// Some of its own parts.
    pub(crate) fn narrowed(&self, parts: Vec<PartKey>) -> Self {
        Self { conversation: self.conversation, parts: Some(parts) }
    }

    /// Of a part that may be searched at all.
    pub(crate) fn has(&self, part: PartKey) -> bool {
        self.parts.as_ref().is_none_or(|parts| parts.contains(&part))
    }

    pub(crate) fn is_nothing(&self) -> bool {
        self.parts.as_ref().is_some_and(Vec::is_empty)
    }
}

/// A hit that has passed the second check.
#[derive(Clone)]
pub(crate) struct Passage {
    pub hit: Hit,
    pub document: DocumentId,
    pub name: String,
    pub page: Option<u32>,
    pub place: Option<String>,
    pub context: String,
    pub text: String,
    /// It is a running header or footer.
    pub is_margin: bool,
    /// Of a wide row: what a model reads in its place.
    pub excerpt: Option<String>,
}

impl Passage {
    pub(crate) fn key(&self) -> PassageKey {
        PassageKey { part: self.hit.part, ordinal: self.hit.passage }
    }

    /// What is indexed, and what a model reads.
    pub(crate) fn whole(&self) -> String {
        self.excerpt.clone().unwrap_or_else(|| with_context(&self.context, &self.text))
    }
}

pub(crate) fn with_context(context: &str, text: &str) -> String {
    if context.is_empty() { text.into() } else { format!("{context}\n{text}") }
}

/// Refuses a search that is blank or too large, and gives its limit.
pub(crate) fn checked(query: &str, limit: u32) -> Result<usize> {
    names::at_most(words!(noun.query), query, LONGEST_QUERY)?;
    if query.trim().is_empty() {
        return Err(Fault::Invalid(words!(search.blank)));
    }
    if !(1..=MOST_RESULTS).contains(&limit) {
        return Err(Fault::Invalid(words!(search.limit)));
    }
    Ok(limit as usize)
}

pub(crate) async fn search(call: &Call, request: Search) -> Result<SearchResults> {
    let started = Instant::now();
    let limit = checked(&request.query, request.limit.unwrap_or(10))?;
    let passages = look_up(call, &Reach::default(), &request.query, request.mode.unwrap_or_default(), limit).await?;
    note_sources(call, &passages);
    let results = passages.into_iter().map(|Passage { hit, document, name, page, place, text, .. }| SearchResult {
        document_id: document,
        name,
        page,
        place,
        text,
        score: hit.score,
    });
    Ok(SearchResults { results: results.collect(), elapsed_ms: milliseconds(started) })
}

pub(crate) fn note_sources(call: &Call, passages: &[Passage]) {
    call.note(|details| {
        details.sources = passages.iter().map(|passage| passage.document).collect();
        details.sources.sort_unstable();
        details.sources.dedup();
    });
}

/// Loads the index, or brings it up to date, so that the next search need not.
pub(crate) async fn warm(call: &Call) -> Result<()> {
    call.session.hold::<Projection>().await.refresh(call).await
}

/// What is searched for.
enum Wanted<'a> {
    /// The words of a question, which are all hints.
    Words(&'a str),
    /// What was typed into a search, with its phrases and prefixes.
    Typed(&'a Query),
}

/// The passages for a question that the member may read now, best first.
pub(crate) async fn retrieve(
    call: &Call,
    reach: &Reach,
    words: &str,
    mode: SearchMode,
    limit: usize,
) -> Result<Vec<Passage>> {
    best(call, reach, Wanted::Words(words), mode, limit).await
}

/// The same for a search. Its phrases and prefixes are conditions, and it looks at names too.
pub(crate) async fn look_up(
    call: &Call,
    reach: &Reach,
    text: &str,
    mode: SearchMode,
    limit: usize,
) -> Result<Vec<Passage>> {
    best(call, reach, Wanted::Typed(&completed(call, Query::parse(text)).await?), mode, limit).await
}

/// With the words that complete its prefixes.
async fn completed(call: &Call, mut query: Query) -> Result<Query> {
    match query.prefixes().iter().map(|prefix| prefix.chars().count()).min() {
        Some(..SHORTEST_PREFIX) => return Err(Fault::Invalid(words!(search.short_prefix))),
        Some(_) => {
            // Loading mends the stored words too.
            warm(call).await?;
            stored::complete(&mut call.read().await?, &mut query).await?;
        }
        None => {}
    }
    Ok(query)
}

async fn best(call: &Call, reach: &Reach, wanted: Wanted<'_>, mode: SearchMode, limit: usize) -> Result<Vec<Passage>> {
    let (query, typed) = match wanted {
        Wanted::Words(words) => (words, None),
        Wanted::Typed(query) => (query.text(), Some(query)),
    };
    call.note(|details| {
        details.filters = vec!["rights".into(), "state:active".into(), format!("mode:{mode:?}").to_lowercase()];
        details.filters.extend(reach.conversation.map(|_| "conversation".into()));
    });
    call.diagnose("query_characters", query.chars().count() as f64);
    let mut passages = Vec::new();
    let mut vector = None;
    // Dropping a hit would show in the count and the scores of the rest, so the search is then made again.
    for _ in 0..3 {
        call.stage("filter", warm(call)).await?;
        let is_empty = call.session.hold::<Projection>().await.is_empty(reach);
        if vector.is_none() && mode != SearchMode::Keyword && !is_empty {
            vector = call.stage("embed", query_vector(call, query, mode)).await?;
        }
        let ranking = async {
            let (projection, by_words) = (call.session.hold::<Projection>().await, mode != SearchMode::Semantic);
            Ok(match typed {
                Some(typed) => projection.search(reach, typed, by_words, vector.as_deref(), limit),
                None => projection.view(reach).search(by_words.then_some(query), vector.as_deref(), limit),
            })
        };
        let hits = call.stage("rank", ranking).await?;
        let suspects;
        (passages, suspects) = call.stage("check", check(call, reach, &hits, query, typed, limit)).await?;
        if suspects.is_empty() {
            break;
        }
        call.session.hold::<Projection>().await.distrust(call, suspects).await?;
    }
    call.diagnose("best_score", passages.first().map_or(0.0, |passage| passage.hit.score.into()));
    Ok(passages)
}

/// The first `limit` hits that pass the second check and meet the query's conditions, and the parts of those that have
/// failed that check.
async fn check(
    call: &Call,
    reach: &Reach,
    hits: &[Hit],
    asked: &str,
    query: Option<&Query>,
    limit: usize,
) -> Result<(Vec<Passage>, Vec<PartKey>)> {
    let mut scope = match reach.conversation {
        Some(conversation) => call.read_in(conversation).await?,
        None => call.read().await?,
    };
    let (mut passages, mut suspects, mut read) = (Vec::new(), Vec::new(), 0);
    for hits in hits.chunks(limit.max(CHECKED_AT_ONCE)) {
        let kept = read_hits(&mut scope, hits, asked).await?;
        let keys: HashSet<PassageKey> = kept.iter().map(Passage::key).collect();
        suspects.extend(hits.iter().filter(|hit| !keys.contains(&(hit.part, hit.passage).into())).map(|hit| hit.part));
        passages.extend(
            kept.into_iter().filter(|passage| query.is_none_or(|query| query.is_met_by(&passage.text, &passage.name))),
        );
        read += hits.len();
        if passages.len() >= limit {
            break;
        }
    }
    call.note(|details| {
        *details.hits.get_or_insert(0) += read as u32;
        *details.kept.get_or_insert(0) += (read - suspects.len()) as u32;
    });
    passages.truncate(limit);
    Ok((passages, suspects))
}

/// Without the embedder, a hybrid search goes by keyword alone.
async fn query_vector(call: &Call, query: &str, mode: SearchMode) -> Result<Option<Vec<f32>>> {
    match call.config().store().embedder() {
        Some(embedder) => Ok(model::worker(call).await?.embed(&embedder, &[query.into()]).await?.pop()),
        None if mode == SearchMode::Semantic => Err(Fault::NotInstalled("embedder")),
        None => Ok(None),
    }
}

/// Passages that were found some other way than by a search, under the same check.
pub(crate) async fn read_passages(scope: &mut Scope<'_>, keys: &[PassageKey]) -> Result<Vec<Passage>> {
    read_rows(scope, keys, "").await
}

/// The same for rows, of which a wide one shows the columns that `question` speaks of.
pub(crate) async fn read_rows(scope: &mut Scope<'_>, keys: &[PassageKey], question: &str) -> Result<Vec<Passage>> {
    let hits: Vec<Hit> =
        keys.iter().map(|key| Hit { part: key.part, passage: key.ordinal, score: 1.0, cosine: None }).collect();
    if hits.is_empty() { Ok(Vec::new()) } else { read_hits(scope, &hits, question).await }
}

/// The second check: right, revision and state are all part of the query that reads the text.
pub(crate) async fn read_hits(scope: &mut Scope<'_>, hits: &[Hit], question: &str) -> Result<Vec<Passage>> {
    type Row = (PartKey, u32, DocumentId, String, Option<u32>, Option<String>, String, String, bool);
    let wanted: Vec<(PartKey, u32)> = hits.iter().map(|hit| (hit.part, hit.passage)).collect();
    let sql = sql!("SELECT p.part_id, p.ordinal, p.document_id, p.name, p.page_number, p.place, p.context, p.text, p.is_margin
               FROM json_each(?) hit CROSS JOIN passages p ON p.part_id = hit.value ->> 0 AND p.ordinal = hit.value ->> 1
               WHERE p.is_searched");
    let rows: Vec<Row> = scope.query(sql).bind(serde_json::to_string(&wanted)?).all().await?;
    let mut rows: HashMap<(PartKey, u32), Row> = rows.into_iter().map(|row| ((row.0, row.1), row)).collect();
    let passage = |hit: &Hit| {
        let (_, _, document, name, page, place, context, text, is_margin) = rows.remove(&(hit.part, hit.passage))?;
        Some(Passage { hit: *hit, document, name, page, place, context, text, is_margin, excerpt: None })
    };
    let mut passages = Vec::from_iter(hits.iter().filter_map(passage));
    wide::narrow(scope, &mut passages, question).await?;
    Ok(passages)
}
