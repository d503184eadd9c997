//! How a workspace's chat model is asked.

use crate::access::Scope;
use crate::api::{ChatSettings, GetChatSettings, SetChatSettings};
use crate::call::Call;
use crate::error::{Fault, Result};
use crate::names;

const LONGEST_INSTRUCTIONS: usize = 4000;

pub(crate) async fn read(scope: &mut Scope<'_>) -> Result<ChatSettings> {
    // A guest could have the model repeat the instructions, which are no part of their pass.
    let sql =
        "SELECT iif(pass IS NULL, instructions, '') AS instructions, context_tokens, temperature FROM workspace, me";
    scope.query(sql).one().await
}

pub(crate) async fn get(call: &Call, _: GetChatSettings) -> Result<ChatSettings> {
    read(&mut call.read().await?).await
}

pub(crate) async fn set(call: &Call, request: SetChatSettings) -> Result<()> {
    let ChatSettings { instructions, context_tokens, temperature } = request.settings;
    let mut scope = call.write().await?;
    scope.require_admin()?;
    names::at_most("text of the instructions", instructions.trim(), LONGEST_INSTRUCTIONS)?;
    if context_tokens.is_some_and(|tokens| !(1 << 10..=1 << 20).contains(&tokens)) {
        return Err(Fault::Invalid("The context size is from 1,024 to 1,048,576 tokens."));
    }
    if !(0.0..=2.0).contains(&temperature) {
        return Err(Fault::Invalid("The temperature is from 0 to 2."));
    }
    // No prompt that was laid out under the old settings is carried on.
    let sql = "UPDATE workspace SET instructions = ?, context_tokens = ?, temperature = ?, rights_revision = rights_revision + 1";
    scope.query(sql).bind(instructions.trim()).bind(context_tokens).bind(temperature).run().await?;
    scope.commit().await
}
