//! What anyone at this computer can see of a workspace.

use carrel_access::Listing;

use crate::base::api::{Colour, Remembered, Workspace, WorkspaceId};
use crate::base::error::Fault;
use crate::session::Call;

pub(super) fn shown(listing: Listing) -> Workspace {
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
            let problem = Some(Fault::from(error).code());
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

pub(super) fn own(call: &Call) -> Workspace {
    shown(call.host().workspaces.describe(call.session.workspace))
}
