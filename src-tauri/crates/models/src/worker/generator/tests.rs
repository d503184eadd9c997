//! Tiny models with random weights, which show whether a shortcut changes what a model computes.

use std::{fs, sync::LazyLock};

use tempfile::TempDir;

use super::*;
use crate::{
    Role,
    gguf::{Encoding, HeaderWriter, padding},
};

const WIDTH: usize = 32;

/// As in Qwen's, a reply opens with words that it lacks once it is history.
const TEMPLATE: &str = "{% for m in messages %}{{ m.content }}</s>{% endfor %}reply:";

static LLAMA: LazyLock<Llama> = LazyLock::new(|| Llama::start().unwrap());

/// Two layers. With `is_recurrent` the first is a convolution, as in LFM2.
fn generator(is_recurrent: bool) -> (Generator, TempDir) {
    let mut header = HeaderWriter::default();
    let family = if is_recurrent { "lfm2" } else { "qwen3" };
    header.set("general.architecture", family);
    let sizes =
        [("context_length", 512), ("embedding_length", WIDTH), ("feed_forward_length", WIDTH), ("block_count", 2)];
    for (key, size) in sizes.into_iter().chain([("attention.head_count", 1), ("shortconv.l_cache", 3)]) {
        header.set(&format!("{family}.{key}"), size as u32);
    }
    header.set(&format!("{family}.attention.head_count_kv"), vec![u32::from(!is_recurrent), 1]);
    header.set(&format!("{family}.attention.layer_norm_rms_epsilon"), 1e-5f32);
    let bytes: Vec<_> = (0..=255).map(|byte| format!("<0x{byte:02X}>")).collect();
    header.set("tokenizer.ggml.model", "llama");
    header.set(
        "tokenizer.ggml.tokens",
        Vec::from_iter(["<unk>", "<s>", "</s>"].into_iter().chain(bytes.iter().map(String::as_str))),
    );
    header.set("tokenizer.ggml.token_type", [vec![2, 3, 3], vec![6; 256]].concat());
    header.set("tokenizer.ggml.add_space_prefix", false);
    header.set("tokenizer.chat_template", TEMPLATE);

    let (square, row) = (vec![WIDTH, WIDTH], vec![WIDTH]);
    let last = if is_recurrent { "token_embd_norm" } else { "output_norm" };
    let mut tensors = vec![
        ("token_embd".into(), vec![259, WIDTH]),
        ("output".into(), vec![259, WIDTH]),
        (last.to_owned(), row.clone()),
    ];
    for layer in 0..2 {
        let mut add = |names: &str, shape: &Vec<usize>| {
            tensors.extend(names.split(' ').map(|name| (format!("blk.{layer}.{name}"), shape.clone())));
        };
        add("attn_norm ffn_norm", &row);
        add("ffn_gate ffn_up ffn_down", &square);
        if is_recurrent && layer == 0 {
            add("shortconv.conv", &vec![WIDTH, 3]);
            add("shortconv.in_proj", &vec![3 * WIDTH, WIDTH]);
            add("shortconv.out_proj", &square);
        } else {
            add("attn_q_norm attn_k_norm", &row);
            add("attn_q attn_k attn_v attn_output", &square);
        }
    }
    let (mut weights, mut seed) = (Vec::new(), 7u32);
    for (name, shape) in tensors {
        header.tensor(&format!("{name}.weight"), &shape, Encoding::F32);
        for _ in 0..shape.iter().product() {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let weight = if shape.len() == 1 { 1.0 } else { (seed as f32 / u32::MAX as f32 - 0.5) * 0.8 };
            weights.extend(weight.to_le_bytes());
        }
        weights.extend(padding(weights.len() as u64));
    }
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("tiny.gguf");
    fs::write(&file, [header.finish(), weights].concat()).unwrap();
    (Generator::load(&LLAMA, &file, None).unwrap(), folder)
}

fn run(generator: &mut Generator, turns: &[&str], max_tokens: usize) -> (Generation, usize) {
    let messages = Vec::from_iter(turns.iter().map(|&text| Message { role: Role::User, text: text.into() }));
    let options = Options { max_tokens, temperature: 1e-6, aside: false };
    let mut generation = generator.begin(&LLAMA, &messages, None, options).unwrap().unwrap();
    let mut steps = 0;
    loop {
        match generator.step(&mut generation).unwrap() {
            Some(Event::Finished { .. }) => return (generation, steps),
            event => steps += usize::from(event.is_some()),
        }
    }
}

/// The odds of the reply's first token, and how much of the prompt was in the cache.
fn odds(generator: &mut Generator, turns: &[&str]) -> (Vec<f32>, usize) {
    let cached = run(generator, turns, 1).0.cached_tokens;
    (generator.loaded.with_dependent(|_, contexts| contexts[CONVERSATION].get_logits().to_vec()), cached)
}

fn distance(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one - other).abs()).fold(0.0, f32::max)
}

#[test]
fn a_recurrent_model_goes_back_to_the_end_of_a_turn_and_computes_the_same() {
    let (mut warm, _folder) = generator(true);
    assert!(warm.is_recurrent);
    let turns = ["rules", "a", "b", "c", "d", "e", "f"];
    let tokens = |turns: &[&str]| 1 + turns.iter().map(|turn| turn.len() + 1).sum::<usize>();
    let (mut before, _) = odds(&mut warm, &turns[..5]);
    for (next, shared) in
        [(&turns[..], 5), (&turns[..], 7), (&turns[..6], 6), (&["rules", "a", "x"], 1), (&["other"], 0)]
    {
        let (found, cached) = odds(&mut warm, next);
        let (cold, _) = odds(&mut generator(true).0, next);
        assert_eq!(cached, if shared == 0 { 0 } else { tokens(&turns[..shared]) }, "{next:?}");
        assert!(distance(&found, &cold) < 0.01, "{next:?} {}", distance(&found, &cold));
        assert!(shared == 7 || distance(&found, &before) > 0.05, "{next:?} {}", distance(&found, &before));
        before = found;
    }
}

#[test]
fn guesses_save_steps_and_change_no_token() {
    let (mut generator, _folder) = generator(false);
    let mut saved = 0;
    for question in ["abcabcabc", "The rent is due.", "x", "0 1 2 3 4 5"] {
        generator.is_recurrent = true;
        let (plain, plain_steps) = run(&mut generator, &[question], 60);
        generator.is_recurrent = false;
        let (guessed, steps) = run(&mut generator, &[question], 60);
        assert_eq!(guessed.tokens, plain.tokens, "{question}");
        assert_eq!(generator.caches[CONVERSATION].len(), guessed.tokens.len() - 1);
        saved += plain_steps - steps;
    }
    assert!(saved > 10, "{saved}");
}

#[test]
fn a_character_split_over_tokens_comes_out_whole() {
    let mut partial = Vec::new();
    let bytes = "ü安🙂".bytes().chain([0xff, b'!']);
    let pieces = bytes.map(|byte| {
        partial.push(byte);
        take_characters(&mut partial)
    });
    let pieces: Vec<_> = pieces.filter(|piece| !piece.is_empty()).collect();
    assert_eq!(pieces, ["ü", "安", "🙂", "\u{fffd}", "!"]);
}
