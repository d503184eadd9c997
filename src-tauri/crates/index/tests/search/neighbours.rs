//! What the passages beside it add to a passage's keyword score.

use carrel_index::{Index, PartKey, pack_terms};
use rand::prelude::*;

/// The part, ordinal and score of each hit. The parts share a segment, in this order.
fn hits(parts: &[Vec<&str>], query: &str) -> Vec<(PartKey, u32, f32)> {
    let terms: Vec<_> = parts.iter().map(|passages| pack_terms(passages)).collect();
    let mut index = Index::default();
    assert!(
        index.insert_all((0..).zip(&terms).map(|(key, terms)| (key, &terms[..], &[][..]))).iter().all(Result::is_ok)
    );
    let hits = index.within(&Vec::from_iter(0..parts.len() as PartKey)).search(Some(query), None, usize::MAX);
    hits.iter().map(|hit| (hit.part, hit.passage, hit.score)).collect()
}

#[test]
fn of_like_clauses_in_a_long_contract_the_one_beside_its_subject_comes_first() {
    let mut contract =
        ["Windows are cleaned monthly.", "Notice is thirty days.", "Keys stay with the agent."].repeat(300);
    let notices = |contract: &[&str]| {
        let hits = hits(&[contract.to_vec()], "garage notice");
        hits.iter().map(|hit| hit.1).filter(|ordinal| ordinal % 3 == 1).collect::<Vec<_>>()
    };
    assert_eq!(notices(&contract)[..2], [1, 4], "the control: without it, they tie");
    contract[600] = "Garages are let separately.";
    assert_eq!(notices(&contract)[..2], [601, 1]);
}

#[test]
fn a_passage_that_holds_no_word_of_the_query_is_not_found() {
    let found: Vec<_> = hits(&[vec!["rent", "shed", "rent", "barn"]], "rent").iter().map(|hit| hit.1).collect();
    assert_eq!(found, [0, 2]);
}

#[test]
fn the_row_with_every_value_comes_before_one_that_lies_among_them() {
    let mut rows = ["Smith March repairs", "Jones March paid", "Jones April paid"].repeat(20);
    rows.extend(["Smith March repairs", "Jones March paid", "Smith March repairs", "Brown June repairs"]);
    rows.extend(["Smith March paid by cheque", "Brown June repairs"]);
    assert_eq!(hits(&[rows], "smith march paid")[0].1, 64);
}

#[test]
fn scores_are_bm25_of_windows_that_end_with_their_part() {
    const WORDS: [&str; 5] = ["rent", "deposit", "shed", "barn", "gate"];
    let rng = &mut StdRng::seed_from_u64(9);
    for _ in 0..50 {
        let passage = |rng: &mut StdRng| (0..rng.random_range(1..4)).map(|_| *WORDS.choose(rng).unwrap()).collect();
        let part = |rng: &mut StdRng| (0..rng.random_range(1..30)).map(|_| passage(rng)).collect();
        let parts: Vec<Vec<Vec<&str>>> = (0..5).map(|_| part(rng)).collect();
        let window = |part: &[Vec<&str>], at: usize, beside: f32, measure: &dyn Fn(&[&str]) -> usize| {
            let of = |at: usize| part.get(at).map_or(0.0, |words| measure(words) as f32);
            of(at) + beside * (of(at.wrapping_sub(1)) + of(at + 1))
        };
        let length = |part: &[Vec<&str>], at| window(part, at, 0.5, &|words| words.len());
        let places = || parts.iter().flat_map(|part| (0..part.len()).map(move |at| (part, at)));
        let passages = places().count() as f32;
        let mean = places().map(|(part, at)| length(part, at)).sum::<f32>() / passages;
        let term = |part: &[Vec<&str>], at, word| {
            let holders = |part: &[Vec<&str>]| part.iter().filter(|words| words.contains(&word)).count();
            let holding = parts.iter().map(|part| holders(part)).sum::<usize>() as f32;
            let beside = if holders(part) <= 8 { 0.5 } else { 0.0 };
            let count = window(part, at, beside, &|words| words.iter().filter(|&&other| other == word).count());
            let idf = ((passages - holding + 0.5) / (holding + 0.5)).ln_1p();
            idf * count / (count + 1.2 * (0.25 + 0.75 * length(part, at) / mean))
        };
        let bm25 = |part, at| term(part, at, "rent") + term(part, at, "deposit");

        let texts: Vec<Vec<String>> =
            parts.iter().map(|part| part.iter().map(|words| words.join(" ")).collect()).collect();
        let texts: Vec<Vec<&str>> = texts.iter().map(|part| part.iter().map(String::as_str).collect()).collect();
        let hits = hits(&texts, "rent deposit");
        let holding = places().filter(|&(part, at)| part[at].iter().any(|word| WORDS[..2].contains(word)));
        assert_eq!(hits.len(), holding.count());
        let best = bm25(&parts[hits[0].0 as usize], hits[0].1 as usize);
        for (part, at, score) in hits {
            assert!((score - bm25(&parts[part as usize], at as usize) / best).abs() < 1e-5);
        }
    }
}
