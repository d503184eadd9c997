//! A comparison as a Word document with tracked changes.

use std::io;

use docx_rs::{Delete, Insert, Paragraph, Run};

use super::docx::{Writer, is_forbidden, now, run};

const AUTHOR: &str = "Carrel";

/// What has become of some words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Edit {
    Kept,
    Deleted,
    Inserted,
}

/// Two texts in one.
#[derive(Clone, Debug, Default)]
pub struct Redline {
    /// Plain text.
    pub title: String,
    /// What a reader must know besides.
    pub notices: Vec<String>,
    /// Each as its stretches.
    pub paragraphs: Vec<Vec<(Edit, String)>>,
}

impl Redline {
    /// The bytes of a Word file, in which accepting every change leaves the new text.
    pub fn to_docx(&self) -> io::Result<Vec<u8>> {
        let (mut writer, now) = (Writer::titled(&self.title), now());
        self.notices.iter().for_each(|notice| writer.plain("Notice", notice));
        let add = |paragraph: Paragraph, (edit, text): &(Edit, String)| match edit {
            Edit::Kept => paragraph.add_run(run(text)),
            Edit::Inserted => paragraph.add_insert(Insert::new(run(text)).author(AUTHOR).date(&now)),
            Edit::Deleted => {
                let deleted = Run::new().add_delete_text(text.replace(is_forbidden, ""));
                paragraph.add_delete(Delete::new().add_run(deleted).author(AUTHOR).date(&now))
            }
        };
        for runs in &self.paragraphs {
            let paragraph = runs.iter().fold(Paragraph::new().style("BodyText"), add);
            let is_all = |wanted| runs.iter().all(|(edit, _)| *edit == wanted);
            writer.add(match (is_all(Edit::Inserted), is_all(Edit::Deleted)) {
                (true, _) => paragraph.insert(AUTHOR, &now),
                (_, true) => paragraph.delete(AUTHOR, &now),
                _ => paragraph,
            });
        }
        writer.finish()
    }
}
