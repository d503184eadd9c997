//! What a PDF holds beside its pages: attached files, the files of a portfolio, and the data of an XFA form.

use std::collections::HashMap;

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Object, Stream};
use roxmltree::{Document, Node};

use super::annotations::{self, string};
use crate::formats::office::package::{attribute, below, is_too_deep, name};
use crate::limits::MAX_PARTS;

pub(super) fn catalogue(pdf: &Pdf) -> Dict<'_> {
    pdf.xref().get(pdf.xref().root_id()).unwrap_or_else(Dict::empty)
}

/// Each file's name and content.
pub(super) fn files(pdf: &Pdf) -> Vec<(String, Stream<'_>)> {
    let tree = catalogue(pdf).get::<Dict>("Names").and_then(|names| names.get::<Dict>("EmbeddedFiles"));
    let (mut waiting, mut found) = (Vec::from_iter(tree), Vec::new());
    // A tree that leads back into itself has no end.
    for index in 0..MAX_PARTS {
        let Some(node) = waiting.get(index).cloned() else { break };
        let entries =
            |key| node.get::<Array>(key).into_iter().flat_map(|all| all.iter::<Object>()).filter_map(Object::into_dict);
        found.extend(entries("Names").take(MAX_PARTS.saturating_sub(found.len())));
        waiting.extend(entries("Kids").take(MAX_PARTS.saturating_sub(waiting.len())));
    }
    found.extend(pdf.pages().iter().flat_map(annotations::on).filter_map(|annotation| annotation.get::<Dict>("FS")));
    let file = |entry: Dict<'_>| {
        Some((
            string(&entry, "UF").or_else(|| string(&entry, "F")).unwrap_or_default(),
            entry.get::<Dict>("EF")?.get_ref("F")?,
        ))
    };
    let mut seen = std::collections::HashSet::new();
    let files = found.into_iter().filter_map(file).filter(|(_, id)| seen.insert(*id));
    files.filter_map(|(name, id)| Some((name, pdf.xref().get::<Stream>(id.into())?))).collect()
}

/// The labels and values of an XFA form that a viewer lays out by itself. Its pages only ask for such a viewer.
pub(super) fn dynamic_form(pdf: &Pdf) -> Option<Vec<String>> {
    let (catalogue, form) = (catalogue(pdf), catalogue(pdf).get::<Dict>("AcroForm")?);
    let has_fields = form.get::<Array>("Fields").is_some_and(|fields| fields.raw_iter().next().is_some());
    let is_dynamic = catalogue.get("NeedsRendering") == Some(true) || !has_fields && pdf.pages().len() == 1;
    let packets: Vec<Stream> = match form.get::<Object>("XFA").filter(|_| is_dynamic)? {
        Object::Array(packets) => packets.iter::<Object>().filter_map(Object::into_stream).collect(),
        whole => Vec::from_iter(whole.into_stream()),
    };
    let packets: Vec<String> = packets
        .iter()
        .filter_map(|packet| Some(encoding_rs::UTF_8.decode(&packet.decoded().ok()?).0.into_owned()))
        .collect();
    // The packets are the pieces of one document, and some writers leave out its opening and its end.
    let whole = packets.concat();
    let parse = |xml| (!is_too_deep(xml)).then(|| Document::parse(xml).ok())?;
    let documents: Vec<Document> = match parse(&whole) {
        Some(whole) => vec![whole],
        None => packets.iter().filter_map(|packet| parse(packet)).collect(),
    };
    let all = |wanted| documents.iter().flat_map(move |document| below(document.root(), wanted));
    let words = |node: Node| {
        Vec::from_iter(node.descendants().filter(Node::is_text).filter_map(|text| text.text()))
            .join(" ")
            .trim()
            .to_owned()
    };
    let captions: HashMap<&str, String> = all("field")
        .filter_map(|field| Some((attribute(field, "name")?, words(below(field, "caption").next()?))))
        .collect();
    let fixed = all("draw")
        .filter_map(|draw| below(draw, "value").find(|value| below(*value, "image").next().is_none()))
        .map(words);
    let leaves = all("data")
        .flat_map(|data| data.descendants())
        .filter(|node| node.is_element() && !node.children().any(|child| child.is_element()));
    let values =
        leaves.filter(|leaf| !words(*leaf).is_empty() && attribute(*leaf, "contentType").is_none()).map(|leaf| {
            let label = captions
                .get(name(leaf))
                .filter(|caption| !caption.is_empty())
                .map_or(name(leaf), |caption| caption.trim_end_matches(':'));
            format!("{label}: {}", words(leaf))
        });
    Some(fixed.chain(values).collect())
}
