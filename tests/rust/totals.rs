//! "What is the total?" is added up from a table, with any model, or it is not claimed.

use crate::records::Shop;
use crate::support::*;

const INVOICES: &str = "invoice,customer,date,hours,amount,paid\n\
    1001,Halden Mills,2026-03-02,2,\"€1,200.10\",yes\n\
    1002,Birch *Dairy*,2026-03-30,3,€300.20,no\n\
    1003,Halden Mills,2026-04-01,1,$50,no\n\
    1004,Birch *Dairy*,2025-03-09,4,€7,yes\n";

#[tokio::test(flavor = "multi_thread")]
async fn a_total_is_of_the_rows_that_the_member_may_read_and_is_marked_when_they_change() {
    let Shop { lab, owner, ana, document, .. } = Shop::new().await;
    let own = ana.ask("What is the total of my orders?").await;
    assert_eq!(
        own.message.text,
        "The total of “total” in orders.csv is 10.30. Left out, as they hold no amount: 1. Rows counted: 3. [1]"
    );
    assert!(own.grounded && lab.echo.prompts().is_empty());
    assert!(!ana.ask("What is the total for ben?").await.message.text.contains("700"));
    assert!(
        owner
            .ask("What is the total for ben?")
            .await
            .message
            .text
            .contains("is 700. Rows counted: 1, those with owner = ben.")
    );
    assert!(owner.ask("What is the total?").await.message.text.contains("is 715.30."));

    let ticket = lab.app.offer(vec![lab.file("next.csv", "order,owner,total,tracking\nA1001,Ana,1,\n")]);
    owner.import(StartRevision { document, ticket, password: None, encoding: None }).await;
    assert_eq!(ana.messages(own.conversation_id).await[1].standing, Standing::Changed);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_plain_sheet_is_added_up_by_the_columns_cells_and_dates_that_the_question_names() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    owner.add("", "invoices.csv", INVOICES).await;
    owner.add("", "lease.txt", "The total rent is 900 euros.").await;
    for (question, expected) in [
        ("What is the total?", "“amount” in invoices.csv is 50 \\$ + 1,507.30 EUR. Rows counted: 4."),
        ("How many hours in total?", "“hours” in invoices.csv is 10."),
        ("What is the total hours for Halden Mills?", "is 3. Rows counted: 2, those with customer = Halden Mills."),
        (
            "Sum the invoices for birch dairy in 2026",
            "is 300.20 EUR. Rows counted: 1, those with customer = Birch \\*Dairy\\*, date = 2026.",
        ),
        ("What is the total for March 2026?", "is 1,500.30 EUR. Rows counted: 2, those with date = 2026-03."),
        ("Wie hoch ist die Summe für März 2026?", "ist 1.500,30 EUR. Gezählte Zeilen: 2"),
        ("Halden Mills的hours合计是多少？", "合计为 3。"),
    ] {
        let answer = owner.ask(question).await;
        assert!(answer.grounded && answer.message.text.contains(expected), "{question}: {}", answer.message.text);
    }
    assert!(lab.echo.prompts().is_empty());

    for question in [
        "What is the total paid?",
        "What is the total by customer?",
        "What is the total not for Halden Mills?",
        "What is the total before 30 March 2026?",
        "What is the total since 2026?",
        "What is the total over 100?",
        "What is the total for Halden?",
        "What is the total for 2019?",
        "What is the total rent?",
    ] {
        let text = owner.ask(question).await.message.text;
        assert!(!text.contains("Rows counted"), "{question}: {text}");
    }
    lab.echo.say("The total rent is 900 euros.");
    let conversation = owner.ask("How high is the rent?").await.conversation_id;
    assert!(owner.follow_up(conversation, "What is the total?").await.message.text.contains("900 euros"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_row_does_not_pass_for_a_total_that_was_not_understood() {
    let Shop { owner, .. } = Shop::new().await;
    owner.ok(UseModel { choice: ModelChoice::None }).await;
    assert!(owner.ask("Which order has tracking for ben?").await.grounded);
    assert_eq!(owner.ask("What is the order total except for ben?").await.message.grounding, Some(Grounding::Unsure));
}
