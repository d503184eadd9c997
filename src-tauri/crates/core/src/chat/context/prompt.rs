//! Fitting a question and all that goes with it into the model's context.

use carrel_access::SourceSet;
use carrel_models::{Message, Role};
use carrel_words::words;

use super::Budget;
use super::history::History;
use super::manifest::{Item, Manifest, Text};
use crate::base::api::Omission;
use crate::base::error::{Fault, Result};
use crate::chat::conversations::Question;
use crate::chat::memory::Remembered;
use crate::chat::wording;
use crate::library::search::Passage;

/// This many passages go before memories and history, and the rest after.
const FIRST_PASSAGES: usize = 2;

#[derive(Clone, Default)]
pub(crate) struct Prompt {
    pub messages: Vec<Message>,
    pub manifest: Manifest,
    /// The sources of the memories, the summary and the answers in it.
    pub inherited: Vec<SourceSet>,
    /// Something that matters did not fit.
    pub left_out: bool,
    /// How many of its tokens describe the tools that are offered.
    pub tool_tokens: usize,
}

impl Prompt {
    /// One that has no messages yet, and whose manifest lists the workspace's instructions.
    pub(crate) async fn begin(budget: &Budget) -> Result<Self> {
        let instructions = budget.model.settings.instructions.as_str();
        // With every label, whether or not it comes to be used.
        let sizes =
            budget.sizes(&[instructions, &wording::system(budget.terse, instructions, &[""], Some(""))]).await?;
        let items = Vec::from_iter((!instructions.is_empty()).then(|| Item {
            text: Text::instructions(instructions),
            tokens: sizes[0],
            omitted: None,
        }));
        let model = Some(budget.model.label.clone());
        Ok(Self {
            manifest: Manifest { model, context_tokens: budget.context, prompt_tokens: sizes[1], items },
            ..Self::default()
        })
    }

    /// For an answer that no model writes, and that is these passages.
    pub(crate) fn listing(passages: &[Passage]) -> Self {
        let mut listing = Self::default();
        passages.iter().for_each(|passage| listing.list(Text::Passage(passage.key()), 0, true));
        listing
    }

    pub(crate) fn passages_sent(&self) -> usize {
        self.manifest
            .items
            .iter()
            .filter(|item| matches!(item.text, Text::Passage(_)) && item.omitted.is_none())
            .count()
    }

    /// Counts a question in, unless it cannot fit.
    pub(crate) fn admit(&mut self, budget: &Budget, size: usize) -> Result<()> {
        let limit = budget.limit().saturating_sub(self.manifest.prompt_tokens);
        if limit == 0 {
            return Err(Fault::Invalid(words!(chat.instructions_too_long)));
        }
        self.manifest.prompt_tokens += size;
        if size <= limit {
            Ok(())
        } else {
            Err(Fault::Invalid(words!(general.too_many_tokens, what = words!(noun.question), size, limit)))
        }
    }

    pub(crate) fn say(&mut self, role: Role, text: impl Into<String>) {
        self.messages.push(Message { role, text: text.into() });
    }

    pub(crate) fn list(&mut self, text: Text, size: usize, is_in: bool) {
        self.manifest.items.push(Item { text, tokens: size, omitted: (!is_in).then_some(Omission::NoRoom) });
    }

    /// Whether the turns may outgrow their budget with this answer. No token is shorter than a byte.
    pub(crate) fn may_need_summary(&self, budget: &Budget, answer: &str) -> bool {
        let turns = self.manifest.items.iter().map(|item| match item.text {
            Text::Question(_) | Text::Answer(_) => item.tokens,
            Text::WholeDocument(..) => budget.turns,
            _ => 0,
        });
        turns.sum::<usize>() + answer.len() > budget.turns
    }

    /// Counts `size` in if there is room for it.
    fn take(&mut self, budget: &Budget, size: usize) -> bool {
        let fits = self.manifest.prompt_tokens + size <= budget.limit();
        self.manifest.prompt_tokens += if fits { size } else { 0 };
        fits
    }
}

/// The start of a prompt, with room kept for its question.
pub(crate) struct Opened<'a> {
    pub budget: &'a Budget,
    prompt: Prompt,
    question_size: usize,
}

/// What could go into a prompt beside its question. Memories and passages come most wanted first.
pub(crate) struct Material<'a> {
    pub memories: &'a [Remembered],
    pub history: &'a History,
    pub passages: &'a [Passage],
}

pub(crate) async fn open<'a>(budget: &'a Budget, question: &Question) -> Result<Opened<'a>> {
    let mut prompt = Prompt::begin(budget).await?;
    let size = budget.size(&wording::question(budget.terse, &question.text, &[String::new()])).await?;
    prompt.admit(budget, size)?;
    Ok(Opened { budget, prompt, question_size: size })
}

/// Room goes to the question, the best passages, memories, the summary, the newest turns, and the other passages, in
/// that order.
pub(crate) async fn fit(opened: Opened<'_>, question: &Question, material: Material<'_>) -> Result<Prompt> {
    let (Opened { budget, mut prompt, question_size }, Material { memories, history, .. }) = (opened, &material);
    let mut passages = wording::passages(budget.terse, material.passages);
    let turns = history.exchanges.iter().flat_map(|exchange| [exchange.question.as_str(), exchange.answer_text()]);
    let texts: Vec<&str> = (passages.iter().map(String::as_str))
        .chain(memories.iter().map(|memory| memory.text.as_str()))
        .chain(history.summary.iter().map(|summary| summary.text.as_str()))
        .chain(turns)
        .collect();
    let sizes = budget.sizes(&texts).await?;
    let (passage_sizes, sizes) = sizes.split_at(passages.len());
    let (memory_sizes, sizes) = sizes.split_at(memories.len());
    let (summary_size, turn_sizes) = sizes.split_at(history.summary.iter().len());

    let mut fitting = passage_sizes.iter().take(FIRST_PASSAGES).take_while(|size| prompt.take(budget, **size)).count();

    let (mut remembered, mut room) = (Vec::new(), budget.memories);
    for (memory, &size) in memories.iter().zip(memory_sizes) {
        let is_in = size <= room && prompt.take(budget, size);
        prompt.list(Text::Memory(memory.id, memory.set_id), size, is_in);
        if is_in {
            room -= size;
            remembered.push(memory);
        }
    }
    remembered.sort_by_key(|memory| memory.updated_at);
    prompt.inherited.extend(remembered.iter().map(|memory| memory.set_id));

    let summary = history.summary.as_ref().filter(|summary| {
        let is_in = prompt.take(budget, summary_size[0]);
        prompt.list(Text::Summary(summary.set_id), summary_size[0], is_in);
        is_in
    });
    prompt.inherited.extend(summary.map(|summary| summary.set_id));
    let remembered: Vec<&str> = remembered.iter().map(|memory| memory.text.as_str()).collect();
    let instructions = &budget.model.settings.instructions;
    prompt.say(
        Role::System,
        wording::system(budget.terse, instructions, &remembered, summary.map(|summary| summary.text.as_str())),
    );

    let kept: Vec<bool> = turn_sizes.chunks(2).rev().map(|pair| prompt.take(budget, pair[0] + pair[1])).collect();
    for ((exchange, sizes), &is_in) in history.exchanges.iter().zip(turn_sizes.chunks(2)).zip(kept.iter().rev()) {
        prompt.list(Text::Question(exchange.question_id), sizes[0], is_in);
        match (exchange.answer_id, &exchange.answer) {
            (Some(id), Some(_)) => prompt.list(Text::Answer(id), sizes[1], is_in),
            (Some(id), None) => prompt.manifest.items.push(Item {
                text: Text::Answer(id),
                tokens: 0,
                omitted: Some(Omission::Unusable),
            }),
            (None, _) => {}
        }
        if is_in {
            prompt.say(Role::User, &exchange.question);
            prompt.say(Role::Assistant, exchange.answer_text());
            prompt.inherited.extend(exchange.sources());
        }
    }
    let is_cut = |item: &Item| item.omitted == Some(Omission::NoRoom) && item.tokens <= budget.limit();
    prompt.left_out = prompt.manifest.items.iter().any(is_cut);

    if fitting == FIRST_PASSAGES {
        fitting += passage_sizes[fitting..].iter().take_while(|size| prompt.take(budget, **size)).count();
    }
    for (at, (passage, &size)) in material.passages.iter().zip(passage_sizes).enumerate() {
        prompt.list(Text::Passage(passage.key()), size, at < fitting);
    }
    passages.truncate(fitting);
    prompt.list(Text::Question(question.id), question_size, true);
    prompt.say(Role::User, wording::question(budget.terse, &question.text, &passages));
    Ok(prompt)
}
