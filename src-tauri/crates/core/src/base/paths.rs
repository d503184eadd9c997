//! Paths as the database keeps them, and as they are shown.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

pub(crate) fn to_bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

#[cfg(unix)]
pub(crate) fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

#[cfg(not(unix))]
pub(crate) fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// Without the `\\?\` that Windows puts before a canonical path.
pub(crate) fn shown(path: &Path) -> String {
    dunce::simplified(path).to_string_lossy().into()
}

/// Recognises a path after the path itself has been erased.
pub(crate) fn digest(path: &Path) -> Vec<u8> {
    Sha256::digest(to_bytes(path)).to_vec()
}
