//! Paths as the database keeps them, and as they are shown.

use std::path::Path;

pub(crate) use carrel_access::{path_from_bytes as from_bytes, path_to_bytes as to_bytes};
use sha2::{Digest, Sha256};

/// Without the `\\?\` that Windows puts before a canonical path.
pub(crate) fn shown(path: &Path) -> String {
    dunce::simplified(path).to_string_lossy().into()
}

/// Recognises a path after the path itself has been erased.
pub(crate) fn digest(path: &Path) -> Vec<u8> {
    Sha256::digest(to_bytes(path)).to_vec()
}
