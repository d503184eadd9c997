//! `carrel`: the command line. Each run unlocks a session, does its work, and locks.

mod client;
mod commands;
mod failure;
mod output;
mod progress;
mod reference;
mod secrets;
mod warnings;

use std::path::PathBuf;
use std::process::ExitCode;

use carrel_words::Words;
use clap::{Args, Parser, Subcommand};

use crate::client::Client;
use crate::commands::Command;
use crate::failure::Failure;

/// A private assistant that answers from your documents, and keeps each client apart.
#[derive(Parser)]
#[command(name = "carrel", version)]
struct Arguments {
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: Task,
}

#[derive(Subcommand)]
enum Task {
    #[command(flatten)]
    Work(Box<Command>),
    #[command(flatten)]
    Reference(reference::Command),
}

#[derive(Args)]
#[command(next_help_heading = "Session")]
struct Options {
    /// The workspace; it may be left out when there is one
    #[arg(long, global = true, value_name = "NAME")]
    workspace: Option<String>,
    /// Who you are in it; by default, its creator
    #[arg(long, global = true, value_name = "NAME", id = "acting_member")]
    member: Option<String>,
    /// Read the passphrase from this file instead of asking for it
    #[arg(long, global = true, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,
    /// Print JSON, for scripts
    #[arg(long, global = true)]
    json: bool,
}

fn main() -> ExitCode {
    if let Some(code) = carrel_core::serve_if_child() {
        return code;
    }
    carrel_core::init_logging();
    match Arguments::try_parse() {
        Ok(Arguments { options, command }) => {
            let json = options.json;
            let outcome = match command {
                Task::Work(command) => run(options, *command),
                Task::Reference(command) => command.run(),
            };
            outcome.map_or_else(|failure| failure.report(json), |()| ExitCode::SUCCESS)
        }
        Err(error) if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") => {
            Failure::Usage(Words::plain(error.to_string().trim())).report(true)
        }
        Err(error) => error.exit(),
    }
}

fn run(options: Options, command: Command) -> Result<(), Failure> {
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(async {
        let client = Client::new(options)?;
        let result = command.run(&client).await;
        if result.is_ok() {
            client.run_upkeep().await;
        }
        client.warn().await;
        client.app.lock_all().await;
        result
    });
    // A read of standard input that is still waiting must not hold up the exit.
    runtime.shutdown_background();
    result
}
