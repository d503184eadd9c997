//! The tools that list, search and read documents.

use base64::Engine;
use carrel_access::{PassageKey, Scope, sql};
use carrel_words::words;
use serde::Deserialize;
use serde_json::json;

use super::Finding;
use crate::answer::evidence::Weighed;
use crate::answer::look_up;
use crate::answer::ranking::{self, Appetite};
use crate::answer::understand::{self, Origin};
use crate::base::api::{Action, ConversationId, DocumentId, SearchMode};
use crate::base::error::{Fault, Result};
use crate::library::documents;
use crate::library::search::{self, Reach};
use crate::session::Call;

const LISTED: u32 = 200;
const MOST_PASSAGES: u32 = 20;
/// Clients refuse a result of over 25,000 tokens, or 1 MB. A result holds its Base64 twice, as text and as a structure,
/// and a token holds little more than a byte of it.
const USUAL_PART_BYTES: u64 = 12_000;
const LARGEST_PART_BYTES: u64 = 360_000;

#[derive(Deserialize)]
pub(super) struct List {
    name_contains: Option<String>,
    offset: Option<u32>,
}

#[derive(Deserialize)]
pub(super) struct Search {
    query: String,
    limit: Option<u32>,
}

#[derive(Deserialize)]
pub(super) struct Read {
    document_id: String,
    #[serde(default)]
    passage: u32,
}

#[derive(Deserialize)]
pub(super) struct Download {
    document_id: String,
    offset: Option<u64>,
    length: Option<u64>,
}

fn document_id(text: &str) -> Result<DocumentId> {
    text.parse().map_err(|_| Fault::missing(words!(noun.document)))
}

pub(super) async fn list(call: &Call, request: List) -> Result<Vec<Finding>> {
    let sql = sql!(
        "SELECT id, folder, name, level FROM documents WHERE state = 'active' AND conversation_id IS NULL
                   AND instr(lower(folder || '/' || name), lower(?))
               ORDER BY folder, name, id LIMIT ? OFFSET ?"
    );
    let mut scope = call.read().await?;
    let page =
        scope.query(sql).bind(request.name_contains.unwrap_or_default()).bind(LISTED).bind(request.offset.unwrap_or(0));
    let finding = |(id, folder, name, right): (DocumentId, String, String, Action)| Finding {
        shown: json!({ "document_id": id, "folder": folder, "name": name, "right": right }),
        counts: 1,
        ..Finding::default()
    };
    Ok(page.all().await?.into_iter().map(finding).collect())
}

/// A document's passages are numbered through the parts that the member may read, so a number tells of no other.
async fn finding(scope: &mut Scope<'_>, weighed: Weighed) -> Result<Finding> {
    let passage = &weighed.passage;
    let sql = sql!("SELECT coalesce(sum(passage_count), 0) FROM parts WHERE document_id = ? AND is_current AND id < ?");
    let (before,): (u32,) = scope.query(sql).bind(passage.document).bind(passage.hit.part).one().await?;
    let shown = json!({
        "document_id": passage.document,
        "name": passage.name,
        "page": passage.page,
        "place": passage.place,
        "passage": before + passage.hit.passage,
        "text": passage.whole(),
    });
    Ok(Finding { shown, passage: Some(weighed), counts: 1, ..Finding::default() })
}

pub(super) async fn search(call: &Call, conversation: Option<ConversationId>, request: Search) -> Result<Vec<Finding>> {
    let limit = search::checked(&request.query, request.limit.unwrap_or(5).clamp(1, MOST_PASSAGES))?;
    let reach = match conversation {
        Some(conversation) => Reach::of(call, conversation).await?,
        None => Reach::default(),
    };
    let asked = understand::alone(call, &reach, &request.query).await?;
    let (reach, query) = match asked.origin {
        Origin::Unknown => return Ok(Vec::new()),
        Origin::Named => (asked.reach(&reach), asked.query),
        _ => (reach, request.query),
    };
    let mut weighed = look_up::find(call, conversation, &reach, &query).await?;
    if weighed.is_empty() {
        let found = search::look_up(call, &reach, &query, SearchMode::Hybrid, limit.max(ranking::CANDIDATES)).await?;
        let (furniture, found): (Vec<_>, _) = found.into_iter().partition(ranking::is_furniture);
        let appetite = Appetite { most: limit, margin: f32::INFINITY, ..ranking::appetite(false) };
        weighed = ranking::weigh(call, &reach, &query, None, appetite, found).await?.passages;
        weighed.extend(furniture.into_iter().map(|passage| Weighed { bears: false, ..Weighed::bearing(passage) }));
    }
    // Read again, so that this last scope vouches for all that is given.
    let (mut scope, mut findings) = (call.read_in(conversation).await?, Vec::new());
    for one in weighed.into_iter().take(limit) {
        if let Some(passage) = search::read_hits(&mut scope, &[one.passage.hit], &query).await?.pop() {
            let quote = Some(passage.text[one.quote.clone()].to_owned()).filter(|_| one.bears);
            let mut finding = finding(&mut scope, Weighed { passage, ..one }).await?;
            finding.shown["answers"] = one.bears.into();
            // A model has the passage, and its room is scarce.
            quote
                .filter(|_| conversation.is_none())
                .into_iter()
                .for_each(|quote| finding.shown["quote"] = quote.into());
            findings.push(finding);
        }
    }
    Ok(findings)
}

pub(super) async fn read(call: &Call, conversation: Option<ConversationId>, request: Read) -> Result<Vec<Finding>> {
    let mut scope = call.read_in(conversation).await?;
    let document = scope.require_document(document_id(&request.document_id)?, Action::Read).await?.id;
    let sql = sql!("SELECT id, passage_count FROM parts WHERE document_id = ? AND is_searched ORDER BY id");
    let parts: Vec<(i64, u32)> = scope.query(sql).bind(document).all().await?;
    let all = parts.into_iter().flat_map(|(part, count)| (0..count).map(move |ordinal| PassageKey { part, ordinal }));
    let first = request.passage.saturating_sub(1) as usize;
    let keys: Vec<PassageKey> = all.take(request.passage as usize + 2).skip(first).collect();
    let mut findings = Vec::new();
    for passage in search::read_passages(&mut scope, &keys).await? {
        findings.push(finding(&mut scope, Weighed::bearing(passage)).await?);
    }
    Ok(findings)
}

pub(super) async fn original(call: &Call, request: Download) -> Result<Vec<Finding>> {
    let document = document_id(&request.document_id)?;
    let original = documents::original(call, &mut call.read().await?, document, None).await?;
    let (size, length) = (original.length, request.length.unwrap_or(USUAL_PART_BYTES).clamp(1, LARGEST_PART_BYTES));
    let start = request.offset.unwrap_or(0).min(size);
    let end = size.min(start + length);
    let base64 = base64::engine::general_purpose::STANDARD.encode(original.slice(start..end).await?);
    let mut shown = json!({ "base64": base64, "offset": start, "size": size, "sha256": hex::encode(&original.sha256) });
    if end < size {
        shown["next_offset"] = end.into();
        shown["note"] = format!(
            "This is a part of the file. For the next, call get_original again with offset {end}. For the file's text, \
             read_passage is far shorter."
        )
        .into();
    }
    Ok(vec![Finding { shown, counts: 1, ..Finding::default() }])
}
