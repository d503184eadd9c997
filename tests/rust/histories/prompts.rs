//! What must hold of every prompt that reaches the model, and what its reply is then made of.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::rules::Source;
use super::{Derived, World};
use crate::support::*;

/// The words by which derived texts are known.
pub fn words(text: &str) -> BTreeSet<String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("w[0-9]+w").unwrap());
    WORD.find_iter(text).map(|found| found.as_str().to_owned()).collect()
}

impl World {
    fn is_deselected(&self, word: &str, talk: usize) -> bool {
        self.derived[word].sources.iter().any(|(paper, _)| !self.rules.is_chosen(*paper, talk))
    }

    fn is_usable(&self, word: &str, talk: usize) -> bool {
        self.derived[word].talk.is_none_or(|own| own == talk) && self.may_be_recalled(word, talk)
    }

    fn may_be_recalled(&self, word: &str, talk: usize) -> bool {
        let (text, member) = (&self.derived[word], self.talks[talk].member);
        text.member == member
            && self.rules.standing(member, &text.sources) == Standing::Current
            && !self.is_deselected(word, talk)
            && !text.retired
            && !text.behind.iter().any(|word| self.derived[word].retired)
    }

    /// Checks the next prompt, on the branch that ends in `last`, and notes its reply. Gives the reply's word.
    fn check_prompt(&mut self, talk: usize, last: Option<usize>, prompt: &str, passages: BTreeSet<Source>) -> String {
        let mut reply =
            Derived { member: self.talks[talk].member, talk: Some(talk), sources: passages, ..Default::default() };
        for word in words(prompt) {
            assert!(self.is_usable(&word, talk), "{word} may not be in a prompt");
            reply.sources.extend(self.derived[&word].sources.iter().cloned());
            reply.behind.extend(self.derived[&word].behind.iter().cloned().chain([word]));
        }
        let (branch, answers) = (self.talks[talk].branch(last), &self.talks[talk].answers);
        let mut elsewhere = answers.iter().enumerate().filter(|(at, _)| !branch.contains(at)).peekable();
        let has_branched = elsewhere.peek().is_some();
        assert!(elsewhere.all(|(_, said)| !reply.behind.contains(&said.word)), "another branch is in the prompt");
        let is_accounted_for = |marker: &String| reply.sources.iter().any(|(_, known)| known.starts_with(marker));
        assert!(markers(prompt).iter().all(is_accounted_for), "a marker came with no source");
        if has_branched {
            self.count("branch");
        }
        let word = format!("w{}w", self.checked);
        self.derived.insert(word.clone(), reply);
        self.checked += 1;
        word
    }

    /// Checks a tool's result, and adds what stands behind it to the answer that is known by `word`.
    fn check_result(&mut self, talk: usize, word: &str, result: &str) {
        let (member, mut reply) = (self.talks[talk].member, self.derived[word].clone());
        for recalled in words(result) {
            assert!(self.may_be_recalled(&recalled, talk), "{recalled} may not be recalled");
            let Derived { sources, behind, .. } = self.derived[&recalled].clone();
            reply.sources.extend(sources);
            reply.behind.extend(behind.into_iter().filter(|word| self.derived[word].talk.is_none()));
            self.count("recalled");
        }
        let searchable = self.rules.searchable(member, Some(talk));
        if words(result).is_empty() && !markers(result).is_empty() {
            assert!(markers(result).is_subset(&searchable), "a forbidden passage is in a tool's result");
            reply.sources.extend(markers(result).into_iter().map(|marker| (self.marked[&marker], marker)));
            self.count("tool result");
        }
        let results = serde_json::from_str::<Value>(result).unwrap()["results"].take();
        for total in results.as_array().into_iter().flatten().filter(|entry| entry["count"].is_number()) {
            let at: usize = total["table"].as_str().unwrap().trim_end_matches(".csv").parse().unwrap();
            let rows = self.rules.readable(member, at);
            assert!(total["count"] == rows.len() && rows.is_subset(&searchable), "a wrong total");
            reply.sources.extend(rows.iter().map(|row| (at, format!("{row}@{}", self.rules.papers[at].revision))));
            self.count("total");
        }
        self.derived.insert(word.into(), reply);
    }

    /// Checks the prompts for titles and summaries, up to the one numbered `end`. None has passages of its own.
    pub fn check_jobs(&mut self, talk: usize, last: Option<usize>, end: usize) {
        for prompt in &self.lab.echo.prompts()[self.checked..end] {
            let prompt = prompt.join("\n");
            let word = self.check_prompt(talk, last, &prompt, BTreeSet::new());
            let is_title = prompt.contains("Write a title");
            assert!(!is_title || self.derived[&word].behind.is_empty(), "a title has sources");
            self.count(if is_title { "title" } else { "summary" });
        }
    }

    /// Checks the prompts that a question has just caused, and gives the word of its answer.
    pub fn check_answer(&mut self, talk: usize, parent: Option<usize>, about: Option<usize>, was_cut: bool) -> String {
        let mut prompts = self.lab.echo.prompts();
        let mut prompt = prompts.pop().unwrap();
        let last = prompt.pop().unwrap();
        let (question, result) = last.split_once("\nResult: ").unwrap_or((&last, "{}"));
        prompt.push(question.into());
        self.check_jobs(talk, parent, prompts.len());
        let (passages, whole) = (markers(prompt.last().unwrap()), prompt.join("\n"));
        let searchable = self.rules.searchable(self.talks[talk].member, Some(talk));
        assert!(passages.is_subset(&searchable), "a forbidden passage is in the prompt");
        if let Some(wanted) = about.map(|paper| &self.rules.papers[paper].marker) {
            assert_eq!(
                passages.contains(wanted),
                searchable.contains(wanted),
                "an allowed passage is not in the prompt"
            );
        }

        let is_summarised = whole.contains("Summary of the earlier conversation");
        let earlier: Vec<String> =
            self.talks[talk].branch(parent).iter().map(|at| self.talks[talk].answers[*at].word.clone()).collect();
        for word in earlier {
            let is_usable = self.is_usable(&word, talk);
            assert!(
                !is_usable || is_summarised || was_cut || whole.contains(&word),
                "an allowed answer is not in the prompt"
            );
            if !is_usable {
                self.count(if self.is_deselected(&word, talk) { "deselected" } else { "left out of a prompt" });
            }
        }
        let own = self.memories.keys().filter(|word| self.derived[*word].member == self.talks[talk].member);
        for word in own.cloned().collect::<Vec<_>>() {
            let is_usable = self.is_usable(&word, talk);
            assert!(!is_usable || was_cut || whole.contains(&word), "an allowed memory is not in the prompt");
            self.count(if is_usable { "memory" } else { "memory left out" });
        }

        let word = self.check_prompt(
            talk,
            parent,
            &whole,
            passages.iter().map(|marker| (self.marked[marker], marker.clone())).collect(),
        );
        if self.derived[&word].sources.len() > passages.len() {
            self.count("through history alone");
        }
        self.check_result(talk, &word, result);
        word
    }
}
