//! The tool that searches a member's own history.

use serde::Deserialize;
use serde_json::json;

use super::Finding;
use crate::base::api::{Code, SearchHistory};
use crate::base::error::Result;
use crate::chat::conversations::{Question, history};
use crate::session::Call;

const MESSAGES: usize = 5;

#[derive(Deserialize)]
pub(super) struct Search {
    query: String,
}

/// Gives only messages that could go into a prompt of the question's conversation.
pub(super) async fn search(call: &Call, question: &Question, request: Search) -> Result<Vec<Finding>> {
    let hits = history::search(call, SearchHistory { query: request.query, limit: None }).await?.results;
    let mut findings = Vec::new();
    for hit in hits.into_iter().filter(|hit| hit.message_id != question.id) {
        let mut scope = match call.write_in(hit.conversation_id).await {
            Err(fault) if fault.code() == Code::NotFound => continue,
            scope => scope?,
        };
        let Some(sources) = scope.recall_sources(hit.message_id).await? else { continue };
        let mut scope = call.within(scope, question.conversation).await?;
        if scope.are_chosen(sources).await? {
            scope.commit().await?;
            let shown = json!({ "time": hit.created_at, "role": hit.role, "text": hit.text });
            findings.push(Finding { shown, recalled: Some(sources), counts: 1, ..Finding::default() });
        }
        if findings.len() == MESSAGES {
            break;
        }
    }
    Ok(findings)
}
