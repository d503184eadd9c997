//! The index through its public interface, as one test binary.

mod hidden;
mod neighbours;
mod questions;
mod ranking;
mod share;
mod stored;
mod text;

use carrel_index::{DIMENSIONS, Hit, Index, PartKey, pack_terms};
use rand::prelude::*;

/// Each text as a part of one passage without a vector, keyed by its position.
fn index_of(texts: &[&str]) -> (Index, Vec<PartKey>) {
    let mut index = Index::default();
    for (part, text) in (0..).zip(texts) {
        index.insert(part, &pack_terms(&[text]), &[]).unwrap();
    }
    (index, (0..texts.len() as PartKey).collect())
}

/// The positions of the texts that a keyword search finds, best first.
fn found(texts: &[&str], query: &str) -> Vec<PartKey> {
    let (index, all) = index_of(texts);
    parts(&index.within(&all).search(Some(query), None, usize::MAX))
}

fn parts(hits: &[Hit]) -> Vec<PartKey> {
    hits.iter().map(|hit| hit.part).collect()
}

/// Roughly normal in each dimension, as embeddings are.
fn random_vector(rng: &mut StdRng) -> Vec<f32> {
    (0..DIMENSIONS).map(|_| (0..4).map(|_| rng.random_range(-1.0..1.0)).sum()).collect()
}
