//! The tools of models and programs. Each takes its scope from the session: no argument names a member or a
//! workspace, and one that a tool does not know is ignored.

mod documents;
mod history;
mod records;
mod specs;

use carrel_access::{PassageKey, SourceSet, sql};
use carrel_words::words;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::evidence::Weighed;
use crate::base::api::{ConversationId, Tool};
use crate::base::error::{Fault, Result};
use crate::chat::conversations::Question;
use crate::session::Call;

pub(crate) const FOR_A_PROGRAM: [Tool; 5] =
    [Tool::ListDocuments, Tool::SearchDocuments, Tool::ReadPassage, Tool::QueryRecords, Tool::GetOriginal];

/// One entry of a tool's result, with all that stands behind it.
#[derive(Default)]
pub(crate) struct Finding {
    pub shown: Value,
    /// The passage that it shows.
    pub passage: Option<Weighed>,
    pub behind: Vec<PassageKey>,
    pub recalled: Option<SourceSet>,
    /// How many things it stands for.
    pub counts: u32,
}

/// The tools that have anything to work on in a conversation.
pub(crate) async fn for_a_model(call: &Call, conversation: ConversationId) -> Result<Vec<Tool>> {
    let sql = sql!("SELECT EXISTS (SELECT 1 FROM parts WHERE is_searched),
                   EXISTS (SELECT 1 FROM readable WHERE key_column IS NOT NULL AND state = 'active' AND is_chosen),
                   EXISTS (SELECT 1 FROM conversations WHERE session IS NULL AND (id <> (SELECT id FROM entered) OR is_summarised))");
    let (documents, records, history) = call.read_in(conversation).await?.query(sql).one().await?;
    let tools = [
        (documents, Tool::SearchDocuments),
        (documents, Tool::ReadPassage),
        (records, Tool::QueryRecords),
        (history, Tool::SearchHistory),
    ];
    Ok(tools.into_iter().filter(|(is_of_use, _)| *is_of_use).map(|(_, tool)| tool).collect())
}

fn parsed<T: DeserializeOwned>(arguments: &str) -> Result<T> {
    // Models write nothing for a call without arguments.
    serde_json::from_str(if arguments.trim().is_empty() { "{}" } else { arguments }).map_err(Fault::Arguments)
}

/// Runs a tool for the model that answers `question`, or for a program.
pub(crate) async fn run(
    call: &Call,
    tool: Option<Tool>,
    arguments: &str,
    question: Option<&Question>,
) -> Result<Vec<Finding>> {
    let conversation = question.map(|question| question.conversation);
    let findings = match (tool, question) {
        (Some(Tool::SearchDocuments), _) => documents::search(call, conversation, parsed(arguments)?).await?,
        (Some(Tool::ReadPassage), _) => documents::read(call, conversation, parsed(arguments)?).await?,
        (Some(Tool::QueryRecords), _) => records::query(call, question, parsed(arguments)?).await?,
        (Some(Tool::SearchHistory), Some(question)) => history::search(call, question, parsed(arguments)?).await?,
        (Some(Tool::ListDocuments), None) => documents::list(call, parsed(arguments)?).await?,
        (Some(Tool::GetOriginal), None) => documents::original(call, parsed(arguments)?).await?,
        _ => return Err(Fault::missing(words!(noun.tool))),
    };
    let read = findings.iter().filter_map(|finding| Some(finding.passage.as_ref()?.passage.document));
    call.note(|details| {
        details.sources.extend(read);
        details.sources.sort_unstable();
        details.sources.dedup();
    });
    Ok(findings)
}
