//! Moving a conversation or a document to another workspace.
//!
//! The copy is committed there before the original is erased here, so a crash leaves one or both, and never neither.

use std::collections::BTreeSet;

use carrel_access::{Scope, sql};
use carrel_words::words;

use super::conversion::{self, Outgoing};
use crate::admin::erasure;
use crate::base::Sink;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::chat::writing::{self, STILL_WRITING};
use crate::library::copies;
use crate::library::imports::attachments;
use crate::library::imports::stored_files::Portable;
use crate::session::Call;

/// Checks both ends, and gives a call at the other one.
async fn authorise(call: &Call, item: Item, to: Handle, folder: Option<FolderId>) -> Result<Call> {
    call.note_item(item);
    let mut scope = call.read().await?;
    match item {
        Item::Conversation(id) => scope.enter(id).await?,
        Item::Document(id) => {
            scope.require_document(id, Action::Manage).await?;
            scope.require_erasable(item, false).await?;
        }
    }
    if scope.is_temporary() {
        return Err(Fault::Invalid(words!(temporary.no_move)));
    }
    scope.require_no_hold().await?;
    drop(scope);

    let session = call.host().session(Some(to)).map_err(|_| Fault::OtherLocked)?;
    if session.gate.pass().is_some() {
        return Err(Fault::Guest);
    }
    if session.workspace == call.session.workspace {
        return Err(Fault::Invalid(words!(exchange.same_workspace)));
    }
    let there = Call::new(call.host(), session, "move_in", Sink::default());
    if let Item::Document(_) = item {
        over_there(there.read().await)?.require_folder(folder, Action::Manage).await?;
    }
    Ok(there)
}

/// The end of the other session must not end this one.
fn over_there<T>(result: Result<T>) -> Result<T> {
    result.map_err(|fault| if fault.code() == Code::Locked { Fault::OtherLocked } else { fault })
}

pub(crate) async fn preview(call: &Call, request: PreviewMove) -> Result<Crossing> {
    authorise(call, request.item, request.to, request.folder).await?;
    match request.item {
        Item::Conversation(id) => {
            let mut scope = call.read_in(id).await?;
            let conversation = conversion::read(&mut scope).await?.contents;
            let cited = conversation.messages.iter().flat_map(|message| &message.citations);
            let attachments: Vec<String> =
                attachments::list(&mut scope).await?.into_iter().map(|file| file.name).collect();
            let quoted: BTreeSet<&String> =
                cited.map(|citation| &citation.name).filter(|name| !attachments.contains(name)).collect();
            Ok(Crossing {
                messages: conversation.messages.len() as u32,
                withheld: conversation.messages.iter().filter(|message| message.withheld).count() as u32,
                quoted: quoted.into_iter().cloned().collect(),
                attachments,
                name: conversation.title,
                revisions: 0,
            })
        }
        Item::Document(id) => {
            let (name, revisions) = call
                .read()
                .await?
                .query(sql!("SELECT name, revision FROM readable WHERE id = ?"))
                .bind(id)
                .optional()
                .await?
                .ok_or(Fault::missing(words!(noun.document)))?;
            Ok(Crossing { name, revisions, ..Crossing::default() })
        }
    }
}

/// Differs once something has been added to the item.
async fn extent(scope: &mut Scope<'_>, item: Item) -> Result<(i64, i64)> {
    match item {
        Item::Conversation(id) => {
            scope.enter(id).await?;
            let sql = sql!("SELECT (SELECT count(*) FROM messages), count(*) FROM documents WHERE conversation_id = ?");
            Ok(scope.query(sql).bind(id).one().await?)
        }
        Item::Document(id) => {
            scope.require_document(id, Action::Manage).await?;
            Ok(scope.query(sql!("SELECT revision, 0 FROM documents WHERE id = ?")).bind(id).one().await?)
        }
    }
}

pub(crate) async fn move_item(call: &Call, request: MoveItem) -> Result<Moved> {
    let MoveItem { item, to, folder, erase_derived } = request;
    let there = authorise(call, item, to, folder).await?;
    let copied = extent(&mut call.read().await?, item).await?;
    let copy = match item {
        Item::Conversation(id) => copy_conversation(call, &there, id).await?,
        Item::Document(id) => {
            let document = Portable::read(call, id).await?;
            // Parsing takes time.
            authorise(call, item, to, folder).await?;
            let storing = async {
                let mut scope = there.write().await?;
                let copy = Item::Document(document.store(&mut scope, folder).await?);
                there.note_item(copy);
                scope.commit().await?;
                Ok(copy)
            };
            over_there(there.perform(storing).await)?
        }
    };
    there.session.jobs_due.notify_one();
    call.announce(Event::Changed { workspace: there.session.workspace });
    tracing::debug!(step = "copied", "move");

    let mut scope = call.write().await?;
    if extent(&mut scope, item).await? != copied {
        return Err(Fault::Invalid(words!(exchange.changed_while_moving)));
    }
    Ok(Moved { item: copy, receipt: erasure::erase(call, scope, &[item], erasure::reach(erase_derived, false)).await? })
}

async fn copy_conversation(call: &Call, there: &Call, id: ConversationId) -> Result<Item> {
    if writing::is_answering(call, id).await {
        return Err(STILL_WRITING);
    }
    let attached = attachments::list(&mut call.read_in(id).await?).await?;
    let mut files = Vec::new();
    for file in attached {
        files.push(Portable::read(call, file.id).await?);
    }
    let Outgoing { contents, quoted, .. } = conversion::read(&mut call.read_in(id).await?).await?;
    let mut scope = call.write().await?;
    let sql = sql!("SELECT origin, chooses, pinned, archived FROM conversations WHERE id = ?");
    let (origin, chooses, pinned, archived): (Option<Vec<u8>>, bool, bool, bool) =
        scope.query(sql).bind(id).one().await?;
    let origin = origin.unwrap_or_else(|| super::import::origin_of(carrel_exchange::Source::Carrel, &contents.id));
    for document in quoted {
        call.note_source(document);
        copies::note_moved(&mut scope, document).await?;
    }
    scope.commit().await?;
    let storing = async {
        let mut scope = there.write().await?;
        let copy = Item::Conversation(conversion::store(&mut scope, contents, Some(&origin)).await?);
        // Its chosen sources stay behind, so that it draws on none there until the member chooses.
        let sql =
            sql!("UPDATE conversations SET chooses = ?, pinned = ?, archived = ? WHERE id IN (SELECT id FROM entered)");
        scope.query(sql).bind(chooses).bind(pinned).bind(archived).run().await?;
        for file in files {
            for revision in file.revisions {
                attachments::store(&mut scope, &file.name, revision).await?;
            }
        }
        there.note_item(copy);
        scope.commit().await?;
        Ok(copy)
    };
    over_there(there.perform(storing).await)
}
