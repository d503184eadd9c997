//! Scans and images, with the real Tesseract and without it.

use std::io::Cursor;
use std::process::{Command, Output};

use carrel_extract::Error;
use hayro::vello_cpu::color::palette::css::WHITE;
use image::{GrayImage, ImageFormat};

use crate::drawing::{ink_and_cover, occurrences};
use crate::files::{binary_zip, line, links, office_xml, pdf, pdf_document, run, saved};
use crate::{parser, read, refusal, source, text};

const SENTENCE: &str = "The deposit is returned within thirty days.";
const WHOLE_PAGE: &str = "q 600 0 0 800 0 0 cm /I Do Q\n";

fn scan() -> GrayImage {
    scan_of(&line(72, 600, SENTENCE))
}

fn scan_of(page: &str) -> GrayImage {
    let file = hayro::hayro_syntax::Pdf::new(pdf(&[page])).unwrap();
    let settings = hayro::PixmapSettings { x_scale: 2.5, y_scale: 2.5, bg_color: WHITE };
    let pixmap = hayro::render(
        &file.pages()[0],
        &hayro::RenderCache::new(),
        &Default::default(),
        &Default::default(),
        &settings,
    );
    GrayImage::from_raw(1500, 2000, pixmap.data().iter().map(|pixel| pixel.g).collect()).unwrap()
}

fn encoded(picture: &GrayImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn without_tesseract(pages: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scan.pdf");
    std::fs::write(&path, saved(pdf_document(pages, Some(&GrayImage::new(8, 8))))).unwrap();
    let mut command = Command::new(parser());
    command.arg(path).env("CARREL_TESSERACT", folder.path().join("missing")).output().unwrap()
}

#[test]
fn a_scanned_page_is_recognised_even_with_a_stamp_in_its_margin() {
    let stamped = WHOLE_PAGE.to_owned() + &line(500, 20, "Page 2");
    let extracted = read("a.pdf", saved(pdf_document(&[&line(72, 700, "Typed"), &stamped], Some(&scan()))));
    assert_eq!(extracted.pages[0].text, "Typed");
    assert!(extracted.pages[1].text.starts_with(SENTENCE), "{extracted:?}");
    assert!(extracted.unread_pages.is_empty());
}

#[test]
fn a_scan_is_recognised_beside_typed_text_in_its_body() {
    let typed = "Received by the accounts department and passed for payment on the same day";
    let page = WHOLE_PAGE.to_owned() + &line(72, 400, typed);
    assert_eq!(text("a.pdf", saved(pdf_document(&[&page], Some(&scan())))), format!("{SENTENCE}\n\n{typed}"));
}

#[test]
fn a_scan_that_is_upside_down_or_on_its_side_is_turned() {
    let page = scan_of(&crate::pdf::column(72, crate::pdf::LEFT).concat());
    for turned in [image::imageops::rotate180(&page), image::imageops::rotate270(&page)] {
        let text = text("a.png", encoded(&turned, ImageFormat::Png));
        assert!(text.starts_with("The tenant pays the rent on the first day of each month"), "{text}");
    }
}

#[test]
fn a_scanned_table_is_read_by_rows() {
    let rows = [["Site", "Rent", "Deposit"], ["Quay", "900", "2700"], ["Mill", "450", "1350"], ["Yard", "120", "360"]];
    let cells = (0..).zip(rows).flat_map(|(row, cells)| {
        (0..).zip(cells).map(move |(column, text)| line(72 + 150 * column, 600 - 20 * row, text))
    });
    let picture = encoded(&scan_of(&cells.collect::<String>()), ImageFormat::Png);
    assert_eq!(text("a.png", picture), rows.map(|row| row.join(" | ")).join("\n"));
}

#[test]
fn a_picture_of_text_is_read_in_a_word_file_and_in_mail() {
    let strip = encoded(&image::imageops::crop_imm(&scan(), 100, 400, 800, 200).to_image(), ImageFormat::Png);
    let body = format!(
        r#"<w:body><w:p>{}</w:p><w:p><w:r><w:drawing><a:blip r:embed="r0"/></w:drawing></w:r></w:p></w:body>"#,
        run("See:")
    );
    let word = binary_zip(&[
        ("_rels/.rels", links(&[("officeDocument", "word/document.xml")]).as_bytes()),
        ("word/_rels/document.xml.rels", links(&[("image", "a.png")]).as_bytes()),
        ("word/document.xml", office_xml("w:document", &body).as_bytes()),
        ("word/a.png", &strip),
    ]);
    assert_eq!(text("a.docx", word), format!("See:\n\n{SENTENCE}"));
    let head = "Subject: See:\r\nContent-Type: image/png\r\nContent-Disposition: inline\r\n\r\n";
    assert_eq!(text("a.eml", [head.as_bytes(), &strip].concat()), format!("See:\n\n{SENTENCE}"));
}

#[test]
fn a_scan_with_a_text_layer_needs_no_tesseract() {
    let output = without_tesseract(&[&format!("{WHOLE_PAGE}3 Tr {}", line(72, 600, SENTENCE))]);
    assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("=== page 1\n{SENTENCE}\n"));
}

#[test]
fn an_image_is_recognised() {
    let strip = image::imageops::crop_imm(&scan(), 100, 400, 800, 200).to_image();
    assert_eq!(text("photo.jpg", encoded(&strip, ImageFormat::Jpeg)), SENTENCE);
}

#[test]
fn a_blank_image_is_no_success() {
    let white = GrayImage::from_pixel(300, 300, [255].into());
    assert_eq!(refusal("blank.png", encoded(&white, ImageFormat::Png)), Error::NoText);
}

#[test]
fn without_tesseract_scanned_pages_are_listed_with_what_to_install() {
    let mixed = without_tesseract(&[&line(72, 700, "Typed"), WHOLE_PAGE]);
    let listing = String::from_utf8(mixed.stdout).unwrap();
    assert!(listing.contains("Typed") && listing.contains("unread pages [2]"), "{listing}");
    assert!(listing.contains(&format!("Page 2 was not read in full. {}", Error::NeedsTesseract)));

    let only_scans = without_tesseract(&[WHOLE_PAGE]);
    assert!(!only_scans.status.success());
    assert_eq!(String::from_utf8(only_scans.stderr).unwrap().trim(), Error::NeedsTesseract.to_string());
}

#[test]
fn a_scan_is_highlighted_where_its_words_are() {
    let drawn = occurrences(&source("a.pdf", saved(pdf_document(&[WHOLE_PAGE], Some(&scan())))), SENTENCE);
    let (ink, cover) = ink_and_cover(&drawn);
    assert!(drawn.areas[0].len() == 1 && ink > 0.95 && cover < 0.01, "{ink}, {cover}");
}

#[cfg(unix)]
#[test]
fn tesseract_ends_when_the_import_is_cancelled_or_carrel_or_its_parser_is_killed() {
    use std::time::Duration;
    use tokio::io::{AsyncBufReadExt, BufReader};

    // The stand-in for Tesseract says which parser started it, and holds a named pipe open while it lives.
    let setup = r#"
        printf '#!/bin/sh\n[ "$1" = --list-langs ] && echo && echo eng && exit\n' >tesseract
        printf 'exec 3>"$0.pipe"; echo $PPID >&3; exec sleep 600' >>tesseract
        printf '#!/bin/sh\nCARREL_TESSERACT="%s/tesseract" exec "%s" "$@"' "$PWD" "$0" >reader
        chmod +x tesseract reader && mkfifo tesseract.pipe"#;
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new("sh").args(["-c", setup]).arg(parser()).current_dir(&folder).status().unwrap().success());
    let [reader, pipe, path] = ["reader", "tesseract.pipe", "a.png"].map(|name| folder.path().join(name));
    let file = source("a.png", encoded(&GrayImage::new(8, 8), ImageFormat::Png));
    std::fs::write(&path, &file.bytes).unwrap();

    let started = async || {
        let mut held = BufReader::new(tokio::fs::File::open(&pipe).await.unwrap()).lines();
        (held.next_line().await.unwrap().unwrap(), held)
    };
    crate::run(async {
        for stopped in ["import", "carrel", "parser"] {
            let mut carrel = None;
            let (parser, mut held) = if stopped == "import" {
                tokio::select! {
                    reply = carrel_extract::extract(&reader, &file) => panic!("the parser ended by itself: {reply:?}"),
                    started = started() => started,
                }
            } else {
                let mut command = tokio::process::Command::new(&reader);
                carrel =
                    Some(command.arg(&path).stderr(std::process::Stdio::null()).kill_on_drop(true).spawn().unwrap());
                started().await
            };
            if stopped == "parser" {
                assert!(Command::new("sh").args(["-c", "kill -9 $0", &parser]).status().unwrap().success());
            } else {
                drop(carrel.take());
            }
            let closed = tokio::time::timeout(Duration::from_secs(60), held.next_line()).await;
            assert_eq!(closed.expect(stopped).unwrap(), None);
        }
    });
}
