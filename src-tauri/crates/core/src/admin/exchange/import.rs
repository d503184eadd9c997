//! Importing conversations. An export is read as a stream, and stored a few conversations at a time.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use carrel_access::{Scope, sql};
use carrel_exchange::{Conversation as Incoming, Source};
use carrel_words::words;
use sha2::{Digest, Sha256};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::conversion;
use crate::admin::doubts::Neighbours;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::library::copies;
use crate::session::Call;

/// Conversations that wait in memory, and that share a transaction.
const BATCH: usize = 16;

/// An export that is being read on a thread of its own. Dropping this stops it.
struct Reader {
    conversations: mpsc::Receiver<(Source, Incoming)>,
    thread: JoinHandle<Result<(), carrel_exchange::Error>>,
    done: u32,
}

impl Reader {
    fn start(path: PathBuf) -> Self {
        let (sender, conversations) = mpsc::channel(BATCH);
        let pass_on = move |source, conversation| match sender.blocking_send((source, conversation)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        };
        Self {
            conversations,
            thread: tokio::task::spawn_blocking(move || carrel_exchange::read(&path, pass_on)),
            done: 0,
        }
    }

    /// `None` at the end of a sound export.
    async fn next(&mut self, call: &Call) -> Result<Option<Vec<(Source, Incoming)>>> {
        call.report(Progress::Conversations { done: self.done });
        let mut batch = Vec::new();
        if self.conversations.recv_many(&mut batch, BATCH).await == 0 {
            (&mut self.thread).await??;
            return Ok(None);
        }
        self.done += batch.len() as u32;
        Ok(Some(batch))
    }
}

fn origin(source: Source, conversation: &Incoming) -> Vec<u8> {
    origin_of(source, &conversation.id)
}

/// Recognises a conversation in any later export of the same assistant.
pub(crate) fn origin_of(source: Source, id: &str) -> Vec<u8> {
    Sha256::digest(format!("{}\n{id}", source.name()))[..16].to_vec()
}

/// What the member has of a conversation in an export.
enum Here {
    Nothing,
    /// They have erased it, or moved it away.
    Departed,
    All,
    /// The scope has entered it. These are the ids that the export's messages have here.
    Part(ConversationId, Vec<Option<MessageId>>),
}

async fn here(scope: &mut Scope<'_>, source: Source, conversation: &Incoming) -> Result<Here> {
    let own_id: Option<ConversationId> = conversation.id.parse().ok().filter(|_| source == Source::Carrel);
    let origin = origin(source, conversation);
    let sql = sql!(
        "SELECT id, trashed_at IS NULL FROM conversations_with_trash WHERE origin = ?
         UNION ALL SELECT id, 0 FROM conversations_with_trash WHERE id = ? AND session IS NULL"
    );
    Ok(match scope.query(sql).bind(&origin).bind(own_id).optional().await? {
        Some((id, true)) => {
            scope.enter(id).await?;
            scope.judge().await?;
            let known = conversion::matched(scope, conversation).await?;
            if known.contains(&None) { Here::Part(id, known) } else { Here::All }
        }
        Some(_) => Here::All,
        None if scope
            .query(sql!("SELECT 1 FROM departed WHERE origin IN (?, ?)"))
            .bind(origin)
            .bind(own_id)
            .exists()
            .await? =>
        {
            Here::Departed
        }
        None => Here::Nothing,
    })
}

pub(crate) async fn preview(call: &Call, request: PreviewConversations) -> Result<ConversationPreview> {
    call.read().await?;
    let (mut reader, mut preview) =
        (Reader::start(call.files().peek_one(request.ticket)?), ConversationPreview::default());
    let (mut seen, neighbours) = (HashSet::new(), Neighbours::of(call));
    while let Some(batch) = reader.next(call).await? {
        let mut scope = call.read().await?;
        for (source, conversation) in batch {
            let key = hex::encode(origin(source, &conversation));
            if conversation.messages.is_empty() {
                preview.empty += 1;
            } else if seen.insert(key.clone()) {
                let here = here(&mut scope, source, &conversation).await?;
                let texts = conversation.messages.iter().map(|message| &message.text);
                let is_named = texts.chain([&conversation.title]).any(|text| neighbours.are_named_in(text));
                preview.conversations.push(OfferedConversation {
                    key,
                    source: source.name().into(),
                    title: conversion::title_of(&conversation),
                    updated_at: conversation.updated_at.or(conversation.created_at).map(Time::from),
                    messages: conversation.messages.len() as u32,
                    present: matches!(here, Here::All),
                    grown: matches!(here, Here::Part(..)),
                    departed: matches!(here, Here::Departed),
                    doubtful: is_named || neighbours.have_conversation(&origin(source, &conversation)).await,
                });
            }
        }
    }
    // Reading takes time, in which rights may change.
    call.read().await?;
    preview.conversations.sort_by_key(|offered| std::cmp::Reverse(offered.updated_at));
    Ok(preview)
}

pub(crate) async fn import(call: &Call, request: ImportConversations) -> Result<Imported> {
    // Marks the call as one that changes things, so that it is never repeated.
    call.write().await?;
    let path = call.files().redeem_one(request.ticket)?;
    let only: Option<HashSet<String>> = request.only.map(HashSet::from_iter);
    let (mut reader, mut outcome) = (Reader::start(path.clone()), Imported::default());
    while let Some(batch) = reader.next(call).await? {
        let mut scope = call.write_for(carrel_access::Work::Import).await?;
        for (source, conversation) in batch {
            let origin = origin(source, &conversation);
            if only.as_ref().is_some_and(|only| !only.contains(&hex::encode(&origin))) {
                continue;
            }
            let id = match here(&mut scope, source, &conversation).await? {
                Here::Part(id, known) => {
                    conversion::grow(&mut scope, conversation, &known).await?;
                    outcome.grown += 1;
                    id
                }
                here @ (Here::Nothing | Here::Departed)
                    if !conversation.messages.is_empty() && (only.is_some() || matches!(here, Here::Nothing)) =>
                {
                    conversion::store(&mut scope, conversation, Some(&origin)).await?
                }
                _ => {
                    outcome.skipped += 1;
                    continue;
                }
            };
            copies::note(&mut scope, CopyKind::Original, &path, Item::Conversation(id), None).await?;
            outcome.imported += 1;
        }
        scope.commit().await?;
    }
    if only.is_some() && outcome.imported + outcome.skipped == 0 {
        return Err(Fault::Invalid(words!(exchange.none_chosen)));
    }
    call.announce(Event::Answered { workspace: call.session.workspace });
    Ok(outcome)
}
