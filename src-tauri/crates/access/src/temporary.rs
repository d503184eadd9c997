//! The texts of temporary chats. They stay in the session's memory, and the database holds a number in place of
//! each. `rights.sql` withholds that number as it would the text.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{ConversationId, Scope};

#[derive(Default)]
pub(crate) struct Unsaved(Mutex<HashMap<ConversationId, Vec<String>>>);

impl Unsaved {
    pub(crate) fn texts(&self) -> MutexGuard<'_, HashMap<ConversationId, Vec<String>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Scope<'_> {
    /// Whether the entered conversation is a temporary chat.
    pub fn is_temporary(&self) -> bool {
        self.temporary.is_some()
    }

    /// What to store for a text of the entered conversation.
    pub fn keep(&self, text: &str) -> String {
        let Some(conversation) = self.temporary.filter(|_| !text.is_empty()) else { return text.into() };
        let mut unsaved = self.gate.unsaved.texts();
        let texts = unsaved.entry(conversation).or_default();
        texts.push(text.into());
        (texts.len() - 1).to_string()
    }

    /// Turns what [`keep`](Self::keep) gave back into its text.
    pub fn recall(&self, stored: &mut String) {
        if let Some(conversation) = self.temporary {
            let unsaved = self.gate.unsaved.texts();
            let text = stored.parse().ok().and_then(|number: usize| unsaved.get(&conversation)?.get(number));
            *stored = text.cloned().unwrap_or_default();
        }
    }

    /// Drops the texts of a temporary chat.
    pub fn forget(&self, conversation: ConversationId) {
        self.gate.unsaved.texts().remove(&conversation);
    }
}
