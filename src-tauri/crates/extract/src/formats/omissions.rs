//! What a reader had to leave out of a file that it could otherwise read.

use std::collections::BTreeSet;

use carrel_words::{Words, words};

use crate::Error;

/// More pages than this are counted in a warning, and not named.
const MOST_NAMED: usize = 20;

#[derive(Default)]
pub(super) struct Omissions {
    /// For each cause, the pages on which it kept something from being read.
    pages: Vec<(Error, BTreeSet<u32>)>,
    /// The same for the pictures of a format without pages, as a count.
    pictures: Vec<(Error, usize)>,
    warnings: Vec<Words>,
}

impl Omissions {
    /// A page shows something that was not read: all of it, or a part such as a picture.
    pub fn page(&mut self, number: u32, cause: Error) {
        entry(&mut self.pages, cause).insert(number);
    }

    /// A picture was not read.
    pub fn picture(&mut self, page: Option<u32>, cause: Error) {
        match page {
            Some(number) => self.page(number, cause),
            None => *entry(&mut self.pictures, cause) += 1,
        }
    }

    /// Text that shows as struck out, or as a tracked deletion, was left out.
    pub fn struck_out(&mut self) {
        self.warn(words!(warning.struck_out));
    }

    /// Anything else. A warning that repeats one of the last few stands once.
    pub fn warn(&mut self, warning: Words) {
        if !self.warnings.iter().rev().take(MOST_NAMED).any(|given| *given == warning) {
            self.warnings.push(warning);
        }
    }

    /// Why a file in which no text was found has none.
    pub fn into_refusal(self) -> Error {
        let pages = self.pages.into_iter().map(|(cause, _)| cause);
        pages.chain(self.pictures.into_iter().map(|(cause, _)| cause)).next().unwrap_or(Error::NoText)
    }

    pub fn unread_pages(&self) -> Vec<u32> {
        let pages: BTreeSet<u32> = self.pages.iter().flat_map(|(_, pages)| pages).copied().collect();
        pages.into_iter().collect()
    }

    pub fn into_warnings(self) -> Vec<Words> {
        let pages = self.pages.into_iter().map(|(cause, pages)| {
            let (count, cause) = (pages.len(), cause.words());
            if count > MOST_NAMED {
                return words!(warning.pages_unread, count, cause);
            }
            let pages = Vec::from_iter(pages.iter().map(u32::to_string)).join(", ");
            words!(warning.named_pages_unread, count, pages, cause)
        });
        let pictures = self
            .pictures
            .into_iter()
            .map(|(cause, count)| words!(warning.pictures_unread, count, cause = cause.words()));
        pages.chain(pictures).chain(self.warnings).collect()
    }
}

fn entry<T: Default>(list: &mut Vec<(Error, T)>, cause: Error) -> &mut T {
    let index = list.iter().position(|(known, _)| *known == cause).unwrap_or(list.len());
    if index == list.len() {
        list.push((cause, T::default()));
    }
    &mut list[index].1
}
