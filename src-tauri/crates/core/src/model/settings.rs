//! How a workspace's chat model is asked.

use carrel_access::{Scope, sql};
use carrel_words::words;

use crate::base::api::{ChatSettings, GetChatSettings, SetChatSettings};
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::session::Call;

const LONGEST_INSTRUCTIONS: usize = 4000;

pub(crate) async fn read(scope: &mut Scope<'_>) -> Result<ChatSettings> {
    Ok(scope.query(sql!("SELECT instructions, context_tokens, temperature FROM workspace")).one().await?)
}

pub(crate) async fn get(call: &Call, _: GetChatSettings) -> Result<ChatSettings> {
    read(&mut call.read().await?).await
}

pub(crate) async fn set(call: &Call, request: SetChatSettings) -> Result<()> {
    let ChatSettings { instructions, context_tokens, temperature } = request.settings;
    let mut scope = call.write().await?;
    scope.require_admin()?;
    names::at_most(words!(noun.instructions), instructions.trim(), LONGEST_INSTRUCTIONS)?;
    if context_tokens.is_some_and(|tokens| !(1 << 10..=1 << 20).contains(&tokens)) {
        return Err(Fault::Invalid(words!(model.context_size)));
    }
    if !(0.0..=2.0).contains(&temperature) {
        return Err(Fault::Invalid(words!(model.temperature)));
    }
    // No prompt that was laid out under the old settings is carried on.
    let sql = sql!(
        "UPDATE workspace SET instructions = ?, context_tokens = ?, temperature = ?, rights_revision = rights_revision + 1"
    );
    scope.query(sql).bind(instructions.trim()).bind(context_tokens).bind(temperature).run().await?;
    Ok(scope.commit().await?)
}
