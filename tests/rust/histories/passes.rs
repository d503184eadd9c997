//! A pass, which at each moment reaches what both it and its issuer do.

use std::collections::BTreeSet;

use super::World;
use super::rules::What;
use crate::support::*;

pub struct Held {
    issued: IssuedPass,
    member: usize,
    targets: Vec<What>,
    action: Action,
}

impl World {
    /// Revokes the pass so far, and issues another.
    pub async fn change_pass(&mut self) {
        if let Some(Held { issued, member, .. }) = self.pass.take() {
            self.attempt(member, "revoke_pass", json!({ "pass": issued.id }), true).await;
            assert!(self.lab.use_pass(&issued, "list_documents", json!({})).await.is_err());
        }
        let (member, folder, paper) = (self.pick(3), self.pick(4), self.pick_paper());
        let action = [Action::Discover, Action::Read, Action::Read, Action::Read][self.pick(4)];
        let mut targets = vec![(What::Folder(0), Target::Folder(self.folders[0]))];
        if self.rules.may(member, Action::Discover, What::Folder(folder)) {
            targets[0] = (What::Folder(folder), Target::Folder(self.folders[folder]));
        }
        if self.rules.may_use(member, action, paper) {
            targets.push((What::Document(paper), Target::Document(self.rules.papers[paper].id)));
        }
        let (targets, named): (_, Vec<Target>) = targets.into_iter().unzip();
        self.pass = Some(Held { issued: self.members[member].issue(&named, action).await, member, targets, action });
    }

    pub async fn check_pass(&mut self) {
        let Some(Held { issued, member, targets, action }) = &self.pass else { return };
        let (mut ids, mut texts, mut rows) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for (at, paper) in self.rules.papers.iter().enumerate() {
            let in_folder =
                self.rules.lineage(paper.folder).into_iter().any(|folder| targets.contains(&What::Folder(folder)));
            let is_passed = targets.contains(&What::Document(at)) || (in_folder && self.rules.inherits(at));
            if is_passed && paper.attached.is_none() && paper.state == DocumentState::Active {
                ids.extend(self.rules.may_use(*member, Action::Discover, at).then_some(paper.id));
                let readable = if *action == Action::Read { self.rules.readable(*member, at) } else { BTreeSet::new() };
                rows.extend(readable.iter().filter(|_| paper.rows.is_some()).cloned());
                texts.extend(readable);
            }
        }
        let call = async |tool, arguments| self.lab.use_pass(issued, tool, arguments).await;
        let Ok(listed) = call("list_documents", json!({})).await else {
            return assert!(texts.is_empty(), "the pass was refused");
        };
        assert_eq!(
            BTreeSet::from_iter(
                self.rules.papers.iter().map(|paper| paper.id).filter(|id| listed.contains(&id.to_string()))
            ),
            ids
        );
        let found = markers(&call("search_documents", json!({ "query": "ledger", "limit": 20 })).await.unwrap());
        assert!(found.is_subset(&texts) && found.len() == texts.len().min(20), "search under a pass");
        assert_eq!(markers(&call("query_records", json!({})).await.unwrap()), rows);
        if !found.is_empty() {
            self.count(if found == self.rules.searchable(*member, None) { "whole pass" } else { "narrower pass" });
        }
    }
}
