//! How a run fails.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use carrel_core::api::Code;
use carrel_words::{Words, words};
use serde_json::{Value, json};

use crate::output::printable;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.words())]
pub enum Failure {
    Core(#[from] carrel_core::Error),
    Usage(Words),
    NotFound(Words),
    NoWorkspace,
    /// A workspace whose key file cannot be read has no name, and may be the one that is meant.
    Nameless(Code),
    Invalid(Words),
    Secret {
        path: PathBuf,
        cause: std::io::Error,
    },
    Files {
        failed: usize,
        total: usize,
    },
    /// The command has done all that damage allowed.
    Incomplete(Words),
    Interrupted,
    Io(#[from] std::io::Error),
}

impl Failure {
    pub fn code(&self) -> Code {
        match self {
            Self::Core(error) => error.code(),
            Self::Nameless(code) => *code,
            Self::NotFound(_) | Self::NoWorkspace => Code::NotFound,
            Self::Usage(_) | Self::Invalid(_) | Self::Secret { .. } | Self::Files { .. } => Code::InvalidInput,
            Self::Incomplete(_) => Code::Damaged,
            Self::Interrupted => Code::Cancelled,
            Self::Io(_) => Code::Storage,
        }
    }

    fn words(&self) -> Words {
        match self {
            Self::Core(error) => error.words(),
            Self::Usage(words) | Self::Invalid(words) | Self::Incomplete(words) => words.clone(),
            Self::NotFound(what) => words!(general.not_found, what),
            Self::NoWorkspace => words!(command_line.no_workspace),
            Self::Nameless(Code::NewerFormat) => words!(command_line.nameless_newer),
            Self::Nameless(_) => words!(command_line.nameless_damaged),
            Self::Secret { path, cause } => words!(command_line.secret_unread, path = path.as_path(), cause),
            Self::Files { failed, total } => words!(command_line.files_failed, failed, total),
            Self::Interrupted => words!(command_line.interrupted),
            Self::Io(cause) => words!(command_line.io, cause),
        }
    }

    pub fn to_json(&self) -> Value {
        let (words, message) = (self.words(), self.to_string());
        json!({ "code": self.code(), "message": message.trim(), "key": words.key(), "parameters": words.parameters() })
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
