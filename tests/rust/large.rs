//! Originals of several pieces, and tables of many columns.

use crate::support::*;

fn megabytes(owner: &Person) -> usize {
    owner.lab.files(owner.workspace).values().map(Vec::len).sum::<usize>() / 1_000_000
}

#[tokio::test(flavor = "multi_thread")]
async fn a_large_original_is_saved_and_moved_whole_and_its_erasure_gives_the_space_back() {
    let lab = Lab::new().await;
    let (owner, other) = (lab.workspace("firm").await, lab.workspace("other").await);
    let (bytes, secret) = (padded_pdf("A brochure.", 11_000_000), marker());
    let document = owner.add_file("brochure.pdf", &bytes).await.id.unwrap();
    owner.add("", "safe.txt", &note(&secret)).await;
    assert!(megabytes(&owner) >= 11 && owner.original(document).await == Ok(bytes.clone()));

    let moved = owner
        .ok(MoveItem { item: Item::Document(document), to: other.handle, folder: None, erase_derived: false })
        .await;
    let Item::Document(there) = moved.item else { panic!("{moved:?}") };
    assert!(moved.receipt.complete && other.original(there).await == Ok(bytes));
    assert!(megabytes(&owner) < 2 && owner.finds(&secret).await && !owner.ok(CheckWorkspace {}).await.rebuilt);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_large_file_that_changes_while_it_is_added_is_refused() {
    let owner = Lab::new().await.workspace("firm").await;
    let path = owner.lab.file("brochure.pdf", padded_pdf("A brochure.", 5_000_000));
    let import = owner.ok(owner.adding(path.clone(), "")).await;
    let change = move |step: &str| {
        if step == "parsed" {
            std::fs::write(&path, padded_pdf("B brochure.", 5_000_000)).unwrap();
        }
    };
    let outcome = at_each_step(change, owner.finish(import)).await.remove(0);
    assert!(outcome.message.unwrap().contains("changed while it was being read") && owner.documents().await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_row_of_two_hundred_columns_reaches_the_model_with_the_column_that_was_asked_for() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    let header = String::from_iter((1..200).map(|column| format!(",Quarterly measurement of indicator {column}")));
    let cell = |row, column| if (row, column) == (7, 163) { secret.clone() } else { (row * column % 97).to_string() };
    let rows = (0..100).map(|row| {
        format!("R-{row},owner{}\n", String::from_iter((1..200).map(|column| format!(",{}", cell(row, column)))))
    });
    let document =
        owner.add_table("", "wide.csv", &format!("id,owner{header}\n{}", String::from_iter(rows))).await.id.unwrap();
    owner.set_context(2048).await;
    owner.ask("What is indicator 163 of R-7?").await;
    let prompt = lab.echo.prompts().last().unwrap().join("\n");
    assert!(prompt.contains(&format!("\nQuarterly measurement of indicator 163: {secret}\n")), "{prompt}");
    assert!(prompt.contains("more columns are not shown") && !owner.ok(CheckWorkspace {}).await.rebuilt);

    let sum = json!({ "document": document, "filters": [], "sum": "Quarterly measurement of indicator 1" });
    assert_eq!(
        owner.send("query_records", sum).await.unwrap()["sum"],
        f64::from((0..100).map(|row| row % 97).sum::<u32>())
    );
    assert!(!lab.tables_holding(owner.workspace, "indicator 199").await.contains(&"passages".into()));
}
