//! What a caller asks for to show a page of a PDF, and what it gets.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A page to draw, and the parts of its text to find on it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Highlight {
    /// Counts from 1.
    pub page: u32,
    /// In pixels. The image is narrower where it would pass 8,192 pixels a side or 16 megapixels.
    pub width: u32,
    /// The page's stored text.
    pub text: String,
    /// Bytes of `text`.
    pub ranges: Vec<Range<usize>>,
}

/// A page, and stored text that stands on it in part or in whole.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wording {
    /// Counts from 1.
    pub page: u32,
    /// In reading order.
    pub text: String,
}

/// A word of a [`Wording`], and its place on the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlacedWord {
    /// Bytes of the text.
    pub range: Range<usize>,
    /// Of a word that is broken over two lines, the first part.
    pub area: Area,
}

/// A page as drawn. The highlights are not painted on it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Drawn {
    /// The image.
    pub png: Vec<u8>,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// For each range, a rectangle for each line. A range that cannot be placed has none.
    pub areas: Vec<Vec<Area>>,
}

/// A rectangle in fractions of the image, from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Area {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// From the left edge to the right.
    pub width: f32,
    /// From the top edge to the bottom.
    pub height: f32,
}

// The text and the image are private, so neither prints.
impl fmt::Debug for Highlight {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Highlight").field("page", &self.page).finish_non_exhaustive()
    }
}

impl fmt::Debug for Wording {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Wording").field("page", &self.page).finish_non_exhaustive()
    }
}

impl fmt::Debug for Drawn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Drawn").field("areas", &self.areas).finish_non_exhaustive()
    }
}
