//! Choosing the workspaces that one unlock opens, and giving them all one setting.

use carrel_access::{Gate, Linked, sql};
use carrel_words::words;
use tokio_util::sync::CancellationToken;

use super::backups::schedule;
use super::circle::Circle;
use super::{keychain, listing, opening, passphrases};
use crate::base::Sink;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::{Call, Session};

pub(crate) async fn list(call: &Call, _: ListLinked) -> Result<Vec<Workspace>> {
    call.read().await?;
    let others = Circle::of(call.host(), &call.session).await?.others;
    let shown =
        others.iter().map(|other| listing::shown(call.host().workspaces.describe(WorkspaceId(other.workspace))));
    Ok(shown.collect())
}

/// Whoever chose the passphrase would have all the others.
async fn require_own_passphrase(gate: &Gate, name: &str) -> Result<()> {
    let sql = sql!("SELECT 1 FROM members WHERE id = (SELECT id FROM me) AND must_change_passphrase");
    match gate.read().await?.query(sql).exists().await? {
        true => Err(Fault::Invalid(words!(linking.borrowed_passphrase, name))),
        false => Ok(()),
    }
}

/// With those that already open with it.
async fn circle_of(call: &Call, other: &Unlock) -> Result<Circle> {
    let (host, id) = (call.host(), other.workspace);
    let name = listing::shown(host.workspaces.describe(id)).name;
    let key_pair = passphrases::open_slot(host, other).await.map_err(|fault| match fault.code() {
        Code::WrongPassphrase => Fault::OtherPassphrase(words!(linking.wrong_passphrase, name = name.as_str())),
        _ => fault,
    })?;
    let gate = host.workspaces.open(id, key_pair).await?;
    let circle = async { require_own_passphrase(&gate, &name).await.and(Circle::behind(host, id, &gate).await) }.await;
    gate.close().await;
    circle
}

pub(crate) async fn link(call: &Call, request: LinkWorkspaces) -> Result<()> {
    passphrases::confirm(call, &request.passphrase).await?;
    require_own_passphrase(&call.session.gate, &listing::own(call).name).await?;
    let (host, mut circle) = (call.host(), Circle::of(call.host(), &call.session).await?);
    for other in &request.others {
        if other.workspace == call.session.workspace {
            return Err(Fault::Invalid(words!(linking.itself)));
        }
        for linked in Box::pin(circle_of(call, other)).await?.all() {
            if linked.workspace != circle.own.workspace {
                circle.others.retain(|known| known.workspace != linked.workspace);
                circle.others.push(linked.clone());
            }
        }
    }
    keychain::clear_if_shared(host, &circle).await?;
    circle.save(host)?;
    opening::open_linked(host, &call.session).await;
    Ok(())
}

pub(crate) async fn unlink(call: &Call, request: UnlinkWorkspace) -> Result<()> {
    call.read().await?;
    let circle = Circle::of(call.host(), &call.session).await?;
    if !circle.workspaces().contains(&request.workspace) {
        return Err(Fault::missing(words!(noun.workspace)));
    }
    circle.part_with(call.host(), request.workspace)
}

enum Setting {
    Backups(Option<BackupSchedule>),
    Model(Option<String>),
}

pub(crate) async fn apply(call: &Call, request: ApplyToLinked) -> Result<Vec<Applied>> {
    let mut scope = call.read().await?;
    scope.require_admin()?;
    let setting = match request.setting {
        LinkedSetting::Backups => {
            Setting::Backups(schedule::read(&mut scope).await?.map(|own| BackupSchedule { next: Time::now(), ..own }))
        }
        LinkedSetting::Model => Setting::Model(scope.model_choice().await?),
    };
    drop(scope);
    let mut outcomes = Vec::new();
    for other in Circle::of(call.host(), &call.session).await?.others {
        let workspace = listing::shown(call.host().workspaces.describe(WorkspaceId(other.workspace)));
        let problem = Box::pin(apply_to(call, other, &setting)).await.err().map(|fault| fault.code());
        outcomes.push(Applied { workspace, problem });
    }
    Ok(outcomes)
}

/// In a session of its own, which has the rights and the audit log of that workspace.
async fn apply_to(call: &Call, other: Linked, setting: &Setting) -> Result<()> {
    let (host, workspace) = (call.host(), WorkspaceId(other.workspace));
    let session =
        Session::new(workspace, host.workspaces.open(workspace, other.key_pair).await?, CancellationToken::new());
    let there = Call::new(host, session.clone(), "apply_to_linked", Sink::default());
    let applying = there.perform(async {
        let mut scope = there.write().await?;
        match setting {
            Setting::Backups(wanted) => schedule::store(&mut scope, wanted.as_ref()).await?,
            Setting::Model(choice) => scope.choose_model(choice.clone()).await?,
        }
        Ok(scope.commit().await?)
    });
    let applied = applying.await;
    session.close().await;
    host.all_sessions().iter().filter(|open| open.workspace == workspace).for_each(|open| open.upkeep_due.notify_one());
    host.announce(Event::Changed { workspace });
    applied
}
