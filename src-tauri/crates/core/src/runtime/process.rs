//! What both of Carrel's programs do as they start.

use std::alloc::System;
use std::process::ExitCode;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use zeroizing_alloc::ZeroAlloc;

/// Wipes each block as it is freed. Libraries copy passphrases, keys and text into buffers that nothing else reaches.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

/// Forbids core dumps. Then, if this process was started as a parser or a model worker, does that job and gives its
/// exit code. Call it first in `main`.
pub fn serve_if_child() -> Option<ExitCode> {
    carrel_system::forbid_core_dumps();
    match std::env::args_os().nth(1)?.to_str()? {
        carrel_extract::PARSER_ARGUMENT => Some(carrel_extract::serve()),
        carrel_models::WORKER_ARGUMENT => Some(carrel_models::serve()),
        _ => None,
    }
}

/// Logs to standard error at the level in `CARREL_LOG`, or warnings by default. Libraries are not heard at any
/// level, and a panic gives its place but not its message: either may quote a user's text.
pub fn init_logging() {
    let level = std::env::var("CARREL_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::WARN);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target("carrel", level)).init();
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(ToString::to_string), "Carrel has hit a bug");
    }));
}
