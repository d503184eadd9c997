//! Turns a publisher's safetensors into GGUF, a few rows at a time.
//!
//! Each family's module says which keys and tensors llama.cpp expects; this one moves the weights.

mod roberta;
mod smollm2;

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    path::Path,
};

use safetensors::{Dtype, tensor::Metadata};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    ffi,
    gguf::{Encoding, HeaderWriter, padding},
};

const ROWS_AT_ONCE: usize = 512;

#[derive(Clone, Copy)]
pub(crate) enum Family {
    SmolLm2,
    Embedder,
    Scorer,
}

/// Where one tensor of the output comes from.
struct Tensor {
    from: String,
    to: String,
    rows: Rows,
}

/// What happens to a tensor's rows. A tensor of one dimension is always kept exact.
#[derive(Clone, Copy)]
enum Rows {
    Quantised,
    /// Quantised, after the two halves of each of this many heads are interleaved: llama.cpp
    /// rotates neighbouring dimensions, where Transformers pairs one from each half.
    Interleaved {
        heads: usize,
    },
    /// Kept as F32, without the first `skip`.
    Exact {
        skip: usize,
    },
}

impl Tensor {
    fn new(from: impl Into<String>, to: impl Into<String>, rows: Rows) -> Self {
        Self { from: from.into(), to: to.into(), rows }
    }
}

/// The part of `config.json` that every family has.
#[derive(Deserialize)]
struct Dimensions {
    hidden_size: u32,
    intermediate_size: u32,
    num_attention_heads: u32,
    num_hidden_layers: u32,
}

impl Dimensions {
    fn describe(&self, architecture: &str, context: u32, header: &mut HeaderWriter) {
        header.set("general.architecture", architecture);
        for (key, value) in [
            ("context_length", context),
            ("embedding_length", self.hidden_size),
            ("feed_forward_length", self.intermediate_size),
            ("attention.head_count", self.num_attention_heads),
            ("block_count", self.num_hidden_layers),
        ] {
            header.set(&format!("{architecture}.{key}"), value);
        }
    }
}

#[derive(Deserialize)]
struct AddedToken {
    id: usize,
}

/// llama.cpp's type for each token. The added ones are control tokens, which text cannot spell.
fn token_types(count: usize, added: &[AddedToken]) -> Vec<i32> {
    const NORMAL: i32 = 1;
    const CONTROL: i32 = 3;
    let mut types = vec![NORMAL; count];
    added.iter().for_each(|token| types[token.id] = CONTROL);
    types
}

fn read_json<T: DeserializeOwned>(file: &Path) -> io::Result<T> {
    Ok(serde_json::from_slice(&fs::read(file)?)?)
}

/// Converts the files in `folder`, which have passed their hash check.
/// `advance` is told of each run of input bytes, and stops the work by failing.
pub(crate) fn to_gguf(
    family: Family,
    folder: &Path,
    output: &Path,
    advance: &mut dyn FnMut(u64) -> io::Result<()>,
) -> io::Result<()> {
    advance(0)?;
    let mut header = HeaderWriter::default();
    let tensors = match family {
        Family::SmolLm2 => smollm2::describe(folder, &mut header)?,
        Family::Embedder => roberta::describe(folder, false, &mut header)?,
        Family::Scorer => roberta::describe(folder, true, &mut header)?,
    };
    let mut weights = Weights::open(&folder.join("model.safetensors"))?;
    for tensor in &tensors {
        let span = weights.locate(tensor)?;
        header.tensor(&tensor.to, &span.shape, span.encoding);
    }
    let mut output = BufWriter::new(File::create(output)?);
    output.write_all(&header.finish())?;
    for tensor in &tensors {
        weights.copy(tensor, &mut output, advance)?;
    }
    output.flush()
}

/// An open safetensors file.
struct Weights {
    file: File,
    index: Metadata,
    start: u64,
}

/// The part of the input that makes one tensor of the output.
struct Span {
    offset: u64,
    shape: Vec<usize>,
    row_bytes: usize,
    dtype: Dtype,
    encoding: Encoding,
}

impl Weights {
    fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length);
        let index = serde_json::from_reader(io::BufReader::new((&file).take(length)))?;
        Ok(Self { file, index, start: 8 + length })
    }

    fn locate(&self, tensor: &Tensor) -> io::Result<Span> {
        let info = self.index.info(&tensor.from).filter(|info| matches!(info.dtype, Dtype::BF16 | Dtype::F32));
        let info = info.ok_or_else(|| io::Error::other(format!("no BF16 or F32 tensor {}", tensor.from)))?;
        let mut shape = info.shape.clone();
        let row_bytes = info.dtype.bitsize() / 8 * shape[1..].iter().product::<usize>();
        let (skip, encoding) = match tensor.rows {
            Rows::Exact { skip } => (skip, Encoding::F32),
            _ if shape.len() == 1 => (0, Encoding::F32),
            _ => (0, Encoding::Q8_0),
        };
        shape[0] -= skip;
        let offset = self.start + (info.data_offsets.0 + skip * row_bytes) as u64;
        Ok(Span { offset, shape, row_bytes, dtype: info.dtype, encoding })
    }

    fn copy(
        &mut self,
        tensor: &Tensor,
        output: &mut impl Write,
        advance: &mut dyn FnMut(u64) -> io::Result<()>,
    ) -> io::Result<()> {
        let Span { offset, shape, row_bytes, dtype, encoding } = self.locate(tensor)?;
        let step = match tensor.rows {
            Rows::Interleaved { heads } => shape[0] / heads,
            _ => ROWS_AT_ONCE,
        };
        self.file.seek(SeekFrom::Start(offset))?;
        for first in (0..shape[0]).step_by(step) {
            let mut rows = vec![0; step.min(shape[0] - first) * row_bytes];
            self.file.read_exact(&mut rows)?;
            if let Rows::Interleaved { .. } = tensor.rows {
                rows = interleave_halves(&rows, row_bytes);
            }
            let values = match dtype {
                Dtype::F32 => rows.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect(),
                _ => ffi::bf16_to_f32(&rows),
            };
            output.write_all(&match encoding {
                Encoding::F32 => values.into_iter().flat_map(f32::to_le_bytes).collect(),
                Encoding::Q8_0 => ffi::quantise_q8_0(&values),
            })?;
            advance(rows.len() as u64)?;
        }
        output.write_all(&padding(encoding.bytes(shape.iter().product())))
    }
}

fn interleave_halves(head: &[u8], row_bytes: usize) -> Vec<u8> {
    let (first, second) = head.split_at(head.len() / 2);
    let pairs = first.chunks(row_bytes).zip(second.chunks(row_bytes));
    pairs.flat_map(<[_; 2]>::from).collect::<Vec<_>>().concat()
}
