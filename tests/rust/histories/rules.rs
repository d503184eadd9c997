//! The rules of access and provenance in the plainest form, to hold the product against.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{Action, DocumentId, DocumentState, Effect, RuleId, Standing};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Who {
    Member(usize),
    Group(usize),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum What {
    Folder(usize),
    Document(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub id: RuleId,
    pub who: Who,
    pub what: What,
    pub effect: Effect,
    pub action: Action,
}

pub struct Paper {
    pub id: DocumentId,
    pub folder: usize,
    pub state: DocumentState,
    pub confidential: bool,
    pub erased: bool,
    /// The marker in its one passage, now.
    pub marker: String,
    pub revision: usize,
    /// Of an attachment: its member and their conversation.
    pub attached: Option<(usize, usize)>,
    /// Of a table: the markers of the rows that members own now. Its own marker is in a row of nobody's.
    pub rows: Option<Vec<String>>,
    /// The state that it has outside the Trash.
    pub trashed_from: Option<DocumentState>,
}

impl Paper {
    pub fn markers(&self) -> impl Iterator<Item = &String> {
        self.rows.iter().flatten().chain([&self.marker])
    }
}

/// A passage that stood behind an answer: its document, and its marker. Behind a total, `@` and the revision follow.
pub type Source = (usize, String);

/// Member 0 is the administrator, and folder 0 the top.
#[derive(Default)]
pub struct Rules {
    pub parents: Vec<Option<usize>>,
    pub papers: Vec<Paper>,
    pub rules: Vec<Rule>,
    /// Pairs of a group and a member.
    pub groups: BTreeSet<(usize, usize)>,
    /// The sources of each conversation that has chosen some.
    pub choices: BTreeMap<usize, Vec<What>>,
    /// The document and the owner of every owned row that there has been.
    pub owners: BTreeMap<String, (usize, usize)>,
}

impl Rules {
    pub fn lineage(&self, folder: usize) -> Vec<usize> {
        std::iter::successors(Some(folder), |folder| self.parents[*folder]).collect()
    }

    pub fn may(&self, member: usize, action: Action, what: What) -> bool {
        let owns = matches!(what, What::Document(paper) if self.owns_a_row(member, paper));
        self.decide(member, action, what, owns && action <= Action::Read)
    }

    fn owns_a_row(&self, member: usize, paper: usize) -> bool {
        self.papers[paper].rows.iter().flatten().any(|row| self.owners[row].1 == member)
    }

    pub fn may_read(&self, member: usize, paper: usize, marker: &str) -> bool {
        self.decide(
            member,
            Action::Read,
            What::Document(paper),
            self.owners.get(marker) == Some(&(paper, member)) && self.owns_a_row(member, paper),
        )
    }

    pub fn inherits(&self, paper: usize) -> bool {
        !self.papers[paper].confidential && self.papers[paper].rows.is_none()
    }

    fn decide(&self, member: usize, action: Action, what: What, owns: bool) -> bool {
        let (folder, confidential) = match what {
            What::Folder(folder) => (folder, false),
            What::Document(paper) if let Some((owner, _)) = self.papers[paper].attached => {
                return member == owner && action <= Action::Download;
            }
            What::Document(paper) => (self.papers[paper].folder, !self.inherits(paper)),
        };
        let above = |rule: &Rule| matches!(rule.what, What::Folder(other) if self.lineage(folder).contains(&other));
        let theirs = self.rules.iter().filter(|rule| match rule.who {
            Who::Member(other) => other == member,
            Who::Group(group) => self.groups.contains(&(group, member)),
        });
        let denies =
            |rule: &Rule| rule.effect == Effect::Deny && rule.action <= action && (rule.what == what || above(rule));
        let allows = |rule: &Rule| {
            rule.effect == Effect::Allow
                && rule.action >= action
                && (rule.what == what || (above(rule) && !confidential))
        };
        !theirs.clone().any(denies) && (member == 0 || owns || theirs.clone().any(allows))
    }

    /// The same, for a document that is still there.
    pub fn may_use(&self, member: usize, action: Action, paper: usize) -> bool {
        self.papers[paper].state != DocumentState::Deleted && self.may(member, action, What::Document(paper))
    }

    pub fn is_chosen(&self, paper: usize, talk: usize) -> bool {
        let Some(chosen) = self.choices.get(&talk) else { return true };
        match self.papers[paper].attached {
            Some((_, own)) => own == talk,
            None => {
                let mut folders = self.lineage(self.papers[paper].folder).into_iter().map(What::Folder);
                chosen.contains(&What::Document(paper)) || folders.any(|folder| chosen.contains(&folder))
            }
        }
    }

    /// In a conversation, or outside any.
    pub fn searchable(&self, member: usize, talk: Option<usize>) -> BTreeSet<String> {
        let found = self.papers.iter().enumerate().filter(|(at, paper)| {
            paper.state == DocumentState::Active
                && self.may_use(member, Action::Read, *at)
                && paper.attached.is_none_or(|(_, own)| Some(own) == talk)
                && talk.is_none_or(|talk| self.is_chosen(*at, talk))
        });
        found.flat_map(|(at, _)| self.readable(member, at)).collect()
    }

    pub fn readable(&self, member: usize, paper: usize) -> BTreeSet<String> {
        let is_there = self.papers[paper].state != DocumentState::Deleted;
        self.papers[paper]
            .markers()
            .filter(|marker| is_there && self.may_read(member, paper, marker))
            .cloned()
            .collect()
    }

    pub fn standing(&self, member: usize, sources: &BTreeSet<Source>) -> Standing {
        let of_source = |(at, marker): &Source| match &self.papers[*at] {
            _ if !self.may_read(member, *at, marker.split('@').next().unwrap()) => Standing::Withheld,
            Paper { erased: true, .. } => Standing::Erased,
            Paper { state: DocumentState::Deleted, .. } => Standing::Removed,
            paper if let Some((_, revision)) = marker.split_once('@') => {
                if revision == paper.revision.to_string() {
                    Standing::Current
                } else {
                    Standing::Changed
                }
            }
            paper if !paper.markers().any(|now| now == marker) => Standing::Changed,
            _ => Standing::Current,
        };
        sources.iter().map(of_source).max().unwrap_or(Standing::Current)
    }
}
