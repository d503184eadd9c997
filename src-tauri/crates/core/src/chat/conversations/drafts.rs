//! What a member has typed and not sent.

use carrel_access::{Scope, sql};
use carrel_words::words;

use crate::base::api::{ReadDraft, SaveDraft};
use crate::base::error::Result;
use crate::base::names;
use crate::session::Call;

/// More than a question may be, so that one which is refused as too long is still kept.
const LONGEST_DRAFT: usize = 1_000_000;

/// Removes the draft of the entered conversation or, outside one, that of the next new conversation.
pub(crate) async fn clear(scope: &mut Scope<'_>) -> Result<()> {
    scope.query(sql!("DELETE FROM drafts WHERE rowid IN (SELECT row FROM drafts)")).run().await?;
    Ok(())
}

pub(crate) async fn save(call: &Call, request: SaveDraft) -> Result<()> {
    // The log would otherwise show each pause in a member's typing.
    call.leave_unaudited();
    names::at_most(words!(noun.draft), &request.text, LONGEST_DRAFT)?;
    let mut scope = call.write_in(request.conversation).await?;
    clear(&mut scope).await?;
    if !request.text.is_empty() && !scope.is_temporary() {
        scope
            .query(sql!("INSERT INTO drafts SELECT id, conversation, sealed(?, 'drafts.text', id, conversation) FROM me WHERE pass IS NULL"))
            .bind(request.text)
            .run()
            .await?;
    }
    Ok(scope.commit().await?)
}

pub(crate) async fn read(call: &Call, request: ReadDraft) -> Result<String> {
    let draft = call.read_in(request.conversation).await?.query(sql!("SELECT text FROM drafts")).optional().await?;
    Ok(draft.map(|(text,)| text).unwrap_or_default())
}
