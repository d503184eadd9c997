//! What must hold after each step of a history.

use std::collections::BTreeSet;

use rand::RngExt;

use super::World;
use super::prompts::words;
use crate::support::*;

impl World {
    fn standing_of(&self, word: &str) -> Standing {
        self.rules.standing(self.derived[word].member, &self.derived[word].sources)
    }

    /// Whatever is shown to a member holds only their own derived text, and nothing that is withheld or erased.
    pub fn check_shown(&self, member: usize, shown: &str, what: &str) {
        for word in words(shown) {
            assert!(
                self.derived[&word].member == member && self.standing_of(&word) < Standing::Withheld,
                "{word} in {what}"
            );
        }
        let sources = markers(shown).into_iter().map(|marker| (self.marked[&marker], marker)).collect();
        assert!(self.rules.standing(member, &sources) < Standing::Withheld, "a marker in {what}");
    }

    pub async fn check_documents(&mut self, member: usize) {
        let person = &self.members[member];
        assert_eq!(
            markers(&dump(person.search("ledger").await)),
            self.rules.searchable(member, None),
            "search by member {member}"
        );
        let listed = person.documents().await;
        for (at, paper) in self.rules.papers.iter().enumerate() {
            let most = [Action::Manage, Action::Download, Action::Read, Action::Discover]
                .into_iter()
                .find(|action| paper.attached.is_none() && self.rules.may_use(member, *action, at));
            assert_eq!(
                listed.iter().find(|document| document.id == paper.id).map(|document| document.right),
                most,
                "document {at}, member {member}"
            );
        }
        let at = self.random.random_range(0..self.rules.papers.len());
        let text = person.send("read_document", json!({ "document": self.rules.papers[at].id })).await;
        assert_eq!(markers(&dump(text)), self.rules.readable(member, at));
        if self.rules.papers[at].rows.is_some() {
            let found =
                person.send("query_records", json!({ "document": self.rules.papers[at].id, "filters": [] })).await;
            let allowed = self.rules.readable(member, at);
            assert_eq!(
                (markers(&dump(&found)), found.map_or(0.into(), |found| found["count"].clone())),
                (allowed.clone(), allowed.len().into())
            );
            if !allowed.is_empty() && !allowed.contains(&self.rules.papers[at].marker) {
                self.count("own rows only");
            }
        }
    }

    pub async fn check_a_conversation(&mut self) {
        if !self.talks.is_empty() {
            let talk = self.random.random_range(0..self.talks.len());
            if self.pick(3) == 0 {
                self.check_recall(self.talks[talk].member).await;
            }
            self.check_conversation(talk).await;
        }
    }

    async fn check_conversation(&mut self, at: usize) {
        let talk = &self.talks[at];
        let (conversation, member, person) = (talk.id, talk.member, &self.members[talk.member]);
        let (shown, branch) = (person.ok(showing(conversation)).await, talk.branch(talk.head));
        let tree = person.export(conversation, ExportFormat::Json).await;
        let views = [dump(&shown), person.export(conversation, ExportFormat::Markdown).await];
        views.iter().chain([&tree]).for_each(|view| self.check_shown(member, view, "a conversation"));
        assert!(words(&shown.title).is_empty() && markers(&shown.title).is_empty());
        assert!(
            shown
                .messages
                .iter()
                .skip(1)
                .step_by(2)
                .map(|message| message.id)
                .eq(branch.iter().rev().map(|at| talk.answers[*at].id))
        );
        assert!(
            shown.messages.iter().step_by(2).all(|question| question.text.ends_with('?')),
            "the member's own words are gone"
        );

        let standings: Vec<Standing> = talk.answers.iter().map(|said| self.standing_of(&said.word)).collect();
        for (at, said) in talk.answers.iter().enumerate() {
            let is_shown = standings[at] < Standing::Withheld;
            assert_eq!(tree.contains(&said.word), is_shown);
            assert!(views.iter().all(|view| view.contains(&said.word) == (is_shown && branch.contains(&at))));
            assert!(shown.messages.iter().all(|message| message.id != said.id || message.standing == standings[at]));
        }
        for said in [talk.answers.last(), talk.answers.get(self.checked % talk.answers.len())].into_iter().flatten() {
            let cited = person.call(OpenCitation { conversation, message: said.id, number: 1 }).await.ok();
            assert!(cited.is_none() || self.standing_of(&said.word) < Standing::Withheld);
            self.check_shown(member, &dump(cited), "a citation");
            self.check_shown(
                member,
                &dump(person.ok(ExplainAnswer { conversation, message: said.id }).await),
                "an explanation",
            );
        }
        self.check_shown(member, &dump(person.ok(ReadSummary { conversation }).await), "a summary");
        assert_eq!(self.members[(member + 1) % 3].refused(showing(conversation)).await, Code::NotFound);
        standings.into_iter().for_each(|standing| self.count(standing));
    }

    /// Their memories and their history hold exactly what they may read.
    async fn check_recall(&mut self, member: usize) {
        let is_shown =
            |word: &&String| self.derived[*word].member == member && self.standing_of(word) < Standing::Withheld;
        let memories = dump(self.members[member].ok(ListMemories {}).await);
        let found = dump(self.members[member].ok(SearchHistory { query: "reply".into(), limit: Some(1000) }).await);
        let answers = self.talks.iter().flat_map(|talk| &talk.answers).map(|said| &said.word);
        assert_eq!(words(&memories), self.memories.keys().filter(is_shown).cloned().collect());
        assert_eq!(words(&found), answers.filter(is_shown).cloned().collect::<BTreeSet<_>>());
        self.check_shown(member, &(memories + &found), "memories or a search of history");
        if !words(&found).is_empty() {
            self.count("history search");
        }
    }

    pub async fn check_everything(&mut self) {
        for talk in 0..self.talks.len() {
            self.check_conversation(talk).await;
        }
        for member in 0..self.members.len() {
            self.check_desk(member).await;
        }
        let owner = &self.members[0];
        let (audit, log) = (dump(owner.ok(ListAudit::default()).await), logged());
        assert!(audit.contains("\"ask\"") && log.contains("\"ask\""));
        assert!([audit, log].iter().all(|text| markers(text).is_empty() && !text.contains("ledger")));
        // The second check is a safety net. Had it caught anything, the filter before it would be wrong.
        assert!(
            owner.ok(DescribeAudit {}).await.warnings.iter().all(|warning| warning.kind != WarningKind::DroppedHits)
        );
        let stored = markers(&String::from_utf8_lossy(
            &self.lab.decrypted(owner.workspace).await.into_values().flatten().collect::<Vec<_>>(),
        ));
        assert!(
            !stored.is_empty()
                && stored.iter().all(|marker| self.marked.get(marker).is_none_or(|at| !self.rules.papers[*at].erased))
        );
        owner.ok(CheckWorkspace {}).await;
    }
}
