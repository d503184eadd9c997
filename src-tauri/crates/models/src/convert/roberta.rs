//! The encoders as llama.cpp expects them: the `bert` architecture, with a unigram or a byte-pair tokenizer.

use std::{collections::HashMap, io, path::Path};

use base64::prelude::*;
use serde::Deserialize;

use super::{AddedToken, Dimensions, Rows, Tensor, read_json, token_types};
use crate::gguf::HeaderWriter;

/// RoBERTa counts positions from 2, and llama.cpp from 0.
const UNUSED_POSITIONS: u32 = 2;
const CLS_POOLING: u32 = 2;
const UNKNOWN_TOKEN_TYPE: i32 = 2;
const EXACT: Rows = Rows::Exact { skip: 0 };

#[derive(Deserialize)]
struct Config {
    #[serde(flatten)]
    dimensions: Dimensions,
    /// `roberta` has byte pairs, and `xlm-roberta` unigrams.
    model_type: String,
    max_position_embeddings: u32,
    layer_norm_eps: f32,
    type_vocab_size: u32,
    bos_token_id: u32,
    eos_token_id: u32,
    pad_token_id: u32,
}

#[derive(Deserialize)]
struct Tokenizer {
    added_tokens: Vec<AddedToken>,
    normalizer: Normalizer,
    model: Unigram,
}

/// One step, or a list of them.
#[derive(Deserialize)]
struct Normalizer {
    #[serde(default)]
    normalizers: Vec<Normalizer>,
    precompiled_charsmap: Option<String>,
}

#[derive(Deserialize)]
struct Unigram {
    unk_id: u32,
    vocab: Vec<(String, f32)>,
}

#[derive(Deserialize)]
struct PairTokenizer {
    added_tokens: Vec<AddedToken>,
    model: BytePairs,
}

#[derive(Deserialize)]
struct BytePairs {
    vocab: HashMap<String, usize>,
    merges: Vec<String>,
}

/// A model that `scores` has a head on its first token.
pub(super) fn describe(folder: &Path, scores: bool, header: &mut HeaderWriter) -> io::Result<Vec<Tensor>> {
    let config: Config = read_json(&folder.join("config.json"))?;
    let context = config.max_position_embeddings - UNUSED_POSITIONS;
    config.dimensions.describe("bert", context, header);
    header.set("bert.attention.layer_norm_epsilon", config.layer_norm_eps);
    header.set("bert.attention.causal", false);
    header.set("bert.pooling_type", CLS_POOLING);

    let tokenizer = folder.join("tokenizer.json");
    match config.model_type.as_str() {
        "roberta" => describe_byte_pairs(read_json(&tokenizer)?, header),
        _ => describe_unigrams(read_json(&tokenizer)?, header)?,
    }
    header.set("tokenizer.ggml.token_type_count", config.type_vocab_size);
    header.set("tokenizer.ggml.bos_token_id", config.bos_token_id);
    header.set("tokenizer.ggml.eos_token_id", config.eos_token_id);
    // The misspelling is the format's.
    header.set("tokenizer.ggml.seperator_token_id", config.eos_token_id);
    header.set("tokenizer.ggml.padding_token_id", config.pad_token_id);
    header.set("tokenizer.ggml.add_bos_token", true);
    header.set("tokenizer.ggml.add_eos_token", true);

    let mut tensors = tensors(config.dimensions.num_hidden_layers);
    if scores {
        tensors.iter_mut().for_each(|tensor| tensor.from.insert_str(0, "roberta."));
        for (from, to) in [("dense", "cls"), ("out_proj", "cls.output")] {
            let part = |part| Tensor::new(format!("classifier.{from}.{part}"), format!("{to}.{part}"), EXACT);
            tensors.extend(["weight", "bias"].map(part));
        }
    }
    Ok(tensors)
}

fn describe_unigrams(
    Tokenizer { added_tokens, normalizer, model }: Tokenizer,
    header: &mut HeaderWriter,
) -> io::Result<()> {
    let (tokens, scores): (Vec<_>, Vec<_>) = model.vocab.iter().map(|(token, score)| (token.as_str(), *score)).unzip();
    let mut types = token_types(tokens.len(), &added_tokens);
    types[model.unk_id as usize] = UNKNOWN_TOKEN_TYPE;
    let charsmap =
        normalizer.normalizers.iter().chain([&normalizer]).find_map(|step| step.precompiled_charsmap.as_ref());
    let charsmap = charsmap.and_then(|text| BASE64_STANDARD.decode(text).ok());
    let charsmap = charsmap.ok_or_else(|| io::Error::other("the tokenizer has no character map"))?;
    header.set("tokenizer.ggml.model", "t5");
    header.set("tokenizer.ggml.tokens", tokens);
    header.set("tokenizer.ggml.scores", scores);
    header.set("tokenizer.ggml.token_type", types);
    header.set("tokenizer.ggml.precompiled_charsmap", charsmap);
    header.set("tokenizer.ggml.add_space_prefix", true);
    header.set("tokenizer.ggml.remove_extra_whitespaces", true);
    header.set("tokenizer.ggml.unknown_token_id", model.unk_id);
    Ok(())
}

fn describe_byte_pairs(PairTokenizer { added_tokens, model }: PairTokenizer, header: &mut HeaderWriter) {
    let mut tokens = vec![""; model.vocab.len()];
    model.vocab.iter().for_each(|(token, &id)| tokens[id] = token);
    header.set("tokenizer.ggml.model", "gpt2");
    header.set("tokenizer.ggml.pre", "gpt-2");
    header.set("tokenizer.ggml.token_type", token_types(tokens.len(), &added_tokens));
    header.set("tokenizer.ggml.tokens", tokens);
    header.set("tokenizer.ggml.merges", Vec::from_iter(model.merges.iter().map(String::as_str)));
}

/// The pooler is left out: the embedding is the first token's last hidden state.
fn tensors(layers: u32) -> Vec<Tensor> {
    let positions = Rows::Exact { skip: UNUSED_POSITIONS as usize };
    let mut tensors = Vec::from(
        [
            ("word_embeddings.weight", "token_embd.weight", Rows::Quantised),
            ("position_embeddings.weight", "position_embd.weight", positions),
            ("token_type_embeddings.weight", "token_types.weight", EXACT),
            ("LayerNorm.weight", "token_embd_norm.weight", Rows::Quantised),
            ("LayerNorm.bias", "token_embd_norm.bias", Rows::Quantised),
        ]
        .map(|(from, to, rows)| Tensor::new(format!("embeddings.{from}"), to, rows)),
    );
    for layer in 0..layers {
        for (from, to) in [
            ("attention.self.query", "attn_q"),
            ("attention.self.key", "attn_k"),
            ("attention.self.value", "attn_v"),
            ("attention.output.dense", "attn_output"),
            ("attention.output.LayerNorm", "attn_output_norm"),
            ("intermediate.dense", "ffn_up"),
            ("output.dense", "ffn_down"),
            ("output.LayerNorm", "layer_output_norm"),
        ] {
            for part in ["weight", "bias"] {
                let from = format!("encoder.layer.{layer}.{from}.{part}");
                tensors.push(Tensor::new(from, format!("blk.{layer}.{to}.{part}"), Rows::Quantised));
            }
        }
    }
    tensors
}
