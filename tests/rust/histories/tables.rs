//! Tables whose rows have owners.

use super::World;
use super::rules::What;
use crate::support::*;

const NAMES: [&str; 3] = ["owner", "ana", "ben"];

/// A row's marker and its owner.
type Row = (String, usize);

pub fn table(paper: usize, marker: &str, rows: &[Row], revision: usize) -> String {
    let rows: String =
        rows.iter().map(|(marker, owner)| format!("{marker},{},The ledger has a row.\n", NAMES[*owner])).collect();
    format!("key,owner,note\n{marker},nobody,The ledger topic{paper} is here.\n{rows}{}", "\n".repeat(revision))
}

impl World {
    pub async fn add_table(&mut self) {
        let (at, folder, marker) = (self.rules.papers.len(), self.pick(4), marker());
        let rows = self.next_rows(Vec::new());
        let ticket = self.lab.app.offer(vec![self.lab.file(&format!("{at}.csv"), table(at, &marker, &rows, 0))]);
        let request = json!({ "ticket": ticket, "folder": self.folders[folder], "owner_column": "owner" });
        if let Some(added) =
            self.attempt(0, "start_import", request, self.rules.may(0, Action::Manage, What::Folder(folder))).await
        {
            let id = self.members[0].finish(serde_json::from_value(added).unwrap()).await[0].id.unwrap();
            self.note_paper(id, folder, marker, None);
            self.note_rows(at, rows);
        }
    }

    /// Some of the rows so far, and a new one.
    pub fn next_rows(&mut self, mut markers: Vec<String>) -> Vec<Row> {
        markers.retain(|_| self.pick(3) > 0);
        let kept: Vec<Row> = markers.into_iter().map(|marker| (marker.clone(), self.rules.owners[&marker].1)).collect();
        [kept, vec![(marker(), 1 + self.pick(2))]].concat()
    }

    pub fn note_rows(&mut self, paper: usize, rows: Vec<Row>) {
        self.rules.papers[paper].rows = Some(rows.iter().map(|(marker, _)| marker.clone()).collect());
        for (marker, owner) in rows {
            self.marked.insert(marker.clone(), paper);
            self.rules.owners.insert(marker, (paper, owner));
        }
    }
}
