//! Makes small files of each format.

use std::io::{Cursor, Write};

use lopdf::{Document, Object, Stream, dictionary};
use zip::write::SimpleFileOptions;

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

pub fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
    binary_zip(&parts.iter().map(|(name, content)| (*name, content.as_bytes())).collect::<Vec<_>>())
}

pub fn binary_zip(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in parts {
        archive.start_file(*name, stored).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A Microsoft compound file with these streams.
pub fn compound(streams: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    for (path, bytes) in streams {
        if let Some((storage, _)) = path.rsplit_once('/') {
            file.create_storage_all(storage).unwrap();
        }
        file.create_stream(path).unwrap().write_all(bytes).unwrap();
    }
    file.into_inner().into_inner()
}

/// A list of links, each a kind and a target. Their ids are `r0`, `r1` and so on.
pub fn links(links: &[(&str, &str)]) -> String {
    let links = links.iter().enumerate().map(|(id, (kind, target))| {
        format!(r#"<Relationship Id="r{id}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>"#)
    });
    let links: String = links.collect();
    format!(
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{links}</Relationships>"#
    )
}

/// An element that declares the namespaces of Office's formats.
pub fn office_xml(root: &str, content: &str) -> String {
    let spaces = [("", "spreadsheetml"), (":w", "wordprocessingml"), (":p", "presentationml"), (":a", "drawingml")];
    let spaces =
        spaces.map(|(prefix, name)| format!(r#"xmlns{prefix}="http://schemas.openxmlformats.org/{name}/2006/main""#));
    format!(r#"<{root} xmlns:r="{RELATIONSHIPS}" {}>{content}</{root}>"#, spaces.join(" "))
}

pub fn docx(body: &str) -> Vec<u8> {
    let note = r#"<w:footnote w:id="2"><w:p><w:r><w:t>Net of tax.</w:t></w:r></w:p></w:footnote>"#;
    zip(&[
        ("_rels/.rels", &links(&[("officeDocument", "word/document.xml")])),
        ("word/_rels/document.xml.rels", &links(&[("footnotes", "footnotes.xml"), ("header", "header1.xml")])),
        ("word/document.xml", &office_xml("w:document", &format!("<w:body>{body}</w:body>"))),
        ("word/footnotes.xml", &office_xml("w:footnotes", note)),
        ("word/header1.xml", &office_xml("w:hdr", "<w:p><w:r><w:t>Harbour Ltd</w:t></w:r></w:p>")),
    ])
}

/// A run of plain text in a Word file.
pub fn run(text: &str) -> String {
    format!(r#"<w:r><w:t xml:space="preserve">{text}</w:t></w:r>"#)
}

/// A Word file with parts such as `styles` and `numbering`, each given by its content.
pub fn word(body: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let mut files = vec![
        ("_rels/.rels".to_owned(), links(&[("officeDocument", "word/document.xml")])),
        ("word/_rels/document.xml.rels".to_owned(), links(&Vec::from_iter(parts.iter().map(|part| (part.0, part.0))))),
        ("word/document.xml".to_owned(), office_xml("w:document", &format!("<w:body>{body}</w:body>"))),
    ];
    files.extend(
        parts.iter().map(|(kind, content)| (format!("word/{kind}"), office_xml(&format!("w:{kind}"), content))),
    );
    zip(&Vec::from_iter(files.iter().map(|(name, content)| (&**name, &**content))))
}

/// A workbook with a sheet of these rows and an empty one. Style 1 is a date, and 2 a percentage.
pub fn xlsx(properties: &str, rows: &str) -> Vec<u8> {
    let sheets = r#"<sheet name="Rents" sheetId="1" r:id="r0"/><sheet name="Empty" sheetId="2" r:id="r1"/>"#;
    workbook(
        &format!("{properties}<sheets>{sheets}</sheets>"),
        [&format!("<sheetData>{rows}</sheetData>"), "<sheetData></sheetData>"],
    )
}

/// A workbook whose `head` lists these sheets as `r0` and `r1`.
pub fn workbook(head: &str, sheets: [&str; 2]) -> Vec<u8> {
    let styles = r#"<numFmts><numFmt numFmtId="164" formatCode="0.0%"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs>"#;
    zip(&[
        ("_rels/.rels", &links(&[("officeDocument", "xl/workbook.xml")])),
        ("xl/workbook.xml", &office_xml("workbook", head)),
        ("xl/_rels/workbook.xml.rels", &links(&[("worksheet", "worksheets/a.xml"), ("worksheet", "worksheets/b.xml")])),
        ("xl/styles.xml", &office_xml("styleSheet", styles)),
        ("xl/worksheets/a.xml", &office_xml("worksheet", sheets[0])),
        ("xl/worksheets/b.xml", &office_xml("worksheet", sheets[1])),
    ])
}

/// An OpenDocument file of a kind such as `text` or `spreadsheet`.
pub fn open_document(kind: &str, body: &str) -> Vec<u8> {
    open_document_with(kind, "", body)
}

pub fn open_document_with(kind: &str, styles: &str, body: &str) -> Vec<u8> {
    let spaces = [
        ("style", "style"),
        ("office", "office"),
        ("text", "text"),
        ("table", "table"),
        ("draw", "drawing"),
        ("presentation", "presentation"),
    ];
    let spaces =
        spaces.map(|(prefix, name)| format!(r#"xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0""#));
    let content = format!(
        r#"<office:document-content {} xmlns:dc="http://purl.org/dc/elements/1.1/"><office:automatic-styles>{styles}</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"#,
        spaces.join(" ")
    );
    zip(&[("mimetype", &format!("application/vnd.oasis.opendocument.{kind}")), ("content.xml", &content)])
}

/// The operators that show a line of 10-point Helvetica.
pub fn line(x: i32, y: i32, text: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

/// A PDF with one page for each stream of operators. They may use the font `F`, the font `U`, which
/// shows `a` to `z` as Hebrew letters and `A` to `Z` as Chinese characters, and `picture` as `I`.
pub fn pdf_document(pages: &[&str], picture: Option<&image::GrayImage>) -> Document {
    let mut document = Document::with_version("1.7");
    let tree = document.new_object_id();
    let mut stream = |head, bytes: &[u8]| document.add_object(Stream::new(head, bytes.to_vec()));
    let map = "/CIDInit /ProcSet findresource begin 12 dict begin begincmap 1 begincodespacerange <00> <FF> endcodespacerange 2 beginbfrange <61> <7A> <05D0> <41> <5A> <4E00> endbfrange endcmap end end";
    let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica", "Encoding" => "WinAnsiEncoding" };
    let mut mapped = font.clone();
    mapped.set("ToUnicode", stream(dictionary! {}, map.as_bytes()));
    let mut resources = dictionary! { "Font" => dictionary! { "F" => font, "U" => mapped } };
    if let Some(picture) = picture {
        let head = dictionary! {
            "Subtype" => "Image", "Width" => picture.width(), "Height" => picture.height(),
            "ColorSpace" => "DeviceGray", "BitsPerComponent" => 8,
        };
        resources.set("XObject", dictionary! { "I" => stream(head, picture.as_raw()) });
    }
    let contents: Vec<_> = pages.iter().map(|page| stream(dictionary! {}, page.as_bytes())).collect();
    let page = |contents| {
        Object::from(document.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => contents }))
    };
    let kids: Vec<Object> = contents.into_iter().map(page).collect();
    let pages = dictionary! {
        "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids, "Resources" => resources,
        "MediaBox" => [0, 0, 600, 800].map(Object::from).to_vec(),
    };
    document.set_object(tree, pages);
    let catalogue = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    document.trailer.set("Root", catalogue);
    document.trailer.set("ID", vec![Object::string_literal("sample"); 2]);
    document
}

pub fn saved(mut document: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

pub fn pdf(pages: &[&str]) -> Vec<u8> {
    saved(pdf_document(pages, None))
}
