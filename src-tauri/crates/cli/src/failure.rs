//! How a run fails.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use carrel_core::api::Code;
use serde_json::{Value, json};

use crate::output::printable;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Core(#[from] carrel_core::Error),
    #[error("{0}")]
    Usage(String),
    #[error("There is no such {0}.")]
    NotFound(&'static str),
    #[error("There is no workspace yet. Make one with `carrel workspace create NAME`.")]
    NoWorkspace,
    /// A workspace whose key file cannot be read has no name, and may be the one that is meant.
    #[error("No workspace has this name, but the name of one cannot be read: {}", match .0 {
        Code::NewerFormat => "a newer Carrel saved it. Update Carrel.",
        _ => "its key file is damaged. Restore it from a backup.",
    })]
    Nameless(Code),
    #[error("{0}")]
    Invalid(&'static str),
    #[error("{} could not be read: {cause}", path.display())]
    Secret { path: PathBuf, cause: std::io::Error },
    #[error("{failed} of {total} files could not be added.")]
    Files { failed: usize, total: usize },
    #[error("It was cancelled, and no file was written.")]
    Interrupted,
    #[error("Input or output failed: {0}")]
    Io(#[from] std::io::Error),
}

impl Failure {
    pub fn code(&self) -> Code {
        match self {
            Self::Core(error) => error.code(),
            Self::Nameless(code) => *code,
            Self::NotFound(_) | Self::NoWorkspace => Code::NotFound,
            Self::Usage(_) | Self::Invalid(_) | Self::Secret { .. } | Self::Files { .. } => Code::InvalidInput,
            Self::Interrupted => Code::Cancelled,
            Self::Io(_) => Code::Storage,
        }
    }

    pub fn to_json(&self) -> Value {
        json!({ "code": self.code(), "message": self.to_string().trim() })
    }

    pub fn print(&self, json: bool) {
        let hint = match self.code() {
            Code::ConsentNeeded => "\nAdd --consent to `carrel model use`, or run `carrel model consent`.",
            _ => "",
        };
        let line =
            if json { self.to_json().to_string() } else { format!("carrel: {}{hint}", printable(&self.to_string())) };
        // There is nowhere left to report a failure of this.
        let _ = writeln!(std::io::stderr(), "{line}");
    }

    /// Prints it, unless it is only that the reader, such as `head`, has gone.
    pub fn report(self, json: bool) -> ExitCode {
        if !matches!(&self, Self::Io(error) if error.kind() == ErrorKind::BrokenPipe) {
            self.print(json);
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}
