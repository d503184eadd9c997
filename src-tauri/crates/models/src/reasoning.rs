//! Collects a reply piece by piece, and keeps reasoning and calls of tools apart from the answer.

use std::time::Instant;

use serde_json::Value;
use tokio::sync::watch;

use crate::{
    Error, Finish, Partial, Reply,
    template::Dialect,
    tools::{Fragments, MAX_CALLS, syntax},
};

const TAGS: [(&str, &str); 3] = [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("[THINK]", "[/THINK]")];

/// Some 60,000 tokens. It stops a server that ignores the limit it was given.
const MAX_REPLY_BYTES: usize = 256 << 10;

/// Showing a reply means going through all of it. Beyond this length it is shown only so often that this takes a small
/// share of the time, or a fast model's reply would cost the square of its length.
const ALWAYS_SHOWN_BYTES: usize = 1024;
const TIMES_AS_LONG_BETWEEN: u32 = 20;

/// A reply under way.
pub(crate) struct Draft<'a> {
    raw: String,
    pub dialect: Dialect,
    /// Reasoning that came in a field of its own.
    apart: String,
    /// Calls that came in a field of their own.
    calls: Fragments,
    /// Whether the text may hold calls too.
    has_calls: bool,
    shown: &'a watch::Sender<Partial>,
    next_showing: Instant,
    /// How many pieces have held anything.
    pieces: watch::Sender<usize>,
}

impl<'a> Draft<'a> {
    pub fn new(shown: &'a watch::Sender<Partial>) -> Self {
        Self {
            raw: String::new(),
            dialect: Dialect::default(),
            apart: String::new(),
            calls: Fragments::default(),
            has_calls: false,
            shown,
            next_showing: Instant::now(),
            pieces: watch::Sender::new(0),
        }
    }

    pub fn with_calls(shown: &'a watch::Sender<Partial>) -> Self {
        Self { has_calls: true, ..Self::new(shown) }
    }

    pub fn pieces(&self) -> watch::Receiver<usize> {
        self.pieces.subscribe()
    }

    pub fn push(&mut self, piece: &str) -> Result<(), Error> {
        self.raw.push_str(piece);
        self.grown(piece)
    }

    pub fn push_reasoning(&mut self, piece: &str) -> Result<(), Error> {
        self.apart.push_str(piece);
        self.grown(piece)
    }

    /// Adds a server's `tool_calls`, if that is a list.
    pub fn push_calls(&mut self, fragments: &Value) -> Result<(), Error> {
        fragments.as_array().into_iter().flatten().try_for_each(|fragment| {
            self.calls.push(fragment);
            self.pieces.send_modify(|count| *count += 1);
            self.check_size()
        })
    }

    pub fn finish(self, finish: Finish, cached_tokens: usize) -> Result<Reply, Error> {
        let tagged = self.dialect.as_tagged(&self.raw, self.has_calls);
        let (reasoning, rest) = self.parts(&tagged);
        let only_reasons = rest.is_empty() && !(reasoning.is_empty() && self.raw.trim().is_empty());
        let ((text, bodies), (reasoning, _)) = (self.split(rest), self.split(&reasoning));
        // A reply that is cut off may end inside a tag.
        let text = if self.has_calls && finish == Finish::Length { syntax::without_partial_tag(&text) } else { &text };
        let text = text.trim_end().to_owned();
        self.show(Partial { text: text.clone(), reasoning: reasoning.clone() });
        // A server that has found the calls may also have left them in the text.
        let mut calls = match self.calls.count() {
            0 => bodies.into_iter().flat_map(syntax::calls).collect(),
            _ => self.calls.into_calls(),
        };
        calls.retain(|call| !call.name.is_empty());
        match calls.len() {
            0 if only_reasons => Err(Error::OnlyReasoning),
            ..=MAX_CALLS => Ok(Reply { text, reasoning, finish, cached_tokens, calls }),
            _ => Err(Error::EndlessReply),
        }
    }

    fn check_size(&self) -> Result<(), Error> {
        let bytes = self.raw.len() + self.apart.len() + self.calls.bytes();
        if bytes > MAX_REPLY_BYTES || self.calls.count() > MAX_CALLS { Err(Error::EndlessReply) } else { Ok(()) }
    }

    fn grown(&mut self, piece: &str) -> Result<(), Error> {
        if piece.is_empty() {
            return Ok(());
        }
        self.check_size()?;
        self.pieces.send_modify(|count| *count += 1);
        let started = Instant::now();
        if started < self.next_showing && self.raw.len() + self.apart.len() > ALWAYS_SHOWN_BYTES {
            return Ok(());
        }
        let words = |text: &str| match self.has_calls {
            true => syntax::without_partial_tag(&syntax::split(text).0).to_owned(),
            false => text.to_owned(),
        };
        let tagged = self.dialect.as_tagged(&self.raw, self.has_calls);
        let (reasoning, text) = self.parts(&tagged);
        self.show(Partial { text: words(without_partial_tag(text)), reasoning: words(&reasoning) });
        self.next_showing = started + started.elapsed() * TIMES_AS_LONG_BETWEEN;
        Ok(())
    }

    fn split<'t>(&self, text: &'t str) -> (String, Vec<&'t str>) {
        if self.has_calls { syntax::split(text) } else { (text.to_owned(), Vec::new()) }
    }

    fn show(&self, partial: Partial) {
        self.shown.send_if_modified(|shown| {
            let changed = *shown != partial;
            *shown = partial;
            changed
        });
    }

    /// The reasoning, and what follows it. A pair of tags later in the text is part of the answer.
    fn parts<'t>(&self, tagged: &'t str) -> (String, &'t str) {
        let mut thoughts = vec![self.apart.trim()];
        let mut rest = tagged.trim_start();
        // Where the template wrote the opening tag, only the closing one arrives.
        for (open, close) in TAGS {
            if let Some((before, after)) = rest.split_once(close)
                && !before.contains(open)
            {
                thoughts.push(before.trim());
                rest = after.trim_start();
                break;
            }
        }
        while let Some((inside, close)) = TAGS.iter().find_map(|(open, close)| Some((rest.strip_prefix(open)?, close)))
        {
            let (thought, after) = inside.split_once(close).unwrap_or_else(|| (without_partial_tag(inside), ""));
            thoughts.push(thought.trim());
            rest = after.trim_start();
        }
        thoughts.retain(|thought| !thought.is_empty());
        (thoughts.join("\n\n"), rest)
    }
}

/// Holds back what the next piece may complete to a tag.
fn without_partial_tag(text: &str) -> &str {
    if TAGS.iter().any(|(open, _)| open.starts_with(text)) {
        return "";
    }
    let mut beginnings = TAGS.iter().flat_map(|(_, close)| (1..close.len()).map(|end| &close[..end]));
    beginnings.find_map(|beginning| text.strip_suffix(beginning)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The reply, and all that was shown on the way, when `raw` arrives a character at a time.
    fn stream(raw: &str) -> (Result<Reply, Error>, Vec<Partial>) {
        let shown = watch::Sender::default();
        let mut draft = Draft::new(&shown);
        let mut seen = Vec::new();
        for character in raw.chars() {
            draft.push(&character.to_string()).unwrap();
            seen.push(shown.borrow().clone());
        }
        let reply = draft.finish(Finish::Complete, 0);
        seen.push(shown.borrow().clone());
        (reply, seen)
    }

    #[test]
    fn tagged_reasoning_is_never_shown_as_the_answer() {
        for raw in [
            "<think>musing</think>Tür 安全",
            "\n<think>\nmusing\n</think>\n\nTür 安全\n",
            "<think></think><think>musing</think> Tür 安全",
            "<thinking>musing</thinking>Tür 安全",
            "[THINK]musing[/THINK]Tür 安全",
        ] {
            let (reply, seen) = stream(raw);
            let reply = reply.unwrap();
            assert_eq!((&*reply.text, &*reply.reasoning), ("Tür 安全", "musing"));
            assert!(
                seen.iter().all(|part| "Tür 安全\n".starts_with(&part.text) && "musing".starts_with(&part.reasoning))
            );
            assert!(seen.iter().any(|part| part.reasoning == "mus"), "{raw}");
        }
    }

    #[test]
    fn reasoning_without_an_opening_tag_is_taken_back() {
        let (reply, seen) = stream("musing</think>\nYes.");
        assert_eq!(reply.unwrap().text, "Yes.");
        assert_eq!(seen.last().unwrap(), &Partial { text: "Yes.".into(), reasoning: "musing".into() });
        assert!(seen.iter().all(|part| !part.text.contains('<')));
    }

    #[test]
    fn an_answer_may_speak_of_tags_or_end_like_one() {
        for raw in ["Put it between <think> and </think>.", "<table>", "a <", "[1] says so ["] {
            assert_eq!(stream(raw).0.unwrap().text, raw);
        }
    }

    #[test]
    fn no_part_of_a_call_is_ever_shown_and_one_in_a_thought_is_none() {
        let call = |name| format!("<tool_call>\n{{\"name\": \"{name}\", \"arguments\": {{}}}}\n</tool_call>");
        let shown = watch::Sender::default();
        let mut draft = Draft::with_calls(&shown);
        for character in format!("<think>musing{}</think>Wait.{}{}", call("a"), call("b"), call("c")).chars() {
            draft.push(&character.to_string()).unwrap();
            let Partial { text, reasoning } = shown.borrow().clone();
            assert!("Wait.".starts_with(&text) && "musing".starts_with(&reasoning), "{text} {reasoning}");
        }
        let reply = draft.finish(Finish::Complete, 0).unwrap();
        assert_eq!((&*reply.text, &*reply.reasoning), ("Wait.", "musing"));
        assert_eq!(reply.calls.iter().map(|call| &call.name).collect::<Vec<_>>(), ["b", "c"]);
    }

    #[test]
    fn each_family_is_read_in_its_own_form_and_none_of_it_is_shown() {
        let arguments = r#"{"q": "a: \"b\", {c}"}"#;
        let analysis = "<|channel|>analysis<|message|>musing<|end|>assistant";
        let gemma = r#"<|tool_call>call:find{q:<|"|>a: "b", {c}<|"|>}<tool_call|>"#;
        let qwen =
            "<tool_call>\n<function=find>\n<parameter=q>\na: \"b\", {c}\n</parameter>\n</function>\n</tool_call>";
        for (dialect, raw, reasoning, text, calls) in [
            (Dialect::Tagged, format!("<think>\nmusing\n</think>\n\nTür.\n\n{qwen}{qwen}"), "musing", "Tür.", 2),
            (Dialect::Gemma, format!("<|channel>thought\nmusing\n<channel|>Tür.{gemma}{gemma}"), "musing", "Tür.", 2),
            (Dialect::Gemma, "<|channel>thought\n<channel|>Tür.".into(), "", "Tür.", 0),
            (Dialect::Harmony, format!("{analysis}<|channel|>final<|message|>Tür."), "musing", "Tür.", 0),
            (
                Dialect::Harmony,
                format!("{analysis}<|channel|>commentary to=functions.find <|constrain|>json<|message|>{arguments}"),
                "musing",
                "",
                1,
            ),
            (
                Dialect::Harmony,
                format!(" to=functions.find<|channel|>commentary json<|message|>{arguments}"),
                "",
                "",
                1,
            ),
            (Dialect::Llama, format!("{{\"name\": \"find\", \"parameters\": {arguments}}}"), "", "", 1),
            (Dialect::Llama, r#"{"rent": 950}"#.into(), "", r#"{"rent": 950}"#, 0),
        ] {
            let shown = watch::Sender::default();
            let mut draft = Draft { dialect, ..Draft::with_calls(&shown) };
            for character in raw.chars() {
                draft.push(&character.to_string()).unwrap();
                let seen = shown.borrow().clone();
                let is_clean =
                    text.starts_with(seen.text.trim_end()) && reasoning.starts_with(seen.reasoning.trim_end());
                assert!(is_clean, "{raw}: {} | {}", seen.text, seen.reasoning);
            }
            let reply = draft.finish(Finish::Complete, 0).unwrap();
            assert_eq!((&*reply.text, &*reply.reasoning, reply.calls.len()), (text, reasoning, calls), "{raw}");
            for call in reply.calls {
                assert_eq!((&*call.name, call.sound_arguments()), ("find", serde_json::from_str(arguments).unwrap()));
            }
        }
    }

    #[test]
    fn a_reply_of_reasoning_alone_is_an_error() {
        assert!(matches!(stream("<think>musing and mus").0, Err(Error::OnlyReasoning)));
    }
}
