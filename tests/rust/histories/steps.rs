//! The things that happen in a history, each done to the product and to the model of the rules.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::World;
use super::rules::{Paper, Rule, What, Who};
use super::tables::table;
use crate::support::*;

const ACTIONS: [Action; 5] = [Action::Discover, Action::Read, Action::Read, Action::Download, Action::Manage];

/// A document's one passage. Its topic word stands in no other document.
pub fn text(paper: usize, marker: &str, revision: usize) -> String {
    format!("The ledger topic{paper} shows {marker} on 3 March 2026.{}", "\n".repeat(revision))
}

impl World {
    pub fn pick(&mut self, count: usize) -> usize {
        self.random.random_range(0..count)
    }

    /// Mostly one that is not deleted.
    pub fn pick_paper(&mut self) -> usize {
        let tries = [(); 3].map(|()| self.pick(self.rules.papers.len()));
        tries.into_iter().find(|at| self.rules.papers[*at].state != DocumentState::Deleted).unwrap_or(tries[0])
    }

    fn pick_actor(&mut self) -> usize {
        [0, 0, 0, 1, 2][self.pick(5)]
    }

    /// Makes a request, which must be refused exactly when the model says so.
    pub async fn attempt(&mut self, member: usize, operation: &str, request: Value, allowed: bool) -> Option<Value> {
        println!("member {member}: {operation} {request}");
        let result = self.members[member].send(operation, request).await;
        match (&result, allowed) {
            (Ok(_), true) => {}
            (Err(Code::NotFound | Code::Forbidden), false) => self.count("refused"),
            _ => panic!("allowed is {allowed}, but: {result:?}"),
        }
        result.ok()
    }

    pub async fn furnish(&mut self) {
        for _ in 0..5 {
            self.add(0).await;
        }
        self.add_table().await;
        self.set_membership(0, 1, true).await;
        self.set_rule(Who::Group(0), What::Folder(1), Effect::Allow, Action::Manage, None).await;
        self.set_rule(Who::Member(2), What::Folder(0), Effect::Allow, Action::Read, None).await;
    }

    pub async fn step(&mut self) {
        let (actor, paper) = (self.pick_actor(), self.pick_paper());
        match self.pick(64) {
            0..=4 => self.random_rule(Effect::Allow, None).await,
            5..=6 => self.random_rule(Effect::Deny, None).await,
            7..=9 => _ = self.clear_rule().await,
            10 => self.expire().await,
            11..=12 => {
                let (group, member) = (self.pick(2), 1 + self.pick(2));
                self.set_membership(group, member, !self.rules.groups.contains(&(group, member))).await;
            }
            13..=15 => self.change_document(actor, paper).await,
            16 => self.move_folder().await,
            17..=18 => self.add(actor).await,
            19..=21 => self.revise(actor, paper).await,
            22..=23 => self.delete(actor, paper).await,
            24 => self.add_table().await,
            25..=26 => self.trash(actor, paper).await,
            27..=29 => self.change_pass().await,
            _ => self.chat().await,
        }
    }

    async fn random_rule(&mut self, effect: Effect, until: Option<Time>) {
        let who = [Who::Member(1), Who::Member(2), Who::Group(0), Who::Group(1), Who::Member(0)][self.pick(5)];
        let what = match self.pick(2) {
            0 => What::Folder(1 + self.pick(3)),
            _ => What::Document(self.pick(self.rules.papers.len())),
        };
        let action = *ACTIONS.choose(&mut self.random).unwrap();
        self.set_rule(who, what, effect, action, until).await;
    }

    async fn set_rule(&mut self, who: Who, what: What, effect: Effect, action: Action, until: Option<Time>) {
        let subject = match who {
            Who::Member(member) => Subject::Member(self.members[member].id),
            Who::Group(group) => Subject::Group(self.groups[group]),
        };
        let (target, allowed) = match what {
            What::Folder(folder) => (Target::Folder(self.folders[folder]), self.rules.may(0, Action::Discover, what)),
            What::Document(at) => {
                let paper = &self.rules.papers[at];
                let needed = if paper.state == DocumentState::Deleted { Action::Manage } else { Action::Discover };
                (
                    Target::Document(paper.id),
                    !paper.erased && paper.attached.is_none() && self.rules.may(0, needed, what),
                )
            }
        };
        let request =
            json!({ "subject": subject, "target": target, "effect": effect, "action": action, "until": until });
        if let Some(id) = self.attempt(0, "set_rule", request, allowed).await {
            let is_replaced = |old: &Rule| match effect {
                Effect::Allow => old.action >= action || until.is_none(),
                Effect::Deny => old.action >= action && until.is_none(),
            };
            self.rules.rules.retain(|old| (old.who, old.what, old.effect) != (who, what, effect) || !is_replaced(old));
            // One with an end is over before anything is checked, so the model need not hold it.
            if until.is_none() {
                self.rules.rules.push(Rule { id: serde_json::from_value(id).unwrap(), who, what, effect, action });
            }
        }
    }

    async fn clear_rule(&mut self) -> Option<Rule> {
        let rule = self.rules.rules.choose(&mut self.random).copied()?;
        let is_listed = !matches!(rule.what, What::Document(at) if self.rules.papers[at].erased);
        if self.attempt(0, "clear_rule", json!({ "rule": rule.id }), is_listed).await.is_some() {
            self.rules.rules.retain(|other| other.id != rule.id);
        }
        Some(rule)
    }

    /// Gives a rule an end, lets every cache fill while it holds, and waits for the end.
    async fn expire(&mut self) {
        let (cleared, until) = (self.clear_rule().await, in_milliseconds(3_600_000));
        match cleared {
            Some(rule) => self.set_rule(rule.who, rule.what, rule.effect, rule.action, Some(until)).await,
            None => self.random_rule(Effect::Allow, Some(until)).await,
        }
        let until = self.lab.end_rules_soon(self.members[0].workspace).await;
        for member in &self.members {
            member.search("ledger").await;
        }
        until_past(until).await;
        self.count("expired");
    }

    async fn set_membership(&mut self, group: usize, member: usize, belongs: bool) {
        let request = json!({ "group": self.groups[group], "member": self.members[member].id, "belongs": belongs });
        self.attempt(0, "set_group_member", request, true).await;
        self.rules.groups.remove(&(group, member));
        self.rules.groups.extend(belongs.then_some((group, member)));
    }

    async fn change_document(&mut self, actor: usize, at: usize) {
        let Paper { id, mut folder, mut state, mut confidential, .. } = self.rules.papers[at];
        let (change, also_needs) = match self.pick(4) {
            0 => {
                confidential = !confidential;
                (json!({ "document": id, "confidential": confidential }), actor == 0)
            }
            1 => {
                state = if state == DocumentState::Active { DocumentState::Archived } else { DocumentState::Active };
                (json!({ "document": id, "state": state }), true)
            }
            _ => {
                folder = self.pick(4);
                (
                    json!({ "document": id, "folder": self.folders[folder] }),
                    actor == 0 && self.rules.may(0, Action::Manage, What::Folder(folder)),
                )
            }
        };
        let allowed = also_needs && self.rules.may_use(actor, Action::Manage, at);
        if self.attempt(actor, "update_document", change, allowed).await.is_some() {
            let paper = &mut self.rules.papers[at];
            (paper.folder, paper.state, paper.confidential) = (folder, state, confidential);
        }
    }

    async fn move_folder(&mut self) {
        let (folder, parent) = (1 + self.pick(3), self.pick(4));
        if !self.rules.lineage(parent).contains(&folder) {
            let allowed = [folder, parent].iter().all(|at| self.rules.may(0, Action::Manage, What::Folder(*at)));
            let request = json!({ "folder": self.folders[folder], "parent": self.folders[parent] });
            if self.attempt(0, "update_folder", request, allowed).await.is_some() {
                self.rules.parents[folder] = Some(parent);
            }
        }
    }

    async fn add(&mut self, actor: usize) {
        let (at, folder, marker) = (self.rules.papers.len(), self.pick(4), marker());
        let ticket = self.lab.app.offer(vec![self.lab.file(&format!("{at}.txt"), text(at, &marker, 0))]);
        let allowed = self.rules.may(actor, Action::Manage, What::Folder(folder));
        if let Some(added) = self
            .attempt(actor, "start_import", json!({ "ticket": ticket, "folder": self.folders[folder] }), allowed)
            .await
        {
            let id = self.members[actor].finish(serde_json::from_value(added).unwrap()).await[0].id.unwrap();
            self.note_paper(id, folder, marker, None);
        }
    }

    pub fn note_paper(&mut self, id: DocumentId, folder: usize, marker: String, attached: Option<(usize, usize)>) {
        self.marked.insert(marker.clone(), self.rules.papers.len());
        let state = DocumentState::Active;
        self.rules.papers.push(Paper {
            id,
            folder,
            state,
            confidential: false,
            erased: false,
            marker,
            revision: 0,
            attached,
            rows: None,
            trashed_from: None,
        });
    }

    /// One revision in three changes the file but not its passage.
    async fn revise(&mut self, actor: usize, at: usize) {
        let marker = if self.pick(3) == 0 { self.rules.papers[at].marker.clone() } else { marker() };
        let Paper { id, revision, .. } = self.rules.papers[at];
        let rows = self.rules.papers[at].rows.clone().map(|rows| self.next_rows(rows));
        let ticket = self.lab.app.offer(vec![match &rows {
            Some(rows) => self.lab.file("next.csv", table(at, &marker, rows, revision + 1)),
            None => self.lab.file("next.txt", text(at, &marker, revision + 1)),
        }]);
        let allowed = self.rules.may_use(actor, Action::Manage, at);
        if let Some(import) =
            self.attempt(actor, "start_revision", json!({ "document": id, "ticket": ticket }), allowed).await
        {
            self.members[actor].finish(serde_json::from_value(import).unwrap()).await;
            self.marked.insert(marker.clone(), at);
            rows.into_iter().for_each(|rows| self.note_rows(at, rows));
            (self.rules.papers[at].marker, self.rules.papers[at].revision) = (marker, revision + 1);
        }
    }

    async fn delete(&mut self, actor: usize, at: usize) {
        let (erase, paper) = (self.pick(2) == 0, &self.rules.papers[at]);
        let allowed = !paper.erased
            && (erase || paper.state != DocumentState::Deleted || paper.trashed_from.is_some())
            && paper.attached.is_none()
            && actor == 0
            && self.rules.may(actor, Action::Manage, What::Document(at));
        let request = json!({ "items": [Item::Document(paper.id)], "erase_derived": erase, "erase_descendants": true });
        if self.attempt(actor, "erase_items", request, allowed).await.is_some() {
            (self.rules.papers[at].state, self.rules.papers[at].erased) = (DocumentState::Deleted, erase);
            self.rules.papers[at].trashed_from = None;
        }
    }

    /// Takes a document out of the Trash, or else puts one in.
    async fn trash(&mut self, actor: usize, at: usize) {
        let at = self.rules.papers.iter().position(|paper| paper.trashed_from.is_some()).unwrap_or(at);
        let Paper { id, state, trashed_from, .. } = self.rules.papers[at];
        let is_there = state != DocumentState::Deleted || trashed_from.is_some();
        let allowed = is_there && self.rules.may(actor, Action::Manage, What::Document(at));
        let operation = if trashed_from.is_some() { "keep_items" } else { "trash_items" };
        if self.attempt(actor, operation, json!({ "items": [Item::Document(id)] }), allowed).await.is_some() {
            let paper = &mut self.rules.papers[at];
            (paper.state, paper.trashed_from) =
                trashed_from.map_or((DocumentState::Deleted, Some(state)), |before| (before, None));
            self.count(operation);
        }
    }
}
