//! Creating, unlocking, recovering and looking after a workspace.

use carrel_vault::{KeyPair, Label, Listing, name_key};

use crate::access::{Credentials, Gate};
use crate::api::*;
use crate::call::Call;
use crate::error::{Fault, Result};
use crate::locking::keychain;
use crate::session::Session;
use crate::{App, Sink, names};

const COLOURS: [Colour; 8] = [
    Colour::Teal,
    Colour::Violet,
    Colour::Amber,
    Colour::Blue,
    Colour::Pink,
    Colour::Green,
    Colour::Red,
    Colour::Slate,
];

fn label(name: &str, colour: Colour) -> Result<Label> {
    let colour = serde_json::from_value(serde_json::to_value(colour)?)?;
    Ok(Label { name: names::name("workspace's name", name)?, colour })
}

pub(crate) fn shown(listing: Listing) -> Workspace {
    let id = WorkspaceId(listing.id);
    match listing.contents {
        Ok((label, members)) => {
            let colour = serde_json::from_value(label.colour.into()).unwrap_or_default();
            // A crash while a member is added can leave the mark behind, and it then counts for nothing.
            let remembered = match listing.remembered.filter(|_| members == 1) {
                None => Remembered::No,
                Some(true) => Remembered::Yes,
                Some(false) => Remembered::Paused,
            };
            Workspace { id, name: label.name, colour, shared: members > 1, remembered, problem: None }
        }
        Err(error) => {
            let problem = Some(Fault::Vault(error).code());
            Workspace {
                id,
                name: String::new(),
                colour: Colour::Slate,
                shared: false,
                remembered: Remembered::No,
                problem,
            }
        }
    }
}

pub(crate) async fn list(app: &App, _: ListWorkspaces, _: Sink) -> Result<Vec<Workspace>> {
    let mut workspaces: Vec<Workspace> = app.vault().list()?.into_iter().map(shown).collect();
    if let Some(visited) = app.visit().map(|visit| visit.workspace) {
        workspaces.retain(|workspace| workspace.id == visited);
    }
    workspaces.sort_by_cached_key(|workspace| (workspace.problem.is_some(), name_key(&workspace.name), workspace.id));
    Ok(workspaces)
}

/// Unlike an unlock, this outlives a lock of the screen meanwhile: there is nothing to read yet, and the recovery key
/// would never be seen.
pub(crate) async fn create(app: &App, request: CreateWorkspace, sink: Sink) -> Result<Created> {
    let others = list(app, ListWorkspaces {}, sink).await?;
    let least_used =
        COLOURS.into_iter().min_by_key(|colour| others.iter().filter(|other| other.colour == *colour).count());
    let label = label(&request.name, request.colour.or(least_used).unwrap_or_default())?;
    let member = names::name("member's name", request.member.as_deref().unwrap_or("owner"))?;
    let credentials = Credentials::new(&request.passphrase).await?;
    let (id, recovery_key) = (WorkspaceId::random(), KeyPair::generate());
    let gate = Gate::found(&app.vault(), (id, label), (member, credentials), &recovery_key).await?;
    let handle = Session::start(app, id, gate, "create_workspace").await?;
    Ok(Created { id, handle, recovery_key: Secret(recovery_key.private_key()) })
}

pub(crate) async fn unlock(app: &App, request: Unlock, _: Sink) -> Result<Handle> {
    app.unless_locked(open(app, request)).await
}

async fn open(app: &App, request: Unlock) -> Result<Handle> {
    let key_pair = app.vault().open_slot(request.workspace.0, request.member.as_deref(), &request.passphrase.0).await?;
    let gate = Gate::open(&app.vault(), request.workspace, key_pair.clone()).await?;
    keychain::renew(app, request.workspace, &key_pair).await;
    Session::start(app, request.workspace, gate, "unlock").await
}

pub(crate) async fn recover(app: &App, request: Recover, _: Sink) -> Result<Handle> {
    app.unless_locked(reset_and_open(app, request)).await
}

async fn reset_and_open(app: &App, request: Recover) -> Result<Handle> {
    let key = KeyPair::from_recovery_key(&request.recovery_key.0)?;
    let credentials = Credentials::new(&request.new_passphrase).await?;
    let key_pair = credentials.key_pair.clone();
    let gate = Gate::recover(&app.vault(), request.workspace, key, credentials).await?;
    keychain::renew(app, request.workspace, &key_pair).await;
    Session::start(app, request.workspace, gate, "recover").await
}

pub(crate) fn own(call: &Call) -> Workspace {
    shown(call.app.vault().describe(call.session.workspace.0))
}

pub(crate) async fn describe(call: &Call, _: DescribeSession) -> Result<SessionInfo> {
    let sql = "SELECT m.id, iif(pass IS NULL, m.name, ''), me.is_admin, person IS w.recovery_member,
                   m.must_change_passphrase AND pass IS NULL
               FROM me JOIN members m USING (id), workspace w";
    let (member, name, is_admin, holds_recovery_key, must_change_passphrase) =
        call.read().await?.query(sql).one().await?;
    Ok(SessionInfo { workspace: own(call), member, name, is_admin, holds_recovery_key, must_change_passphrase })
}

pub(crate) async fn update(call: &Call, request: UpdateWorkspace) -> Result<()> {
    call.read().await?.require_admin()?;
    let before = own(call);
    let label = label(request.name.as_deref().unwrap_or(&before.name), request.colour.unwrap_or(before.colour))?;
    call.app.vault().relabel(before.id.0, label).await?;
    call.app.announce(Event::Changed { workspace: before.id });
    Ok(())
}
