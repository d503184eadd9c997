//! From words and where they stand on a page to its paragraphs and tables, for a PDF and a scan alike.
//!
//! Words become spans, then ruled tables and columns, then blocks. What runs from page to page is settled last.

pub(crate) mod bidi;
mod blanks;
mod blocks;
mod columns;
mod flow;
mod grids;
mod line_numbers;
mod running;
pub(crate) mod spans;
mod unruled;
pub(crate) mod words;

use std::collections::BTreeMap;

use hayro::kurbo::{Affine, Rect, Vec2};
use serde::{Deserialize, Serialize};

use self::blocks::Block;
use self::running::Running;
use self::spans::Span;
use crate::hyphens::Compounds;
use crate::letters::Letter;
use crate::writer::Writer;

/// Turns text that runs at `angle` so that it runs to the right.
pub(crate) fn upright(angle: i32) -> Affine {
    Affine::rotate(-f64::from(angle).to_radians())
}

/// The angle of a direction. That of a slightly crooked scan counts as the nearest right angle.
pub(crate) fn angle(direction: Vec2) -> i32 {
    let degrees = direction.atan2().to_degrees();
    let square = (degrees / 90.0).round() * 90.0;
    let angle = if (degrees - square).abs() < 10.0 { square } else { (degrees / 5.0).round() * 5.0 };
    (angle as i32).rem_euclid(360)
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Comment {
    pub author: String,
    pub about: String,
    pub text: String,
}

/// What a person sees on one page.
#[derive(Default)]
pub(crate) struct Sight {
    pub page: Rect,
    /// The words that run in each direction, by its angle in degrees.
    pub words: BTreeMap<i32, Vec<Span>>,
    pub rules: Vec<Rect>,
    pub watermarks: Vec<String>,
    pub comments: Vec<Comment>,
}

/// A page's spans.
#[derive(Serialize, Deserialize)]
struct Leaf {
    /// One for each direction of writing, the main one first.
    layers: Vec<Vec<Span>>,
    /// The page's top and bottom, as the main one sees them.
    edges: (f32, f32),
    watermarks: Vec<String>,
    comments: Vec<Comment>,
}

impl Sight {
    /// The direction in which most words run.
    pub fn main_angle(&self) -> i32 {
        self.words.iter().max_by_key(|(angle, words)| (words.len(), -**angle)).map_or(0, |(angle, _)| *angle)
    }

    /// Its letters in the order in which they are read.
    pub fn into_letters(self) -> Vec<Letter> {
        let blocks = |spans| blocks::of(columns::regions(spans), &Compounds::default());
        self.into_leaf().layers.into_iter().flat_map(blocks).flat_map(Block::into_letters).collect()
    }

    fn into_leaf(self) -> Leaf {
        let page = upright(self.main_angle()).transform_rect_bbox(self.page);
        let mut directions = Vec::from_iter(self.words);
        directions.sort_by_key(|(_, words)| std::cmp::Reverse(words.len()));
        let layers = directions.into_iter().map(|(angle, mut words)| {
            blanks::fill(&mut words);
            line_numbers::remove(&mut words);
            let rules = self.rules.iter().filter(|_| angle % 90 == 0);
            grids::spans_and_tables(words, rules.map(|rule| upright(angle).transform_rect_bbox(*rule)))
        });
        let edges = (page.y0 as f32, page.y1 as f32);
        Leaf { layers: layers.collect(), edges, watermarks: self.watermarks, comments: self.comments }
    }
}

/// The pages of one file. None is written before all are known, as each tells of the others' hyphens and headers.
#[derive(Default)]
pub(crate) struct Layout {
    /// A page waits as one block of bytes. Its many small strings would otherwise riddle the heap, and make every later
    /// allocation slower.
    packed: Vec<Vec<u8>>,
    compounds: Compounds,
    running: Running,
}

impl Layout {
    pub fn add(&mut self, sight: Sight) {
        let leaf = sight.into_leaf();
        self.compounds.add(leaf.layers.iter().flatten().map(|span| span.text.as_str()));
        self.running.count(leaf.layers.first().map_or(&[], Vec::as_slice), leaf.edges);
        self.packed.push(postcard::to_stdvec(&leaf).expect("a vector takes any spans"));
    }

    /// Writes each page under its number.
    pub fn write(self, writer: &mut Writer) {
        self.write_pages(writer, true);
    }

    /// Writes a picture's one page into the text around it.
    pub fn write_inline(self, writer: &mut Writer) {
        self.write_pages(writer, false);
    }

    fn write_pages(self, writer: &mut Writer, are_numbered: bool) {
        let Self { packed, compounds, mut running } = self;
        let laid_out = (1..).zip(packed).map(|(number, packed)| {
            let mut leaf: Leaf = postcard::from_bytes(&packed).expect("they were packed above");
            let main = leaf.layers.first_mut().filter(|_| are_numbered);
            let margins = main.map(|spans| running.take(spans, leaf.edges, number)).unwrap_or_default();
            let mut layers = leaf.layers.drain(..).map(|spans| blocks::of(columns::regions(spans), &compounds));
            let (body, others): (_, Vec<Block>) = (layers.next().unwrap_or_default(), layers.flatten().collect());
            (number, body, others, margins, leaf)
        });
        let mut pages = laid_out.peekable();
        while let Some((number, mut body, others, margins, leaf)) = pages.next() {
            if let Some((_, next, ..)) = pages.peek_mut() {
                flow::finish_sentence(&mut body, next, &compounds);
            }
            body.into_iter().chain(others).for_each(|block| block.write(writer));
            margins
                .iter()
                .for_each(|line| if line.is_new { writer.margin(&line.text) } else { writer.repeated(&line.text) });
            leaf.watermarks.iter().for_each(|text| writer.margin(text));
            leaf.comments.iter().for_each(|comment| writer.comment(&comment.author, &comment.about, &comment.text));
            if are_numbered {
                writer.end_page(Some(number));
            }
        }
    }
}
