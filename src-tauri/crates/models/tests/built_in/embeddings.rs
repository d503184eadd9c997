//! The embedder.

use carrel_models::{Error, WorkerFault};

use crate::support::{models, texts};

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[tokio::test]
async fn conversion_keeps_the_publishers_numbers() {
    let models = models().await;
    // From a float32 forward pass over the publisher's weights in NumPy.
    let expected = [-0.0092, 0.0711, 0.0058, -0.0194, 0.0381, -0.0306, 0.0594, -0.0163];
    let vectors = models.worker.embed(&models.embedder, &texts(&["When must the rent be paid?"])).await.unwrap();
    assert!(vectors[0].iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.004));
}

#[tokio::test]
async fn a_question_is_nearest_to_its_answer_in_any_language() {
    let models = models().await;
    let texts = texts(&[
        "When must the rent be paid?",
        "The rent is due on the first day of each month.",
        "Die Miete ist am Monatsersten fällig.",
        "租金应在每月第一天支付。",
        "When do penguins lay their eggs?",
    ]);
    let vectors = models.worker.embed(&models.embedder, &texts).await.unwrap();
    let scores: Vec<_> = vectors.iter().map(|vector| cosine(&vectors[0], vector)).collect();
    assert!(scores[1..4].iter().all(|&score| score > scores[4] + 0.1), "{scores:?}");
}

#[tokio::test]
async fn a_batch_gives_each_text_the_vector_it_gets_alone() {
    let models = models().await;
    let words = ["harbour", "invoice", "violin", "glacier", "Gericht", "税金", "kettle"];
    let texts: Vec<_> = (0..11).map(|n| format!("{} ", words[n % 7]).repeat(1 + n * 7 % 11)).collect();
    let together = models.worker.embed(&models.embedder, &texts).await.unwrap();
    assert_eq!(together.len(), texts.len());
    for (text, vector) in texts.into_iter().zip(together) {
        let alone = models.worker.embed(&models.embedder, &[text]).await.unwrap();
        assert_eq!(vector.len(), 384);
        assert!((cosine(&vector, &alone[0]) - 1.0).abs() < 1e-3);
    }
}

#[tokio::test]
async fn any_text_gets_a_vector_and_a_long_one_is_cut() {
    let models = models().await;
    let opening = "The lease runs for ten years. ".repeat(80);
    let long = format!("{opening}{}", "安全".repeat(5_000_000));
    let texts = texts(&[&opening, &long, "", " \n", "a\0b", "</s><s><mask>", "\u{10ffff}\u{301}"]);
    let vectors = models.worker.embed(&models.embedder, &texts).await.unwrap();
    assert!(vectors.iter().all(|vector| (cosine(vector, vector) - 1.0).abs() < 1e-4));
    assert_eq!(vectors[0], vectors[1]);
}

#[tokio::test]
async fn a_missing_model_is_named_as_the_cause() {
    let models = models().await;
    let outcome = models.worker.embed("no-such.gguf".as_ref(), &texts(&["rent"])).await;
    assert!(matches!(outcome, Err(Error::Worker(WorkerFault::Missing))));
}
