//! The ink of a picture, and its ruled lines, which make Tesseract take a table for a drawing.

use hayro::kurbo::Rect;
use image::GrayImage;

const DARK: u8 = 140;
/// A step in brightness between near pixels, as at a letter's edge.
const EDGE: u8 = 50;

pub(super) struct Ink {
    /// Where rules were, a row or a column of pixels at a time.
    pub rules: Vec<Rect>,
    dark: usize,
    edges: usize,
}

impl Ink {
    /// Wipes out the long, thin lines. Those that join the letters of Arabic or Hindi words are shorter.
    pub fn without_rules(image: &mut GrayImage) -> Self {
        let (width, height) = (image.width() as usize, image.height() as usize);
        let thickest = (width.max(height) / 350).max(3);
        let pixels: &mut [u8] = image;
        let across = long_runs(pixels, (height, width), (width, 1), (width / 7).max(120), thickest);
        let down = long_runs(pixels, (width, height), (1, width), (width.max(height) / 30).max(90), thickest);
        // A pixel on either side goes too, as a rule's edge is grey.
        for &(row, from, to) in &across {
            (row.saturating_sub(1)..height.min(row + 2)).for_each(|row| pixels[row * width..][from..to].fill(255));
        }
        for &(column, from, to) in &down {
            (from..to).for_each(|row| pixels[row * width..][column.saturating_sub(1)..width.min(column + 2)].fill(255));
        }
        let level = across.iter().map(|&(row, from, to)| Rect::new(from as f64, row as f64, to as f64, row as f64));
        let upright =
            down.iter().map(|&(column, from, to)| Rect::new(column as f64, from as f64, column as f64, to as f64));
        let rules = level.chain(upright).collect();
        let dark = pixels.iter().filter(|pixel| **pixel < DARK).count();
        let edges = pixels
            .iter()
            .zip(pixels.iter().skip(2))
            .step_by(3)
            .filter(|(one, other)| one.abs_diff(**other) > EDGE)
            .count();
        Self { rules, dark, edges }
    }

    /// A word has more edges than this.
    pub fn could_be_text(&self) -> bool {
        self.edges > 100
    }

    /// The share of the dark pixels that no word holds.
    pub fn outside(&self, image: &GrayImage, words: impl Iterator<Item = Rect>) -> f32 {
        let all = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let dark_in = |word: Rect| {
            let rows = image.chunks_exact(image.width() as usize).take(word.y1 as usize).skip(word.y0 as usize);
            rows.flat_map(|row| row.get(word.x0 as usize..word.x1 as usize))
                .flatten()
                .filter(|pixel| **pixel < DARK)
                .count()
        };
        1.0 - words.map(|word| dark_in(word.intersect(all))).sum::<usize>() as f32 / self.dark.max(1) as f32
    }

    /// Whether a rule ran through the middle of a word.
    pub fn strikes(&self, word: Rect) -> bool {
        let middle = word.inflate(-0.1 * word.width(), -0.35 * word.height());
        self.rules
            .iter()
            .any(|rule| (middle.y0..middle.y1).contains(&rule.y0) && rule.x0 <= middle.x0 && middle.x1 <= rule.x1)
    }
}

/// The dark stretches of at least `shortest` along each of `lines`, with light on both sides of most of them. `steps`
/// lead to the next line, and along one.
fn long_runs(
    pixels: &[u8],
    (lines, length): (usize, usize),
    steps: (usize, usize),
    shortest: usize,
    thickest: usize,
) -> Vec<(usize, usize, usize)> {
    let is_dark =
        |line: usize, at: usize| line < lines && at < length && pixels[line * steps.0 + at * steps.1] < DARK + 15;
    let mut runs = Vec::new();
    for line in 0..lines {
        // Any run that is long enough holds one of these points.
        let mut at = 0;
        while at < length {
            if is_dark(line, at) {
                let from = (0..at).rev().take_while(|&at| is_dark(line, at)).last().unwrap_or(at);
                at += (at..).take_while(|&at| is_dark(line, at)).count();
                let is_thin = |at: &usize| !is_dark(line.wrapping_sub(thickest), *at) && !is_dark(line + thickest, *at);
                if at - from >= shortest && (from..at).filter(is_thin).count() * 2 > at - from {
                    runs.push((line, from, at));
                }
            }
            at += shortest / 2;
        }
    }
    runs
}
