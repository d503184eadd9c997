//! What a reader had to leave out of a file that it could otherwise read.

use std::collections::BTreeSet;

use carrel_words::{Words, words};

use crate::Error;
use crate::inline::Unseen;

/// More pages than this are counted in a warning, and not named.
const MOST_NAMED: usize = 20;

#[derive(Default)]
pub(super) struct Omissions {
    /// For each cause, the pages on which it kept something from being read.
    pages: Vec<(Error, BTreeSet<u32>)>,
    /// The same for the pictures of a format without pages, as a count.
    pictures: Vec<(Error, usize)>,
    first_attachment: Option<Error>,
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

    /// A file inside this one was not read.
    pub fn attachment(&mut self, name: &str, cause: Error) {
        self.warn(words!(warning.attachment_unread, name, cause = cause.words()));
        self.first_attachment.get_or_insert(cause);
    }

    pub fn unseen(&mut self, unseen: Unseen) {
        unseen.warnings().for_each(|warning| self.warn(warning));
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
        pages
            .chain(self.pictures.into_iter().map(|(cause, _)| cause))
            .chain(self.first_attachment)
            .next()
            .unwrap_or(Error::NoText)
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
