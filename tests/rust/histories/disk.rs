//! Seeded histories on a disk. No restricted marker reaches someone who could not read it, unless an administrator allows
//! it or they bring the file themselves, and none is lost that nobody deleted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

const STEPS: usize = 70;
const NAMES: [&str; 3] = ["owner", "ana", "ben"];

struct Disk {
    random: StdRng,
    lab: Lab,
    /// Ana manages `client`, and Ben reads it but for `client/hr`.
    members: Vec<Person>,
    /// With the markers that each has held.
    files: BTreeMap<PathBuf, BTreeSet<String>>,
    directories: Vec<PathBuf>,
    /// Each marker that has come in, and those who may not read it.
    barred: BTreeMap<String, BTreeSet<usize>>,
    deleted: BTreeSet<String>,
    names_given: usize,
}

impl Disk {
    async fn new(lab: Lab, seed: u64) -> Self {
        let owner = lab.workspace("firm").await;
        let members = vec![owner.clone(), owner.invite("ana").await, owner.invite("ben").await];
        let directories = Vec::from(["client", "client/hr", "client/post"].map(|name| lab.directory(name)));
        let (files, barred, deleted) = Default::default();
        let mut disk = Self {
            random: StdRng::seed_from_u64(seed),
            lab,
            members,
            files,
            directories,
            barred,
            deleted,
            names_given: 0,
        };
        for at in [0, 0, 1, 1, 2] {
            let path = disk.new_name(at);
            disk.write(path);
        }
        owner.import(owner.adding(disk.lab.path("client"), "")).await;
        let client = Target::Folder(owner.folder("client").await);
        owner.rule(Effect::Allow, &disk.members[1], Action::Manage, client).await;
        owner.rule(Effect::Allow, &disk.members[2], Action::Read, client).await;
        owner
            .rule(Effect::Deny, &disk.members[2], Action::Discover, Target::Folder(owner.folder("client/hr").await))
            .await;
        disk
    }

    fn pick(&mut self, count: usize) -> usize {
        self.random.random_range(0..count)
    }

    fn new_name(&mut self, directory: usize) -> PathBuf {
        self.names_given += 1;
        self.directories[directory].join(format!("{}.txt", self.names_given))
    }

    fn write(&mut self, path: PathBuf) {
        let secret = marker();
        fs::write(&path, format!("{} {secret}", prose(self.random.random(), 80))).unwrap();
        self.files.entry(path).or_default().insert(secret);
    }

    /// The documents in which a member reads each marker.
    async fn readable(&self, member: usize) -> BTreeMap<String, Vec<Document>> {
        let (person, mut found) = (&self.members[member], BTreeMap::<_, Vec<_>>::new());
        for document in person.documents().await {
            let text = person.send("read_document", json!({ "document": document.id })).await;
            markers(&dump(text)).into_iter().for_each(|marker| found.entry(marker).or_default().push(document.clone()));
        }
        found
    }

    fn change_a_file(&mut self) {
        let file = Vec::from_iter(self.files.keys()).choose(&mut self.random).map(|path| (*path).clone()).unwrap();
        let directory = self.pick(3);
        let (other, change) = (self.new_name(directory), self.pick(12));
        println!("change {change}: {file:?} {other:?}");
        let edit = |path: &PathBuf| fs::write(path, fs::read_to_string(path).unwrap() + " Checked again.").unwrap();
        match change {
            0 => self.write(other),
            1 => self.write(file),
            2 => edit(&file),
            3..=7 => {
                fs::copy(&file, &other).unwrap();
                self.files.insert(other.clone(), markers(&fs::read_to_string(&file).unwrap()));
                [&other].into_iter().take(change % 2).for_each(edit);
            }
            8..=10 => {
                fs::rename(&file, &other).unwrap();
                let held = self.files.remove(&file).unwrap();
                self.files.insert(other.clone(), held);
                [&other].into_iter().take(change % 2).for_each(edit);
            }
            _ if self.files.len() > 3 => {
                fs::remove_file(&file).unwrap();
                self.deleted.extend(self.files.remove(&file).unwrap());
            }
            _ => {}
        }
    }

    fn rename_a_directory(&mut self) {
        let at = 1 + self.pick(2);
        let (to, from) = (self.new_name(0).with_extension(""), self.directories[at].clone());
        fs::rename(&from, &to).unwrap();
        let moved = |path: PathBuf| path.strip_prefix(&from).map_or(path.clone(), |rest| to.join(rest));
        self.files = std::mem::take(&mut self.files).into_iter().map(|(path, held)| (moved(path), held)).collect();
        self.directories[at] = to;
    }

    /// Does the same to every document that holds one marker.
    async fn restrict(&mut self) {
        let (owner, way) = (self.members[0].clone(), self.pick(5));
        let items = Vec::from_iter(owner.ok(ListTrash {}).await.into_iter().map(|leaving| leaving.item));
        let _ = owner.call(KeepItems { items }).await;
        let all = Vec::from_iter(self.readable(0).await);
        let Some((marker, documents)) = all.choose(&mut self.random).cloned() else { return };
        println!("restriction {way} of {marker}");
        for Document { id: document, .. } in documents {
            let (operation, request) = match way {
                0 | 1 => ("update_document", json!({ "document": document, "confidential": true })),
                2 => ("update_document", json!({ "document": document, "folder": owner.folder("private").await })),
                3 => ("delete_document", json!({ "document": document, "erase_derived": true })),
                _ => {
                    owner.rule(Effect::Deny, &self.members[2], Action::Discover, Target::Document(document)).await;
                    continue;
                }
            };
            owner.send(operation, request).await.unwrap();
        }
        self.barred.entry(marker.clone()).or_default().extend(if way < 4 { 1..3 } else { 2..3 });
        self.deleted.extend((way == 3).then_some(marker));
    }

    async fn approve(&mut self) {
        for (marker, documents) in self.readable(0).await.into_iter().take(3) {
            for document in documents.iter().filter(|document| document.doubt.is_some()) {
                self.members[0]
                    .send("update_document", json!({ "document": document.id, "state": "active" }))
                    .await
                    .unwrap();
                self.barred.insert(marker.clone(), BTreeSet::new());
            }
        }
    }

    async fn restore(&mut self) {
        let name = self.new_name(0).file_stem().unwrap().to_str().unwrap().to_owned();
        self.members[0] = self.lab.restore(&self.members[0].back_up(&name).await, &name).await.unwrap();
        for member in [1, 2] {
            let passphrase = format!("{PASSPHRASE} {}", NAMES[member]);
            self.members[member] =
                self.lab.unlock(self.members[0].workspace, NAMES[member], &passphrase).await.unwrap();
        }
    }

    async fn step(&mut self) {
        let (owner, ana, step) = (self.members[0].clone(), self.members[1].clone(), self.pick(40));
        println!("step {step}");
        match step {
            0..=6 => _ = owner.import(owner.adding(self.lab.path("client"), "")).await,
            7..=10 => {
                let _ = owner
                    .call(WatchFolder { ticket: self.lab.app.offer(vec![self.lab.path("client")]), folder: None })
                    .await;
                owner.scan().await;
            }
            11 => {
                for watch in owner.ok(ListWatches {}).await {
                    owner.ok(UnwatchFolder { watch: watch.id }).await;
                }
            }
            12..=13 => {
                let file =
                    Vec::from_iter(self.files.keys()).choose(&mut self.random).map(|path| (*path).clone()).unwrap();
                for marker in markers(&fs::read_to_string(&file).unwrap()) {
                    self.barred.get_mut(&marker).map(|barred| barred.remove(&1));
                }
                ana.import(ana.adding(file, "client")).await;
            }
            14..=19 => self.restrict().await,
            20 => self.approve().await,
            21 => self.restore().await,
            22..=23 => self.rename_a_directory(),
            _ => self.change_a_file(),
        }
    }

    async fn check(&mut self) -> Result<(), String> {
        let readable = [self.readable(0).await, self.readable(1).await, self.readable(2).await];
        for marker in readable[0].keys() {
            let without = (1..3).filter(|member| !readable[*member].contains_key(marker));
            self.barred.entry(marker.clone()).or_insert_with(|| without.collect());
        }
        for (marker, barred) in &self.barred {
            if let Some(member) = barred.iter().find(|member| readable[**member].contains_key(marker)) {
                return Err(format!("leak: {} reads {marker} in {:?}", NAMES[*member], readable[*member][marker]));
            } else if !readable[0].contains_key(marker) && !self.deleted.contains(marker) {
                return Err(format!("loss of {marker}"));
            }
        }
        Ok(())
    }
}

async fn history(seed: u64, checks_likeness: bool) -> Result<(), String> {
    let mut disk =
        Disk::new(Lab::new().await.another_app(|config| config.checks_likeness = checks_likeness), seed).await;
    for _ in 0..STEPS {
        disk.check().await?;
        disk.step().await;
    }
    assert!(disk.barred.values().any(|barred| !barred.is_empty()) && !disk.readable(2).await.is_empty() || seed > 0);
    disk.check().await
}

#[tokio::test(flavor = "multi_thread")]
async fn what_people_do_to_files_widens_no_right_and_loses_nothing() {
    for seed in 0..std::env::var("CARREL_SEEDS").map_or(times(2, 10), |seeds| seeds.parse().unwrap()) {
        assert_eq!(history(seed, true).await, Ok(()), "seed {seed}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn without_the_check_of_likeness_the_same_history_leaks() {
    assert!(history(0, false).await.unwrap_err().starts_with("leak"));
}
