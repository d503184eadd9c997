//! What a question asks, and of which documents.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::follow_up;
use super::naming::{self, Naming};
use super::words::{EVERYWHERE, SUMMARY};
use crate::base::api::{ConversationId, DocumentId, MessageId, NamedDocument, UnderstandQuestion};
use crate::base::error::Result;
use crate::chat::context::history;
use crate::chat::conversations::{Question, messages};
use crate::library::search::papers::{self, Paper};
use crate::library::search::{Projection, Reach};
use crate::model;
use crate::session::Call;

/// Where its scope comes from.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Origin {
    /// It has none.
    Everywhere,
    /// It names the documents, or the member has chosen them.
    Named,
    /// It names this party of theirs.
    Party(String),
    /// The turn before had it.
    Kept,
    /// It names a document that is not here.
    Unknown,
}

pub(super) struct Asked {
    /// The question without the names of documents. For "And in the other lease?", the one before it.
    pub query: String,
    pub papers: Vec<Arc<Paper>>,
    pub origin: Origin,
}

impl Asked {
    pub(super) fn reach(&self, within: &Reach) -> Reach {
        match self.papers.is_empty() {
            true => within.clone(),
            false => within.narrowed(papers::parts(&self.papers)),
        }
    }
}

/// A text on its own. Only what the member may search can be named.
pub(super) async fn alone(call: &Call, reach: &Reach, text: &str) -> Result<Asked> {
    if text.trim().is_empty() {
        return Ok(Asked { query: String::new(), papers: Vec::new(), origin: Origin::Everywhere });
    }
    let mut projection = call.session.hold::<Projection>().await;
    let papers = projection.papers(call, reach).await?;
    let view = projection.view(reach);
    let (query, papers, origin) = match naming::named(text, &papers, &|word| view.holders(word)) {
        Naming::Nothing => (text.into(), Vec::new(), Origin::Everywhere),
        Naming::Unknown => (text.into(), Vec::new(), Origin::Unknown),
        Naming::Party { papers, name } => (text.into(), papers, Origin::Party(name)),
        Naming::Documents { papers, query } => (query, papers, Origin::Named),
    };
    Ok(Asked { query, papers, origin })
}

async fn papers_of(call: &Call, reach: &Reach, documents: &[DocumentId]) -> Result<Vec<Arc<Paper>>> {
    if documents.is_empty() {
        return Ok(Vec::new());
    }
    let papers = call.session.hold::<Projection>().await.papers(call, reach).await?;
    Ok(documents.iter().filter_map(|id| papers.iter().find(|paper| paper.id == *id).cloned()).collect())
}

/// The reranker cannot know what "it" is.
pub(super) fn spelt_out(query: &str) -> String {
    static IT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bit\b").expect("a fixed pattern"));
    IT.replace(query, "this agreement").into()
}

/// A text after the message `parent`.
async fn after(
    call: &Call,
    reach: &Reach,
    text: &str,
    conversation: ConversationId,
    parent: MessageId,
) -> Result<Asked> {
    let asked = alone(call, reach, text).await?;
    if asked.origin == Origin::Everywhere && !EVERYWHERE.is_in(text) {
        let searched = messages::spans(&mut call.read_in(conversation).await?, parent).await?.searched;
        let papers = papers_of(call, reach, &Vec::from_iter(searched.iter().map(|one| one.document))).await?;
        return Ok(if papers.is_empty() {
            asked
        } else {
            Asked { query: spelt_out(text), papers, origin: Origin::Kept }
        });
    }
    let rest = match &asked.origin {
        Origin::Named => asked.query.clone(),
        Origin::Party(_) => asked
            .papers
            .iter()
            .flat_map(|paper| &paper.words)
            .fold(text.to_lowercase(), |rest, word| rest.replace(word, " ")),
        _ => return Ok(asked),
    };
    if follow_up::has_subject(&rest) {
        return Ok(asked);
    }
    let earlier = history::recent(&mut call.read_in(conversation).await?, Some(parent), follow_up::REACH).await?;
    for exchange in earlier.iter().rev() {
        let before = alone(call, reach, &exchange.question).await?;
        if follow_up::has_subject(&before.query)
            && !follow_up::only_opens(&exchange.question, before.origin != Origin::Everywhere)
        {
            return Ok(Asked { query: spelt_out(&before.query), origin: Origin::Named, ..asked });
        }
    }
    Ok(asked)
}

pub(super) async fn question(call: &Call, reach: &Reach, question: &Question) -> Result<Asked> {
    let asked = match question.parent {
        Some(parent) => after(call, reach, &question.text, question.conversation, parent).await?,
        None => alone(call, reach, &question.text).await?,
    };
    let Some(chosen) = messages::spans(&mut call.read_in(question.conversation).await?, question.id).await?.chosen
    else {
        return Ok(asked);
    };
    let papers = papers_of(call, reach, &chosen).await?;
    Ok(match (chosen.is_empty(), papers.is_empty()) {
        (true, _) => Asked { query: question.text.clone(), papers, origin: Origin::Everywhere },
        (false, true) => Asked { papers, origin: Origin::Unknown, ..asked },
        (false, false) => Asked { papers, origin: Origin::Named, ..asked },
    })
}

/// The document that a question wants read whole: by the member's choice, or as in "Summarise the Harbour lease".
pub(super) async fn whole(call: &Call, asking: &Question) -> Result<Option<DocumentId>> {
    if asking.read_all.is_some() || !SUMMARY.is_in(&asking.text) || model::in_use(call).await?.is_none() {
        return Ok(asking.read_all);
    }
    let asked = question(call, &Reach::of(call, asking.conversation).await?, asking).await?;
    Ok(match &asked.papers[..] {
        [paper] if asked.origin == Origin::Named && !follow_up::has_subject(&asked.query) => Some(paper.id),
        _ => None,
    })
}

pub(crate) async fn preview(call: &Call, request: UnderstandQuestion) -> Result<Vec<NamedDocument>> {
    // It runs as the member types, and tells them nothing that a list of documents does not.
    call.leave_unaudited();
    let asked = match request.conversation {
        Some(conversation) => {
            let (reach, head) =
                (Reach::of(call, conversation).await?, messages::head(&mut call.read_in(conversation).await?).await?);
            match head {
                Some(head) => after(call, &reach, &request.question, conversation, head).await?,
                None => alone(call, &reach, &request.question).await?,
            }
        }
        None => alone(call, &Reach::default(), &request.question).await?,
    };
    Ok(asked.papers.iter().map(|paper| NamedDocument { id: paper.id, name: paper.name.clone() }).collect())
}
