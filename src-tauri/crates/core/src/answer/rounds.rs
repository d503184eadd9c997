//! Letting the model call tools, for a bounded number of rounds. What each call brings is added to the answer's
//! provenance before the model sees it.

use std::collections::BTreeSet;
use std::time::Instant;

use carrel_access::PassageKey;
use carrel_models::{Round, ToolCall, Tools};
use serde_json::{Value, json};

use super::generate::{self, Written};
use super::prepared::{Fitted, Prepared};
use super::tools::{self, Finding};
use crate::base::api::{Code, Grounding, Progress, Tool, ToolUse};
use crate::base::error::Result;
use crate::chat::context::Budget;
use crate::chat::context::manifest::Text;
use crate::chat::conversations::Question;
use crate::chat::writing::Turn;
use crate::session::Call;

const MOST_ROUNDS: usize = 4;
const MOST_CALLS: usize = 4;
/// The room, in tokens, below which a tool's result would be of no use.
pub(super) const LEAST_ROOM: usize = 300;
/// A result that says only that there was nothing, or no room.
const EMPTY_RESULT: usize = 40;
/// How much of a call's arguments is kept with the answer, in bytes.
const SHOWN_ARGUMENTS: usize = 2000;

/// A reply, and its prompt with all that tools have added.
pub(super) struct Generated {
    pub written: Written,
    pub prepared: Prepared,
    /// What the messages themselves hold, if tools were called. No later prompt repeats their results.
    pub before_tools: Option<Fitted>,
}

/// One answer's use of tools.
struct Rounds<'a> {
    call: &'a Call,
    budget: &'a Budget,
    question: &'a Question,
    prepared: Prepared,
    offered: Vec<Tool>,
    /// Sources that are not among the evidence.
    behind: BTreeSet<PassageKey>,
    used: Vec<ToolUse>,
}

pub(super) async fn answer(
    call: &Call,
    turn: &Turn<'_>,
    budget: &Budget,
    question: &Question,
    mut prepared: Prepared,
) -> Result<Generated> {
    // A prompt that is carried on has counted the tools of the turn before.
    prepared.prompt.manifest.prompt_tokens -= std::mem::take(&mut prepared.prompt.tool_tokens);
    let can_call = question.read_all.is_none() && budget.model.chat.can_call_tools().await?;
    let offered = if can_call { tools::for_a_model(call, question.conversation).await? } else { Vec::new() };
    let specs: Vec<_> = offered.iter().map(|tool| tool.spec()).collect();
    let described =
        json!(Vec::from_iter(specs.iter().map(|spec| json!([spec.name, spec.description, spec.parameters]))));
    let size =
        if specs.is_empty() { 0 } else { budget.size(&described.to_string()).await? + specs.len() * EMPTY_RESULT };
    let mut state = Rounds { call, budget, question, prepared, offered, behind: BTreeSet::new(), used: Vec::new() };
    if specs.is_empty() || state.room() < size + LEAST_ROOM {
        if !specs.is_empty() {
            state.prepared.prompt.list(Text::Tools, size, false);
            state.prepared.prompt.left_out = true;
        }
        let Prepared { prompt, sources, .. } = &state.prepared;
        let written =
            generate::answer(call, turn, budget, &prompt.messages, None, *sources, question.is_answered).await?;
        return Ok(Generated { written, prepared: state.prepared, before_tools: None });
    }

    state.prepared.prompt.manifest.prompt_tokens += size;
    state.prepared.prompt.tool_tokens = size;
    let (mut rounds, mut before_tools) = (Vec::new(), None);
    loop {
        let may_call = rounds.len() < MOST_ROUNDS && state.room() >= LEAST_ROOM;
        let (Prepared { prompt, sources, .. }, tools) =
            (&state.prepared, Tools { offered: &specs, rounds: &rounds, may_call });
        let written =
            generate::answer(call, turn, budget, &prompt.messages, Some(tools), *sources, question.is_answered).await?;
        if written.calls.is_empty() {
            let written = Written { used: state.used, ..written };
            return Ok(Generated { written, prepared: state.prepared, before_tools });
        }
        if before_tools.is_none() {
            before_tools = Some(Fitted { prompt: prompt.clone(), evidence: state.prepared.evidence.clone() });
        }
        rounds.push(turn.unless_stopped(state.round(turn, written)).await?);
    }
}

impl Rounds<'_> {
    fn room(&self) -> usize {
        self.budget.limit().saturating_sub(self.prepared.prompt.manifest.prompt_tokens)
    }

    /// Counts `text` into the prompt if it fits, and gives its size.
    async fn take(&mut self, text: &str, besides: usize) -> Result<Option<usize>> {
        let size = Some(self.budget.size(text).await? + besides).filter(|size| *size <= self.room());
        self.prepared.prompt.manifest.prompt_tokens += size.unwrap_or(0);
        Ok(size)
    }

    async fn round(&mut self, turn: &Turn<'_>, written: Written) -> Result<Round> {
        let (mut calls, before) = (Vec::new(), self.used.len());
        for mut asked in written.calls.into_iter().take(MOST_CALLS) {
            if self.take(&format!("{} {}", asked.name, asked.arguments), EMPTY_RESULT).await?.is_none() {
                if !calls.is_empty() {
                    break;
                }
                // Arguments too long to repeat. The model still needs a reply, and there is room for that.
                self.prepared.prompt.manifest.prompt_tokens += 2 * EMPTY_RESULT;
                asked = ToolCall { name: "unknown".into(), arguments: "{}".into(), ..asked };
            }
            let result = self.run(&asked).await?;
            calls.push((asked, result.to_string()));
        }
        let text = if self.take(&written.text, 0).await?.is_some() { written.text } else { String::new() };

        let Prepared { prompt, evidence, sources, .. } = &mut self.prepared;
        self.behind.extend(evidence.keys());
        let mut scope = self.call.write_in(self.question.conversation).await?;
        *sources = scope.record_sources(&Vec::from_iter(self.behind.iter().copied()), &prompt.inherited).await?;
        scope.commit().await?;
        self.used[before..].iter().for_each(|used| turn.show(*sources, Progress::Tool { used: used.clone() }));
        Ok(Round { text, calls })
    }

    /// A call that is refused gives the model the reason, and the answer goes on.
    async fn run(&mut self, asked: &ToolCall) -> Result<Value> {
        let tool = self.offered.iter().copied().find(|tool| tool.spec().name == asked.name);
        let (step, started) = (self.call.step(tool.map_or("tool_unknown", Tool::operation)), Instant::now());
        let findings = tools::run(&step, tool, &asked.arguments, Some(self.question)).await;
        step.audit(&findings, started).await;
        let arguments = asked.arguments[..asked.arguments.floor_char_boundary(SHOWN_ARGUMENTS)].into();
        let (result, found) = match findings {
            Ok(findings) => self.fit(findings).await?,
            Err(fault) if matches!(fault.code(), Code::InvalidInput | Code::NotFound | Code::Forbidden) => {
                (json!({ "error": fault.to_string() }), 0)
            }
            Err(fault) => return Err(fault),
        };
        self.used.push(ToolUse { tool, arguments, found });
        Ok(result)
    }

    /// As many findings as there is room for, each passage with the number by which the answer can cite it.
    async fn fit(&mut self, findings: Vec<Finding>) -> Result<(Value, u32)> {
        let (mut results, mut found, total) = (Vec::new(), 0, findings.len());
        for Finding { mut shown, passage, behind, recalled, counts } in findings {
            let Some(size) = self.take(&shown.to_string(), 0).await? else { break };
            let Prepared { prompt, evidence, .. } = &mut self.prepared;
            match passage {
                Some(weighed) => {
                    prompt.list(Text::Passage(weighed.passage.key()), size, true);
                    shown["cite_as"] = format!("[{}]", evidence.number_of(weighed.passage.key())).into();
                    *evidence = evidence.clone().with(weighed);
                }
                // A total, or an earlier message, answers without a passage that could back it.
                None if counts > 0 => *evidence = evidence.clone().or_else(Grounding::General),
                None => {}
            }
            self.behind.extend(behind);
            prompt.inherited.extend(recalled);
            results.push(shown);
            found += counts;
        }
        self.prepared.prompt.left_out |= results.len() < total;
        let left_out = total - results.len();
        Ok((
            if left_out == 0 {
                json!({ "results": results })
            } else {
                json!({ "results": results, "left_out": left_out })
            },
            found,
        ))
    }
}
