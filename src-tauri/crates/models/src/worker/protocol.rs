//! What travels over the worker's pipes: postcard frames, each after its length in four bytes.

use std::{ffi::OsString, io};

use serde::{Deserialize, Serialize};

use crate::{
    Device, Finish, Message, Options, WorkerFault,
    template::{Dialect, Toolbox},
};

/// Far more text than any context holds.
pub(super) const MAX_FRAME_BYTES: usize = 16 << 20;

pub(super) type CallId = u64;

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Start(CallId, Job),
    Cancel(CallId),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    /// Unlike a path, an `OsString` serialises even if it is not Unicode.
    pub file: OsString,
    /// The size that the user chose for a chat model's context.
    pub context: Option<usize>,
    pub task: Task,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Task {
    Embed(Vec<String>),
    Score(Vec<[String; 2]>),
    Count(Vec<String>),
    Context,
    Form,
    GpuMemory,
    Generate { messages: Vec<Message>, tools: Option<Toolbox>, options: Options },
}

/// Sent with the id of its call. Any event but `Device` and `Piece` is the call's last.
#[derive(Serialize, Deserialize)]
pub(super) enum Event {
    Device(Device),
    Vectors(Vec<Vec<f32>>),
    Counts(Vec<usize>),
    Context(usize),
    Form { dialect: Dialect, takes_tools: bool },
    GpuMemory(u64),
    Piece(String),
    Finished { finish: Finish, cached_tokens: usize },
    PromptTooLong,
    Failed(WorkerFault),
}

/// Fails if the frame would pass the limit.
pub(super) fn frame(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut frame = postcard::to_extend(value, vec![0; 4]).map_err(io::Error::other)?;
    let prefix = u32::try_from(frame.len() - 4).unwrap_or(u32::MAX).to_le_bytes();
    body_length(prefix)?;
    frame[..4].copy_from_slice(&prefix);
    Ok(frame)
}

pub(super) fn body_length(prefix: [u8; 4]) -> io::Result<usize> {
    match u32::from_le_bytes(prefix) as usize {
        length @ ..=MAX_FRAME_BYTES => Ok(length),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}
