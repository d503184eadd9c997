//! Checking and repairing a workspace, and saying what is lost in its users' words.

use carrel_access::{Health, Mend, Scope, sql};
use carrel_words::{Parameter, Words, words};

use super::backups;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::paths;
use crate::library::imports::reread;
use crate::library::search;
use crate::session::Call;

/// A message names so many. `describe` gives all.
const NAMED: usize = 50;

/// For the rows of a table, and for things that the member may not know of.
fn nameless(kind: &str) -> Words {
    match kind {
        "original" | "text" => words!(damage.hidden_documents),
        "message" => words!(damage.hidden_messages),
        "documents" | "revisions" | "parts" => words!(damage.documents),
        "conversations" | "messages" | "citations" | "chosen_sources" => words!(damage.conversations),
        "source_sets" | "source_passages" | "source_links" | "given_rows" | "misreadings" => words!(damage.sources),
        "rules" | "groups" | "group_members" | "folders" => words!(damage.people),
        "origins" | "directories" | "sketches" | "sketch_marks" | "departed" => words!(damage.likeness),
        "imports" | "import_files" | "watches" | "watched_files" => words!(damage.imports),
        "copies" | "receipts" | "losses" => words!(damage.receipts),
        "passes" | "pass_targets" => words!(damage.passes),
        "cells" => words!(damage.cells),
        "review_columns" | "column_sets" | "struck_entries" => words!(damage.desk),
        "memories" => words!(damage.memories),
        "manifests" => words!(damage.manifests),
        "drafts" => words!(damage.drafts),
        "audit" => words!(damage.audit),
        _ => words!(damage.settings),
    }
}

#[derive(sqlx::FromRow)]
struct Row {
    kind: String,
    document_id: Option<DocumentId>,
    conversation_id: Option<ConversationId>,
    name: String,
    /// If it is not the current one.
    earlier: Option<u32>,
    count: u32,
}

pub(super) fn document(name: &str, earlier: Option<u32>) -> Words {
    earlier.map_or_else(|| words!(general.quoted, text = name), |revision| words!(damage.revision, name, revision))
}

/// With `news_only`, those that no repair has named.
pub(super) async fn losses(scope: &mut Scope<'_>, news_only: bool) -> Result<Vec<Lost>> {
    let sql = sql!(
        "SELECT kind, document_id, conversation_id, count(*) AS count, coalesce(
                 (SELECT ltrim(folder || '/', '/') || name FROM documents WHERE id = document_id),
                 (SELECT title FROM conversations_with_trash WHERE id = l.conversation_id), '') AS name,
             (SELECT l.revision FROM documents d WHERE d.id = document_id AND d.revision > l.revision) AS earlier
         FROM losses l WHERE NOT (? AND is_told) GROUP BY kind, document_id, conversation_id, earlier ORDER BY name = '', name, kind"
    );
    let lost = |Row { kind, document_id, conversation_id, name, earlier, count }| match (document_id, conversation_id) {
        (Some(id), _) if kind == "text" => {
            Lost::new(Some(Item::Document(id)), words!(damage.text, document = document(&name, earlier)))
        }
        (Some(id), _) => {
            Lost::new(Some(Item::Document(id)), words!(damage.original, document = document(&name, earlier)))
        }
        (_, Some(id)) => Lost::new(Some(Item::Conversation(id)), words!(damage.messages, count, title = name)),
        _ => Lost::new(None, nameless(&kind)),
    };
    let mut all: Vec<Lost> = Vec::new();
    for one in scope.query(sql).bind(news_only).all().await?.into_iter().map(lost) {
        if one.item.is_some()
            || !all.iter().rev().take_while(|other| other.item.is_none()).any(|other| other.what == one.what)
        {
            all.push(one);
        }
    }
    Ok(all)
}

async fn complaint(scope: &mut Scope<'_>, lost: Vec<Lost>) -> Result<Words> {
    let more = lost.len().checked_sub(NAMED).filter(|more| *more > 0).map(|more| words!(damage.more, more));
    let none = lost.is_empty().then(|| words!(damage.not_yours));
    let what = Parameter::from_iter(lost.into_iter().take(NAMED).map(|one| one.what_words).chain(more).chain(none));
    if !scope.is_admin() {
        return Ok(words!(damage.for_a_member, what));
    }
    let Some(Backup { path, time, .. }) = backups::known(scope).await?.into_iter().find(|backup| backup.is_there)
    else {
        return Ok(words!(damage.without_backup, what));
    };
    let utc = |form| jiff::Timestamp::from(time).strftime(form).to_string();
    Ok(words!(damage.with_backup, what, path, date = utc("%F"), time = utc("%R")))
}

pub(crate) async fn check(call: &Call, _: CheckWorkspace) -> Result<Checked> {
    call.read().await?;
    let checking = async { Ok(call.session.gate.mend(Mend::WithoutLoss, &call.copying()).await?) };
    let is_mended = match call.stage("database", checking).await? {
        Health::Damaged(mut scope) => {
            let lost = losses(&mut scope, true).await?;
            return Err(Fault::Damaged(complaint(&mut scope, lost).await?));
        }
        health => matches!(health, Health::Mended),
    };
    let rebuilt = call.stage("index", search::verify(call)).await? || is_mended;
    let mut scope = call.read().await?;
    match losses(&mut scope, true).await? {
        lost if lost.is_empty() => Ok(Checked { rebuilt }),
        lost => Err(Fault::Damaged(complaint(&mut scope, lost).await?)),
    }
}

pub(crate) async fn repair(call: &Call, request: RepairWorkspace) -> Result<Damage> {
    call.read().await?.require_admin()?;
    call.stage("database", call.mend(Mend::AtAnyCost)).await?;
    if let Some(ticket) = request.backup {
        let file = std::fs::File::open(call.files().peek_one(ticket)?).map_err(Fault::Read)?;
        let secret = request.key.as_ref().map(backups::secret);
        call.session.gate.fill_from(&call.host().workspaces, file, secret, &call.copying()).await?;
        drop(call.files().redeem(ticket));
    }
    call.stage("text", reread::all(call)).await?;
    call.stage("index", search::verify(call)).await?;
    let mut scope = call.write().await?;
    scope.require_admin()?;
    scope.query(sql!("UPDATE losses SET is_told = 1")).run().await?;
    scope.commit().await?;
    call.session.drop_derived().await;
    call.announce(Event::Changed { workspace: call.session.workspace });
    describe(call, DescribeDamage {}).await
}

pub(crate) async fn describe(call: &Call, _: DescribeDamage) -> Result<Damage> {
    let mut scope = call.read().await?;
    let files = if scope.is_admin() { call.session.gate.damaged_files() } else { Vec::new() };
    Ok(Damage {
        lost: losses(&mut scope, false).await?,
        damaged_files: files.iter().map(|path| paths::shown(path)).collect(),
    })
}

pub(crate) async fn discard(call: &Call, _: DiscardDamagedFiles) -> Result<()> {
    let mut scope = call.write().await?;
    scope.let_damaged_files_go().await?;
    scope.commit().await?;
    call.announce(Event::Changed { workspace: call.session.workspace });
    Ok(())
}
