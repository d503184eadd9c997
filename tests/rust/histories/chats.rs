//! The things that members do in their conversations and memories.

use super::rules::What;
use super::steps::text;
use super::{Derived, Said, Talk, World};
use crate::support::*;

impl World {
    pub async fn chat(&mut self) {
        let (kind, paper) = (self.pick(32), self.pick_paper());
        if self.talks.is_empty() || kind < 3 {
            let member = self.pick(3);
            let id = self.members[member].ok(CreateConversation { temporary: false }).await;
            self.talks.push(Talk { id, member, answers: Vec::new(), head: None });
            return self.ask(self.talks.len() - 1, Some(paper), None).await;
        }
        let talk = self.talks.len() - 1 - self.pick(self.talks.len().min(3));
        let answer = self.pick(self.talks[talk].answers.len());
        match kind {
            3..=5 => self.run_jobs(talk).await,
            6 => self.ask(talk, Some(paper), Some(answer)).await,
            7 => self.regenerate(talk, answer).await,
            8 => self.switch(talk, answer).await,
            9..=10 => self.choose(talk, paper).await,
            11 => self.attach(talk).await,
            12..=14 => self.remember(talk, answer).await,
            15 => self.forget().await,
            _ => self.ask(talk, (kind % 3 > 0).then_some(paper), None).await,
        }
    }

    /// Now and then the model repeats nothing, and what it writes has the same sources all the same. It may call a tool.
    fn prime(&mut self) {
        let repeats = if self.pick(4) == 0 { "" } else { "{}" };
        self.lab.echo.say(&format!("Reply w{{n}}w: the ledger shows {repeats}."));
        let paper = self.pick(self.rules.papers.len());
        let call = match self.pick(10) {
            0 => ("search_documents", json!({ "query": format!("topic{paper}") })),
            1 => ("read_passage", json!({ "document_id": self.rules.papers[paper].id, "passage": 1 })),
            2 => ("query_records", json!({ "offset": self.pick(2) })),
            3 => ("search_history", json!({ "query": "reply" })),
            _ => return self.lab.echo.call_tools(&[]),
        };
        self.lab.echo.call_tools(&[&[call]]);
    }

    async fn run_jobs(&mut self, talk: usize) {
        self.prime();
        let member = self.talks[talk].member;
        // One conversation at a time, so that each prompt is known for whose it is.
        for other in 0..self.talks.len() {
            if self.talks[other].member == member {
                self.members[member].ok(FinishTurn { conversation: self.talks[other].id }).await;
                self.check_jobs(other, self.talks[other].head, self.lab.echo.prompts().len());
            }
        }
        self.attempt(member, "finish_jobs", json!({}), true).await;
        self.count("job");
    }

    /// Asks about a document, or about nothing but what was said before. A long question brings on summaries.
    async fn ask(&mut self, talk: usize, about: Option<usize>, replaces: Option<usize>) {
        let is_long = self.pick(2) == 0;
        let padding = if is_long { "Hm, hm. ".repeat(120) } else { String::new() };
        let question =
            padding + &about.map_or("Once more, please?".into(), |paper| format!("What about topic{paper}?"));
        let Talk { id, member, head, ref answers } = self.talks[talk];
        let edited = replaces.map(|at| &answers[at]);
        let parent = edited.map_or(head, |edited| edited.parent);
        let request =
            json!({ "question": question, "conversation": id, "replaces": edited.map(|edited| edited.question) });
        self.prime();
        self.attempt(member, "ask", request, true).await;
        self.note_answer(talk, parent, about.filter(|_| !is_long)).await;
    }

    async fn regenerate(&mut self, talk: usize, answer: usize) {
        let (Talk { id: conversation, member, .. }, Said { id, parent, .. }) =
            (&self.talks[talk], &self.talks[talk].answers[answer]);
        let (request, member, parent) = (json!({ "conversation": conversation, "message": id }), *member, *parent);
        self.prime();
        self.attempt(member, "retry_answer", request, true).await;
        self.note_answer(talk, parent, None).await;
    }

    async fn note_answer(&mut self, talk: usize, parent: Option<usize>, about: Option<usize>) {
        let Talk { id, member, .. } = self.talks[talk];
        let last = self.members[member].ok(ShowConversation { limit: Some(2), ..showing(id) }).await.messages;
        let word = self.check_answer(talk, parent, about, last[1].left_out);
        let talk = &mut self.talks[talk];
        talk.head = Some(talk.answers.len());
        talk.answers.push(Said { word, id: last[1].id, question: last[0].id, parent });
    }

    async fn switch(&mut self, at: usize, answer: usize) {
        let talk = &mut self.talks[at];
        if !talk.branch(talk.head).contains(&answer) {
            talk.head = (0..talk.answers.len()).rfind(|last| talk.branch(Some(*last)).contains(&answer));
        }
        let (member, request) = (talk.member, json!({ "conversation": talk.id, "message": talk.answers[answer].id }));
        self.attempt(member, "switch_branch", request, true).await;
    }

    async fn choose(&mut self, talk: usize, paper: usize) {
        let (Talk { id, member, .. }, folder) = (&self.talks[talk], paper % 4);
        let (id, member) = (*id, *member);
        if self.rules.choices.remove(&talk).is_some() {
            return self.members[member].choose(id, Sources::All).await;
        }
        let (mut chosen, mut folders, mut documents) = (Vec::new(), Vec::new(), Vec::new());
        if self.rules.may(member, Action::Discover, What::Folder(folder)) {
            chosen.push(What::Folder(folder));
            folders.push(self.folders[folder]);
        }
        if self.rules.may_use(member, Action::Discover, paper) {
            chosen.push(What::Document(paper));
            documents.push(self.rules.papers[paper].id);
        }
        self.members[member].choose(id, Sources::Chosen { folders, documents }).await;
        self.rules.choices.insert(talk, chosen);
    }

    async fn attach(&mut self, talk: usize) {
        let (Talk { id, member, .. }, at, marker) = (&self.talks[talk], self.rules.papers.len(), marker());
        let document = self.members[*member].attach(*id, "attached.txt", &text(at, &marker, 0)).await;
        self.note_paper(document, 0, marker, Some((*member, talk)));
        self.ask(talk, Some(at), None).await;
        self.count("attachment");
    }

    /// Saves what an answer said, or corrects a memory to say the same again.
    async fn remember(&mut self, talk: usize, answer: usize) {
        let (Talk { id, member, .. }, said) = (&self.talks[talk], &self.talks[talk].answers[answer]);
        let (member, word) = (*member, format!("w{}w", 100_000 + self.derived.len()));
        let known =
            self.memories.iter().find(|(word, _)| self.derived[*word].member == member && answer.is_multiple_of(3));
        let known = known.map(|(word, id)| (word.clone(), *id));
        let sources = self.derived[known.as_ref().map_or(&said.word, |(old, _)| old)].sources.clone();
        let text = format!("Keep {word} {}.", sources.first().map_or("", |(_, marker)| &marker[..16]));
        let (operation, request) = match &known {
            Some((_, memory)) => ("update_memory", json!({ "memory": memory, "text": text })),
            None => ("add_memory", json!({ "text": text, "conversation": id, "message": said.id })),
        };
        let is_shown = self.rules.standing(member, &sources) < Standing::Withheld;
        let Ok(saved) = self.members[member].send(operation, request).await else { return assert!(!is_shown) };
        assert!(is_shown, "withheld text was saved as a memory");
        let memory = match known {
            Some((old, memory)) => {
                self.retire(&old);
                memory
            }
            None => serde_json::from_value(saved["id"].clone()).unwrap(),
        };
        self.derived.insert(word.clone(), Derived { member, sources, ..Default::default() });
        self.memories.insert(word, memory);
    }

    async fn forget(&mut self) {
        if let Some((word, memory)) = self.memories.first_key_value().map(|(word, id)| (word.clone(), *id)) {
            let member = self.derived[&word].member;
            self.attempt((member + 1) % 3, "delete_memory", json!({ "memory": memory }), false).await;
            self.attempt(member, "delete_memory", json!({ "memory": memory }), true).await;
            self.retire(&word);
        }
    }

    fn retire(&mut self, word: &str) {
        self.memories.remove(word);
        self.derived.get_mut(word).unwrap().retired = true;
    }
}
