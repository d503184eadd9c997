//! Restrictions follow content: a revision that is like a restricted text gets its restrictions, or awaits review.

use std::collections::BTreeMap;

use carrel_index::{Hashes, Likeness, Sketch, Trace};

use crate::sketches::{self, Candidate};
use crate::{Action, DocumentId, Location, MemberId, Result, Scope, Target, Way};

data! {
    /// Why a document awaits review.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum Doubt {
        /// It is like a document that some of its readers may not read, or has taken the place of its file.
        Restricted,
        /// It is like a document that was erased, or moved to another workspace.
        Erased,
        /// It is like a conversation that Carrel has exported.
        Export,
    }
}

/// A revision that has just been stored.
#[allow(missing_docs, reason = "the names say it all")]
pub struct Arrival<'a> {
    pub document: DocumentId,
    /// The revision before it has been here, and has its rights.
    pub is_revision: bool,
    pub sha256: &'a [u8],
    pub hashes: &'a Hashes,
    pub way: Way,
    pub location: Location,
    /// The document that the same file gave before, and how alike the two are taken to be.
    pub predecessor: Option<(DocumentId, Likeness)>,
}

/// How a revision is like another document.
#[derive(Clone, Copy)]
struct Match {
    likeness: Likeness,
    closeness: f32,
    /// It is the current revision of the other that it is closest to.
    is_current: bool,
}

/// What keeps a document from people, apart from rules.
#[derive(sqlx::FromRow)]
struct Restrictions {
    is_erased: bool,
    is_closed: bool,
    is_held: bool,
    moved: bool,
}

impl Scope<'_> {
    /// Keeps the sketch of a revision, and restricts its document like those that it is like. The member may lose their
    /// own right to it by that, so this comes last in a transaction. It tells nothing of what it found.
    pub async fn admit(&mut self, arrival: Arrival<'_>) -> Result<()> {
        let content = self.sketch_key().await?.mark(arrival.sha256);
        let candidates = sketches::candidates(self.link.connection(), content, arrival.hashes).await?;
        sketches::store(self.link.connection(), arrival.document, content, &arrival.hashes.sketch()).await?;
        let (matches, is_like_export) = self.matches(&arrival, content, candidates).await?;

        let sql = unscoped!(
            "SELECT id FROM members WHERE (SELECT count(*) FROM members) > 1 AND (?1 OR id <> ?2) AND NOT suspended"
        );
        let member = self.member;
        let others: Vec<(MemberId,)> = self.query(sql).bind(arrival.way == Way::Watched).bind(member).all().await?;
        let (mut doubts, mut erased, mut closest_alive) = (Vec::new(), Vec::new(), 0.0_f32);
        for (other, found) in matches {
            let sql = unscoped!(
                "SELECT state = 'deleted' AND trashed_at IS NULL AS is_erased, state = 'awaiting_review' OR doubt IS NOT NULL AS is_held,
                     confidential OR owner_column IS NOT NULL AND (SELECT owner_column IS NULL FROM documents WHERE id = ?) AS is_closed, moved
                 FROM documents WHERE id = ?"
            );
            let theirs: Restrictions = self.query(sql).bind(arrival.document).bind(other).one().await?;
            if theirs.is_erased && found.likeness < Likeness::Near {
                continue;
            } else if theirs.is_erased {
                erased.push((other, found.closeness));
            } else if !theirs.is_held {
                closest_alive = closest_alive.max(found.closeness);
            }
            if self.restrict_like(&arrival, &others, other, found, &theirs).await? {
                doubts.push((Doubt::Restricted, Some(other)));
            }
        }
        // A text that another document still holds has not been erased from the workspace.
        let is_back = |(_, closeness): &&(DocumentId, f32)| closest_alive == 0.0 || *closeness > closest_alive;
        doubts.extend(erased.iter().filter(is_back).map(|(other, _)| (Doubt::Erased, Some(*other))));
        if !others.is_empty() && (is_like_export || self.was_exported_to(&arrival.location).await?) {
            doubts.insert(0, (Doubt::Export, None));
        }
        let Some((doubt, like)) = doubts.pop() else { return Ok(()) };
        let sql = unscoped!(
            "UPDATE documents SET doubt = ?1, like_id = ?2, brought_by = ?3, state = iif(?1 = 'erased' AND ?3 IS NULL, 'awaiting_review', state)
             WHERE id = ?4"
        );
        let brought_by = (!self.is_admin).then_some(self.member);
        self.query(sql).bind(doubt).bind(like).bind(brought_by).bind(arrival.document).run().await.map(drop)
    }

    /// The documents that it is like, and whether it is like an export. What the revision before held as much of has been
    /// settled already.
    async fn matches(
        &mut self,
        arrival: &Arrival<'_>,
        content: i64,
        candidates: Vec<Candidate>,
    ) -> Result<(BTreeMap<DocumentId, Match>, bool)> {
        let (mut alike, mut exports) = (Vec::new(), Vec::new());
        // Of its own revisions, only an earlier one counts whose file has come back unasked.
        let has_returned = |own: &Candidate| own.content == content && !own.is_current && arrival.way != Way::Named;
        for candidate in
            candidates.into_iter().filter(|one| one.document_id != Some(arrival.document) || has_returned(one))
        {
            let is_same_file = candidate.content == content;
            let Some(document) = candidate.document_id else {
                exports.push((Trace::unpack(&candidate.packed), is_same_file));
                continue;
            };
            let sketch = Sketch::unpack(&candidate.packed);
            let likeness = if is_same_file { Likeness::Near } else { arrival.hashes.likeness(&sketch) };
            if likeness > Likeness::None {
                let closeness = arrival.hashes.closeness(&sketch);
                alike.push((document, sketch, Match { likeness, closeness, is_current: candidate.is_current }));
            }
        }
        if arrival.is_revision && !(alike.is_empty() && exports.is_empty()) {
            let sql = unscoped!("SELECT revision FROM documents WHERE id = ?");
            let (revision,): (u32,) = self.query(sql).bind(arrival.document).one().await?;
            let key = self.sketch_key().await?;
            let before = sketches::stored_hashes(self.link.connection(), &key, arrival.document, revision - 1).await?;
            let taken = |hashes: &Hashes, sketch: &Sketch| (hashes.holds(sketch), hashes.is_same(sketch));
            alike.retain(|(_, sketch, _)| taken(arrival.hashes, sketch) > taken(&before, sketch));
            exports.retain(|(trace, is_same_file)| *is_same_file || trace.has_grown_in(arrival.hashes, &before));
        }
        let mut matches = BTreeMap::from_iter(
            arrival
                .predecessor
                .map(|(document, likeness)| (document, Match { likeness, closeness: 0.0, is_current: true })),
        );
        for &(document, _, found) in &alike {
            let best = matches.entry(document).or_insert(found);
            let likeness = best.likeness.max(found.likeness);
            *best = Match {
                likeness,
                ..if (found.closeness, found.is_current) > (best.closeness, best.is_current) { found } else { *best }
            };
        }
        let closest = alike.iter().map(|(.., found)| found.closeness).fold(0.0, f32::max);
        Ok((matches, exports.iter().any(|(trace, is_same_file)| *is_same_file || trace.is_in(arrival.hashes, closest))))
    }

    /// Gives the arrival what restricts another document. True if an administrator has yet to say who reads it.
    async fn restrict_like(
        &mut self,
        arrival: &Arrival<'_>,
        others: &[(MemberId,)],
        other: DocumentId,
        found: Match,
        theirs: &Restrictions,
    ) -> Result<bool> {
        let needed = if found.is_current { Action::Read } else { Action::Manage };
        let is_sure = found.likeness == Likeness::Near;
        let would_widen = !is_sure && self.widens(others, arrival.document, other, needed).await?;
        let has_denials =
            self.pass_denials(Target::Document(other), Target::Document(arrival.document), arrival.way).await?;
        let is_restricted = has_denials || theirs.is_closed || theirs.is_held || theirs.moved || !found.is_current;
        // The mark would tell this member of the match.
        if theirs.is_closed && !self.is_admin || would_widen && is_restricted {
            return Ok(true);
        }
        let sql = unscoped!("UPDATE documents SET confidential = 1 WHERE id = ? AND ? AND NOT confidential");
        self.query(sql).bind(arrival.document).bind(theirs.is_closed).run().await?;
        // An administrator who picks a file and a folder for it shares it, unless more than a lack of grants kept it from people.
        let is_shared_by_hand = self.is_admin && arrival.way == Way::Named && !is_restricted;
        Ok(is_sure
            && !is_shared_by_hand
            && !theirs.is_erased
            && self.widens(others, arrival.document, other, needed).await?)
    }

    /// Whether any of these members reads the new document, and lacks the right that its text took in the other.
    async fn widens(
        &mut self,
        members: &[(MemberId,)],
        new: DocumentId,
        other: DocumentId,
        needed: Action,
    ) -> Result<bool> {
        let sql = sql!(
            "SELECT 1 FROM documents WHERE id = ? AND level >= {read} AND is_whole
                 AND NOT EXISTS (SELECT 1 FROM documents WHERE id = ? AND level >= ? AND is_whole)"
        );
        for (member,) in members {
            if self.query_as_member(*member, sql).bind(new).bind(other).bind(needed).exists().await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Format 1 kept no sketch of an export, only its place.
    async fn was_exported_to(&mut self, location: &Location) -> Result<bool> {
        let mark = location.mark(&self.sketch_key().await?);
        let sql = unscoped!("SELECT 1 FROM copies WHERE kind = 'export' AND digest = ? AND name <> '' LIMIT 1");
        self.query(sql).bind(mark).exists().await
    }

    /// Ends the doubt about a document. It then has the rights of its folder or, with `stays_closed`, no grant at all. For
    /// administrators.
    pub async fn settle_doubt(&mut self, document: DocumentId, stays_closed: bool) -> Result<()> {
        self.require_admin()?;
        let sql = unscoped!("DELETE FROM rules WHERE document_id = ? AND iif(?, effect = 'allow', inherited)");
        self.query(sql).bind(document).bind(stays_closed).run().await?;
        let sql = unscoped!("UPDATE documents SET doubt = NULL, like_id = NULL, brought_by = NULL WHERE id = ?");
        self.query(sql).bind(document).run().await.map(drop)
    }
}
