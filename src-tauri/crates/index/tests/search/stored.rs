//! Blobs, sound and damaged, and updates.

use carrel_index::{Corrupt, DIMENSIONS, Index, VECTOR_BYTES, View, pack_terms, pack_vector, pack_with_vocabulary};

use crate::parts;

#[test]
fn an_index_and_its_views_can_cross_threads() {
    fn crosses<T: Send + Sync>(value: T) -> T {
        value
    }
    let index = crosses(Index::default());
    let view: View = crosses(index.within(&[1]));
    assert_eq!(view.passage_count(), 0);
}

#[test]
fn a_vocabulary_has_each_plain_word_once_and_in_order() {
    let passages = ["The Café's rent, the e-mail.", "Rent 租金 A1001"];
    let (packed, vocabulary) = pack_with_vocabulary(&passages);
    assert_eq!(vocabulary, " a1001 cafe e mail rent s the");
    assert_eq!(packed, pack_terms(&passages));
}

#[test]
fn any_damage_to_terms_is_refused_and_leaves_the_part_absent() {
    let sound = pack_terms(&["The rent is due.", "Order A1001"]);
    let cut = (0..sound.len()).map(|length| sound[..length].to_vec());
    let flipped = (0..sound.len() * 8).map(|bit| {
        let mut blob = sound.clone();
        blob[bit / 8] ^= 1 << (bit % 8);
        blob
    });
    let mut index = Index::default();
    for damaged in cut.chain(flipped) {
        index.insert(1, &sound, &[]).unwrap();
        assert_eq!(index.within(&[1]).passage_count(), 2);
        assert_eq!(index.insert(1, &damaged, &[]), Err(Corrupt::Terms));
        assert_eq!(index.within(&[1]).passage_count(), 0);
    }
}

#[test]
fn damaged_vectors_are_refused_and_leave_the_part_absent() {
    let (terms, sound) = (pack_terms(&["rent"]), pack_vector(&[0.5; DIMENSIONS]));
    assert_eq!(sound.len(), VECTOR_BYTES);
    let mut altered = sound.clone();
    altered[7] = 0;
    for damaged in [sound[1..].to_vec(), sound.repeat(2), vec![0xff; VECTOR_BYTES], altered] {
        let mut index = Index::default();
        assert_eq!(index.insert(1, &terms, &damaged), Err(Corrupt::Vectors));
        index.insert(1, &terms, &sound).unwrap();
        assert_eq!(index.insert(1, &terms, &damaged), Err(Corrupt::Vectors));
        assert_eq!(index.within(&[1]).passage_count(), 0);
    }
}

#[test]
fn vectors_follow_their_terms() {
    let (terms, vector) = (pack_terms(&["rent", "shed"]), [0.5; DIMENSIONS]);
    let mut index = Index::default();
    for embedded in [0, 1, 2, 0] {
        index.insert(1, &terms, &pack_vector(&vector).repeat(embedded)).unwrap();
        assert_eq!(index.within(&[1]).search(None, Some(&vector), 10).len(), embedded);
        assert_eq!(index.within(&[1]).search(Some("shed"), None, 10)[0].passage, 1);
    }
}

#[test]
fn a_replaced_part_keeps_nothing_of_the_old_one() {
    let mut index = Index::default();
    index.insert(1, &pack_terms(&["rent"]), &[]).unwrap();
    index.insert(1, &pack_terms(&["shed"]), &[]).unwrap();
    assert_eq!(index.within(&[1]).search(Some("rent"), None, 10), []);
    assert_eq!(parts(&index.within(&[1]).search(Some("shed"), None, 10)), [1]);
    index.insert(1, &pack_terms(&[]), &[]).unwrap();
    assert_eq!(index.within(&[1]).passage_count(), 0);
}

/// Stored terms must be the ones that a query gives. When this fails, raise `VERSION` in
/// `src/blob.rs` and then put the new checksum here.
#[test]
fn the_analysis_is_the_one_that_its_version_names() {
    let blob = pack_terms(&[
        "The Tenants' obligations under clause 4.2(b) are running until they have paid 1,250.50.",
        "Die Mieter zahlen die Kaution für die Häuser, bevor die Schlüssel übergeben werden.",
        "Арендаторы платят за дома в начале каждого месяца, и это было записано в договоре.",
        "租户须支付押金。ผู้เช่าต้องชำระค่าเช่า",
    ]);
    assert_eq!((blob[0], u64::from_le_bytes(*blob.last_chunk().unwrap())), (3, 17_465_852_281_494_696_956));
}

#[test]
fn an_index_for_one_query_gives_what_a_whole_one_gives_and_names_damaged_terms() {
    let texts = [
        "The rent is due on the first, and invoices are paid monthly.",
        "Der Mietvertrag und die Kündigungsfristen sind in der Anlage geregelt.",
        "To be or not to be: order A-1001 of €1,200.00 was rented by Müller.",
        "合同的租金每月支付。",
        "",
    ];
    let (whole, all) = crate::index_of(&texts);
    let mut blobs = texts.map(|text| pack_terms(&[text])).to_vec();
    blobs.push(b"damaged".into());
    for query in ["rent invoice", "Vertrag Kündigungsfrist", "to be or not", "a1001 1200 muller", "租金"] {
        let (index, damaged) = Index::for_query(query, &mut (0..).zip(blobs.iter().map(Vec::as_slice)));
        assert_eq!(damaged, [5]);
        for admitted in [&all[..], &all[1..4]] {
            let (view, right) = (index.within(admitted), whole.within(admitted));
            let hits = right.search(Some(query), None, 10);
            assert!(!hits.is_empty() || admitted != all, "{query}");
            assert!(view.search(Some(query), None, 10) == hits, "{query}");
            assert_eq!(texts.map(|text| view.share(query, text)), texts.map(|text| right.share(query, text)));
        }
    }
}
