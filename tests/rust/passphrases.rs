//! Choosing a passphrase, and what a member is told about theirs.

use secrecy::ExposeSecret;

use crate::command_line::carrel;
use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_common_or_patterned_passphrase_is_refused_wherever_one_is_set() {
    let lab = Lab::new().await;
    let (owner, recovery_key) = lab.workspace_and_key("Quayside Holdings").await;
    let (workspace, ana) = (owner.workspace, owner.invite("ana").await);
    for weak in [
        "password",
        "12345678",
        "aaaaaaaaaaaaaaaa",
        "qwertyuiop",
        "Password1!",
        "carrel2026",
        " iloveyou ",
        "quayside holdings",
        "Quayside2026",
    ] {
        let create = CreateWorkspace { name: "other".into(), colour: None, member: None, passphrase: weak.into() };
        let recover =
            Recover { workspace, member: None, recovery_key: recovery_key.clone(), new_passphrase: weak.into() };
        for error in [
            lab.open(create).await.err(),
            lab.open(recover).await.err(),
            owner.call(AddMember { name: "sam".into(), passphrase: weak.into() }).await.err(),
            owner.call(ResetMember { member: ana.id, passphrase: weak.into() }).await.err(),
            owner.call(ChangePassphrase { passphrase: PASSPHRASE.into(), new_passphrase: weak.into() }).await.err(),
        ] {
            assert!(error.is_some_and(|error| error.to_string().contains("too easy to guess")), "{weak}");
        }
        assert!(lab.open(RatePassphrase { passphrase: weak.into(), name: None }).await.unwrap() < 2, "{weak}");
    }
    let (name, passphrase) = (String::from("Wójcik & Oyelaran"), Secret::from("WójcikOyelaran"));
    let rate = |name| lab.open(RatePassphrase { passphrase: passphrase.clone(), name });
    assert!(rate(None).await.unwrap() > 2 && rate(Some(name.clone())).await.unwrap() < 2);
    assert_eq!(
        owner.refused(AddMember { name: name.clone(), passphrase: passphrase.clone() }).await,
        Code::InvalidInput
    );
    assert!(lab.open(CreateWorkspace { name, colour: None, member: None, passphrase }).await.is_err());

    let (one, other) = (lab.open(SuggestPassphrase {}).await.unwrap(), lab.open(SuggestPassphrase {}).await.unwrap());
    assert!(one.0.expose_secret().split(' ').count() == 6 && one.0.expose_secret() != other.0.expose_secret());
    for (name, passphrase) in [("a", one), ("b", "k7#Qw2vZ".into()), ("c", "蓝鲸钢琴雨伞灯塔".into())] {
        owner.ok(AddMember { name: name.into(), passphrase }).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn failed_unlocks_are_reported_once_and_stay_in_the_log_whoever_unlocks_next() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (workspace, given) = (owner.invite("ana").await.workspace, format!("{PASSPHRASE} ana"));
    for member in ["owner", "owner", "ana", "nobody", "owner"] {
        assert_eq!(lab.unlock(workspace, member, "a guess").await.err(), Some(Code::WrongPassphrase));
    }
    assert_eq!(lab.unlock(workspace, "owner", "").await.err(), Some(Code::WrongPassphrase));
    assert_eq!(owner.refused(ReplaceRecoveryKey { passphrase: "a guess".into() }).await, Code::WrongPassphrase);
    let discard = DiscardWorkspace { workspace, member: Some("ana".into()), passphrase: Some("a guess".into()) };
    assert_eq!(lab.open(discard).await.unwrap_err().code(), Code::WrongPassphrase);
    for expected in [Some(7), None] {
        let told = lab.unlock(workspace, "ana", &given).await.unwrap().ok(DescribeAttention {}).await.failed_unlocks;
        assert_eq!(told.map(|failed| failed.count), expected);
    }
    let warnings = owner.ok(DescribeAudit {}).await.warnings;
    assert_eq!(
        Vec::from_iter(warnings.iter().map(|warning| (warning.kind, warning.count))),
        [(WarningKind::FailedUnlocks, 7)]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn the_command_line_warns_of_a_given_passphrase_until_it_is_replaced() {
    let lab = Lab::new().await;
    lab.workspace("firm").await.invite("ana").await;
    let (given, own) = (format!("{PASSPHRASE} ana"), "amber kite window");
    let run = |passphrase: &str, arguments: &[&str]| {
        let mut command = carrel(&lab, passphrase, &[&["--json", "--member", "ana"], arguments].concat());
        let output = command.env_remove("CARREL_LOG").output().unwrap();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    assert!(run(&given, &["conversation", "list"]).1.contains("someone else chose your passphrase"));
    let refused = run(&given, &["member", "list"]).1;
    assert!(refused.contains("someone else chose") && refused.lines().last().unwrap().starts_with('{'), "{refused}");
    let file = lab.file("new", own);
    let changed = run(&given, &["workspace", "change-passphrase", "--new-passphrase-file", file.to_str().unwrap()]);
    assert!(changed.0.contains("AGE-SECRET-KEY-1") && changed.1.is_empty(), "{}", changed.1);
    run(&given, &["conversation", "list"]);
    assert!(run(own, &["conversation", "list"]).1.contains("failed unlocks since this workspace was last open: 1"));
    assert_eq!(run(own, &["conversation", "list"]).1, "");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_move_warns_of_the_workspace_that_it_goes_to() {
    let lab = Lab::new().await;
    let document = lab.workspace("firm").await.add("", "lease.txt", "The rent is due monthly.").await;
    let other = lab.workspace("other").await.invite("ana").await.workspace;
    assert!(lab.unlock(other, "ana", "a guess").await.is_err());
    let (item, given) = (format!("document:{document}"), lab.file("given", format!("{PASSPHRASE} ana")));
    let to = ["--to", "other", "--to-member", "ana", "--to-passphrase-file", given.to_str().unwrap()];
    let mut command = carrel(&lab, PASSPHRASE, &[&["--workspace", "firm", "move", &item], &to[..]].concat());
    let said = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(said.contains("in other, failed unlocks") && said.contains("in other, someone else chose"), "{said}");
}
