//! Taking keys out of the keychain.

use std::sync::Arc;

use carrel_system::keychain;

use crate::base::api::WorkspaceId;
use crate::base::error::Result;
use crate::session::Host;

/// Has every remembered workspace need its passphrase once, and gives them.
pub(crate) fn pause_all(host: &Arc<Host>) -> Result<Vec<WorkspaceId>> {
    let remembered = host.workspaces.list()?.into_iter().filter(|listing| listing.remembered == Some(true));
    let pause = |id| host.workspaces.set_remembered(id, Some(false)).map(|()| id);
    // One that fails must not spare the rest.
    let paused: Vec<_> = remembered.map(|listing| pause(WorkspaceId(listing.id))).collect();
    Ok(paused.into_iter().collect::<Result<_, _>>()?)
}

pub(crate) async fn remove_entries(workspaces: Vec<WorkspaceId>) {
    for workspace in workspaces {
        if keychain::remove(&workspace.to_string()).await.is_err() {
            tracing::warn!("the keychain could not be reached, so an entry that Carrel no longer uses stays in it");
        }
    }
}
