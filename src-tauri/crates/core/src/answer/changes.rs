//! "What changed?" about two named documents is answered from their comparison, with any model or none.

use carrel_access::{PassageKey, sql};
use carrel_exchange::as_markdown;

use super::evidence::{Evidence, Totals, Weighed};
use super::follow_up;
use super::understand::Asked;
use super::words::{self, BESIDE_CHANGES, CHANGES, CLAUSE, Language, PAPER};
use crate::base::api::{Change, CompareDocuments, Compared, DocumentId, reference};
use crate::base::error::Result;
use crate::chat::conversations::Question;
use crate::chat::conversations::messages::Sought;
use crate::library::documents::{comparing, reading};
use crate::library::search::{self, papers};
use crate::session::Call;

/// So many changes are spelt out in the answer.
const LISTED: usize = 10;
/// In characters, of each side of one.
const LONGEST: usize = 120;

pub(crate) async fn compare(call: &Call, request: CompareDocuments) -> Result<Compared> {
    Ok(comparing::compare(call, request, cites).await?.0)
}

fn cites(word: &str) -> bool {
    CLAUSE.has(word)
}

fn quoted(words: &str) -> String {
    let cut = words.char_indices().nth(LONGEST).map(|(end, _)| format!("{}…", &words[..end]));
    as_markdown(cut.as_deref().unwrap_or(words))
}

fn text(language: Language, Compared { old, new, changes, .. }: &Compared) -> String {
    let (old, new, count) = (as_markdown(&old.name), as_markdown(&new.name), changes.len().to_string());
    let values = [("old", &*old), ("new", &*new), ("count", &*count)];
    if changes.is_empty() {
        return language.say("says no changes", &values);
    }
    let line = |Change { moved, removed, added, page, place, .. }: &Change| {
        let place = Some(reference("", place.as_deref(), *page)).filter(|place| !place.is_empty());
        let removed = (!moved && !removed.is_empty()).then(|| format!("~~{}~~", quoted(removed)));
        let added = (!added.is_empty()).then(|| format!("**{}**", quoted(added)));
        let parts = [
            place.map(|place| as_markdown(&place) + ":"),
            removed,
            added,
            moved.then(|| format!("({})", language.say("says moved", &[]))),
        ];
        format!("\n- {}", Vec::from_iter(parts.into_iter().flatten()).join(" "))
    };
    let rest =
        if changes.len() > LISTED { format!("\n\n{}", language.say("says more changes", &[])) } else { String::new() };
    format!(
        "{}\n{}{rest}",
        language.say("says changes", &values),
        String::from_iter(changes.iter().take(LISTED).map(line))
    )
}

/// `None` unless that is all that the question asks. The document that came first counts as the old one.
pub(super) async fn evidence(call: &Call, question: &Question, asked: &Asked) -> Result<Option<Evidence>> {
    let rest = words::without(&asked.query, CHANGES.all().chain(BESIDE_CHANGES.all()).chain(PAPER.all()));
    let [one, other] = &asked.papers[..] else { return Ok(None) };
    if !CHANGES.is_in(&asked.query) || follow_up::has_subject(&rest) {
        return Ok(None);
    }
    let sql = sql!("SELECT document_id FROM revisions WHERE document_id IN (?, ?) AND is_current ORDER BY id");
    let order: Vec<(DocumentId,)> = call.read().await?.query(sql).bind(one.id).bind(other.id).all().await?;
    let [(old,), (new,)] = order[..] else { return Ok(None) };
    let request = CompareDocuments { old: reading::current(old), new: reading::current(new) };
    let (comparison, first) = comparing::compare(call, request, cites).await?;
    let passages = search::read_passages(&mut call.read_in(question.conversation).await?, first.as_slice()).await?;
    let held = |language: &Language| words::held(&asked.query, CHANGES.of(*language)).count();
    let language = Language::all().rev().max_by_key(held).expect("there are some");
    let behind = papers::parts(&asked.papers).into_iter().map(PassageKey::whole).collect();
    let totals = Totals { texts: vec![text(language, &comparison)], behind, is_comparison: true };
    let sought = [old, new].map(|document| Sought { document, found: None }).into();
    let evidence = Evidence::of(passages.into_iter().map(Weighed::bearing)).adding_up(totals).within(sought);
    // What was not read was not compared.
    let is_whole = !comparison.old.incomplete && !comparison.new.incomplete;
    Ok((!evidence.passages().is_empty()).then(|| if is_whole { evidence } else { evidence.in_doubt() }))
}
