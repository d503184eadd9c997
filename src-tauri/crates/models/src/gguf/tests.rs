//! Checks of small GGUF files, whole and spoiled.

use std::fs;

use super::*;

const CHATML: &str = "{% for m in messages %}<|im_start|>{{ m.content }}{% endfor %}";

/// A file with one tensor of `weights`, and the keys that `describe` adds.
pub(crate) fn small_file(weights: usize, describe: impl FnOnce(&mut HeaderWriter)) -> Vec<u8> {
    let mut header = HeaderWriter::default();
    header.set("general.architecture", "llama");
    header.set("tokenizer.ggml.tokens", vec!["a", "安全"]);
    header.set("tokenizer.ggml.scores", vec![0.5f32, 1.5]);
    describe(&mut header);
    header.tensor("token_embd.weight", &[weights / 32, 32], Encoding::Q8_0);
    let mut file = header.finish();
    file.extend((0..Encoding::Q8_0.bytes(weights)).map(|index| (index % 251) as u8));
    file
}

fn with_template(template: &str) -> Vec<u8> {
    small_file(64, |header| header.set("tokenizer.chat_template", template))
}

fn check(bytes: &[u8]) -> Result<(), GgufFault> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Modell für 安全.gguf");
    fs::write(&file, bytes).unwrap();
    template(&file).map(drop)
}

#[test]
fn a_whole_chat_model_passes() {
    assert_eq!(check(&with_template(CHATML)), Ok(()));
}

#[test]
fn each_unusable_file_gets_its_own_cause() {
    let later_part = small_file(64, |header| header.set("split.no", 1u16));
    let lfs = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
    for (bytes, fault) in [
        (vec![], GgufFault::NotGguf),
        (b"<!doctype html>".to_vec(), GgufFault::NotGguf),
        (lfs.to_vec(), GgufFault::LfsPointer),
        (b"GGUF\x04\0\0\0".to_vec(), GgufFault::Version(4)),
        ([&b"GGUF\x03\0\0\0"[..], &[0xff; 64]].concat(), GgufFault::Damaged),
        (later_part, GgufFault::LaterPart),
        (small_file(64, |_| {}), GgufFault::NoTemplate),
        (with_template("{{ '@@' + role + '@@' }}"), GgufFault::BadTemplate),
    ] {
        assert_eq!(check(&bytes), Err(fault));
    }
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(template(folder.path()).err(), Some(GgufFault::Unreadable));
    assert_eq!(template(&folder.path().join("gone")).err(), Some(GgufFault::Missing));
}

#[test]
fn a_file_cut_at_any_byte_is_incomplete() {
    let whole = with_template(CHATML);
    for end in MAGIC.len()..whole.len() {
        assert_eq!(check(&whole[..end]), Err(GgufFault::Truncated), "{end}");
    }
}

#[test]
fn no_spoiled_byte_makes_the_check_panic() {
    let whole = with_template(CHATML);
    let mut faults = Vec::new();
    for index in 0..whole.len() {
        for byte in [0, 4, 0xff] {
            let mut spoiled = whole.clone();
            spoiled[index] = byte;
            faults.extend(check(&spoiled).err());
        }
    }
    assert!(faults.contains(&GgufFault::Damaged) && faults.contains(&GgufFault::UnknownWeights));
}
