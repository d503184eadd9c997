//! Deleting a whole workspace.

use carrel_vault::NewFile;

use super::receipts;
use crate::access::Gate;
use crate::api::*;
use crate::call::Call;
use crate::error::{Fault, Result};
use crate::locking::keychain;
use crate::{App, Sink, people, workspaces};

pub(crate) async fn delete(call: &Call, request: DeleteWorkspace) -> Result<Receipt> {
    let mut scope = call.read().await?;
    let copies = scope.all_copies().await?;
    scope.require_no_hold().await?;
    drop(scope);
    people::confirm(call, &request.passphrase).await?;

    let Workspace { id, name, .. } = workspaces::own(call);
    let erased = vec![Erased { item: None, name }];
    let receipt = Receipt { time: Time::now(), erased, derived: None, copies, complete: true };
    // Written first, so that the workspace stays if its receipt cannot be.
    let file = request.receipt.map(|ticket| receipts::write(call, &receipt, ticket)).transpose()?;
    keychain::clear(&call.app, id).await?;

    call.end_session_by(call.session.gate.delete_workspace(&call.app.vault())).await?;
    call.leave_unaudited();
    file.map(NewFile::finish).transpose().map_err(Fault::Write)?;
    Ok(receipt)
}

pub(crate) async fn discard(app: &App, request: DiscardWorkspace, _: Sink) -> Result<()> {
    let (vault, id) = (app.vault(), request.workspace);
    let passphrase = request.passphrase.unwrap_or("".into());
    let opening =
        async { Gate::open(&vault, id, vault.open_slot(id.0, request.member.as_deref(), &passphrase.0).await?).await };
    match opening.await {
        Ok(gate) => {
            gate.close().await;
            Err(Fault::Invalid("This workspace opens. Unlock it to delete it."))
        }
        Err(fault) if fault.code() == Code::Damaged => {
            keychain::clear(app, id).await?;
            Ok(vault.delete(id.0).await?)
        }
        Err(fault) => Err(fault),
    }
}
