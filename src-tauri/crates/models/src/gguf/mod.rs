//! GGUF, llama.cpp's file format: a header of keys and tensor shapes, then the weights.
//!
//! The header is read here rather than by llama.cpp, which may abort on a bad file, prints to
//! standard error, and does not say what is wrong.

mod read;
mod write;

use std::path::Path;

pub(crate) use read::Header;
pub(crate) use read::Tensor;
pub(crate) use write::{Encoding, HeaderWriter, padding};

use crate::{Error, GgufFault, template::Template};

const MAGIC: [u8; 4] = *b"GGUF";
const ALIGNMENT: u64 = 32;

/// The numbers that the format gives to the types of values.
mod kind {
    pub const U8: u32 = 0;
    pub const U16: u32 = 2;
    pub const U32: u32 = 4;
    pub const I32: u32 = 5;
    pub const F32: u32 = 6;
    pub const BOOL: u32 = 7;
    pub const STRING: u32 = 8;
    pub const ARRAY: u32 = 9;

    /// The size of each type, by number; 0 where it varies.
    pub const SIZES: [u64; 13] = [1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8];
}

/// Checks that `file` is a whole GGUF chat model with a template that works. Reads only its header.
pub fn check_gguf(file: &Path) -> Result<(), Error> {
    template(file)?;
    Ok(())
}

/// The template of a file that passes [`check_gguf`].
pub(crate) fn template(file: &Path) -> Result<Template, GgufFault> {
    let header = Header::read(file)?;
    if header.part > 0 {
        return Err(GgufFault::LaterPart);
    }
    Template::new(&header.chat_template.ok_or(GgufFault::NoTemplate)?, header.tool_template.as_deref())
}

#[cfg(test)]
pub(crate) mod tests;
