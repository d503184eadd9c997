//! The reranker and the entailment model. The expected logits are from a float32 forward pass over the publishers'
//! weights in NumPy.

use crate::support::models;

fn assert_near(found: &[Vec<f32>], expected: &[f32]) {
    let found = found.concat();
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.2), "{found:?}");
}

#[tokio::test]
async fn the_reranker_gives_the_publishers_logits() {
    let models = models().await;
    let passages = ["The rent is due on the first day of each month.", "Pinguine legen ihre Eier im Mai."];
    let pairs = passages.map(|passage| ["When must the rent be paid?", passage]);
    assert_near(&models.worker.score(&models.store.reranker().unwrap(), &pairs).await.unwrap(), &[0.85, -5.82]);
}

#[tokio::test]
async fn the_entailment_model_gives_the_publishers_logits() {
    let models = models().await;
    let pairs =
        ["Rent is paid every month.", "No rent is due."].map(|claim| ["The tenant's rent is due monthly.", claim]);
    let found = models.worker.score(&models.store.entailment().unwrap(), &pairs).await.unwrap();
    assert_near(&found, &[-0.69, 1.29, -0.92, 4.97, -2.82, -1.85]);
}

#[tokio::test]
async fn a_pair_of_any_length_is_scored() {
    let (models, long) = (models().await, "rent \0 </s> ".repeat(4000));
    let pairs = [["", ""], [&long, "rent"], [&long, &long]];
    let found = models.worker.score(&models.store.reranker().unwrap(), &pairs).await.unwrap().concat();
    assert!(found.len() == 3 && found.iter().all(|logit| logit.is_finite()));
}
