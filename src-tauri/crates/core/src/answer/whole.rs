//! "Read all of it": a document that is longer than the context is read piece by piece into notes, and the notes
//! again, until they fit. Every passage of the document is a source of the answer.

use carrel_access::{PassageKey, sql};
use carrel_index::PartKey;
use carrel_models::Role;
use carrel_words::words;

use super::evidence::{Evidence, Weighed};
use super::prepared::Prepared;
use crate::base::api::{Action, DocumentId, Grounding, Progress};
use crate::base::error::{Fault, Result};
use crate::base::sentences::claims;
use crate::chat::context::Budget;
use crate::chat::context::manifest::Text;
use crate::chat::context::prompt::Prompt;
use crate::chat::conversations::Question;
use crate::chat::wording;
use crate::library::search::{self, Projection, Reach, with_context};
use crate::model::aside;
use crate::session::Call;

/// A piece is at least this many times as long as its notes, so that each round of notes is shorter than the last.
const SHRINKS: usize = 6;
/// Passages that each sentence of the answer is compared with.
const CANDIDATES: usize = 2;

pub(super) async fn prepare(
    call: &Call,
    budget: Option<&Budget>,
    question: &Question,
    document: DocumentId,
) -> Result<Prepared> {
    let budget = budget.ok_or(Fault::Invalid(words!(chat.read_all_needs_model)))?;
    let mut prompt = Prompt::begin(budget).await?;
    let question_size = budget.size(&wording::on_a_whole_document("", true, &question.text)).await?;
    // The text needs room too, and so do the words that ask for notes.
    let room = budget.piece.min(budget.limit().saturating_sub(prompt.manifest.prompt_tokens) * 3 / 4);
    prompt.manifest.prompt_tokens += room;
    prompt.admit(budget, question_size)?;

    let mut scope = call.write_in(question.conversation).await?;
    scope.require_document(document, Action::Read).await?;
    call.note_source(document);
    let sql = sql!("SELECT x.part_id, x.ordinal, x.revision, x.context, x.text FROM parts p CROSS JOIN passages x ON x.part_id = p.id
               WHERE p.document_id = ? AND p.is_searched ORDER BY x.part_id, x.ordinal");
    let rows: Vec<(PartKey, u32, u32, String, String)> = scope.query(sql).bind(document).all().await?;
    let revision = rows.first().ok_or(Fault::Invalid(words!(chat.not_a_source)))?.2;
    let passages: Vec<PassageKey> = rows.iter().map(|&(part, ordinal, ..)| PassageKey { part, ordinal }).collect();
    let sources = scope.record_sources(&passages, &[]).await?;
    scope.commit().await?;

    let texts: Vec<String> = rows.into_iter().map(|(.., context, text)| with_context(&context, &text)).collect();
    let mut pieces = budget.pieces(&texts, room).await?;
    let (are_notes, mut done) = (pieces.len() > 1, 0);
    while pieces.len() > 1 {
        let (mut notes, total) = (Vec::new(), done + pieces.len() as u32);
        for piece in &pieces {
            call.report(Progress::Reading { done, total });
            let task = wording::take_notes(piece, &question.text, room / SHRINKS);
            notes.push(aside::write(call, &budget.model, question.conversation, sources, &task, room / SHRINKS).await?);
            done += 1;
        }
        call.report(Progress::Reading { done, total });
        notes.retain(|note| note.trim_end_matches('.') != wording::NOTHING);
        let fewer = budget.pieces(&notes, room).await?;
        if fewer.len() >= pieces.len() {
            return Err(carrel_models::Error::EndlessReply.into());
        }
        pieces = fewer;
    }

    let text = pieces.pop().unwrap_or_default();
    let size = budget.size(&text).await?;
    prompt.manifest.prompt_tokens = prompt.manifest.prompt_tokens + size - room;
    prompt.list(Text::WholeDocument(document, revision), size, true);
    prompt.list(Text::Question(question.id), question_size, true);
    prompt.say(Role::System, wording::system(true, &budget.model.settings.instructions, &[], None));
    prompt.say(Role::User, wording::on_a_whole_document(&text, are_notes, &question.text));
    let mut parts: Vec<PartKey> = passages.into_iter().map(|key| key.part).collect();
    parts.dedup();
    Ok(Prepared {
        prompt,
        sources,
        evidence: Evidence::of([]),
        reach: Reach::only(question.conversation, parts),
        revisions: None,
    })
}

/// The passages that may back the sentences of `reply`.
pub(super) async fn evidence(call: &Call, question: &Question, reach: &Reach, reply: &str) -> Result<Evidence> {
    let mut projection = call.session.hold::<Projection>().await;
    projection.refresh(call).await?;
    let view = projection.view(reach);
    let hits: Vec<_> =
        claims(reply).into_iter().flat_map(|claim| view.search(Some(&reply[claim]), None, CANDIDATES)).collect();
    let passages = search::read_hits(&mut call.read_in(question.conversation).await?, &hits, &question.text).await?;
    Ok(Evidence::of(passages.into_iter().map(Weighed::bearing)).or_else(Grounding::Unbacked))
}
