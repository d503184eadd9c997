//! What a shell and `man` need to know of the commands. Both come from the definitions that `--help` does.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;

use crate::Arguments;
use crate::failure::Result;

#[derive(Subcommand)]
pub enum Command {
    /// Print the script with which a shell completes Carrel's commands
    Completions { shell: Shell },
    /// Write a man page for each command into a directory
    Man { directory: PathBuf },
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Completions { shell } => {
                // Given standard output itself, the generator would panic when the reader has gone.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "carrel", &mut script);
                io::stdout().write_all(&script)?;
            }
            Self::Man { directory } => {
                std::fs::create_dir_all(&directory)?;
                clap_mangen::generate_to(Arguments::command(), directory)?;
            }
        }
        Ok(())
    }
}
