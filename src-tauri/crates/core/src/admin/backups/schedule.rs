//! Backups that are made unasked, in an administrator's session.

use std::path::Path;
use std::time::Instant;

use carrel_access::{DAY, Scope, sql};
use carrel_words::words;

use crate::admin::listing;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::Call;

/// How long after an attempt has begun the next may, should it fail or be killed.
const RETRY: i64 = 10 * 60_000;

/// Only a clock that was ahead puts the next more than a period away, so that is due now.
pub(crate) async fn read(scope: &mut Scope<'_>) -> Result<Option<BackupSchedule>> {
    let sql = sql!(
        "SELECT backup_directory, backup_days, backups_kept, iif(backup_due > now + backup_days * ?, now, backup_due)
               FROM administration, me WHERE backup_directory IS NOT NULL"
    );
    let row = scope.query(sql).bind(DAY).optional().await?;
    Ok(row.map(|(directory, every_days, keep, next)| BackupSchedule { directory, every_days, keep, next }))
}

pub(crate) async fn set(call: &Call, request: ScheduleBackups) -> Result<()> {
    let mut scope = call.write().await?;
    scope.require_admin()?;
    if request.every_days == 0 {
        store(&mut scope, None).await?;
        return Ok(scope.commit().await?);
    }
    if request.every_days > 365 || !(1..=1000).contains(&request.keep) {
        return Err(Fault::Invalid(words!(backup.schedule)));
    }
    let (directory, next) = match (request.directory, read(&mut scope).await?) {
        (Some(ticket), _) => {
            let path = std::path::absolute(call.files().redeem_one(ticket)?)?;
            let usable = path.to_str().filter(|_| path.is_dir()).map(str::to_owned);
            (usable.ok_or(Fault::Invalid(words!(backup.bad_directory)))?, Time::now())
        }
        (None, Some(before)) => (before.directory, before.next),
        (None, None) => return Err(Fault::Invalid(words!(backup.no_directory))),
    };
    let schedule = BackupSchedule { directory, every_days: request.every_days, keep: request.keep, next };
    store(&mut scope, Some(&schedule)).await?;
    scope.commit().await?;
    call.session.upkeep_due.notify_one();
    Ok(())
}

/// The first backup is made at its `next`, or after one period if that is sooner.
pub(crate) async fn store(scope: &mut Scope<'_>, schedule: Option<&BackupSchedule>) -> Result<()> {
    scope.require_admin()?;
    let Some(BackupSchedule { directory, every_days, keep, next }) = schedule else {
        scope.query(sql!("UPDATE workspace SET backup_directory = NULL, backup_failure = NULL")).run().await?;
        return Ok(());
    };
    let sql = sql!(
        "UPDATE workspace SET backup_directory = ?, backup_days = ?, backups_kept = ?,
                   backup_due = min(?, (SELECT now FROM me) + ?)"
    );
    scope
        .query(sql)
        .bind(directory)
        .bind(every_days)
        .bind(keep)
        .bind(next)
        .bind(i64::from(*every_days) * DAY)
        .run()
        .await?;
    Ok(())
}

pub(crate) async fn run_if_due(call: &Call) -> Result<()> {
    let is_due = |schedule: &BackupSchedule| schedule.next <= Time::now();
    if read(&mut call.read().await?).await?.filter(is_due).is_none() {
        return Ok(());
    }
    let mut scope = call.write().await?;
    // Another session may have come first.
    let Some(schedule) = read(&mut scope).await?.filter(is_due) else { return Ok(()) };
    scope.query(sql!("UPDATE workspace SET backup_due = (SELECT now FROM me) + ?")).bind(RETRY).run().await?;
    scope.commit().await?;

    let (step, started) = (call.step("backup_job"), Instant::now());
    let moment = jiff::Timestamp::now().strftime("%F %H%M%S");
    let (directory, name) = (Path::new(&schedule.directory), safe_file_name(&listing::own(call).name));
    let numbers = (1..).map(|number| if number == 1 { String::new() } else { format!(" ({number})") });
    let mut paths = numbers.map(|number| directory.join(format!("{name} {moment}{number}.carrel-backup")));
    let file = call.files().create_at(&paths.find(|path| !path.exists()).unwrap_or_default(), false);
    let result = async { super::write(&step, call.session.gate.note_partial(file?).await, true).await }.await;
    step.audit(&result, started).await;

    let failure = result.as_ref().err().map(|fault| fault.words().to_stored());
    let mut scope = call.write().await?;
    let sql = sql!(
        "UPDATE workspace SET backup_failure = ?, backup_due = iif(?, (SELECT now FROM me) + backup_days * ?, backup_due)"
    );
    scope.query(sql).bind(failure).bind(result.is_ok()).bind(DAY).run().await?;
    if result.is_ok() && scope.require_no_hold().await.is_ok() && !super::has_news_of_loss(&mut scope).await? {
        prune(&mut scope, schedule.keep).await?;
    }
    scope.commit().await?;
    call.announce(Event::Changed { workspace: call.session.workspace });
    result.map(drop)
}

/// Removes the older scheduled backups. One on a drive that is not plugged in stays known.
async fn prune(scope: &mut Scope<'_>, keep: u32) -> Result<()> {
    let sql = sql!("SELECT id, path, digest FROM backups WHERE scheduled ORDER BY id DESC LIMIT -1 OFFSET ?");
    for (id, path, digest) in scope.query(sql).bind(keep).all::<(i64, String, _)>().await? {
        let is_gone = match super::is_there(&path, digest) {
            true => tokio::fs::remove_file(&path).await.is_ok(),
            false => Path::new(&path).parent().is_some_and(Path::is_dir),
        };
        if is_gone {
            scope.query(sql!("DELETE FROM copies WHERE id = ?")).bind(id).run().await?;
        }
    }
    Ok(())
}
