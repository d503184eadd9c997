//! Filling, deciding, ordering and exporting the cells of a review.

use super::*;

async fn decide(person: &Person, review: DeskId, document: DocumentId, column: ColumnId, ruling: Ruling) {
    person.ok(DecideCell { review, document, column, ruling }).await;
}

fn correct(value: &str) -> Ruling {
    Ruling::Correct { value: value.into() }
}

async fn rows(person: &Person, review: DeskId) -> ReviewRows {
    person.ok(ListReviewRows { review, order: None, filter: None }).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cell_is_filled_from_its_rows_document_alone_and_a_models_value_stays_only_if_it_is_backed() {
    let lab = Lab::with_models().await;
    let owner = lab.workspace("firm").await;
    let documents = [owner.add("", "a.txt", &contract(90)).await, owner.add("", "b.txt", &contract(30)).await];
    owner.add("", "c.txt", "Knead the dough for ten minutes, and leave it to rise in a warm place.").await;
    lab.echo.say("90 days");
    let review = owner.new_review(&[NOTICE]).await;
    let cells = Vec::from_iter(owner.run(review).await.rows.into_iter().flat_map(|row| row.cells));

    let found = Vec::from_iter(cells.iter().map(|cell| (cell.state, cell.value.as_str())));
    assert_eq!(found, [(CellState::Found, "90 days"), (CellState::Found, ""), (CellState::NotFound, "")]);
    for (cell, (document, days)) in cells.iter().zip(documents.into_iter().zip(["90 days", "30 days"])) {
        assert!(cell.citations[0].quote.contains(days), "{cell:?}");
        assert!(cell.citations.iter().chain(&cell.others).all(|citation| citation.document_id == document));
    }
    let prompts = Vec::from_iter(lab.echo.prompts().iter().map(|prompt| prompt.join(" ")));
    assert!(prompts.len() == 2 && prompts.iter().all(|one| one.contains("90 days") != one.contains("30 days")));

    lose_a_page(&owner).await;
    let review = owner.new_review(&[NOTICE]).await;
    let recipe = owner.run(review).await.rows.remove(2);
    assert_eq!((recipe.cells[0].state, recipe.described.unread_pages), (CellState::Unsure, vec![2]));
    assert!(holds(&owner.export_item(review, TableFormat::Csv).await, "of c.txt could not be read: 2"));
    lab.app.lock_all().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn no_run_overwrites_a_decision_and_a_revision_marks_it_as_changed() {
    let (owner, [old, new]) = (Lab::new().await.workspace("firm").await, [(); 2].map(|()| marker()));
    let decided = owner.add("", "a.txt", &note(&old)).await;
    let other = owner.add("", "b.txt", &note("blue")).await;
    let (review, column) = owner.review(&[QUESTION]).await;
    decide(&owner, review, decided, column, correct("mine")).await;
    let states = |table: Review| {
        Vec::from_iter(table.rows.into_iter().flat_map(|row| row.cells).map(|cell| (cell.state, cell.value)))
    };
    assert_eq!(states(owner.run(review).await)[0], (CellState::Found, "mine".into()));

    owner.revise(decided, &note(&marker())).await;
    owner.revise(other, &note(&new)).await;
    assert_eq!(
        states(owner.table(review).await),
        [(CellState::Changed, "mine".into()), (CellState::Changed, "".into())]
    );
    assert_eq!(rows(&owner, review).await.open, 1);
    let table = owner.run(review).await;
    assert_eq!(markers(&dump(&table)), [old.clone(), new].into());
    assert_eq!(states(table)[0], (CellState::Changed, "mine".into()));

    // Its quote is no longer in the document.
    let confirm = DecideCell { review, document: decided, column, ruling: Ruling::Confirm };
    assert_eq!(owner.refused(confirm).await, Code::InvalidInput);
    decide(&owner, review, decided, column, Ruling::Quote { excerpt: opening(decided, "The code") }).await;
    let cell = owner.table(review).await.rows.remove(0).cells.remove(0);
    assert_eq!((cell.state, &*cell.citations[0].quote), (CellState::Found, "The code"));
    decide(&owner, review, decided, column, Ruling::Reset).await;
    assert_eq!(owner.table(review).await.rows[0].cells[0].state, CellState::Pending);
    assert!(!dump(owner.run(review).await).contains(&old));
}

#[tokio::test(flavor = "multi_thread")]
async fn evidence_must_stand_in_the_rows_own_document() {
    let owner = Lab::new().await.workspace("firm").await;
    let (document, other) = (owner.add("", "a.txt", &note("red")).await, owner.add("", "b.txt", &note("blue")).await);
    let (review, column) = owner.review(&[QUESTION]).await;
    for excerpt in [opening(other, "The code"), opening(document, "No such words"), opening(document, "")] {
        let request = DecideCell { review, document, column, ruling: Ruling::Quote { excerpt } };
        assert_eq!(owner.refused(request).await, Code::InvalidInput);
    }
    decide(&owner, review, document, column, Ruling::Absent).await;
    let cell = owner.table(review).await.rows.remove(0).cells.remove(0);
    assert_eq!((cell.state, cell.citations.len(), cell.others.len()), (CellState::NotFound, 0, 1));
    decide(&owner, review, document, column, Ruling::Choose { number: 1 }).await;
    assert!(owner.table(review).await.rows[0].cells[0].citations[0].quote.contains("red"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_document_in_the_folder_gets_a_row_and_a_row_goes_with_the_right_to_its_document() {
    let (owner, secret) = (Lab::new().await.workspace("firm").await, marker());
    let (ana, cases) = (owner.invite("ana").await, owner.folder("cases").await);
    let safe = owner.add("cases", "safe.txt", &note(&secret)).await;
    owner.rule(Effect::Allow, &ana, Action::Read, Target::Folder(cases)).await;
    let sources = Sources::Chosen { folders: vec![cases], documents: Vec::new() };
    let review = ana.ok(CreateReview { title: "Safes".into(), sources, columns: vec![heading(QUESTION)] }).await;
    assert!(dump(ana.run(review).await).contains(&secret));
    assert_eq!(owner.refused(ShowReview { review, documents: None }).await, Code::NotFound);

    owner.add("cases/inner", "new.txt", &note("blue")).await;
    owner.share(&ana, owner.add("", "outside.txt", &note("green")).await).await;
    let listed = rows(&ana, review).await.rows;
    assert_eq!(Vec::from_iter(listed.iter().map(|row| (&*row.name, row.open))), [("safe.txt", 0), ("new.txt", 1)]);

    let denial = owner.rule(Effect::Deny, &ana, Action::Read, Target::Document(safe)).await;
    let exported = String::from_utf8(ana.export_item(review, TableFormat::Csv).await).unwrap();
    for shown in [dump(ana.run(review).await), dump(rows(&ana, review).await), exported] {
        assert!(shown.contains("new.txt") && !shown.contains("safe.txt") && !shown.contains(&secret), "{shown}");
    }
    owner.ok(ClearRule { rule: denial }).await;
    assert!(dump(ana.table(review).await).contains(&secret));
}

#[tokio::test(flavor = "multi_thread")]
async fn rows_are_sorted_by_amounts_as_amounts_and_are_filtered() {
    let owner = Lab::new().await.workspace("firm").await;
    let mut documents = Vec::new();
    for (name, colour) in [("a", "red"), ("b", "green"), ("c", "blue"), ("d", "white")] {
        documents.push(owner.add("", &format!("{name}.txt"), &note(colour)).await);
    }
    let (review, column) = owner.review(&[QUESTION]).await;
    for (document, value) in documents[1..].iter().zip(["$1,200", "$900", "$10,000"]) {
        decide(&owner, review, *document, column, correct(value)).await;
    }
    let names = async |order, filter| {
        let listed = owner.ok(ListReviewRows { review, order, filter }).await;
        assert_eq!((listed.row_count, listed.decided), (4, 3));
        String::from_iter(listed.rows.iter().map(|row| &row.name[..1]))
    };
    for (column, descending, expected) in
        [(Some(column), false, "cbda"), (Some(column), true, "dbca"), (None, true, "dcba")]
    {
        assert_eq!(names(Some(RowOrder { column, descending }), None).await, expected);
    }
    for (filter, expected) in [
        (RowFilter { undecided: true, ..Default::default() }, "a"),
        (RowFilter { state: Some(CellState::Found), column: Some(column), ..Default::default() }, "bcd"),
        (RowFilter { text: "GREEN".into(), ..Default::default() }, "b"),
        (RowFilter { text: "d.txt".into(), ..Default::default() }, "d"),
    ] {
        assert_eq!(names(None, Some(filter)).await, expected);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_that_is_paused_fills_no_more_and_goes_on_where_it_was() {
    let lab = Lab::with_models().await;
    let owner = lab.workspace("firm").await;
    for days in [30, 60, 90] {
        owner.add("", &format!("{days}.txt"), &contract(days)).await;
    }
    let review = owner.new_review(&[NOTICE]).await;
    lab.echo.hold(true);
    let pausing = async {
        while lab.echo.prompts().is_empty() {
            until_past(in_milliseconds(10)).await;
        }
        assert!(rows(&owner, review).await.running);
        owner.ok(ControlReview { review, running: false }).await;
        lab.echo.hold(false);
    };
    tokio::join!(owner.run(review), eventually(pausing));
    owner.ok(FinishJobs {}).await;
    let paused = rows(&owner, review).await;
    assert_eq!((paused.running, paused.open, lab.echo.prompts().len()), (false, 3, 1));

    owner.run(review).await;
    owner.run(review).await;
    let done = rows(&owner, review).await;
    assert_eq!((done.running, done.open, lab.echo.prompts().len()), (false, 0, 4));
    lab.app.lock_all().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn columns_are_added_moved_asked_anew_and_saved_as_a_set_of_the_members_own() {
    let owner = Lab::new().await.workspace("firm").await;
    owner.add("", "safe.txt", &note("blue")).await;
    let (review, column) = owner.review(&[QUESTION]).await;
    owner.ok(AddColumns { review, columns: vec![heading(NOTICE)] }).await;
    assert_eq!(rows(&owner, review).await.open, 1);
    for columns in [vec![heading(NOTICE)], vec![Heading { label: "Blank".into(), question: " ".into() }]] {
        assert_eq!(owner.refused(AddColumns { review, columns }).await, Code::InvalidInput);
    }
    owner.ok(UpdateColumn { review, column, heading: Some(heading("Where is it?")), position: Some(9) }).await;
    assert_eq!(rows(&owner, review).await.open, 2);

    let set = owner.ok(SaveColumnSet { review, name: "Mine".into() }).await;
    let own = owner.ok(ListColumnSets { language: None }).await.pop().unwrap();
    assert_eq!((own.id, own.columns), (Some(set), vec![heading(NOTICE), heading("Where is it?")]));
    let ana = owner.invite("ana").await;
    for language in ["en", "de", "pt", "zh", "xx"] {
        let sets = ana.ok(ListColumnSets { language: Some(language.into()) }).await;
        assert!(sets.len() == 4 && sets.iter().all(|set| set.id.is_none()), "{language}");
        for ColumnSet { name: title, columns, .. } in sets {
            ana.ok(CreateReview { title, sources: Sources::All, columns }).await;
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_exported_cell_stays_text() {
    let owner = Lab::new().await.workspace("firm").await;
    let document = owner.add("", "=safe.txt", &note("<blue> & red")).await;
    let (review, column) = owner.review(&[QUESTION]).await;
    decide(&owner, review, document, column, correct("=1+1;@SUM(A1)")).await;
    let csv = String::from_utf8(owner.export_item(review, TableFormat::Csv).await).unwrap();
    for cell in ["\"'=safe.txt\"", "\"'=1+1;'@SUM(A1)\"", "Found (corrected)", "<blue> & red"] {
        assert!(csv.contains(cell), "{cell}: {csv}");
    }
    for format in [TableFormat::Xlsx, TableFormat::Docx] {
        let xml = xml(&owner.export_item(review, format).await);
        assert!(xml.contains(">=1+1;@SUM(A1)<") && xml.contains("&lt;blue&gt; &amp; red") && !xml.contains("<f>"));
    }
}
