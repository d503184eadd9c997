use carrel_system::keychain::{Error, fetch, remove, store};
use secrecy::ExposeSecret;

use crate::desktop::Desktop;

async fn fetched(account: &str) -> Option<String> {
    fetch(account).await.unwrap().map(|secret| secret.expose_secret().into())
}

#[tokio::test]
async fn each_account_has_its_own_entry_until_it_is_removed() {
    let Some(desktop) = Desktop::enter() else { return };
    let _running = (desktop.bus("session"), desktop.keyring().await);
    assert_eq!(fetched("one").await, None);
    for (account, secret) in [("one", "old"), ("one", "new"), ("two", "другой")] {
        store(account, &secret.into()).await.unwrap();
    }
    assert_eq!(fetched("one").await.as_deref(), Some("new"));
    assert_eq!(desktop.entry("one").as_deref(), Some("new"));

    remove("one").await.unwrap();
    remove("one").await.unwrap();
    assert_eq!(desktop.entry("one"), None);
    assert_eq!(fetched("two").await.as_deref(), Some("другой"));
}

#[tokio::test]
async fn a_keychain_is_missing_until_it_starts_and_is_found_again_after_a_restart() {
    let Some(desktop) = Desktop::enter() else { return };
    let is_missing = async || {
        let results = [store("one", &"lost".into()).await, fetch("one").await.map(drop), remove("one").await];
        results.iter().all(|result| matches!(result, Err(Error::Missing)))
    };
    assert!(is_missing().await);
    let _bus = desktop.bus("session");
    assert!(is_missing().await);

    let keyring = desktop.keyring().await;
    store("one", &"kept".into()).await.unwrap();
    drop(keyring);
    assert!(is_missing().await);
    let _keyring = desktop.keyring().await;
    assert_eq!(fetched("one").await.as_deref(), Some("kept"));
}

#[tokio::test]
async fn a_doubled_entry_is_an_error_and_can_be_replaced_or_removed() {
    let Some(desktop) = Desktop::enter() else { return };
    let _running = (desktop.bus("session"), desktop.keyring().await);
    for account in ["one", "two"] {
        desktop.replace_entry(account, &[b"first", b"second"]);
        assert!(matches!(fetch(account).await, Err(Error::Altered)));
    }
    store("one", &"right".into()).await.unwrap();
    assert_eq!(fetched("one").await.as_deref(), Some("right"));
    remove("two").await.unwrap();
    assert_eq!(desktop.entry("two"), None);
}

#[tokio::test]
async fn a_locked_keychain_that_cannot_ask_for_its_password_is_an_error() {
    let Some(desktop) = Desktop::enter() else { return };
    let _running = (desktop.bus("session"), desktop.keyring().await);
    store("one", &"kept".into()).await.unwrap();
    let login = vec![zbus::zvariant::ObjectPath::try_from("/org/freedesktop/secrets/collection/login").unwrap()];
    let (name, interface) = (Some("org.freedesktop.secrets"), Some("org.freedesktop.Secret.Service"));
    let bus = zbus::Connection::session().await.unwrap();
    bus.call_method(name, "/org/freedesktop/secrets", interface, "Lock", &(login,)).await.unwrap();
    assert!(matches!(fetch("one").await, Err(Error::Refused)));
}
