//! Reads the header of a GGUF file that may be anything, and checks that its weights are all there.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, BufReader, Read},
    path::Path,
};

use super::{ALIGNMENT, MAGIC, kind};
use crate::{GgufFault, ffi};

/// The largest vocabularies take about 15 MB. The limit keeps the check of a damaged file quick.
const MAX_HEADER_BYTES: u64 = 128 << 20;
const MAX_TEXT_BYTES: u64 = 1 << 20;
const MAX_DIMENSIONS: u32 = 4;

/// What Carrel needs of a header.
pub(crate) struct Header {
    pub chat_template: Option<String>,
    /// Some models have a second template for prompts with tools.
    pub tool_template: Option<String>,
    /// The position among the files of a split model, from 0.
    pub part: u16,
    pub layers: u32,
    pub tensors: HashMap<String, Tensor>,
}

/// Where a tensor lies in its file.
#[derive(Clone, Copy)]
pub(crate) struct Tensor {
    pub ggml_type: u32,
    pub weights: u64,
    pub offset: u64,
    pub bytes: u64,
}

impl Header {
    pub fn read(path: &Path) -> Result<Self, GgufFault> {
        let mut input = Input::open(path)?;
        match input.bytes() {
            Ok(MAGIC) => {}
            Ok([b'v', b'e', b'r', b's']) if input.length < 1024 => return Err(GgufFault::LfsPointer),
            _ => return Err(GgufFault::NotGguf),
        }
        let version = input.u32()?;
        if !(2..=3).contains(&version) {
            return Err(GgufFault::Version(version));
        }
        let (tensors, keys) = (input.u64()?, input.u64()?);

        let mut header = Self { chat_template: None, tool_template: None, part: 0, layers: 0, tensors: HashMap::new() };
        let mut alignment = ALIGNMENT;
        for _ in 0..keys {
            match (input.text()?.as_str(), input.u32()?) {
                ("tokenizer.chat_template", kind::STRING) => header.chat_template = Some(input.text()?),
                ("tokenizer.chat_template.tool_use", kind::STRING) => header.tool_template = Some(input.text()?),
                ("general.alignment", kind::U32) => alignment = input.u32()?.into(),
                ("split.no", kind::U16) => header.part = u16::from_le_bytes(input.bytes()?),
                (key, kind::U32) if key.ends_with(".block_count") => header.layers = input.u32()?,
                ("", _) => return Err(GgufFault::Damaged),
                (_, kind::ARRAY) => {
                    let (element, count) = (input.u32()?, input.u64()?);
                    input.skip_values(element, count)?;
                }
                (_, other) => input.skip_values(other, 1)?,
            }
        }

        let mut weights = 0;
        for _ in 0..tensors {
            let (name, tensor) = (input.text()?, input.tensor()?);
            weights = tensor.offset.saturating_add(tensor.bytes).max(weights);
            header.tensors.insert(name, tensor);
        }
        let start = input.position.checked_next_multiple_of(alignment).ok_or(GgufFault::Damaged)?;
        if weights > input.length.saturating_sub(start) {
            return Err(GgufFault::Truncated);
        }
        header.tensors.values_mut().for_each(|tensor| tensor.offset += start);
        Ok(header)
    }

    /// The size of the tables in which tokens are only looked up, and which never go to a GPU. Without an output matrix,
    /// the first of them serves as one.
    pub fn lookup_bytes(&self) -> u64 {
        let bytes = |name| self.tensors.get(name).map_or(0, |tensor| tensor.bytes);
        bytes("per_layer_token_embd.weight").saturating_add(bytes("token_embd.weight").min(bytes("output.weight")))
    }
}

struct Input {
    file: BufReader<File>,
    position: u64,
    length: u64,
}

impl Input {
    fn open(path: &Path) -> Result<Self, GgufFault> {
        // Asked before opening, as opening a named pipe would wait for ever.
        let length = match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => metadata.len(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(GgufFault::Missing),
            _ => return Err(GgufFault::Unreadable),
        };
        let file = File::open(path).map_err(|_| GgufFault::Unreadable)?;
        Ok(Self { file: BufReader::new(file), position: 0, length })
    }

    /// What follows a tensor's name. Its offset counts from the end of the header.
    fn tensor(&mut self) -> Result<Tensor, GgufFault> {
        let dimensions = self.u32()?;
        if dimensions > MAX_DIMENSIONS {
            return Err(GgufFault::Damaged);
        }
        let mut weights = 1u64;
        for _ in 0..dimensions {
            weights = weights.saturating_mul(self.u64()?);
        }
        let ggml_type = self.u32()?;
        let (per_block, block_bytes) = ffi::block_layout(ggml_type).ok_or(GgufFault::UnknownWeights)?;
        Ok(Tensor { ggml_type, weights, offset: self.u64()?, bytes: (weights / per_block).saturating_mul(block_bytes) })
    }

    fn skip_values(&mut self, kind: u32, count: u64) -> Result<(), GgufFault> {
        match kind::SIZES.get(kind as usize) {
            Some(&size @ 1..) => self.skip(size.saturating_mul(count)),
            _ if kind == kind::STRING => (0..count).try_for_each(|_| {
                let length = self.u64()?;
                self.skip(length)
            }),
            _ => Err(GgufFault::Damaged),
        }
    }

    fn text(&mut self) -> Result<String, GgufFault> {
        let length = self.u64()?;
        if length > MAX_TEXT_BYTES {
            return Err(GgufFault::Damaged);
        }
        let mut bytes = vec![0; length as usize];
        self.fill(&mut bytes)?;
        String::from_utf8(bytes).map_err(|_| GgufFault::Damaged)
    }

    fn u32(&mut self) -> Result<u32, GgufFault> {
        self.bytes().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> Result<u64, GgufFault> {
        self.bytes().map(u64::from_le_bytes)
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], GgufFault> {
        let mut bytes = [0; N];
        self.fill(&mut bytes)?;
        Ok(bytes)
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), GgufFault> {
        self.advance(bytes.len() as u64)?;
        self.file.read_exact(bytes).map_err(|_| GgufFault::Unreadable)
    }

    fn skip(&mut self, bytes: u64) -> Result<(), GgufFault> {
        self.advance(bytes)?;
        self.file.seek_relative(bytes as i64).map_err(|_| GgufFault::Unreadable)
    }

    fn advance(&mut self, bytes: u64) -> Result<(), GgufFault> {
        self.position = self.position.saturating_add(bytes);
        if self.position > MAX_HEADER_BYTES {
            Err(GgufFault::Damaged)
        } else if self.position > self.length {
            Err(GgufFault::Truncated)
        } else {
            Ok(())
        }
    }
}
