//! Mails and dated sentences, in order.

use super::*;

async fn entries(person: &Person, chronology: DeskId) -> Vec<DatedEntry> {
    person.ok(ShowChronology { chronology }).await.entries
}

#[tokio::test(flavor = "multi_thread")]
async fn mails_and_dated_sentences_stand_in_order_and_each_opens_its_source() {
    let owner = Lab::new().await.workspace("firm").await;
    owner.add("", "a.eml", &mail("Tue, 3 Mar 2026 14:30:00 +0000", "Thank you for the keys.")).await;
    owner.add("", "b.eml", &mail("Tue, 3 Mar 2026 11:15:00 +0000", "Please pay by 1 April 2026.")).await;
    owner.add("", "lease.txt", "Zoë 🙂 signed it. The lease began on 5 January 2025. It has 12 pages.").await;
    let entries = entries(&owner, owner.new_chronology().await).await;
    assert_eq!(
        Vec::from_iter(entries.iter().map(|entry| (&*entry.date, &*entry.name, entry.is_mail))),
        [
            ("2025-01-05", "lease.txt", false),
            ("2026-03-03", "b.eml", true),
            ("2026-03-03", "a.eml", true),
            ("2026-04-01", "b.eml", false)
        ]
    );
    assert_eq!(entries[0].text.trim(), "The lease began on 5 January 2025.");
    for DatedEntry { document_id, sheet, span, text, .. } in entries {
        let sheets = owner.ok(OpenDocument { version: current(document_id) }).await.sheets;
        let units = Vec::from_iter(sheets[sheet as usize].text.encode_utf16());
        assert_eq!(String::from_utf16(&units[span.start as usize..span.end as usize]).unwrap(), text);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_date_in_figures_has_both_readings_unless_its_document_tells() {
    let owner = Lab::new().await.workspace("firm").await;
    owner.add("", "alone.txt", "It was paid on 03/04/2021.").await;
    owner.add("", "british.txt", "It was sent on 03/04/2022. It came on 25/04/2022.").await;
    owner.add("", "american.txt", "It was built on 03/04/2023. It fell on 04/25/2023.").await;
    let dates = entries(&owner, owner.new_chronology().await).await;
    assert_eq!(
        Vec::from_iter(dates.iter().map(|entry| (&*entry.date, entry.or_date.as_deref()))),
        [
            ("2021-04-03", Some("2021-03-04")),
            ("2022-04-03", None),
            ("2022-04-25", None),
            ("2023-03-04", None),
            ("2023-04-25", None)
        ]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_struck_entry_stays_struck_through_a_revision_and_is_left_out_of_exports() {
    let owner = Lab::new().await.workspace("firm").await;
    let text = "The roof leaked on 3 March 2026. The tiler came on 9 March 2026.";
    let document = owner.add("", "log.txt", text).await;
    let (chronology, DatedEntry { key, .. }) = owner.struck_chronology().await;
    owner.revise(document, &format!("Nothing happened for a long time. {text}")).await;
    assert_eq!(Vec::from_iter(entries(&owner, chronology).await.iter().map(|entry| entry.struck)), [true, false]);
    let csv = owner.export_item(chronology, TableFormat::Csv).await;
    assert!(holds(&csv, "tiler") && !holds(&csv, "roof"));

    owner.ok(StrikeEntry { chronology, document, key, struck: false }).await;
    for format in [TableFormat::Xlsx, TableFormat::Docx] {
        assert!(xml(&owner.export_item(chronology, format).await).contains("roof"));
    }
}
