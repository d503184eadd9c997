//! Files that hold other files: mailboxes, archives, Outlook's wrapper, signatures and portfolios.

use carrel_extract::Sent;
use lopdf::{Object, Stream, dictionary};

use crate::files::{binary_zip, line, pdf, pdf_document, saved};
use crate::{english, passage_with, read};

const MAIL: &str =
    "From: Accounts <accounts@example.com>\nDate: Thu, 14 May 2026 11:00:00 +0200\nSubject: Rent\n\nThe rent is 900.\n";

fn lease() -> Vec<u8> {
    pdf(&[&line(72, 700, "Cover"), &line(72, 700, "The deposit is 2700.")])
}

#[test]
fn a_message_has_its_sender_and_time() {
    let sent = Sent { sender: "Accounts <accounts@example.com>".to_owned(), time: Some(1_778_749_200) };
    assert_eq!(read("a.eml", MAIL).sent, Some(sent));
}

#[test]
fn every_message_of_a_mailbox_is_read_and_decoded() {
    let second = "Subject: Keys\nContent-Transfer-Encoding: base64\n\nVHdvIGtleXMu\n";
    let start = "From accounts@example.com Thu May 14 11:00:00 2026\n";
    let extracted = read("a.mbox", format!("{start}{MAIL}>From May on.\n\n{start}{second}"));
    assert!(extracted.pages[0].text.contains("From May on.") && !extracted.pages[0].text.contains(">From"));
    assert!(passage_with(&extracted, "900").place.as_ref().unwrap().contains("Rent"));
    assert!(passage_with(&extracted, "Two keys.").place.as_ref().unwrap().contains("Keys"));
}

#[test]
fn an_archive_is_read_file_by_file_and_names_what_it_could_not_read() {
    let file = binary_zip(&[
        ("deal/lease.pdf", &lease()),
        ("deal/cut.pdf", b"%PDF-1.7"),
        ("__MACOSX/deal/._lease.pdf", b"\0\x05\x16\x07"),
        ("more.zip", &binary_zip(&[("rent.eml", MAIL.as_bytes())])),
    ]);
    let extracted = read("a.zip", file);
    assert_eq!(passage_with(&extracted, "2700").place.as_deref(), Some("deal/lease.pdf, page 2"));
    assert!(passage_with(&extracted, "900").place.as_ref().unwrap().starts_with("more.zip, rent.eml"));
    let warnings = english(&extracted.warnings);
    assert!(warnings.len() == 1 && warnings[0].contains("deal/cut.pdf"), "{warnings:?}");
}

#[test]
fn outlooks_wrapper_gives_its_body_and_attachments() {
    let attribute = |level: u8, id: u32, data: &[u8]| {
        let sum = data.iter().fold(0_u16, |sum, byte| sum.wrapping_add((*byte).into()));
        [&[level][..], &id.to_le_bytes(), &(data.len() as u32).to_le_bytes(), data, &sum.to_le_bytes()].concat()
    };
    let file = [
        b"\x78\x9f\x3e\x22\x01\x00".to_vec(),
        attribute(1, 0x0002_800c, b"Please sign.\0"),
        attribute(2, 0x0006_9002, &[0; 14]),
        attribute(2, 0x0001_8010, b"lease.pdf\0"),
        attribute(2, 0x0006_800f, &lease()),
    ];
    let extracted = read("winmail.dat", file.concat());
    assert!(extracted.pages[0].text.contains("Please sign."));
    assert_eq!(passage_with(&extracted, "2700").place.as_deref(), Some("lease.pdf, page 2"));
}

#[test]
fn a_signed_message_is_read_and_its_signature_is_no_omission() {
    let inner = b"Content-Type: text/plain\r\n\r\nThe rent is 900.";
    let wrap = |tag: u8, parts: &[&[u8]]| [&[tag, parts.concat().len() as u8][..], &parts.concat()].concat();
    let kind = |last: u8| [&b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07"[..], &[last]].concat();
    let content = wrap(0x30, &[&kind(1), &wrap(0xa0, &[&wrap(0x04, &[inner])])]);
    let envelope =
        wrap(0x30, &[&kind(2), &wrap(0xa0, &[&wrap(0x30, &[b"\x02\x01\x01\x31\x00", &content, b"\x31\x00"])])]);
    let head = "Subject: Rent\r\nContent-Type: application/pkcs7-mime; smime-type=signed-data; name=smime.p7m\r\n\r\n";
    let beside = "Subject: Rent\nContent-Type: multipart/signed; boundary=b\n\n--b\n\nThe rent is 900.\n--b\nContent-Type: application/pkcs7-signature; name=smime.p7s\nContent-Transfer-Encoding: base64\n\nMIAGCSqGSIb3DQEHAqCA\n--b--\n";
    for file in [[head.as_bytes(), &envelope].concat(), beside.into()] {
        let extracted = read("a.eml", file);
        assert_eq!(extracted.pages[0].text, "Rent\n\nThe rent is 900.");
        assert_eq!(english(&extracted.warnings), [""; 0]);
    }
}

#[test]
fn the_files_of_a_portfolio_are_read() {
    let mut document = pdf_document(&[&line(72, 700, "Open this portfolio in a viewer.")], None);
    let stream = document.add_object(Stream::new(dictionary! {}, lease()));
    let file = dictionary! { "F" => Object::string_literal("lease.pdf"), "EF" => dictionary! { "F" => stream } };
    let names = dictionary! { "Names" => vec![Object::string_literal("1"), document.add_object(file).into()] };
    document.catalog_mut().unwrap().set("Names", dictionary! { "EmbeddedFiles" => names });
    let extracted = read("a.pdf", saved(document));
    assert_eq!(passage_with(&extracted, "2700").place.as_deref(), Some("lease.pdf, page 2"));
}
