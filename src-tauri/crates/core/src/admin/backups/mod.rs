//! Backing a workspace up, and restoring one.

pub(crate) mod schedule;

use std::io::Read;
use std::sync::Arc;

use carrel_access::{BackupSecret, Label, Location, Mend, NewFile, Scope, sql};
use carrel_words::words;
use sha2::{Digest, Sha256};

use crate::admin::listing;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::stored_words;
use crate::base::{Sink, names};
use crate::library::copies;
use crate::session::{Call, Host};

pub(crate) async fn back_up(call: &Call, request: BackUp) -> Result<Backup> {
    call.read().await?.require_admin()?;
    write(call, call.begin_file(request.ticket).await?, false).await
}

async fn write(call: &Call, file: NewFile, is_scheduled: bool) -> Result<Backup> {
    // It is known from before it holds anything, so that neither a crash nor an erasure meanwhile can miss it.
    let Location { directory, name } = copies::located(file.path());
    let mut scope = call.write().await?;
    if file.path().exists() {
        scope.require_no_hold().await?;
    }
    let sql =
        sql!("INSERT INTO copies (kind, directory, name, scheduled, member_id) SELECT 'backup', ?, ?, ?, id FROM me");
    let id = scope.query(sql).bind(&directory).bind(&name).bind(is_scheduled).insert().await?;
    scope.commit().await?;

    let writing = async {
        match call.session.gate.back_up(&file).await {
            Err(error) if error.is_damage() && call.mend(Mend::AtAnyCost).await? => {
                call.session.gate.back_up(&file).await?
            }
            written => written?,
        }
        if file.path().exists() && has_news_of_loss(&mut call.read().await?).await? {
            return Err(Fault::Damaged(words!(damage.keeps_backup)));
        }
        tokio::task::spawn_blocking(|| file.finish()).await?.map_err(Fault::Write)
    };
    let (written, time, path) = (writing.await, Time::now(), format!("{directory}{name}"));
    let digest = tokio::task::spawn_blocking(move || digest(&path)).await?;
    let recording = async {
        let mut scope = call.write().await?;
        if written.is_ok() {
            let sql = sql!("DELETE FROM copies WHERE item IS NULL AND directory = ? AND name = ? AND id <> ?");
            scope.query(sql).bind(&directory).bind(&name).bind(id).run().await?;
            scope
                .query(sql!("UPDATE copies SET time = ?, digest = ? WHERE id = ?"))
                .bind(time)
                .bind(digest)
                .bind(id)
                .run()
                .await?;
        } else {
            scope.query(sql!("DELETE FROM copies WHERE id = ?")).bind(id).run().await?;
        }
        Ok(scope.commit().await?)
    };
    let recorded = recording.await;
    written.and(recorded).map(|()| Backup { path: directory + &name, time, is_there: true })
}

/// Until a repair has named what is lost, an older backup may be all that still has it.
async fn has_news_of_loss(scope: &mut Scope<'_>) -> Result<bool> {
    Ok(scope.query(sql!("SELECT 1 FROM losses WHERE NOT is_told LIMIT 1")).exists().await?)
}

/// Of a file's start, in which no two backups are alike.
fn digest(path: &str) -> Option<Vec<u8>> {
    let (mut start, file) =
        (Vec::new(), std::fs::metadata(path).ok()?.is_file().then(|| std::fs::File::open(path))?.ok()?);
    file.take(1 << 16).read_to_end(&mut start).ok()?;
    Some(Sha256::digest(start).to_vec())
}

/// Of a backup that format 1 made, only the name is known.
fn is_there(path: &str, expected: Option<Vec<u8>>) -> bool {
    digest(path).is_some_and(|found| expected.is_none_or(|expected| expected == found))
}

/// The last one made first, whatever the clock said.
pub(super) async fn known(scope: &mut Scope<'_>) -> Result<Vec<Backup>> {
    let rows = scope.query(sql!("SELECT path, time, digest FROM backups ORDER BY id DESC")).all().await?;
    let backup = |(path, time, digest): (String, _, _)| Backup { is_there: is_there(&path, digest), path, time };
    Ok(tokio::task::spawn_blocking(move || rows.into_iter().map(backup).collect()).await?)
}

pub(crate) async fn describe(call: &Call, _: DescribeBackups) -> Result<Backups> {
    let mut scope = call.read().await?;
    scope.require_admin()?;
    let (failure,) = scope.query(sql!("SELECT backup_failure FROM administration")).one().await?;
    let (failure, failure_words) = stored_words::one(failure);
    Ok(Backups { schedule: schedule::read(&mut scope).await?, failure, failure_words, known: known(&mut scope).await? })
}

pub(super) fn secret(key: &BackupKey) -> BackupSecret<'_> {
    match key {
        BackupKey::Passphrase { member, passphrase } => {
            BackupSecret::Passphrase { member: member.as_deref(), passphrase: &passphrase.0 }
        }
        BackupKey::RecoveryKey { recovery_key } => BackupSecret::RecoveryKey(&recovery_key.0),
    }
}

pub(crate) async fn restore(host: &Arc<Host>, request: RestoreWorkspace, _: Sink) -> Result<Workspace> {
    let name = request.name.map(|name| names::name(words!(noun.workspace_name), &name)).transpose()?;
    let relabel = |label: Label| Label { name: name.unwrap_or(label.name), colour: label.colour };
    let path = host.files.peek_one(request.ticket)?;
    let file = std::fs::File::open(&path).map_err(Fault::Read)?;
    let id = host.workspaces.restore(file, copies::located(&path), secret(&request.key), relabel).await?;
    drop(host.files.redeem(request.ticket));
    Ok(listing::shown(host.workspaces.describe(id)))
}
