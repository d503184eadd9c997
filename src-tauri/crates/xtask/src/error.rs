//! Why a task stopped.

use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::{fmt, io};

use crate::package::Lack;

#[derive(Debug)]
pub enum Error {
    Start {
        command: String,
        cause: io::Error,
    },
    Failed {
        command: String,
        status: ExitStatus,
    },
    File {
        path: PathBuf,
        cause: io::Error,
    },
    /// What the system lacks, each with its Debian package.
    Missing(Vec<(&'static str, &'static str)>),
    NoTool {
        program: &'static str,
        variable: &'static str,
    },
    OldNode {
        found: String,
        needed: (u32, u32),
    },
    NoHome,
    /// Something that a package needs is not in the folder that it is taken from.
    Absent {
        what: String,
        folder: PathBuf,
    },
    UnreadableCode(PathBuf),
    Lacks(Vec<Lack>),
    NoVulkan,
    SignCommand,
}

/// Names the file of a failure.
pub trait At<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T, Error> {
        self.map_err(|cause| Error::File { path: path.as_ref().to_owned(), cause })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start { command, cause } => write!(formatter, "`{command}` could not be started: {cause}"),
            Self::Failed { command, status } => write!(formatter, "`{command}` failed ({status})"),
            Self::File { path, cause } => write!(formatter, "{}: {cause}", path.display()),
            Self::Missing(needs) => {
                write!(formatter, "install these with your system's package manager, then try again:")?;
                needs.iter().try_for_each(|(name, package)| write!(formatter, "\n  {name} (Debian calls it {package})"))
            }
            Self::NoTool { program, variable } => {
                write!(formatter, "{program} is missing; put it or micromamba on the PATH, or name it in {variable}")
            }
            Self::OldNode { found, needed: (major, minor) } => {
                write!(formatter, "Carrel needs Node.js {major}.{minor} or later on the PATH, and found {found}")
            }
            Self::NoHome => write!(formatter, "there is no home folder for the test models; set CARREL_MODELS"),
            Self::Absent { what, folder } => write!(formatter, "there is no {what} in {}", folder.display()),
            Self::UnreadableCode(file) => {
                write!(formatter, "{} is damaged, or not code for one 64-bit processor", file.display())
            }
            Self::Lacks(lacks) => {
                write!(
                    formatter,
                    "the package lacks these; pack each, or list it in loading.rs if the system has it:"
                )?;
                lacks.iter().try_for_each(|lack| write!(formatter, "\n  {}, for {}", lack.library, lack.file.display()))
            }
            Self::NoVulkan => {
                write!(formatter, "there is no Vulkan SDK; set VULKAN_SDK to LunarG's, or on Linux install micromamba")
            }
            Self::SignCommand => {
                write!(formatter, "WINDOWS_SIGN_COMMAND needs a program, the word %1 for the file, and paired quotes")
            }
        }
    }
}
