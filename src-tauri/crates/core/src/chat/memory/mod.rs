//! Memories: facts that a member has saved for their own prompts. One that came from an answer keeps its sources.

pub(crate) mod proposal;

use std::collections::HashSet;

use carrel_access::{Scope, SourceSet, sql};
use carrel_index::keywords;
use carrel_words::words;

use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::session::{Call, jobs};

const LONGEST_MEMORY: usize = 1000;
const MOST_MEMORIES: u32 = 500;

/// A memory that may go into a prompt.
#[derive(sqlx::FromRow)]
pub(crate) struct Remembered {
    pub id: MemoryId,
    pub set_id: SourceSet,
    pub updated_at: Time,
    pub text: String,
}

fn words(text: &str) -> HashSet<String> {
    keywords(text).into_iter().collect()
}

/// Those that share most words with the question come first, and then the newest.
pub(crate) async fn for_prompt(scope: &mut Scope<'_>, question: &str) -> Result<Vec<Remembered>> {
    let sql = sql!("SELECT id, set_id, updated_at, text FROM memories WHERE is_usable ORDER BY updated_at DESC");
    let (mut memories, asked): (Vec<Remembered>, _) = (scope.query(sql).all().await?, words(question));
    memories.sort_by_cached_key(|memory| std::cmp::Reverse(words(&memory.text).intersection(&asked).count()));
    Ok(memories)
}

/// The saved memory that shares most words with `text`, if that is at least half of each one's.
async fn similar(scope: &mut Scope<'_>, text: &str) -> Result<Option<Similar>> {
    let sql = sql!("SELECT id, text FROM memories WHERE NOT proposed AND standing < {withheld} ORDER BY updated_at");
    let own = words(text);
    let scored = scope.query(sql).all::<(MemoryId, String)>().await?.into_iter().filter_map(|(id, text)| {
        let theirs = words(&text);
        let shared = own.intersection(&theirs).count();
        (shared * 2 >= own.len().max(theirs.len()).max(1)).then_some((shared, Similar { id, text }))
    });
    Ok(scored.max_by_key(|(shared, _)| *shared).map(|(_, similar)| similar))
}

async fn read(scope: &mut Scope<'_>, proposed: bool) -> Result<Vec<Memory>> {
    type Row = (MemoryId, String, Time, Standing, Option<ConversationId>, String, Option<MessageId>, Option<Role>);
    let sql = sql!(
        "SELECT m.id, m.text, m.updated_at, m.standing, c.id, coalesce(c.title, ''), m.message_id, m.role
               FROM memories m LEFT JOIN conversations c ON c.id = m.conversation_id
               WHERE m.proposed = ? AND (NOT m.proposed OR m.conversation_id IN (SELECT id FROM entered))
               ORDER BY m.updated_at DESC"
    );
    let mut memories = Vec::new();
    for (id, text, updated_at, standing, conversation, title, message, role) in
        scope.query(sql).bind(proposed).all::<Row>().await?
    {
        let origin = (|| Some(MemoryOrigin { conversation: conversation?, title, message: message?, role: role? }))();
        let corrects = if proposed { similar(scope, &text).await? } else { None };
        memories.push(Memory { id, text, updated_at, standing, origin, corrects });
    }
    Ok(memories)
}

/// The proposals from the entered conversation.
pub(crate) async fn proposed(scope: &mut Scope<'_>) -> Result<Vec<Memory>> {
    read(scope, true).await
}

pub(crate) async fn list(call: &Call, _: ListMemories) -> Result<Vec<Memory>> {
    read(&mut call.read_in(None).await?, false).await
}

fn checked(text: &str) -> Result<&str> {
    names::at_most(words!(noun.memory), text.trim(), LONGEST_MEMORY)?;
    Some(text.trim()).filter(|text| !text.is_empty()).ok_or(Fault::Invalid(words!(memory.blank)))
}

async fn require_room(scope: &mut Scope<'_>) -> Result<()> {
    let (count,): (u32,) = scope.query(sql!("SELECT count(*) FROM memories WHERE NOT proposed")).one().await?;
    if count <= MOST_MEMORIES { Ok(()) } else { Err(Fault::Invalid(words!(memory.full))) }
}

/// Stores a memory with the sources of the message that it came from, which must be one that the member may read.
async fn insert(scope: &mut Scope<'_>, text: &str, message: Option<MessageId>, proposed: bool) -> Result<MemoryId> {
    let (from,) = match message {
        Some(message) => {
            let sql = sql!("SELECT set_id FROM messages WHERE id = ? AND standing < {withheld}");
            scope.query(sql).bind(message).optional().await?.ok_or(Fault::missing(words!(noun.message)))?
        }
        None => (None,),
    };
    let (id, set) = (MemoryId::random(), scope.copy_sources(from).await?);
    let sql = sql!(
        "INSERT INTO memories (id, set_id, proposed, message_id, text, member_id, conversation_id, updated_at)
               SELECT ?, ?, ?, ?, sealed(?, 'memories.text', ?), id, conversation, now FROM me"
    );
    scope.query(sql).bind(id).bind(set).bind(proposed).bind(message).bind(text).bind(id).run().await?;
    scope.note_unrelated(set).await?;
    Ok(id)
}

pub(crate) async fn add(call: &Call, request: AddMemory) -> Result<SavedMemory> {
    let mut scope = call.write_in(request.conversation).await?;
    if request.conversation.is_some() != request.message.is_some() {
        return Err(Fault::Invalid(words!(memory.origin)));
    }
    let text = checked(&request.text)?;
    let similar = similar(&mut scope, text).await?;
    let id = insert(&mut scope, text, request.message, false).await?;
    require_room(&mut scope).await?;
    call.note_subject(id);
    scope.commit().await?;
    Ok(SavedMemory { id, similar })
}

/// Gives whether it was a saved memory, rather than a proposal.
async fn remove(call: &Call, scope: &mut Scope<'_>, id: MemoryId) -> Result<bool> {
    let sql = sql!("SELECT NOT proposed FROM memories WHERE id = ?");
    let (was_saved,) = scope.query(sql).bind(id).optional().await?.ok_or(Fault::missing(words!(noun.memory)))?;
    scope.query(sql!("DELETE FROM memories WHERE id = ?")).bind(id).run().await?;
    call.note_subject(id);
    Ok(was_saved)
}

/// A proposal holds only what its question does, so dropping its text erases nothing.
async fn commit(call: &Call, scope: Scope<'_>, erases: bool) -> Result<()> {
    if erases { jobs::commit_and_purge(call, scope, None).await } else { Ok(scope.commit().await?) }
}

pub(crate) async fn update(call: &Call, request: UpdateMemory) -> Result<()> {
    let mut scope = call.write_in(None).await?;
    let sql = sql!("SELECT set_id, text, standing, proposed FROM memories WHERE id = ?");
    let (set, before, standing, was_proposed): (SourceSet, String, Standing, bool) =
        scope.query(sql).bind(request.memory).optional().await?.ok_or(Fault::missing(words!(noun.memory)))?;
    if standing >= Standing::Withheld {
        return Err(Fault::Invalid(words!(memory.unavailable)));
    }
    let text = checked(request.text.as_deref().unwrap_or(&before))?;
    // A new set retires the old one, and with it every answer and summary that was given the old text.
    let set = if text == before { set } else { scope.copy_sources(Some(set)).await? };
    let sql = sql!(
        "UPDATE memories SET text = sealed(?, 'memories.text', id), set_id = ?, proposed = 0, updated_at = (SELECT now FROM me) WHERE id = ?"
    );
    scope.query(sql).bind(text).bind(set).bind(request.memory).run().await?;
    scope.note_unrelated(set).await?;
    call.note_subject(request.memory);
    let mut erases = text != before && !was_proposed;
    if let Some(replaced) = request.replaces.filter(|replaced| *replaced != request.memory) {
        erases |= remove(call, &mut scope, replaced).await?;
    }
    require_room(&mut scope).await?;
    commit(call, scope, erases).await
}

pub(crate) async fn delete(call: &Call, request: DeleteMemory) -> Result<()> {
    let mut scope = call.write().await?;
    let erases = remove(call, &mut scope, request.memory).await?;
    commit(call, scope, erases).await
}
