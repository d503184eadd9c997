//! The forward pass of the embedder, the reranker and the entailment model: BERT, pooled by its first token.
//!
//! llama.cpp's kernels are built for large models that wait for memory. A model this small waits for
//! arithmetic, and 8-bit integers do four times as much of it in a cycle as floats. It is a crate of its own so that
//! every profile can optimise it.
//!
//! This crate is internal to Carrel: its interface may change in any release.
#![cfg_attr(not(target_arch = "x86_64"), allow(unused_unsafe))]

mod attention;
mod functions;
mod matrix;
mod tile;

use matrix::{Columns, Rows, TURNED};

/// What the weights do not say about a model.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// How many blocks of attention and feed-forward there are.
    pub layers: usize,
    /// How many heads attention has.
    pub heads: usize,
    /// What normalisation adds to the variance.
    pub epsilon: f32,
}

/// A model, less its table of words. One exists only on a processor that can run it.
pub struct Encoder {
    shape: Shape,
    width: usize,
    /// For each position, its vector plus that of the only token type in use.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
    /// Of a model that scores: a hidden layer, and one that gives the logits.
    head: Option<[Linear; 2]>,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    output: Linear,
    attention_norm: Norm,
    up: Linear,
    down: Linear,
    output_norm: Norm,
}

struct Linear {
    weights: Columns,
    bias: Vec<f32>,
}

struct Norm {
    gain: Vec<f32>,
    bias: Vec<f32>,
}

/// Whether this processor has the instructions. On x86-64 those are AVX2 and FMA.
pub fn is_supported() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    #[cfg(not(target_arch = "x86_64"))]
    true
}

#[allow(unsafe_code, reason = "the two doors to code that needs AVX2")]
impl Encoder {
    /// `tensor` gives the values of the tensor with this GGUF name, row by row.
    /// `None` if one is missing or has the wrong size, or on another processor.
    pub fn new(shape: Shape, tensor: &dyn Fn(&str) -> Option<Vec<f32>>) -> Option<Self> {
        // SAFETY: the processor has the features.
        is_supported().then(|| unsafe { Self::load(shape, tensor) })?
    }

    /// The length of a word's vector.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The most tokens that a text may have.
    pub fn positions(&self) -> usize {
        self.positions.len() / self.width
    }

    /// The vector of a text, or its logits if the model scores, from the vectors of its tokens, one after another. It
    /// depends on nothing else.
    pub fn encode(&self, words: Vec<f32>) -> Vec<f32> {
        assert!((self.width..=self.positions.len()).contains(&words.len()) && words.len().is_multiple_of(self.width));
        // SAFETY: `new` has checked the processor.
        unsafe { self.forward(words) }
    }
}

impl Encoder {
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn load(shape: Shape, tensor: &dyn Fn(&str) -> Option<Vec<f32>>) -> Option<Self> {
        let width = tensor("token_embd_norm.bias")?.len();
        let inner = tensor("blk.0.ffn_up.bias")?.len();
        let fills = |size: usize, unit| size > 0 && size.is_multiple_of(unit);
        if !(fills(width, TURNED) && fills(inner, TURNED) && fills(width, shape.heads * attention::LANES)) {
            return None;
        }
        let sized = |name: &str, part, size| tensor(&format!("{name}.{part}")).filter(|values| values.len() == size);
        let norm = |name: &str| Some(Norm { gain: sized(name, "weight", width)?, bias: sized(name, "bias", width)? });
        let linear = |name: &str, from, to| {
            let weights = Columns::new(&sized(name, "weight", from * to)?, from);
            Some(Linear { weights, bias: sized(name, "bias", to)? })
        };
        let layer = |index| {
            let name = |part| format!("blk.{index}.{part}");
            Some(Layer {
                query: linear(&name("attn_q"), width, width)?,
                key: linear(&name("attn_k"), width, width)?,
                value: linear(&name("attn_v"), width, width)?,
                output: linear(&name("attn_output"), width, width)?,
                attention_norm: norm(&name("attn_output_norm"))?,
                up: linear(&name("ffn_up"), width, inner)?,
                down: linear(&name("ffn_down"), inner, width)?,
                output_norm: norm(&name("layer_output_norm"))?,
            })
        };
        let mut positions = tensor("position_embd.weight").filter(|values| values.len() >= width)?;
        let types = tensor("token_types.weight").filter(|values| values.len() >= width)?;
        positions.chunks_mut(width).for_each(|position| functions::add(position, &types));
        let layers = (0..shape.layers).map(layer).collect::<Option<_>>()?;
        let head = match tensor("cls.output.bias") {
            Some(logits) => Some([linear("cls", width, width)?, linear("cls.output", width, logits.len())?]),
            None => None,
        };
        Some(Self { shape, width, positions, norm: norm("token_embd_norm")?, layers, head })
    }

    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn forward(&self, mut state: Vec<f32>) -> Vec<f32> {
        self.add_and_normalise(&mut state, &self.positions, &self.norm);
        for (index, layer) in self.layers.iter().enumerate() {
            let all = Rows::new(&state, self.width);
            let (keys, values) = (layer.key.of(&all), layer.value.of(&all));
            // Only the first token's last state is wanted, which spares most of the last layer.
            let queries = if index + 1 == self.layers.len() {
                state.truncate(self.width);
                layer.query.apply(&state)
            } else {
                layer.query.of(&all)
            };
            let attended = attention::attend(&queries, &keys, &values, self.width, self.width / self.shape.heads);
            self.add_and_normalise(&mut state, &layer.output.apply(&attended), &layer.attention_norm);

            let mut inner = layer.up.apply(&state);
            functions::gelu(&mut inner);
            self.add_and_normalise(&mut state, &layer.down.apply(&inner), &layer.output_norm);
        }
        state.truncate(self.width);
        match &self.head {
            Some([hidden, output]) => output.apply(&Vec::from_iter(hidden.apply(&state).into_iter().map(f32::tanh))),
            None => state,
        }
    }

    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn add_and_normalise(&self, state: &mut [f32], other: &[f32], norm: &Norm) {
        functions::add(state, other);
        for row in state.chunks_mut(self.width) {
            functions::normalise(row, &norm.gain, &norm.bias, self.shape.epsilon);
        }
    }
}

impl Linear {
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn apply(&self, input: &[f32]) -> Vec<f32> {
        self.of(&Rows::new(input, self.weights.depth))
    }

    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn of(&self, input: &Rows) -> Vec<f32> {
        input.times(&self.weights, &self.bias)
    }
}
