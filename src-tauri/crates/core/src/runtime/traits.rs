//! What the list of operations says of each, besides its types. None has a default, so none can be left out.

use serde::Serialize;

/// What its response holds, which decides how long the window may show it unchecked.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Gives {
    /// Text of a document, or derived text. After a change of rights it is taken down unless it is confirmed at once.
    Text,
    /// A drawn page. It never changes, and is shown only under text that is checked again in its stead.
    Page,
    /// Names without text, and perhaps so many that reading them outlasts the pause between an import's changes.
    List,
    /// Anything else.
    Data,
}

/// Whether its request or response can hold a passphrase, password, key or token. The window encrypts those on their
/// way to the shell.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Travels {
    Sealed,
    Plain,
}

/// Who may call it. `access` narrows a guest's calls to their pass as well.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Suits {
    Members,
    Guests,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Traits {
    pub gives: Gives,
    pub travels: Travels,
    pub suits: Suits,
}
