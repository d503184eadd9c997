//! Every occurrence, the reader, and questions about a selection.

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn occurrences_are_counted_by_document_and_filtered_by_folder_type_and_date() {
    let owner = Lab::new().await.workspace("firm").await;
    let lease =
        owner.add("leases/old", "a.txt", "Quiet enjoyment is owed. It is QUIET\nenjoyment. Enjoyment is quiet.").await;
    owner.add("mail", "b.eml", &mail("Tue, 3 Mar 2020 12:00:00 +0000", "We want quiet enjoyment of $1,200.00.")).await;
    owner.add("mail", "c.txt", "Quiet, please: no enjoyment.").await;
    let phrase = || CountOccurrences { query: "quiet enjoyment".into(), ..Default::default() };
    let asking = |query: &str| CountOccurrences { query: query.into(), ..phrase() };
    for (request, expected, searched) in [
        (phrase(), "a2 b1", 3),
        (CountOccurrences { folder: Some(owner.folder("leases").await), ..phrase() }, "a2", 1),
        (CountOccurrences { formats: vec!["eml".into()], ..phrase() }, "b1", 1),
        (CountOccurrences { from: Some("2020-03-02".into()), until: Some("2020-03-04".into()), ..phrase() }, "b1", 1),
        (CountOccurrences { from: Some("2020-03-05".into()), ..phrase() }, "a2", 2),
        (asking("enjoy*"), "a3 b1 c1", 3),
        (asking("1200"), "b1", 3),
        (asking("loud enjoyment"), "", 3),
    ] {
        let found = owner.ok(request.clone()).await;
        let counts = Vec::from_iter(found.documents.iter().map(|one| format!("{}{}", &one.name[..1], one.count)));
        assert_eq!((&*counts.join(" "), found.searched, found.unread.len()), (expected, searched, 0), "{request:?}");
    }
    for request in [asking(" "), asking("?!"), CountOccurrences { from: Some("March".into()), ..phrase() }] {
        assert_eq!(owner.refused(request).await, Code::InvalidInput);
    }
    let matches = owner.ok(ListMatches { query: phrase().query, version: current(lease) }).await;
    assert_eq!(Vec::from_iter(matches.iter().map(|one| one.span.start)), [0, 31]);
    assert!(matches[0].text == "Quiet enjoyment" && matches[1].before.ends_with("It is "));

    lose_a_page(&owner).await;
    let found = owner.ok(asking("loud")).await;
    assert!(found.unread.len() == 3 && found.unread.iter().all(|one| one.unread_pages == [2]));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_reader_has_the_outline_of_a_text_and_draws_a_pdf_with_the_place_of_each_word() {
    let owner = Lab::new().await.workspace("firm").await;
    let text = current(owner.add("", "a.txt", &contract(90)).await);
    let opened = owner.ok(OpenDocument { version: text }).await;
    let starts = opened.outline.iter().map(|mark| &opened.sheets[0].text[mark.start as usize..][..6]);
    assert_eq!(Vec::from_iter(starts), ["1. Ser", "2. Ter", "3. Gov"]);
    assert_eq!(owner.refused(DrawPage { version: text, page: 1, width: 400 }).await, Code::InvalidInput);

    let ana = owner.invite("ana").await;
    let version = current(owner.add_file("b.pdf", &pdf("The rent is due.")).await.id.unwrap());
    owner.share(&ana, version.document).await;
    let (sheets, drawn) =
        (ana.ok(OpenDocument { version }).await.sheets, ana.ok(DrawPage { version, page: 1, width: 400 }).await);
    assert!(drawn.width == 400 && drawn.png.starts_with("iVBOR"));
    let words = ana.ok(PlaceWords { version, page: 1 }).await;
    let texts = words.iter().map(|word| sheets[0].text[word.span.start as usize..word.span.end as usize].trim());
    assert_eq!(Vec::from_iter(texts), ["The", "rent", "is", "due."]);
    assert!(words.is_sorted_by(|one, next| one.area.x < next.area.x) && words.iter().all(|word| word.area.y < 0.15));
    for page in [0, 2, u32::MAX] {
        assert!(ana.call(DrawPage { version, page, width: 400 }).await.is_err());
        assert!(ana.ok(PlaceWords { version, page }).await.is_empty());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_question_about_a_selection_gets_those_words_and_no_other_document() {
    let (owner, [selected, elsewhere]) = (Lab::new().await.workspace("firm").await, [(); 2].map(|()| marker()));
    let document = owner.add("", "safe.txt", &note(&selected)).await;
    owner.add("", "other.txt", &format!("What does this mean? It means {elsewhere}.")).await;
    let about = |text: &str| Ask { selection: Some(opening(document, text)), ..asking("What does this mean?", None) };
    let answer = owner.ok(about(note(&selected).trim())).await;
    assert_eq!(markers(&owner.lab.echo.last_prompt()), [selected.clone()].into());
    assert_eq!(answer.message.citations[0].document_id, document);
    owner.ask("What does this mean?").await;
    assert!(owner.lab.echo.last_prompt().contains(&elsewhere), "the control");

    assert_eq!(owner.refused(about("Words that are not there")).await, Code::InvalidInput);
    assert_eq!(owner.invite("ana").await.refused(about("The code")).await, Code::NotFound);
    owner.ok(UseModel { choice: ModelChoice::None }).await;
    assert_eq!(owner.ok(about("The code")).await.message.citations[0].quote, "The code");
}
