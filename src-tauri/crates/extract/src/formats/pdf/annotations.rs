//! What is laid on a page: a form's fields, comments, and marks that strike text out.

use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Object};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Point, Rect};

use crate::inline::tick;

// Flags, by their names in ISO 32000.
const HIDDEN: u32 = 1 << 1;
const NO_VIEW: u32 = 1 << 5;
const PASSWORD: u32 = 1 << 13;
const PUSHBUTTON: u32 = 1 << 16;
const COMB: u32 = 1 << 24;

pub(super) struct Field {
    pub bounds: Rect,
    pub value: String,
    /// What its appearance draws is not its value as one would write it: a tick, a list, or letters in boxes.
    pub overrides: bool,
}

pub(super) struct Remark {
    pub author: String,
    pub text: String,
    /// The text that it is about.
    pub marked: Vec<Rect>,
}

#[derive(Default)]
pub(super) struct Annotations {
    pub fields: Vec<Field>,
    pub remarks: Vec<Remark>,
    pub struck: Vec<Rect>,
}

/// A text string. PDF's own encoding is Windows-1252 but for a few signs.
pub(super) fn string(dict: &Dict, key: &str) -> Option<String> {
    text(dict.get::<Object>(key)?)
}

fn text(object: Object) -> Option<String> {
    let decoded = |bytes: &[u8]| {
        let (text, encoding, _) = encoding_rs::WINDOWS_1252.decode(bytes);
        let own = |c| {
            "\u{a0}€\u{8d}\u{8f}\u{90}Ž„…"
                .chars()
                .zip("€•“‘’”—–".chars())
                .find(|(windows, _)| *windows == c)
                .map_or(c, |(_, pdf)| pdf)
        };
        text.chars()
            .map(|c| if encoding == encoding_rs::WINDOWS_1252 { own(c) } else { c })
            .collect::<String>()
            .replace('\r', "\n")
    };
    match object {
        Object::String(string) => Some(decoded(string.as_bytes())),
        Object::Stream(stream) => Some(decoded(&stream.decoded().ok()?)),
        Object::Array(values) => {
            Some(Vec::from_iter(values.iter::<object::String>().map(|one| decoded(one.as_bytes()))).join(", "))
        }
        _ => None,
    }
}

pub(super) fn name(dict: &Dict, key: &str) -> String {
    dict.get::<Name>(key).map(|name| name.as_str().to_owned()).unwrap_or_default()
}

/// Those that are shown.
pub(super) fn on<'a>(page: &Page<'a>) -> Vec<Dict<'a>> {
    let all = page.raw().get::<Array>("Annots").into_iter().flat_map(|all| all.iter::<Dict>());
    all.filter(|annotation| annotation.get::<u32>("F").unwrap_or(0) & (HIDDEN | NO_VIEW) == 0).collect()
}

impl Annotations {
    /// With `are_stale`, the file says that its fields' appearances are not to be trusted.
    pub fn of(page: &Page, are_stale: bool) -> Self {
        let (mut found, to_page) = (Self::default(), page.initial_transform(true).to_kurbo());
        for annotation in on(page) {
            let corners =
                annotation.get::<object::Rect>("Rect").map(|rect| Rect::new(rect.x0, rect.y0, rect.x1, rect.y1));
            let bounds = to_page.transform_rect_bbox(corners.unwrap_or_default().abs());
            let marked = marked(&annotation, to_page);
            let text = string(&annotation, "Contents").unwrap_or_default();
            match name(&annotation, "Subtype").as_str() {
                "Widget" => found.fields.extend(field(&annotation, bounds, are_stale).filter(|_| bounds.area() > 0.0)),
                "Link" | "Popup" | "FileAttachment" => {}
                // A typewriter fills in a form, where a box with a reviewer's words comments on it.
                "FreeText"
                    if name(&annotation, "IT") != "FreeTextCallout" && !annotation.contains_key("T")
                        || name(&annotation, "IT").contains("Type") =>
                {
                    found.fields.push(Field { bounds, value: text, overrides: false });
                }
                kind => {
                    match kind {
                        "StrikeOut" => {
                            found.struck.extend(if marked.is_empty() { vec![bounds] } else { marked.clone() })
                        }
                        "FreeText" if !text.is_empty() => {
                            found.fields.push(Field { bounds, value: String::new(), overrides: true })
                        }
                        _ => {}
                    }
                    found.remarks.push(Remark { author: string(&annotation, "T").unwrap_or_default(), text, marked });
                }
            }
        }
        found
    }
}

fn marked(annotation: &Dict, to_page: Affine) -> Vec<Rect> {
    let numbers: Vec<f32> =
        annotation.get::<Array>("QuadPoints").into_iter().flat_map(|all| all.iter::<f32>()).take(8000).collect();
    let bounds = |quad: &[f32]| {
        let corners = quad.chunks_exact(2).map(|corner| to_page * Point::new(corner[0].into(), corner[1].into()));
        corners.map(|corner| Rect::from_points(corner, corner)).reduce(|all, corner| all.union(corner))
    };
    numbers.chunks_exact(8).filter_map(bounds).collect()
}

fn field(widget: &Dict, bounds: Rect, is_stale: bool) -> Option<Field> {
    let holder = |key: &str| {
        let lineage = std::iter::successors(Some(widget.clone()), |dict| dict.get::<Dict>("Parent"));
        lineage.take(32).find(|dict| dict.contains_key(key)).unwrap_or_else(Dict::empty)
    };
    let flags = holder("Ff").get::<u32>("Ff").unwrap_or(0);
    let value = string(&holder("V"), "V").filter(|_| flags & PASSWORD == 0).unwrap_or_default();
    match name(&holder("FT"), "FT").as_str() {
        "Btn" if flags & PUSHBUTTON != 0 => None,
        "Btn" => {
            let chosen = name(&holder("V"), "V");
            let states = widget.get::<Dict>("AP").and_then(|appearances| appearances.get::<Dict>("N"));
            let is_redrawn = is_stale && states.is_some() && !chosen.is_empty();
            let state = match name(widget, "AS") {
                shown if !shown.is_empty() && !is_redrawn => shown,
                _ if states.is_none_or(|states| states.contains_key(&chosen)) => chosen,
                _ => String::new(),
            };
            Some(Field { bounds, value: tick(!matches!(state.as_str(), "" | "Off")).into(), overrides: true })
        }
        "Ch" => {
            // An option may have one text for programs and another for people.
            let options = holder("Opt").get::<Array>("Opt").into_iter().flat_map(|options| options.iter::<Object>());
            let mut pairs = options
                .filter_map(Object::into_array)
                .map(|pair| Vec::from_iter(pair.iter::<Object>().filter_map(text)));
            let shown = pairs.find(|pair| pair.first() == Some(&value)).and_then(|mut pair| pair.pop());
            Some(Field { bounds, value: shown.unwrap_or(value), overrides: true })
        }
        _ => Some(Field { bounds, overrides: !value.is_empty() && (is_stale || flags & COMB != 0), value }),
    }
}
