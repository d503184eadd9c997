//! Mail and its attachments.

use carrel_extract::Cause;

use crate::files::{compound, line, pdf};
use crate::{attempt, english, passage_with, read, source};

fn mail(attachments: &[(&str, &[u8])]) -> Vec<u8> {
    let mut mail = b"From: Accounts <accounts@example.com>\r\nSubject: =?ISO-8859-1?Q?Caf=E9?= lease\r\nContent-Type: multipart/mixed; boundary=part\r\n\r\n--part\r\nContent-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n<p>Please <b>si=\r\ngn</b>.</p>\r\n".to_vec();
    for (name, bytes) in attachments {
        let head = format!(
            "--part\r\nContent-Type: application/octet-stream\r\nContent-Disposition: attachment; filename={name}\r\n\r\n"
        );
        mail.extend([head.as_bytes(), bytes, b"\r\n"].concat());
    }
    [&mail[..], b"--part--\r\n"].concat()
}

#[test]
fn an_attachment_is_read_with_its_name_and_page_as_its_place() {
    let lease = pdf(&[&line(72, 700, "Cover"), &line(72, 700, "The rent is 900.")]);
    let extracted = read("a.eml", mail(&[("lease.pdf", &lease)]));
    assert_eq!(
        extracted.pages[0].text,
        "Café lease\n\nFrom: Accounts <accounts@example.com>\n\nPlease sign.\n\nCover\n\nThe rent is 900."
    );
    assert_eq!(passage_with(&extracted, "900").place.as_deref(), Some("lease.pdf, page 2"));
    assert!(extracted.warnings.is_empty());
}

#[test]
fn a_bad_attachment_costs_a_warning_and_not_the_message() {
    let extracted = read("a.eml", mail(&[("cut.pdf", b"%PDF-1.7"), ("note.txt", b"Still here")]));
    assert!(extracted.pages[0].text.ends_with("Still here"));
    assert_eq!(extracted.warnings.len(), 1);
    assert!(english(&extracted.warnings)[0].contains("cut.pdf") && english(&extracted.warnings)[0].contains("cut off"));
}

#[test]
fn attachments_nested_too_deep_name_the_limit() {
    let wrapped = |inner: String, _| format!("Subject: Forward\r\nContent-Type: message/rfc822\r\n\r\n{inner}");
    let extracted = read("a.eml", (0..12).fold("Subject: First\r\n\r\nHello".to_owned(), wrapped));
    assert!(english(&extracted.warnings).concat().contains("limit of 10 levels"), "{extracted:?}");
}

#[test]
fn a_message_saved_by_an_editor_reads_the_same() {
    for bytes in ["\u{feff}Subject: Lease\n\nSigned", "\nSubject: Lease\n\nSigned", "Subject: Lease\r\rSigned"] {
        assert_eq!(read("a.eml", bytes).pages[0].text, "Lease\n\nSigned");
    }
}

#[test]
fn a_body_in_an_undeclared_encoding_is_refused_until_it_is_chosen() {
    let mut file = source("a.eml", b"Subject: Lease\r\n\r\nCaf\xe9");
    assert_eq!(attempt(&file).unwrap_err().code(), Cause::Encoding);
    file.encoding = Some("latin1".to_owned());
    assert_eq!(attempt(&file).unwrap().pages[0].text, "Lease\n\nCafé");
}

#[test]
fn an_outlook_message_is_read_with_its_attachment() {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let message = compound(&[
        ("__properties_version1.0", &[0; 32]),
        ("__substg1.0_0037001F", &wide("Café lease")),
        ("__substg1.0_1000001F", &wide("Please sign.\r\n")),
        ("__attach_version1.0_#00000000/__substg1.0_3707001F", &wide("rents.csv")),
        ("__attach_version1.0_#00000000/__substg1.0_37010102", b"Site,Rent\nQuay,900"),
    ]);
    let extracted = read("a.msg", message);
    assert_eq!(extracted.pages[0].text, "Café lease\n\nPlease sign.\n\nSite | Rent\nQuay | 900");
    assert_eq!(passage_with(&extracted, "Quay").place.as_deref(), Some("rents.csv, rows 1–2"));
}

#[test]
fn an_attached_outlook_message_is_read_in_its_own_code_page() {
    let inner = "__attach_version1.0_#00000000/__substg1.0_3701000D";
    let cyrillic = [0x3ffd_0003_u32, 0, 1251, 0].map(u32::to_le_bytes).concat();
    let message = compound(&[
        ("__properties_version1.0", &[0; 32]),
        ("__substg1.0_0037001E", b"Forwarded"),
        (
            "__attach_version1.0_#00000000/__properties_version1.0",
            &[[0; 8].to_vec(), [0x3705_0003_u32, 0, 5, 0].map(u32::to_le_bytes).concat()].concat(),
        ),
        (&format!("{inner}/__properties_version1.0"), &[&[0; 24][..], &cyrillic].concat()),
        (&format!("{inner}/__substg1.0_1000001E"), b"\xc0\xf0\xe5\xed\xe4\xe0\0"),
    ]);
    let extracted = read("a.msg", message);
    assert_eq!(extracted.pages[0].text, "Forwarded\n\nАренда");
    assert_eq!(english(&extracted.warnings), [""; 0]);
}
