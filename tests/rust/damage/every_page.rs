//! One flipped bit in a page of each table and index, of each kind of page that it has.

use std::collections::BTreeMap;
use std::path::Path;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

/// What a member can read, by its item and how it was read. `None` is the error `damaged`.
type Reads = BTreeMap<(String, String), Option<String>>;

async fn reads(
    person: &Person,
    documents: &[DocumentId],
    conversations: &[ConversationId],
    desk: [DeskId; 3],
) -> Reads {
    let mut requests = vec![("list_memories", json!({})), ("list_folders", json!({})), ("list_trash", json!({}))];
    requests.extend([("list_conversations", json!({})), ("list_rules", json!({})), ("list_people", json!({}))]);
    for document in documents {
        requests.extend(
            ["read_document", "read_outline", "query_records"]
                .map(|name| (name, json!({ "document": document, "filters": [], "sum": "total", "limit": 1000 }))),
        );
    }
    requests.extend(conversations.iter().map(|id| ("show_conversation", json!({ "conversation": id }))));
    requests.extend([("show_review", json!({ "review": desk[0] })), ("show_note", json!({ "note": desk[1] }))]);
    requests.extend([("show_chronology", json!({ "chronology": desk[2] })), ("list_column_sets", json!({}))]);
    let mut all = Reads::new();
    let mut keep = |item: String, how: &str, outcome: Result<String, Code>| {
        let outcome = outcome.map_or_else(|code| (code != Code::Damaged).then(|| format!("{code:?}")), Some);
        all.insert((item, how.into()), outcome);
    };
    for (name, request) in requests {
        let item = request.as_object().unwrap().values().next().and_then(Value::as_str).unwrap_or_default().to_owned();
        // A summary is only a cache.
        keep(item, name, person.send(name, request).await.map(|read| dump(read.get("messages").unwrap_or(&read))));
    }
    for &document in documents {
        keep(document.to_string(), "original", person.original(document).await.map(hex::encode));
    }
    let listed = person.call(ListDocuments::default()).await.map_err(|error| error.code());
    keep(
        String::new(),
        "documents",
        listed.map(|all| dump(Vec::from_iter(all.iter().map(|one| (one.id, &one.name, one.right))))),
    );
    let found = person.send("search", json!({ "query": "archive safe rent", "mode": "keyword" })).await;
    keep(String::new(), "search", found.map(|found| dump(&found["results"])));
    let found = person.send("search_history", json!({ "query": "archive safe" })).await;
    keep(String::new(), "search_history", found.map(dump));
    all
}

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
}

/// Takes every `shares`-th page from `share` on, so that the tests run side by side.
async fn flips(share: usize, shares: usize) {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, workspace) = (owner.invite("ana").await, owner.workspace);
    let clauses =
        String::from_iter((1..40).map(|n| format!("{n}. Clause {n}\n\nThe rent is due. {}.\n\n", prose(n, 60))));
    let rows = String::from_iter((0..150).map(|n| format!("A{n},{},{n}\n", ["ana", "owner"][n % 2])));
    let documents = [
        owner.add("open", "safe.txt", &note("4711")).await,
        owner.add("open", "lease.txt", &clauses).await,
        owner.add("open", "salaries.txt", "The salaries in the archive safe are high since 3 March 2026.").await,
        owner.add_table("open", "orders.csv", &format!("id,owner,total\n{rows}")).await.id.unwrap(),
    ];
    owner.rule(Effect::Allow, &ana, Action::Read, Target::Folder(owner.folder("open").await)).await;
    owner.rule(Effect::Deny, &ana, Action::Discover, Target::Document(documents[2])).await;
    let conversations = [owner.ask(QUESTION).await.conversation_id, ana.ask(QUESTION).await.conversation_id];
    for seed in 0..3 {
        owner.follow_up(conversations[0], &format!("What of the rent? {}", prose(100 + seed, 700))).await;
    }
    owner.remember("The archive is in the cellar.").await;
    let ((review, column), memo) = (owner.review(&[QUESTION]).await, owner.new_note().await);
    owner.ok(SaveColumnSet { review, name: "Safes".into() }).await;
    owner.write(memo, "The code is known.").await;
    owner.pin(memo, Pinnable::Cell { review, document: documents[0], column }).await;
    let desk = [review, memo, owner.struck_chronology().await.0];
    owner.ok(FinishJobs {}).await;
    let backup = owner.back_up("firm").await;
    let both = async |lab: &Lab| {
        let owner = lab.unlock(workspace, "owner", PASSPHRASE).await.unwrap();
        let ana = lab.unlock(workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
        let of = async |person| reads(person, &documents, &conversations, desk).await;
        ([of(&owner).await, of(&ana).await], owner.clone())
    };
    let (sound, _) = both(&lab).await;
    assert!(
        sound.iter().flatten().all(|(_, read)| read.is_some())
            && !dump(Vec::from_iter(sound[1].values())).contains("salaries in")
    );

    assert!(sound[1][&(documents[3].to_string(), "query_records".into())].as_ref().unwrap().contains("\"count\":75"));

    let mut kinds = BTreeMap::<(String, String), Vec<u32>>::new();
    for (page, name, kind) in lab.pages(workspace).await.into_iter().filter(|page| page.1 != "sqlite_schema") {
        kinds.entry((name, kind)).or_default().push(page);
    }
    kinds.insert(("the pointer map".into(), String::new()), vec![2]);
    // The usual run leaves out most indexes and twins, which all take the same way.
    let database = lab.database(workspace).await;
    let tables = sqlx::query_scalar("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '_twin_*'");
    let tables: Vec<String> = tables.fetch_all(&mut *database.read().await.unwrap()).await.unwrap();
    database.close().await;
    let chosen = kinds
        .into_iter()
        .enumerate()
        .filter(|(at, ((name, _), pages))| times(tables.contains(name) || at % 9 == 0 || pages[0] == 2, true));
    let (mut random, mut losses) = (StdRng::seed_from_u64(18), 0);
    for (at, (place, pages)) in chosen.skip(share).step_by(shares) {
        let twin = lab.another_app(|config| config.home = lab.path(&format!("home {at}")));
        copy(&lab.folder(workspace), &twin.folder(workspace));
        let (page, bit) = (*pages.choose(&mut random).unwrap(), random.random_range(0..8 * 4096));
        twin.change_page(workspace, page, |bytes| bytes[bit / 8] ^= 1 << (bit % 8));

        // A change may have set off a repair meanwhile, so the same is asked before and after one.
        for (step, backup) in [("before", None), ("repaired", None), ("filled", Some(&backup))] {
            let owner = twin.unlock(workspace, "owner", PASSPHRASE).await.unwrap();
            if step != "before" {
                owner
                    .ok(RepairWorkspace { backup: backup.map(|path| twin.app.offer(vec![path.clone()])), key: None })
                    .await;
                // A document that was read again has changed cells until a run. The table itself may be lost.
                _ = owner.call(RunReview { review }).await;
            }
            let (found, owner) = both(&twin).await;
            let lost = owner.call(DescribeDamage {}).await.map_or(Vec::new(), |damage| damage.lost);
            let is_named = |item: &str| {
                let of_ana = item == conversations[1].to_string()
                    && lost.iter().any(|lost| lost.what.contains("other members'"));
                // The desk shows what it has of every document.
                let of_desk = desk.iter().any(|id| id.to_string() == item)
                    && lost
                        .iter()
                        .any(|lost| matches!(lost.item, Some(Item::Document(_))) || lost.what.contains("cells"));
                of_ana
                    || of_desk
                    || lost
                        .iter()
                        .filter_map(|lost| lost.item)
                        .any(|named| item.is_empty() || named.id().to_string() == item)
            };
            for ((key, read), right) in found.iter().flatten().zip(sound.iter().flat_map(BTreeMap::values)) {
                let is_fine =
                    read == right || (step == "before" && read.is_none()) || (step != "filled" && is_named(&key.0));
                assert!(is_fine, "{place:?}, {step}: {key:?} is {read:.900?}\nand not {right:.900?}");
            }
            assert!(!dump(Vec::from_iter(found[1].values())).contains("salaries in"), "{place:?}");
            if step == "repaired" {
                assert!(!owner.ok(CheckWorkspace {}).await.rebuilt, "{place:?}");
                assert!(place.1 != "internal" || lost.is_empty() || place.0 == "sketch_marks", "{place:?}");
                losses += usize::from(!lost.is_empty());
                if lost.is_empty() {
                    break;
                }
            }
        }
        twin.app.lock_all().await;
    }
    assert!(losses > 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_flipped_bit_gives_right_data_or_damaged_and_a_repair_names_all_that_is_lost() {
    flips(0, 2).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_same_in_the_other_half_of_the_tables() {
    flips(1, 2).await;
}
