//! Backing a workspace up, and restoring one.

pub(crate) mod check;
pub(crate) mod schedule;

use std::path::Path;

use carrel_vault::Label;

use crate::access::{Gate, Scope};
use crate::api::*;
use crate::call::Call;
use crate::erasure::copies;
use crate::error::{Fault, Result};
use crate::{App, Sink, names, workspaces};

pub(crate) async fn back_up(call: &Call, request: BackUp) -> Result<Backup> {
    call.read().await?.require_admin()?;
    write(call, &call.app.redeem_one(request.ticket)?, false).await
}

async fn write(call: &Call, path: &Path, is_scheduled: bool) -> Result<Backup> {
    let file = call.app.new_file(path)?;
    // It is known from before it holds anything, so that neither a crash nor an erasure meanwhile can miss it.
    let (directory, name) = copies::located(file.path());
    let mut scope = call.write().await?;
    if file.path().exists() {
        scope.require_no_hold().await?;
    }
    let sql = "INSERT INTO copies (kind, directory, name, scheduled, member_id) SELECT 'backup', ?, ?, ?, id FROM me RETURNING id";
    let (id,): (i64,) = scope.query(sql).bind(&directory).bind(&name).bind(is_scheduled).one().await?;
    scope.commit().await?;

    let writing = async {
        call.session.gate.back_up(&file).await?;
        tokio::task::spawn_blocking(|| file.finish()).await?.map_err(Fault::Write)
    };
    let (written, time) = (writing.await, Time::now());
    let recording = async {
        let mut scope = call.write().await?;
        if written.is_ok() {
            let sql = "DELETE FROM copies WHERE item IS NULL AND directory = ? AND name = ? AND id <> ?";
            scope.query(sql).bind(&directory).bind(&name).bind(id).run().await?;
            scope.query("UPDATE copies SET time = ? WHERE id = ?").bind(time).bind(id).run().await?;
        } else {
            scope.query("DELETE FROM copies WHERE id = ?").bind(id).run().await?;
        }
        scope.commit().await
    };
    let recorded = recording.await;
    written.and(recorded).map(|()| Backup { path: directory + &name, time })
}

async fn known(scope: &mut Scope<'_>) -> Result<Vec<Backup>> {
    let rows = scope.query("SELECT path, time FROM backups ORDER BY time DESC").all().await?;
    Ok(rows.into_iter().map(|(path, time)| Backup { path, time }).collect())
}

pub(crate) async fn describe(call: &Call, _: DescribeBackups) -> Result<Backups> {
    let mut scope = call.read().await?;
    scope.require_admin()?;
    let (failure,) = scope.query("SELECT backup_failure FROM workspace").one().await?;
    Ok(Backups { schedule: schedule::read(&mut scope).await?, failure, known: known(&mut scope).await? })
}

pub(crate) async fn restore(app: &App, request: RestoreWorkspace, _: Sink) -> Result<Workspace> {
    let name = request.name.map(|name| names::name("workspace's name", &name)).transpose()?;
    let relabel = |label: Label| Label { name: name.unwrap_or(label.name), colour: label.colour };
    let id = Gate::restore(&app.vault(), &app.peek_one(request.ticket)?, &request.key, relabel).await?;
    drop(app.redeem(request.ticket));
    Ok(workspaces::shown(app.vault().describe(id.0)))
}
