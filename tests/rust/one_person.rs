//! The window serves one person at a time.

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn someone_else_who_signs_in_finds_the_rest_locked_and_cannot_change_the_locks() {
    let lab = Lab::new().await;
    let (firm, private) = (lab.workspace("firm").await, lab.workspace("private").await);
    firm.invite("sam").await;
    let window = lab.another_app(|config| config.is_window = true);
    let never = || SetPreferences { preferences: Preferences { idle_minutes: 0, ..Preferences::default() } };
    assert_eq!(window.open(never()).await.unwrap_err().code(), Code::Forbidden);
    let own = window.unlock(private.workspace, "owner", PASSPHRASE).await.unwrap();
    window.unlock(firm.workspace, "owner", PASSPHRASE).await.unwrap();
    assert_eq!(window.unlock(firm.workspace, "sam", "a wrong passphrase").await.err(), Some(Code::WrongPassphrase));
    assert_eq!(window.app.sessions().len(), 2);

    window.unlock(firm.workspace, "sam", &format!("{PASSPHRASE} sam")).await.unwrap();
    assert!(window.app.sessions().len() == 1 && own.refused(DescribeSession {}).await == Code::Locked);
    assert_eq!(window.open(never()).await.unwrap_err().code(), Code::Forbidden);
    window.open(SetPreferences { preferences: Preferences { zoom: 125, ..Preferences::default() } }).await.unwrap();
    window.unlock(private.workspace, "owner", PASSPHRASE).await.unwrap();
    window.open(never()).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn any_member_leaves_their_workspace_for_the_next_start() {
    let lab = Lab::new().await;
    let firm = lab.workspace("firm").await;
    firm.invite("sam").await;
    let window = lab.another_app(|config| config.is_window = true);
    window.unlock(firm.workspace, "sam", &format!("{PASSPHRASE} sam")).await.unwrap();
    let preferences = Preferences { last_workspace: Some(firm.workspace), ..Preferences::default() };
    window.open(SetPreferences { preferences }).await.unwrap();
    assert_eq!(lab.open(GetPreferences {}).await.unwrap().last_workspace, Some(firm.workspace));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recovery_key_counts_as_unsaved_until_its_holder_says_otherwise() {
    let window = Lab::new().await.another_app(|config| config.is_window = true);
    let workspace = window.workspace("firm").await.workspace;
    window.app.lock_all().await;
    let owner = window.unlock(workspace, "owner", PASSPHRASE).await.unwrap();
    for _ in 0..2 {
        assert!(owner.ok(DescribeSession {}).await.recovery_key_unsaved);
        owner.ok(ConfirmRecoveryKey {}).await;
        assert!(!owner.ok(DescribeSession {}).await.recovery_key_unsaved);
        owner.ok(ReplaceRecoveryKey { passphrase: PASSPHRASE.into() }).await;
    }
}
