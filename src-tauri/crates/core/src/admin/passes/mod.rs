//! Passes. Each is a session of its own within one of its issuer's, whose every query `access` narrows.

mod life;
mod marker;
pub(crate) mod socket;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use carrel_access::{Scope, sql};
use carrel_words::words;
use jiff::SignedDuration;
use secrecy::ExposeSecret;
use serde_json::json;

use self::life::Duty;
use self::socket::{Listener, Token};
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::session::{Call, Session};

const LONGEST: SignedDuration = SignedDuration::from_hours(30 * 24);
const MOST_TARGETS: usize = 1000;

/// Stores a pass, and starts its session. With a token that serves a program, and else a guest.
async fn start(call: &Call, id: PassId, request: IssuePass, token: Option<&Token>) -> Result<Arc<Session>> {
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
    values.bind(token.map(Token::hash)).bind(action).bind(until).run().await?;
    for target in targets {
        let (Target::Folder(FolderId(target)) | Target::Document(DocumentId(target))) = target;
        scope.query(sql!("INSERT OR IGNORE INTO pass_targets VALUES (?, ?)")).bind(id).bind(target).run().await?;
    }
    call.note_subject(id);
    let working = call.session.working()?;
    let duty = match token {
        Some(_) => Duty::Serve(open(&call.config().home, id, until)?, working),
        None => Duty::Guest(working),
    };
    scope.commit().await?;
    Ok(life::begin(call, id, duty))
}

pub(super) async fn start_for_guest(call: &Call, targets: Vec<Target>, until: Time) -> Result<Arc<Session>> {
    start(call, PassId::random(), IssuePass { name: "Guest".into(), targets, action: Action::Read, until }, None).await
}

/// The files of a new pass for a program.
fn open(home: &Path, pass: PassId, until: Time) -> io::Result<Listener> {
    marker::create(home, pass, until)?;
    let claimed = Listener::claim(home, pass).and_then(|free| free.ok_or_else(|| io::ErrorKind::AddrInUse.into()));
    claimed.inspect_err(|_| marker::remove(home, pass))
}

/// Serves the member's passes for programs again, after an unlock.
pub(super) async fn resume(call: &Call) -> Result<()> {
    let home = &call.config().home;
    marker::sweep(home);
    let sql =
        sql!("SELECT p.id FROM passes p, me WHERE p.member_id = person AND until > now AND token_hash IS NOT NULL");
    let passes: Vec<(PassId,)> = call.read().await?.query(sql).all().await?;
    for (pass,) in passes.into_iter().filter(|(pass,)| marker::stands(home, *pass)) {
        let duty = match Listener::claim(home, pass)? {
            Some(listener) => Duty::Serve(listener, call.session.working()?),
            None => Duty::StandBy,
        };
        life::begin(call, pass, duty);
    }
    Ok(())
}

/// Only `carrel` has the `mcp` command. Unless it is beside this program, the client is to look for it on its `PATH`.
fn command_line(program: &Path) -> PathBuf {
    let beside = program.with_file_name(format!("carrel{}", std::env::consts::EXE_SUFFIX));
    if beside.is_file() { beside } else { "carrel".into() }
}

pub(crate) async fn issue(call: &Call, request: IssuePass) -> Result<IssuedPass> {
    let (config, id) = (call.config(), PassId::random());
    let token = Token::new(id);
    start(call, id, request, Some(&token)).await?;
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
    let home = &call.config().home;
    let live = rows.into_iter().filter(|row| marker::stands(home, row.0));
    live.map(|(id, name, issuer, action, until, uses, used_at, targets)| {
        let (targets, paused) = (serde_json::from_str(&targets)?, !socket::is_served(home, id));
        Ok(Pass { id, name, issuer, targets, action, until, uses, used_at, paused })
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
    scope.commit().await?;
    marker::remove(&call.config().home, request.pass);
    Ok(())
}

/// Ends the passes of a member whom an administrator shuts out, so that none comes back with them.
pub(super) async fn revoke_all(call: &Call, scope: &mut Scope<'_>, member: MemberId) -> Result<()> {
    let passes: Vec<(PassId,)> =
        scope.query(sql!("SELECT id FROM passes WHERE member_id = ?")).bind(member).all().await?;
    scope.query(sql!("DELETE FROM passes WHERE member_id = ?")).bind(member).run().await?;
    passes.into_iter().for_each(|(pass,)| marker::remove(&call.config().home, pass));
    Ok(())
}

pub(crate) async fn await_end(call: &Call, request: AwaitPass) -> Result<()> {
    let session = call.session.passes().into_iter().find(|session| session.gate.pass() == Some(request.pass));
    let ended = session.ok_or(Fault::missing(words!(noun.pass)))?.ended.clone();
    ended.cancelled().await;
    Ok(())
}
