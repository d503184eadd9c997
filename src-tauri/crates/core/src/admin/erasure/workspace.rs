//! Deleting a whole workspace.

use std::sync::Arc;

use carrel_access::NewFile;
use carrel_words::words;

use super::receipts;
use crate::admin::circle::Circle;
use crate::admin::{failed_unlocks, keychain, listing, passphrases};
use crate::base::Sink;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::{Call, Host};

pub(crate) async fn delete(call: &Call, request: DeleteWorkspace) -> Result<Receipt> {
    let mut scope = call.read().await?;
    let mut copies = scope.all_copies().await?;
    scope.require_no_hold().await?;
    let blank = receipts::blank(call, &mut scope).await?;
    drop(scope);
    passphrases::confirm(call, &request.passphrase).await?;

    // What is in the workspace's own folder goes with it.
    let own = call.session.workspace.to_string();
    let is_outside = |copy: &KnownCopy| copy.path.as_ref().is_none_or(|path| !path.contains(&own));
    copies.extend(call.session.gate.sweep_strays().await?.into_iter().filter(is_outside));
    let complete = copies.iter().all(|copy| copy.kind != CopyKind::Stray);
    let Workspace { id, name, .. } = listing::own(call);
    let erased = vec![Erased { item: None, name, desk: None }];
    let receipt = Receipt { time: Time::now(), erased, copies, complete, ..blank };
    // Written first, so that the workspace stays if its receipt cannot be.
    let file = match request.receipt {
        Some(ticket) => Some(receipts::write(call, &receipt, ticket).await?),
        None => None,
    };
    keychain::clear(call.host(), id).await?;
    Circle::of(call.host(), &call.session).await?.part_with(call.host(), id)?;

    call.end_session_by(async { Ok(call.session.gate.delete_workspace(&call.host().workspaces).await?) }).await?;
    call.leave_unaudited();
    file.map(NewFile::finish).transpose().map_err(Fault::Write)?;
    Ok(receipt)
}

pub(crate) async fn discard(host: &Arc<Host>, request: DiscardWorkspace, _: Sink) -> Result<()> {
    let (workspaces, id) = (&host.workspaces, request.workspace);
    let passphrase = request.passphrase.unwrap_or("".into());
    let opening =
        async { workspaces.open(id, workspaces.open_slot(id, request.member.as_deref(), &passphrase.0).await?).await };
    match failed_unlocks::count(host, id, opening.await.map_err(Fault::from)) {
        Ok(gate) => {
            gate.close().await;
            Err(Fault::Invalid(words!(erasure.workspace_opens)))
        }
        Err(fault) if fault.code() == Code::Damaged => {
            keychain::clear(host, id).await?;
            Ok(workspaces.discard(id).await?)
        }
        Err(fault) => Err(fault),
    }
}
