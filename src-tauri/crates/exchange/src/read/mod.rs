//! Reads an export. `container` finds its files, `stream` cuts each into records, a module for each product makes a
//! record into a draft, and `tree` makes the draft into a conversation.

mod carrel;
mod chatgpt;
mod claude;
mod container;
mod fields;
mod jan;
mod open_webui;
mod stream;
mod tree;

use std::ops::ControlFlow;
use std::path::Path;

use crate::{Conversation, Error, Source};

/// The most JSON that one conversation may take up, since it is held in memory whole.
pub(crate) const MAX_CONVERSATION_BYTES: usize = 100_000_000;

/// Calls `each` for every conversation in a zip, folder or JSON file, until it breaks. One without text has no
/// messages. A fault can show after some conversations have been handed over.
///
/// In what `each` gets, a parent stands before its children, siblings are oldest first, roles alternate along each
/// path, every message has text or is withheld, spans lie within the text, and no citation number stands twice in a
/// message. `head` is set if there are messages.
pub fn read(path: &Path, mut each: impl FnMut(Source, Conversation) -> ControlFlow<()>) -> Result<(), Error> {
    let mut sink = Sink { each: &mut each, count: 0, doubt: None, parts: Vec::new() };
    match container::read(path, &mut sink) {
        Err(Halt::Failed(error)) => Err(error),
        Ok(()) if sink.count == 0 => Err(sink.doubt.unwrap_or(Error::NotAnExport)),
        Ok(()) | Err(Halt::Stopped) => Ok(()),
    }
}

/// Where conversations go.
struct Sink<'a> {
    each: &'a mut dyn FnMut(Source, Conversation) -> ControlFlow<()>,
    count: usize,
    /// The first fault in a file that may be no part of the export. It is told if nothing else is found.
    doubt: Option<Error>,
    /// The files that a manifest has listed.
    parts: Vec<String>,
}

impl Sink<'_> {
    fn send(&mut self, source: Source, conversation: Conversation) -> Result<(), Halt> {
        self.count += 1;
        if (self.each)(source, conversation).is_break() { Err(Halt::Stopped) } else { Ok(()) }
    }
}

/// Why reading ends early.
enum Halt {
    Stopped,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}
