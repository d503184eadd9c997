//! Scores, their scales and their mean.

use carrel_index::{DIMENSIONS, Index, pack_terms, pack_vector};
use rand::prelude::*;

use crate::{found, index_of, parts, random_vector};

/// A vector whose cosine with `toward(1.0)` is `cosine`.
fn toward(cosine: f32) -> Vec<f32> {
    let mut vector = vec![0.0; DIMENSIONS];
    vector[..2].copy_from_slice(&[cosine, (1.0 - cosine * cosine).sqrt()]);
    vector
}

fn scores(passages: &[(&str, Option<f32>)], words: Option<&str>) -> Vec<(i64, f32)> {
    let mut index = Index::default();
    for (part, (text, cosine)) in (0..).zip(passages) {
        let vectors = cosine.map(|cosine| pack_vector(&toward(cosine))).unwrap_or_default();
        index.insert(part, &pack_terms(&[text]), &vectors).unwrap();
    }
    let hits = index.within(&[0, 1, 2, 3]).search(words, Some(&toward(1.0)), 10);
    hits.iter().map(|hit| (hit.part, (hit.score * 20.0).round() / 20.0)).collect()
}

#[test]
fn keyword_scores_are_bm25_over_the_best() {
    let (index, all) = index_of(&["rent rent deposit", "rent", "garden shed"]);
    let hits = index.within(&all).search(Some("rent deposit"), None, 10);
    let term = |holding: f32, count: f32, length: f32| {
        let idf = (1.0 + (3.0 - holding + 0.5) / (holding + 0.5)).ln();
        idf * count / (count + 1.2 * (0.25 + 0.75 * length / 2.0))
    };
    let second = term(2.0, 1.0, 1.0) / (term(2.0, 2.0, 3.0) + term(1.0, 1.0, 3.0));
    assert_eq!(parts(&hits), [0, 1]);
    assert_eq!((hits[0].score, hits[0].cosine), (1.0, None));
    assert!((hits[1].score - second).abs() < 1e-6);
}

#[test]
fn hybrid_is_the_mean_of_both_scaled_scores() {
    let passages = [("rent", Some(0.6)), ("lease", Some(0.8)), ("shed", Some(0.4))];
    assert_eq!(scores(&passages, None), [(1, 1.0), (0, 0.5), (2, 0.0)]);
    assert_eq!(scores(&passages, Some("rent")), [(0, 0.75), (1, 0.5), (2, 0.0)]);
}

#[test]
fn a_passage_without_a_vector_competes_by_keyword() {
    let passages = [("lease", Some(0.8)), ("shed", Some(0.4)), ("rent", None), ("barn", None)];
    assert_eq!(scores(&passages, Some("rent")), [(2, 1.0), (0, 0.5), (1, 0.0)]);
    assert_eq!(scores(&passages, None), [(0, 1.0), (1, 0.0)]);
}

#[test]
fn a_small_gap_between_cosines_is_not_stretched_to_the_whole_scale() {
    assert_eq!(scores(&[("rent", Some(0.8))], None), [(0, 1.0)]);
    assert!(scores(&[("rent", Some(0.8)), ("rent", Some(0.79))], None)[1].1 >= 0.85);
}

#[test]
fn ties_go_by_key_and_then_by_ordinal() {
    let mut index = Index::default();
    for part in [7, -3, 5] {
        index.insert(part, &pack_terms(&["rent", "rent"]), &[]).unwrap();
    }
    let hits = index.within(&[5, 7, -3]).search(Some("rent"), None, 3);
    let places: Vec<_> = hits.iter().map(|hit| (hit.part, hit.passage)).collect();
    assert_eq!(places, [(-3, 0), (-3, 1), (5, 0)]);
}

#[test]
fn asking_for_nothing_finds_nothing() {
    let (index, all) = index_of(&["rent"]);
    assert_eq!(index.within(&all).search(Some("rent"), None, 1).len(), 1);
    assert_eq!(index.within(&all).search(Some("rent"), None, 0), []);
    assert_eq!(index.within(&all).search(None, None, 1), []);
    assert_eq!(index.within(&[]).search(Some("rent"), Some(&toward(1.0)), 1), []);
    assert!(found(&["rent"], " ?! ").is_empty());
}

#[test]
fn a_vector_without_a_direction_counts_as_none() {
    for bad in [vec![], vec![1.0; 383], vec![0.0; DIMENSIONS], vec![f32::NAN; DIMENSIONS]] {
        let mut index = Index::default();
        let vectors = [pack_vector(&bad), pack_vector(&toward(1.0))].concat();
        index.insert(0, &pack_terms(&["rent", "shed"]), &vectors).unwrap();
        let view = index.within(&[0]);
        let hits = view.search(None, Some(&toward(1.0)), 10);
        assert_eq!((hits.len(), hits[0].passage), (1, 1));
        assert_eq!(view.search(Some("rent"), Some(&bad), 10), view.search(Some("rent"), None, 10));
    }
}

#[test]
fn the_scan_finds_what_exact_cosines_find() {
    let rng = &mut StdRng::seed_from_u64(5);
    let vectors: Vec<_> = (0..2000).map(|_| random_vector(rng)).collect();
    let packed: Vec<_> = vectors.iter().flat_map(|vector| pack_vector(vector)).collect();
    let mut index = Index::default();
    index.insert(0, &pack_terms(&[""; 2000]), &packed).unwrap();
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();

    let mut recalled = 0;
    for _ in 0..100 {
        let query = random_vector(rng);
        let cosine = |v: &Vec<f32>| dot(&query, v) / (dot(&query, &query) * dot(v, v)).sqrt();
        let exact: Vec<_> = vectors.iter().map(cosine).collect();
        for hit in index.within(&[0]).search(None, Some(&query), 10) {
            let truth = exact[hit.passage as usize];
            assert!((hit.cosine.unwrap() - truth).abs() < 0.0005);
            recalled += usize::from(exact.iter().filter(|&&other| other > truth).count() < 10);
        }
    }
    assert!(recalled >= 995, "{recalled} of 1000");
}

#[test]
fn the_first_pass_loses_no_hit_among_vectors_that_are_far_apart_or_nearly_alike() {
    let rng = &mut StdRng::seed_from_u64(6);
    let texts: Vec<_> =
        (0..1000).map(|_| *["rent", "rent deposit", "garden shed", "rent rent"].choose(rng).unwrap()).collect();
    let (terms, shared) = (pack_terms(&texts), random_vector(rng));
    for spread in [10.0, 1.0, 0.05] {
        let mut near =
            || -> Vec<f32> { random_vector(rng).iter().zip(&shared).map(|(own, all)| own * spread + all).collect() };
        let mut index = Index::default();
        // The last passages have no vector yet.
        index.insert(0, &terms, &(0..995).flat_map(|_| pack_vector(&near())).collect::<Vec<_>>()).unwrap();
        let view = index.within(&[0]);
        for words in [None, Some("rent"), Some("shed deposit")].repeat(5) {
            let query = near();
            // Without a limit, every passage is scored exactly.
            let all = view.search(words, Some(&query), usize::MAX);
            assert_eq!(view.search(words, Some(&query), 10), all[..10]);
        }
    }
}
