//! Makes the links of an export, which can dangle, loop and lead through tool calls, into a sound tree. Nothing here
//! recurses, since a branch can be of any length.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::{MAX_CONVERSATION_BYTES, fields};
use crate::{Conversation, Error, Message, Role, Span};

/// Stands between two questions, which stay apart although the answer was only an image or a tool call, or failed.
const NO_ANSWER: &str = "(The export holds no text for this answer.)";
const MAX_TITLE_CHARS: usize = 80;

/// A conversation as its product links it.
#[derive(Default)]
pub(super) struct Draft {
    pub id: String,
    pub title: String,
    pub created_at: Option<Timestamp>,
    pub updated_at: Option<Timestamp>,
    /// Without it, the longest branch is the current one.
    pub head: Option<String>,
    pub nodes: Vec<Node>,
}

#[derive(Default)]
pub(super) struct Node {
    pub id: String,
    pub parent: Option<String>,
    /// Orders siblings of the same age, and stands in for a missing `parent`.
    pub children: Vec<String>,
    /// Blank for what is not shown.
    pub message: Message,
}

impl Draft {
    pub fn finish(self) -> Result<Conversation, Error> {
        let index: HashMap<&str, usize> = self.nodes.iter().enumerate().map(|(at, node)| (&*node.id, at)).collect();
        let find = |id: &String| index.get(id.as_str()).copied();
        let mut parents: Vec<_> = self.nodes.iter().map(|node| node.parent.as_ref().and_then(find)).collect();
        let mut ranks = vec![usize::MAX; parents.len()];
        for (parent, node) in self.nodes.iter().enumerate() {
            for (rank, child) in node.children.iter().filter_map(find).enumerate() {
                if *parents[child].get_or_insert(parent) == parent {
                    ranks[child] = rank;
                }
            }
        }
        let head = self.head.as_ref().and_then(find);
        cut_cycles(&mut parents);
        let linked = self.nodes.into_iter().zip(parents).map(|(node, parent)| Message { parent, ..node.message });
        let (messages, head) = arrange(linked.collect(), head, &ranks);
        let (messages, head) = join(&messages, head)?;
        let (messages, head) = arrange(messages, head, &[]);

        let times = || messages.iter().filter_map(|message| message.created_at);
        let created_at = self.created_at.or_else(|| times().min());
        let updated_at = self.updated_at.or_else(|| times().max()).or(created_at);
        let title = if self.title.trim().is_empty() { opening_words(&messages) } else { self.title };
        let title = title.replace(char::is_control, " ").trim().to_owned();
        let id = if self.id.is_empty() { fingerprint(&title, &messages) } else { self.id };
        Ok(Conversation { id, title, created_at, updated_at, head: head.or_else(|| deepest(&messages)), messages })
    }
}

pub(super) fn is_shown(message: &Message) -> bool {
    message.withheld || !message.text.trim().is_empty()
}

fn cut_cycles(parents: &mut [Option<usize>]) {
    let mut reached_from = vec![None; parents.len()];
    for start in 0..parents.len() {
        let mut next = Some(start);
        while let Some(at) = next {
            if let Some(earlier) = reached_from[at] {
                if earlier == start {
                    parents[at] = None;
                }
                break;
            }
            reached_from[at] = Some(start);
            next = parents[at];
        }
    }
}

/// Puts parents before their children, and siblings oldest first.
fn arrange(mut messages: Vec<Message>, head: Option<usize>, ranks: &[usize]) -> (Vec<Message>, Option<usize>) {
    let roots = messages.len();
    let mut children = vec![Vec::new(); roots + 1];
    for (at, message) in messages.iter().enumerate() {
        children[message.parent.unwrap_or(roots)].push(at);
    }
    for siblings in &mut children {
        let all_dated = siblings.iter().all(|&at| messages[at].created_at.is_some());
        siblings.sort_by_key(|&at| (messages[at].created_at.filter(|_| all_dated), ranks.get(at)));
        siblings.reverse();
    }
    let mut places = vec![0; roots];
    let mut arranged = Vec::with_capacity(roots);
    let mut waiting = std::mem::take(&mut children[roots]);
    while let Some(at) = waiting.pop() {
        places[at] = arranged.len();
        let message = std::mem::take(&mut messages[at]);
        arranged.push(Message { parent: message.parent.map(|parent| places[parent]), ..message });
        waiting.append(&mut children[at]);
    }
    (arranged, head.map(|head| places[head]))
}

/// Drops what is not shown, and makes one answer of the pieces between two questions. Where an answer forks halfway,
/// each branch gets the first half.
fn join(pieces: &[Message], head: Option<usize>) -> Result<(Vec<Message>, Option<usize>), Error> {
    let shown: Vec<bool> = pieces.iter().map(is_shown).collect();
    let is_question = |at: usize| shown[at] && pieces[at].role == Role::User;
    // For each piece, the nearest one above it that is shown, and the nearest that is shown or has reasoning.
    let (mut shown_above, mut said_above) = (Vec::<Option<usize>>::new(), Vec::<Option<usize>>::new());
    for piece in pieces {
        shown_above.push(piece.parent.and_then(|up| if shown[up] { Some(up) } else { shown_above[up] }));
        let says = |up: usize| shown[up] || !pieces[up].reasoning.is_empty();
        said_above.push(piece.parent.and_then(|up| if says(up) { Some(up) } else { said_above[up] }));
    }
    let head = head.and_then(|head| if shown[head] { Some(head) } else { shown_above[head] });
    let (mut goes_on, mut is_replied_to) = (vec![false; pieces.len()], vec![false; pieces.len()]);
    for (at, up) in (0..pieces.len()).filter(|&at| shown[at]).filter_map(|at| Some((at, shown_above[at]?))) {
        *(if is_question(at) { &mut is_replied_to[up] } else { &mut goes_on[up] }) = true;
    }

    let mut messages = Vec::new();
    let mut places = vec![None; pieces.len()];
    let mut stand_ins = HashMap::new();
    let mut copied = 0;
    for (at, piece) in pieces.iter().enumerate().filter(|&(at, _)| shown[at]) {
        let message = if is_question(at) {
            let parent = shown_above[at].and_then(|up| match is_question(up) {
                false => places[up],
                true => Some(*stand_ins.entry(up).or_insert_with(|| {
                    let (role, text, created_at) = (Role::Assistant, NO_ANSWER.to_owned(), piece.created_at);
                    messages.push(Message { parent: places[up], role, text, created_at, ..Message::default() });
                    messages.len() - 1
                })),
            });
            Message { parent, ..piece.clone() }
        } else if !goes_on[at] || is_replied_to[at] || head == Some(at) {
            let run: Vec<_> = successors(Some(at), |&at| said_above[at].filter(|&up| !is_question(up))).collect();
            let parent = run.last().and_then(|&first| places[said_above[first]?]);
            copied += run.iter().map(|&at| pieces[at].text.len() + pieces[at].reasoning.len() + 1).sum::<usize>();
            if copied > MAX_CONVERSATION_BYTES {
                return Err(Error::TooLarge);
            }
            Message { parent, ..joined(run[1..].iter().rev().map(|&at| &pieces[at]), piece) }
        } else {
            continue;
        };
        places[at] = Some(messages.len());
        messages.push(message);
    }
    Ok((messages, head.and_then(|head| places[head])))
}

fn joined<'a>(earlier: impl Iterator<Item = &'a Message>, last: &'a Message) -> Message {
    let mut whole = Message {
        text: String::new(),
        reasoning: String::new(),
        citations: Vec::new(),
        markers: Vec::new(),
        unverified: Vec::new(),
        corrections: Vec::new(),
        ..last.clone()
    };
    let mut numbers = HashSet::new();
    let mut units = 0;
    for piece in earlier.chain([last]) {
        fields::append(&mut whole.reasoning, &piece.reasoning);
        whole.citations.extend(piece.citations.iter().filter(|citation| numbers.insert(citation.number)).cloned());
        if piece.text.trim().is_empty() {
            continue;
        }
        if units > 0 {
            whole.text.push_str("\n\n");
            units += 2;
        }
        let moved = move |span: &Span| Span { start: span.start + units, end: span.end + units };
        whole.markers.extend(piece.markers.iter().map(moved));
        whole.unverified.extend(piece.unverified.iter().map(moved));
        whole.corrections.extend(piece.corrections.iter().map(|(span, number)| (moved(span), *number)));
        whole.text.push_str(&piece.text);
        units += piece.text.encode_utf16().count() as u32;
    }
    whole
}

/// The end of the longest branch, and of the newest among equals.
fn deepest(messages: &[Message]) -> Option<usize> {
    let mut depths: Vec<usize> = Vec::with_capacity(messages.len());
    for message in messages {
        depths.push(message.parent.map_or(0, |parent| depths[parent] + 1));
    }
    (0..messages.len()).max_by_key(|&at| (depths[at], messages[at].created_at))
}

fn opening_words(messages: &[Message]) -> String {
    let line = messages.iter().find_map(|message| message.text.trim().lines().next());
    line.unwrap_or("Untitled").chars().take(MAX_TITLE_CHARS).collect()
}

/// The title counts only where nothing else does, so that a renamed conversation is not taken for a new one.
pub(super) fn fingerprint(title: &str, messages: &[Message]) -> String {
    let mut hash = Sha256::new_with_prefix(if messages.is_empty() { title } else { "" });
    for message in messages {
        let time = message.created_at.map_or(0, Timestamp::as_second);
        hash.update(format!("\0{} {time} {}\0", message.parent.map_or(0, |parent| parent + 1), message.text.len()));
        hash.update(&message.text);
    }
    hex::encode(&hash.finalize()[..16])
}
