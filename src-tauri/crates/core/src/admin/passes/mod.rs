//! Passes. Each is a session of its own within the one that issued it, whose every query `access` narrows.

pub(crate) mod guest;
pub(crate) mod socket;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use carrel_access::sql;
use carrel_words::words;
use jiff::SignedDuration;
use secrecy::ExposeSecret;
use serde_json::json;

use self::socket::{Listener, Token};
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::session::{Call, PULSE, Session};

const LONGEST: SignedDuration = SignedDuration::from_hours(30 * 24);
const MOST_TARGETS: usize = 1000;

/// Stores a pass, and starts its session. With a listener that serves a program, and else a guest.
async fn start(
    call: &Call,
    id: PassId,
    request: IssuePass,
    program: Option<(&Token, Listener)>,
) -> Result<Arc<Session>> {
    let IssuePass { name, targets, action, until } = request;
    if !(1..=MOST_TARGETS).contains(&targets.len()) {
        return Err(Fault::Invalid(words!(pass.targets)));
    }
    let mut scope = call.write().await?;
    for target in &targets {
        match *target {
            Target::Folder(folder) => call.note_subject(scope.require_folder(Some(folder), Action::Discover).await?),
            Target::Document(document) => {
                scope.require_document(document, action).await?;
                call.note_source(document);
            }
        }
    }

    if action == Action::Manage {
        return Err(Fault::Invalid(words!(pass.changes_nothing)));
    }
    if until <= Time::now() || until > Time::now().plus(LONGEST) {
        return Err(Fault::Invalid(words!(pass.duration)));
    }
    let sql = sql!(
        "INSERT INTO passes (id, name, token_hash, action, until, member_id, created_at) SELECT ?, ?, ?, ?, ?, person, now FROM me"
    );
    let values = scope.query(sql).bind(id).bind(names::name(words!(noun.pass_name), &name)?);
    values.bind(program.as_ref().map(|(token, _)| token.hash())).bind(action).bind(until).run().await?;
    for target in targets {
        let (Target::Folder(FolderId(target)) | Target::Document(DocumentId(target))) = target;
        scope.query(sql!("INSERT OR IGNORE INTO pass_targets VALUES (?, ?)")).bind(id).bind(target).run().await?;
    }
    call.note_subject(id);
    let working = call.session.working()?;
    scope.commit().await?;

    let (host, session) = (call.host().clone(), call.session.under(id));
    let (life, listener) = (session.clone(), program.map(|(_, listener)| listener));
    host.announce(Event::Passes { workspace: life.workspace });
    tokio::spawn(async move {
        // Idle time leaves the issuer's keys until this has ended.
        let _working = working;
        let serving = async {
            match listener {
                Some(listener) => listener.serve(&host, &life).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            () = life.ended.cancelled() => {}
            () = until_void(&life) => {}
            () = serving => {}
        }
        host.close(vec![life.clone()]).await;
        host.announce(Event::Passes { workspace: life.workspace });
    });
    Ok(session)
}

/// Every use is checked for itself. This only frees what a pass holds, and takes the window from a guest.
async fn until_void(session: &Session) {
    while !session.gate.read().await.is_err_and(|error| Fault::from(error).code() == Code::Locked) {
        tokio::time::sleep(PULSE).await;
    }
}

/// Only `carrel` has the `mcp` command. Unless it is beside this program, the client is to look for it on its `PATH`.
fn command_line(program: &Path) -> PathBuf {
    let beside = program.with_file_name(format!("carrel{}", std::env::consts::EXE_SUFFIX));
    if beside.is_file() { beside } else { "carrel".into() }
}

pub(crate) async fn issue(call: &Call, request: IssuePass) -> Result<IssuedPass> {
    let (config, id) = (call.config(), PassId::random());
    let token = Token::new(id);
    start(call, id, request, Some((&token, Listener::bind(&config.home, id)?))).await?;
    let token = token.into_secret();
    let environment = json!({ "CARREL_PASS": token.0.expose_secret(), "CARREL_HOME": std::path::absolute(&config.home)?.to_string_lossy() });
    let server =
        json!({ "command": command_line(&config.program).to_string_lossy(), "args": ["mcp"], "env": environment });
    let configuration = Secret(serde_json::to_string_pretty(&json!({ "mcpServers": { "carrel": server } }))?.into());
    Ok(IssuedPass { id, token, configuration })
}

pub(crate) async fn list(call: &Call, _: ListPasses) -> Result<Vec<Pass>> {
    // The window asks after each use, which has an entry of its own.
    call.leave_unaudited();
    let sql = sql!("SELECT p.id, p.name, m.name, action, until, uses, used_at, (
                   SELECT json_group_array(name) FROM (
                       SELECT f.path || '/' AS name FROM pass_targets t CROSS JOIN folders f ON f.id = t.id WHERE t.pass_id = p.id
                       UNION ALL
                       SELECT d.name FROM pass_targets t CROSS JOIN documents d ON d.id = t.id WHERE t.pass_id = p.id AND d.state <> 'deleted'
                   ))
               FROM passes p JOIN members m ON m.id = p.member_id, me
               WHERE until > now AND token_hash IS NOT NULL ORDER BY p.created_at DESC");
    let rows: Vec<(_, _, _, _, _, _, _, String)> = call.read().await?.query(sql).all().await?;
    let live = rows.into_iter().filter(|row| socket::is_served(&call.config().home, row.0));
    live.map(|(id, name, issuer, action, until, uses, used_at, targets)| {
        Ok(Pass { id, name, issuer, targets: serde_json::from_str(&targets)?, action, until, uses, used_at })
    })
    .collect()
}

pub(crate) async fn revoke(call: &Call, request: RevokePass) -> Result<()> {
    let mut scope = call.write().await?;
    let sql = sql!("DELETE FROM passes WHERE id IN (SELECT id FROM passes WHERE id = ?)");
    if scope.query(sql).bind(request.pass).run().await? == 0 {
        return Err(Fault::missing(words!(noun.pass)));
    }
    call.note_subject(request.pass);
    // So that what is being read under it at this moment is not handed out, and other windows look again.
    scope.query(sql!("UPDATE workspace SET rights_revision = rights_revision + 1")).run().await?;
    Ok(scope.commit().await?)
}

pub(crate) async fn await_end(call: &Call, request: AwaitPass) -> Result<()> {
    let session = call.session.passes().into_iter().find(|session| session.gate.pass() == Some(request.pass));
    let ended = session.ok_or(Fault::missing(words!(noun.pass)))?.ended.clone();
    ended.cancelled().await;
    Ok(())
}
