//! The texts of temporary chats. They stay in the session's memory, and the database holds a number in place of
//! each. `rights.sql` withholds that number as it would the text.

use std::collections::HashMap;
use std::sync::Mutex;

use super::Scope;
use crate::api::ConversationId;
use crate::session::locked;

pub(super) type Unsaved = Mutex<HashMap<ConversationId, Vec<String>>>;

impl Scope<'_> {
    pub(crate) fn is_temporary(&self) -> bool {
        self.temporary.is_some()
    }

    /// What to store for a text of the entered conversation.
    pub(crate) fn keep(&self, text: &str) -> String {
        let Some(conversation) = self.temporary else { return text.into() };
        let mut unsaved = locked(&self.gate.unsaved);
        let texts = unsaved.entry(conversation).or_default();
        texts.push(text.into());
        (texts.len() - 1).to_string()
    }

    /// Turns what [`keep`](Self::keep) gave back into its text.
    pub(crate) fn recall(&self, stored: &mut String) {
        if let Some(conversation) = self.temporary {
            let unsaved = locked(&self.gate.unsaved);
            let text = stored.parse().ok().and_then(|number: usize| unsaved.get(&conversation)?.get(number));
            *stored = text.cloned().unwrap_or_default();
        }
    }

    /// Drops the texts of a temporary chat.
    pub(crate) fn forget(&self, conversation: ConversationId) {
        locked(&self.gate.unsaved).remove(&conversation);
    }
}
