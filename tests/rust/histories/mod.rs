//! Seeded random histories against a naive model of the rules. No forbidden marker may reach a result, prompt,
//! history, title, summary, memory, explanation, cell, note, comparison, count, chronology, export, pass or log,
//! and each allowed one must be found.

mod chats;
mod checks;
mod desk;
mod disk;
mod passes;
mod prompts;
mod rules;
mod steps;
mod tables;

use std::collections::{BTreeMap, BTreeSet};

use rand::SeedableRng;
use rand::rngs::StdRng;

use self::rules::{Rules, Source};
use crate::support::*;

const STEPS: usize = 180;

/// An answer, a summary or a memory. It is known by a word that only it holds.
#[derive(Clone, Default)]
struct Derived {
    member: usize,
    /// `None` for a memory.
    talk: Option<usize>,
    sources: BTreeSet<Source>,
    /// The words of the derived texts behind it, however far.
    behind: BTreeSet<String>,
    /// A memory that was corrected or deleted.
    retired: bool,
}

/// An answer in a conversation's tree.
struct Said {
    word: String,
    id: MessageId,
    question: MessageId,
    /// The answer before its question.
    parent: Option<usize>,
}

struct Talk {
    id: ConversationId,
    member: usize,
    answers: Vec<Said>,
    head: Option<usize>,
}

impl Talk {
    /// The branch that ends in an answer, newest first.
    fn branch(&self, last: Option<usize>) -> Vec<usize> {
        std::iter::successors(last, |at| self.answers[*at].parent).collect()
    }
}

struct World {
    random: StdRng,
    lab: Lab,
    members: Vec<Person>,
    groups: Vec<GroupId>,
    folders: Vec<FolderId>,
    rules: Rules,
    talks: Vec<Talk>,
    desks: Vec<desk::Desk>,
    pass: Option<passes::Held>,
    derived: BTreeMap<String, Derived>,
    /// The saved memories, by their words.
    memories: BTreeMap<String, MemoryId>,
    /// The document of every marker there has been.
    marked: BTreeMap<String, usize>,
    /// How many prompts have been checked.
    checked: usize,
    /// What the history has shown so far, so that a run which tried nothing fails.
    seen: BTreeMap<String, usize>,
}

impl World {
    async fn new(lab: Lab, seed: u64) -> Self {
        let owner = lab.workspace("firm").await;
        let mut world = Self {
            random: StdRng::seed_from_u64(seed),
            lab,
            members: vec![owner.clone(), owner.invite("ana").await, owner.invite("ben").await],
            groups: Vec::new(),
            folders: vec![owner.ok(ListFolders {}).await[0].id],
            rules: Rules { parents: vec![None, Some(0), Some(1), Some(0)], ..Default::default() },
            talks: Vec::new(),
            desks: Vec::new(),
            pass: None,
            derived: BTreeMap::new(),
            memories: BTreeMap::new(),
            marked: BTreeMap::new(),
            checked: 0,
            seen: BTreeMap::new(),
        };
        owner.set_context(6000).await;
        for path in ["a", "a/b", "c"] {
            world.folders.push(owner.folder(path).await);
        }
        for name in ["legal", "tax"] {
            world.groups.push(owner.ok(CreateGroup { name: name.into() }).await);
        }
        world
    }

    fn count(&mut self, what: impl std::fmt::Debug) {
        *self.seen.entry(format!("{what:?}").replace('"', "")).or_default() += 1;
    }
}

async fn history(lab: Lab, seed: u64) -> BTreeMap<String, usize> {
    println!("seed {seed}");
    let mut world = World::new(lab, seed).await;
    world.furnish().await;
    world.furnish_desks().await;
    for step in 0..STEPS {
        world.step().await;
        for member in 0..world.members.len() {
            world.check_documents(member).await;
        }
        world.check_pass().await;
        world.check_a_conversation().await;
        if step % 2 == 0 {
            world.work_at_a_desk().await;
        }
    }
    world.check_everything().await;
    world.lab.app.lock_all().await;
    world.seen
}

#[tokio::test(flavor = "multi_thread")]
async fn random_histories_agree_with_a_naive_model_of_the_rules() {
    let seeds = std::env::var("CARREL_SEEDS").map_or(times(2, 3), |seeds| seeds.parse().unwrap());
    // With the embedder, jobs have work to do. Without it, a history is quicker.
    let mut seen = history(Lab::with_models().await, 0).await;
    for seed in 1..seeds {
        for (what, times) in history(Lab::new().await, seed).await {
            *seen.entry(what).or_default() += times;
        }
    }
    println!("{seen:?}");
    let standings = ["Current", "Changed", "Removed", "Withheld", "Erased"];
    for what in standings.into_iter().chain([
        "through history alone",
        "left out of a prompt",
        "expired",
        "refused",
        "job",
        "summary",
        "title",
        "memory",
        "memory left out",
        "deselected",
        "attachment",
        "branch",
        "history search",
        "own rows only",
        "narrower pass",
        "keep_items",
        "tool result",
        "total",
        "recalled",
        "cell",
        "changed cell",
        "row gone",
        "pinned",
        "pinned and gone",
        "comparison",
    ]) {
        assert!(seen.contains_key(what), "no history had: {what}");
    }
}
