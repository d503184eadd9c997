//! A damaged page costs only what it held.

mod every_page;

use std::io::Read;

use crate::support::*;

const ORIGINAL: (&str, &str) = ("pieces", "overflow");

struct Firm {
    owner: Person,
    secret: String,
    brochure: DocumentId,
}

/// A sound note, and a brochure whose pages are the last of the originals.
async fn firm() -> Firm {
    let (owner, secret) = (Lab::new().await.workspace("firm").await, marker());
    owner.add("", "safe.txt", &note(&secret)).await;
    let brochure = owner.add_file("brochure.pdf", &padded_pdf("A brochure.", 1_500_000)).await.id.unwrap();
    Firm { owner, secret, brochure }
}

impl Person {
    async fn damaged(&self, places: &[(&str, &str)]) -> Self {
        self.lab.damage(self.workspace, places).await
    }

    async fn complaint(&self) -> String {
        let error = self.call(CheckWorkspace {}).await.unwrap_err();
        assert_eq!(error.code(), Code::Damaged, "{error}");
        error.to_string()
    }

    async fn repair(&self, backup: Option<&std::path::Path>) -> Damage {
        self.ok(RepairWorkspace { backup: backup.map(|path| self.lab.app.offer(vec![path.into()])), key: None }).await
    }
}

fn named(damage: &Damage) -> Vec<&str> {
    damage.lost.iter().map(|lost| lost.what.as_str()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn what_can_be_made_again_is_mended_by_whoever_meets_it() {
    let Firm { mut owner, secret, .. } = firm().await;
    owner.ask(QUESTION).await;
    for name in
        ["part_terms", "message_terms", "lineage", "members", "workspace", "documents", "sqlite_autoindex_passages_1"]
    {
        owner = owner.damaged(&[(name, "leaf")]).await;
        let history = owner.ok(SearchHistory { query: secret.clone(), limit: None }).await;
        assert!(owner.finds(&secret).await && dump(history).contains(&secret), "{name}");
        assert!(!owner.ok(CheckWorkspace {}).await.rebuilt, "{name}");
    }
    owner = owner.damaged(&[("passages_by_digest", "leaf"), ("_twin_rules", "leaf")]).await;
    assert!(owner.ok(CheckWorkspace {}).await.rebuilt);
    assert!(owner.ok(DescribeDamage {}).await.damaged_files.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_check_changes_nothing_and_names_what_each_member_may_know_of() {
    let Firm { owner, .. } = firm().await;
    owner.invite("ana").await;
    let backup = owner.back_up("firm").await;
    let (owner, lab) = (owner.damaged(&[ORIGINAL]).await, &owner.lab);
    let file = lab.database_file(owner.workspace);
    let complaint = owner.complaint().await;
    assert!(complaint.contains("the original file of “brochure.pdf”") && complaint.contains(backup.to_str().unwrap()));
    assert!(!complaint.contains("safe.txt") && lab.database_file(owner.workspace) == file, "{complaint}");

    let ana = lab.unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
    assert!(!ana.complaint().await.contains("brochure"));
    assert_eq!(ana.refused(RepairWorkspace { backup: None, key: None }).await, Code::Forbidden);
    owner.repair(None).await;
    assert!(ana.ok(DescribeDamage {}).await.lost.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_takes_all_the_rest_and_names_what_it_left_out() {
    let Firm { owner, secret, brochure } = firm().await;
    let owner = owner.damaged(&[ORIGINAL]).await;
    let path = owner.lab.path("all.zip");
    let request = ExportArchive {
        conversations: None,
        format: ExportFormat::Json,
        ticket: owner.lab.app.offer(vec![path.clone()]),
    };
    let Exported { originals: 1, texts: 1, left_out, .. } = owner.ok(request).await else {
        panic!("the rest is not there")
    };
    assert_eq!(Vec::from_iter(left_out.iter().map(|lost| lost.item)), [Some(Item::Document(brochure))]);

    let mut zip = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    assert_eq!(zip.len(), 3);
    for (name, text) in [
        ("documents/safe.txt", &*secret),
        ("documents/brochure.pdf.txt", "A brochure."),
        ("left out because of damage.txt", "brochure.pdf"),
    ] {
        let mut found = String::new();
        zip.by_name(name).unwrap().read_to_string(&mut found).unwrap();
        assert!(found.contains(text), "{name}");
    }
    assert_eq!(owner.original(brochure).await, Err(Code::Damaged));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_member_is_locked_out_whatever_is_damaged_and_a_backup_then_brings_back_only_what_was_lost() {
    let Firm { owner, brochure, .. } = firm().await;
    let (ben, bytes) = (owner.invite("ben").await, owner.original(brochure).await);
    let (doomed, backup) = (owner.add("", "doomed.txt", "Not to come back.").await, owner.back_up("firm").await);
    owner.ok(DeleteDocument { document: doomed, erase_derived: true }).await;
    let owner = owner.damaged(&[ORIGINAL, ("members", "leaf"), ("rules", "leaf"), ("audit", "leaf")]).await;
    owner.ok(RemoveMember { member: ben.id }).await;
    let ben_unlocks = async || owner.lab.unlock(owner.workspace, "ben", &format!("{PASSPHRASE} ben")).await.is_ok();
    assert!(!ben_unlocks().await && owner.ok(DescribeAttention {}).await.has_losses);
    assert!(owner.complaint().await.contains("brochure.pdf") && owner.documents().await[0].damaged);

    // The only backup that has it is not replaced.
    let over = BackUp { ticket: owner.lab.app.offer_to_replace(backup.clone()) };
    assert_eq!(owner.refused(over).await, Code::Damaged);
    let new_passphrase = format!("{PASSPHRASE} anew");
    owner.ok(ChangePassphrase { passphrase: PASSPHRASE.into(), new_passphrase: new_passphrase.as_str().into() }).await;
    let repair = |key| RepairWorkspace { backup: Some(owner.lab.app.offer(vec![backup.clone()])), key };
    assert_eq!(owner.refused(repair(None)).await, Code::WrongPassphrase);
    let damage = owner.ok(repair(Some(BackupKey::Passphrase { member: None, passphrase: PASSPHRASE.into() }))).await;
    assert_eq!(named(&damage), ["entries of the audit log"]);
    assert_eq!(
        (owner.original(brochure).await, owner.paths().await),
        (bytes, vec!["/brochure.pdf".into(), "/safe.txt".into()])
    );
    assert!(!ben_unlocks().await && !owner.ok(CheckWorkspace {}).await.rebuilt);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_damaged_file_stays_and_is_named_in_receipts_until_it_is_let_go() {
    let Firm { owner, brochure, secret } = firm().await;
    let owner = owner.damaged(&[ORIGINAL]).await;
    let damage = owner.repair(None).await;
    assert_eq!((named(&damage), damage.damaged_files.len()), (vec!["the original file of “brochure.pdf”"], 1));
    assert!(!owner.ok(CheckWorkspace {}).await.rebuilt && owner.finds(&secret).await && owner.finds("brochure").await);

    // Its own file mends a document.
    let bytes = padded_pdf("A brochure.", 1_500_000);
    assert_eq!(owner.add_file("brochure.pdf", &bytes).await.id, Some(brochure));
    assert!(owner.original(brochure).await == Ok(bytes));

    let receipt = owner.ok(DeleteDocument { document: brochure, erase_derived: false }).await;
    let kept = receipt.copies.iter().find(|copy| copy.kind == CopyKind::Damaged).unwrap();
    assert_eq!(kept.path.as_ref(), damage.damaged_files.first());
    owner.ok(DiscardDamagedFiles {}).await;
    assert!(!std::path::Path::new(&damage.damaged_files[0]).exists());
    assert!(owner.ok(DescribeDamage {}).await.lost.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn erasing_the_damaged_document_leaves_a_sound_workspace_and_no_copy() {
    let Firm { owner, brochure, secret } = firm().await;
    let owner = owner.damaged(&[ORIGINAL]).await;
    assert!(owner.ok(DeleteDocument { document: brochure, erase_derived: false }).await.complete);
    assert!(owner.finds(&secret).await && !owner.ok(CheckWorkspace {}).await.rebuilt);
    assert_eq!(owner.lab.files(owner.workspace).keys().filter(|name| name.ends_with(".db")).count(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_damaged_audit_log_stops_neither_a_search_nor_an_import_nor_a_backup_and_keeps_their_entries() {
    let Firm { owner, secret, .. } = firm().await;
    let owner = owner.damaged(&[("audit", "leaf")]).await;
    assert!(owner.finds(&secret).await);
    owner.add("", "more.txt", "More.").await;
    let searches = owner.ok(ListAudit { operation: Some("search".into()), ..Default::default() }).await;
    assert_eq!(searches.len(), 1);

    let owner = owner.damaged(&[ORIGINAL]).await;
    let restored = owner.lab.restore(&owner.back_up("firm").await, "copy").await.unwrap();
    assert!(restored.finds(&secret).await && restored.complaint().await.contains("brochure.pdf"));
}

#[tokio::test(flavor = "multi_thread")]
async fn zeros_at_the_end_of_a_text_are_damage_too_and_the_text_is_read_again() {
    let owner = Lab::new().await.workspace("firm").await;
    let (lab, document) = (&owner.lab, owner.add("", "long.txt", &prose(1, 3000)).await);
    let read = ReadDocument { document, revision: None };
    let text = dump(owner.ok(read.clone()).await);
    let (last, ..) = lab.pages(owner.workspace).await.into_iter().rfind(|page| page.1 == "pages").unwrap();
    lab.change_page(owner.workspace, last, |bytes| bytes.fill(0));
    let owner = lab.unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    assert_eq!(owner.refused(read.clone()).await, Code::Damaged);
    assert!(owner.repair(None).await.lost.is_empty());
    assert_eq!(dump(owner.ok(read).await), text);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_denial_that_is_lost_with_its_twin_widens_no_right() {
    let Firm { owner, secret, .. } = firm().await;
    let (ana, safe) = (owner.invite("ana").await, owner.documents().await[1].clone());
    owner.rule(Effect::Deny, &ana, Action::Discover, Target::Document(safe.id)).await;
    // Enough for a second page, which stays.
    let rule =
        "SELECT randomblob(16), (SELECT id FROM members WHERE name = 'ana'), (SELECT id FROM folders), 'allow', 2";
    let many = format!("INSERT INTO rules (id, member_id, folder_id, effect, action) {rule} FROM generate");
    owner
        .lab
        .tamper(
            owner.workspace,
            &format!("WITH RECURSIVE generate (n) AS (SELECT 1 UNION SELECT n + 1 FROM generate WHERE n < 200) {many}"),
        )
        .await;
    assert!(ana.finds("brochure").await && !ana.finds(&secret).await);

    let (lab, pages) = (&owner.lab, owner.lab.pages(owner.workspace).await);
    let first = pages.iter().find(|page| page.1 == "rules" && page.2 == "leaf");
    for (page, ..) in pages.iter().filter(|page| page.1 == "_twin_rules").chain(first) {
        lab.change_page(owner.workspace, *page, |bytes| bytes[7] ^= 1);
    }
    let owner = lab.unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    assert!(named(&owner.repair(None).await)[0].contains("all sharing has ended"));
    let ana = lab.unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
    assert!(ana.documents().await.is_empty() && owner.finds(&secret).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_damaged_workspace_of_format_1_is_upgraded_with_all_the_rest() {
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/formats/1/workspace");
    let workspace: WorkspaceId = "e0fd0a3c-5637-4597-aa1a-c76e862e245f".parse().unwrap();
    let place = |lab: &Lab| {
        std::fs::create_dir_all(lab.folder(workspace)).unwrap();
        ["keys.json", "data-2.db"]
            .map(|name| std::fs::copy(stored.join(name), lab.folder(workspace).join(name)).unwrap())[1]
    };
    let lab = Lab::new().await;
    let pages = place(&lab) as u32 / 4096;
    let paths = lab.unlock(workspace, "owner", PASSPHRASE).await.unwrap().paths().await;
    let (mut opened, mut with_loss) = (0, 0);
    for page in (2..=pages).step_by(times(9, 1)) {
        let lab = Lab::new().await;
        place(&lab);
        lab.change_page(workspace, page, |bytes| bytes[2000] ^= 1);
        let before = lab.files(workspace)["data-2.db"].clone();
        let owner = match lab.unlock(workspace, "owner", PASSPHRASE).await {
            Ok(owner) => owner,
            Err(code) => {
                assert!(code == Code::Damaged && lab.files(workspace)["data-2.db"] == before, "page {page}: {code:?}");
                continue;
            }
        };
        let damage = owner.repair(None).await;
        assert!(owner.paths().await == paths || !damage.lost.is_empty(), "page {page}");
        owner.ok(CheckWorkspace {}).await;
        (opened, with_loss) = (opened + 1, with_loss + usize::from(!damage.lost.is_empty()));
    }
    assert!(opened > 2 * pages / 3 / times(9, 1) && with_loss > 0, "{opened}, {with_loss}");
}
