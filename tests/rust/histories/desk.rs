//! Each member's review, note and chronology, and what they count and compare.

use std::collections::{BTreeMap, BTreeSet};

use super::World;
use super::rules::Source;
use crate::support::*;

pub struct Desk {
    review: DeskId,
    column: ColumnId,
    note: DeskId,
    chronology: DeskId,
    /// For each filled cell, the revision of its document and the markers that its member could read in it then.
    filled: BTreeMap<usize, (usize, BTreeSet<String>)>,
    /// The sources of each block of the note, and whether it quotes.
    pinned: Vec<(BTreeSet<Source>, bool)>,
}

impl World {
    pub async fn furnish_desks(&mut self) {
        for person in &self.members {
            let review = person.new_review(&["What does the ledger show?"]).await;
            self.desks.push(Desk {
                review,
                column: person.table(review).await.columns[0].id,
                note: person.new_note().await,
                chronology: person.new_chronology().await,
                filled: BTreeMap::new(),
                pinned: Vec::new(),
            });
        }
    }

    /// The documents that have a row.
    fn covered(&self, member: usize) -> BTreeSet<usize> {
        self.rules.searchable(member, None).iter().map(|marker| self.marked[marker]).collect()
    }

    fn paper_of(&self, document: DocumentId) -> usize {
        self.rules.papers.iter().position(|paper| paper.id == document).unwrap()
    }

    pub async fn work_at_a_desk(&mut self) {
        let (member, paper) = (self.pick(3), self.pick_paper());
        match self.pick(6) {
            0 => self.run_review(member).await,
            1 => self.pin_quote(member, paper).await,
            2 => self.pin_answer().await,
            3 => self.pin_cell(member, paper).await,
            _ => self.compare(member, paper).await,
        }
        let member = self.pick(3);
        self.check_desk(member).await;
    }

    async fn run_review(&mut self, member: usize) {
        self.lab.echo.say("{}");
        self.lab.echo.call_tools(&[]);
        self.attempt(member, "run_review", json!({ "review": self.desks[member].review }), true).await;
        let (prompts, allowed) = (self.lab.echo.prompts(), self.rules.searchable(member, None));
        for prompt in &prompts[self.checked..] {
            let shown = markers(&prompt.join(" "));
            assert!(shown.is_subset(&allowed), "a cell's prompt");
            assert!(BTreeSet::from_iter(shown.iter().map(|marker| self.marked[marker])).len() <= 1);
        }
        self.checked = prompts.len();
        for at in self.covered(member) {
            self.desks[member].filled.insert(at, (self.rules.papers[at].revision, self.rules.readable(member, at)));
        }
    }

    async fn pin(&mut self, member: usize, what: Value, sources: BTreeSet<Source>, allowed: bool) {
        let (request, quotes) = (json!({ "note": self.desks[member].note, "what": what }), what["kind"] == "quote");
        if self.attempt(member, "pin_to_note", request, allowed).await.is_some() {
            self.desks[member].pinned.push((sources, quotes));
        }
    }

    async fn pin_quote(&mut self, member: usize, at: usize) {
        let paper = &self.rules.papers[at];
        if paper.rows.is_none() && paper.attached.is_none() && paper.state != DocumentState::Archived {
            let excerpt = opening(paper.id, &super::steps::text(at, &paper.marker, 0));
            let (sources, allowed) = ([(at, paper.marker.clone())].into(), self.covered(member).contains(&at));
            self.pin(member, json!({ "kind": "quote", "excerpt": excerpt }), sources, allowed).await;
        }
    }

    async fn pin_answer(&mut self) {
        let Some((talk, said)) = self.talks.last().and_then(|talk| Some((talk, talk.answers.last()?))) else { return };
        let (member, sources) = (talk.member, self.derived[&said.word].sources.clone());
        let what = json!({ "kind": "answer", "conversation": talk.id, "message": said.id });
        self.pin((member + 1) % 3, what.clone(), BTreeSet::new(), false).await;
        let allowed = self.rules.standing(member, &sources) < Standing::Withheld;
        self.pin(member, what, sources, allowed).await;
    }

    /// It rests on all of its document's revision.
    async fn pin_cell(&mut self, member: usize, at: usize) {
        if self.rules.papers[at].rows.is_none() {
            self.run_review(member).await;
            let (Desk { review, column, .. }, paper) = (&self.desks[member], &self.rules.papers[at]);
            let what = json!({ "kind": "cell", "review": review, "document": paper.id, "column": column });
            let sources = [(at, format!("{}@{}", paper.marker, paper.revision))].into();
            self.pin(member, what, sources, self.covered(member).contains(&at)).await;
        }
    }

    /// With another document, or with its own first revision, which takes `manage` once there is a later one.
    async fn compare(&mut self, member: usize, at: usize) {
        let (other, is_first) = (self.pick_paper(), self.pick(2) == 0);
        let (paper, may) = (&self.rules.papers[at], |action, at| self.rules.may_use(member, action, at));
        let is_earlier = is_first && paper.revision > 0;
        let (old, allowed) = match is_earlier {
            true => (Version { document: paper.id, revision: Some(1) }, may(Action::Manage, at)),
            false => (current(self.rules.papers[other].id), may(Action::Read, at) && may(Action::Read, other)),
        };
        let request = json!({ "old": old, "new": current(paper.id) });
        let Some(compared) = self.attempt(member, "compare_documents", request, allowed).await else { return };
        let (shown, own) = (markers(&dump(compared)), self.rules.readable(member, at));
        if is_earlier {
            assert!(shown.is_superset(&own) && shown.iter().all(|marker| self.marked[marker] == at));
        } else {
            assert_eq!(shown, &own | &self.rules.readable(member, other), "a comparison");
        }
        self.count("comparison");
    }

    pub async fn check_desk(&mut self, member: usize) {
        self.check_cells(member).await;
        self.check_note(member).await;
        let (Desk { review, note, chronology, .. }, person) = (&self.desks[member], &self.members[member]);

        let found = person.ok(CountOccurrences { query: "the ledger".into(), ..Default::default() }).await;
        let counts = found.documents.iter().map(|one| (self.paper_of(one.document_id), one.count as usize));
        let allowed = self.covered(member).into_iter().map(|at| (at, self.rules.readable(member, at).len()));
        assert_eq!(BTreeMap::from_iter(counts), allowed.collect(), "counts of member {member}");
        assert_eq!(found.searched as usize, found.documents.len());

        let mut dated = self.rules.searchable(member, None);
        dated.retain(|marker| self.rules.papers[self.marked[marker]].rows.is_none());
        let shown = person.ok(ShowChronology { chronology: *chronology }).await;
        assert_eq!((shown.entries.len(), markers(&dump(&shown))), (dated.len(), dated), "a chronology");

        let other = &self.members[(member + 1) % 3];
        assert_eq!(other.refused(ShowReview { review: *review, documents: None }).await, Code::NotFound);
        assert_eq!(other.refused(ShowNote { note: *note }).await, Code::NotFound);
        assert_eq!(other.refused(ShowChronology { chronology: *chronology }).await, Code::NotFound);
    }

    async fn check_cells(&mut self, member: usize) {
        let (review, person) = (self.desks[member].review, self.members[member].clone());
        let table = person.table(review).await;
        let rows = BTreeSet::from_iter(table.rows.iter().map(|row| self.paper_of(row.described.document_id)));
        assert_eq!(rows, self.covered(member), "rows of member {member}");
        for row in &table.rows {
            let (at, state) = (self.paper_of(row.described.document_id), row.cells[0].state);
            let (shown, paper) = (markers(&dump(row)), &self.rules.papers[at]);
            let Some((revision, then)) = self.desks[member].filled.get(&at) else {
                assert!(state == CellState::Pending && shown.is_empty());
                continue;
            };
            assert!(shown.is_subset(then) && shown.iter().all(|marker| self.rules.may_read(member, at, marker)));
            let is_current = *revision == paper.revision && *then == self.rules.readable(member, at);
            if is_current {
                assert!(state < CellState::Changed && !shown.is_empty(), "{row:?}");
            } else if paper.rows.is_none() {
                assert_eq!(state, CellState::Changed);
            }
            self.count(if is_current { "cell" } else { "changed cell" });
        }
        if self.desks[member].filled.keys().any(|at| !rows.contains(at)) {
            self.count("row gone");
        }
        if self.pick(8) == 0 {
            let exported = String::from_utf8(person.export_item(review, TableFormat::Csv).await).unwrap();
            assert!(markers(&exported).is_subset(&markers(&dump(&table))), "an exported table");
        }
    }

    async fn check_note(&mut self, member: usize) {
        let (note, person) = (self.desks[member].note, self.members[member].clone());
        let (shown, pinned) = (person.ok(ShowNote { note }).await, self.desks[member].pinned.clone());
        self.check_shown(member, &dump(&shown), "a note");
        assert_eq!(shown.blocks.len(), pinned.len());
        for (block, (sources, quotes)) in shown.blocks.iter().zip(pinned) {
            let standing = self.rules.standing(member, &sources);
            assert_eq!(block.message.standing, standing, "{block:?}");
            assert!(!quotes || markers(&dump(block)).is_empty() == (standing >= Standing::Withheld));
            self.count(if standing < Standing::Withheld { "pinned" } else { "pinned and gone" });
        }
        if self.pick(8) == 0 {
            self.check_shown(member, &xml(&person.export_item(note, TableFormat::Docx).await), "a memo");
        }
    }
}
