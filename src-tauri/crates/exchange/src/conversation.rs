//! A conversation outside a workspace. The fields are also those of Carrel's JSON.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// A tree of messages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    /// The same in each export of this conversation.
    pub id: String,
    /// Plain text.
    pub title: String,
    /// When it began.
    pub created_at: Option<Timestamp>,
    /// When it last changed.
    pub updated_at: Option<Timestamp>,
    /// The index of the message that ends the current branch.
    pub head: Option<usize>,
    /// Every branch. A parent stands before its children, and siblings are oldest first.
    pub messages: Vec<Message>,
}

/// A question or an answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// The index of the message that this one follows.
    pub parent: Option<usize>,
    /// Who wrote it.
    pub role: Role,
    /// When it was written.
    pub created_at: Option<Timestamp>,
    /// What it says.
    pub text: String,
    /// Whether `text` is Markdown, and not plain.
    #[serde(default)]
    pub is_markdown: bool,
    /// What the model thought before it answered.
    #[serde(default)]
    pub reasoning: String,
    /// Its sources.
    #[serde(default)]
    pub citations: Vec<Citation>,
    /// Where `text` refers to a source.
    #[serde(default)]
    pub markers: Vec<Span>,
    /// What no passage backs.
    #[serde(default)]
    pub unverified: Vec<Span>,
    /// How an answer relates to the documents.
    pub grounding: Option<String>,
    /// How an answer came to its end.
    pub ending: Option<String>,
    /// What has become of an answer's sources, unless they are as they were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standing: Option<String>,
    /// What its sources contradict, each with the number of the citation that says otherwise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrections: Vec<(Span, u32)>,
    /// Whether something that mattered did not fit into its prompt.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub left_out: bool,
    /// Whether the text is left out because the member may not read it.
    #[serde(default)]
    pub withheld: bool,
    /// What a reader must know besides the text.
    #[serde(default)]
    pub notices: Vec<String>,
}

/// Who wrote a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A person.
    #[default]
    User,
    /// A model.
    Assistant,
}

/// A passage that an answer rests on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Citation {
    /// The number by which the text refers to it.
    pub number: u32,
    /// The document's id in the workspace that it was exported from.
    pub document_id: Option<String>,
    /// The document's name.
    pub name: String,
    /// The page, from 1.
    pub page: Option<u32>,
    /// The passage's words.
    pub quote: String,
}

/// A part of a message's text, in UTF-16 units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The first unit.
    pub start: u32,
    /// The unit after the last.
    pub end: u32,
}

/// The product that wrote an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Source {
    ChatGpt,
    Claude,
    OpenWebUi,
    Jan,
    Carrel,
}

/// What a conversation is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Format {
    Markdown,
    Html,
    Docx,
    Json,
}

impl Conversation {
    /// The messages from a root to `head`.
    pub fn current_branch(&self) -> Vec<&Message> {
        let at = |index: Option<usize>| self.messages.get(index?);
        let upwards = std::iter::successors(at(self.head), |message| at(message.parent));
        let mut branch: Vec<_> = upwards.take(self.messages.len()).collect();
        branch.reverse();
        branch
    }

    /// Each of the other branches, from the message at which it leaves one before it. Together with the current one they
    /// hold every message.
    pub(crate) fn other_branches(&self) -> Vec<Self> {
        let mut is_told = vec![false; self.messages.len()];
        let mut branches = Vec::new();
        for end in self.head.into_iter().chain((0..self.messages.len()).rev()) {
            let (mut branch, mut next) = (Vec::new(), Some(end).filter(|end| !is_told[*end]));
            while let Some(at) = next {
                branch.push(self.messages[at].clone());
                next = self.messages[at].parent.filter(|_| !is_told[at]);
                is_told[at] = true;
            }
            let linked = |(at, message): (usize, Message)| Message { parent: at.checked_sub(1), ..message };
            let messages = Vec::from_iter(branch.into_iter().rev().enumerate().map(linked));
            if let Some(head) = messages.len().checked_sub(1).filter(|_| Some(end) != self.head) {
                let title = format!("{} (branch {})", self.title, branches.len() + 2);
                branches.push(Self { id: self.id.clone(), title, head: Some(head), messages, ..*self });
            }
        }
        branches
    }
}

impl Source {
    /// The product's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::ChatGpt => "ChatGPT",
            Self::Claude => "Claude",
            Self::OpenWebUi => "Open WebUI",
            Self::Jan => "Jan",
            Self::Carrel => "Carrel",
        }
    }
}

impl Format {
    /// The extension of a file, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Html => "html",
            Self::Docx => "docx",
            Self::Json => "json",
        }
    }
}
