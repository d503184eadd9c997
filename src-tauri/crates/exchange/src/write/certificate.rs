//! A page that says what was done, to print and sign.

use super::html::{escaped, page};

/// Carrel's own words are the static ones. The rest may be a user's, and stays text in the page.
pub struct Certificate {
    /// Its heading.
    pub title: &'static str,
    /// Each with its label.
    pub facts: Vec<(&'static str, String)>,
    /// What follows the facts.
    pub paragraphs: Vec<Paragraph>,
}

/// A sentence, and the list that it leads to.
pub struct Paragraph {
    /// The sentence.
    pub text: &'static str,
    /// None if the sentence stands alone.
    pub items: Vec<String>,
}

impl Certificate {
    /// For a terminal.
    pub fn to_text(&self) -> String {
        let mut lines = vec![self.title.to_owned(), String::new()];
        lines.extend(self.facts.iter().map(|(label, value)| format!("{label}: {value}")));
        for Paragraph { text, items } in &self.paragraphs {
            lines.push(format!("\n{text}"));
            lines.extend(items.iter().map(|item| format!("- {item}")));
        }
        lines.join("\n") + "\n"
    }

    /// One page that loads nothing and runs nothing, with a line to sign on.
    pub fn to_html(&self) -> String {
        let mut lines = vec!["<table>".to_owned()];
        for (label, value) in &self.facts {
            lines.push(format!("<tr><th>{}</th><td>{}</td></tr>", escaped(label), escaped(value)));
        }
        lines.push("</table>".into());
        for Paragraph { text, items } in &self.paragraphs {
            lines.push(format!("<p>{}</p>", escaped(text)));
            if !items.is_empty() {
                lines.push("<ul>".into());
                lines.extend(items.iter().map(|item| format!("<li><bdi>{}</bdi></li>", escaped(item))));
                lines.push("</ul>".into());
            }
        }
        lines.push("<p class=\"signature\">Name, date and signature</p>\n".into());
        page(self.title, &lines.join("\n"))
    }
}
