//! logind on the system bus, and the desktops' screen savers on the session bus.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use zbus::connection::Builder;
use zbus::message::Type;
use zbus::zvariant::{OwnedFd, OwnedObjectPath, OwnedValue};
use zbus::{Connection, MatchRule, Message, MessageStream, Result, match_rule};

use super::Notices;

const LOGIND: &str = "org.freedesktop.login1";
const MANAGER_PATH: &str = "/org/freedesktop/login1";
const MANAGER: &str = "org.freedesktop.login1.Manager";
const SESSION: &str = "org.freedesktop.login1.Session";
const SCREEN_SAVERS: [&str; 5] = [
    "org.freedesktop.ScreenSaver",
    "org.gnome.ScreenSaver",
    "org.cinnamon.ScreenSaver",
    "org.mate.ScreenSaver",
    "org.xfce.ScreenSaver",
];

/// Few desktops have all three sources, so each works without the others.
pub(super) async fn listen(notices: Notices) {
    let (sleep, session, screen_saver) = tokio::join!(sleep(&notices), session(&notices), screen_saver(&notices));
    for (source, result) in [("sleep", sleep), ("session", session), ("screen saver", screen_saver)] {
        if let Err(error) = result {
            tracing::info!(source, %error, "cannot listen for the user's leaving");
        }
    }
}

async fn sleep(notices: &Notices) -> Result<()> {
    let bus = connect(Builder::system()?).await?;
    let rule = signal(MANAGER, "PrepareForSleep")?.sender(LOGIND)?;
    let mut signals = subscribe(&bus, rule).await?;
    let mut delay = delay_sleep(&bus).await.ok();
    while let Some(signal) = signals.next().await {
        if is_true(&signal?) {
            let _ = notices.send(Box::new(delay.take()));
        } else {
            delay = delay_sleep(&bus).await.ok();
        }
    }
    Ok(())
}

/// logind puts off sleep until this file is closed, or for its `InhibitDelayMaxSec`.
async fn delay_sleep(bus: &Connection) -> Result<OwnedFd> {
    let request = ("sleep", "Carrel", "Locking workspaces", "delay");
    bus.call_method(Some(LOGIND), MANAGER_PATH, Some(MANAGER), "Inhibit", &request).await?.body().deserialize()
}

async fn session(notices: &Notices) -> Result<()> {
    let bus = connect(Builder::system()?).await?;
    // "auto" is this process's session, or the user's graphical one when the desktop starts programs outside it.
    let reply = bus.call_method(Some(LOGIND), MANAGER_PATH, Some(MANAGER), "GetSession", &"auto").await?;
    let path: OwnedObjectPath = reply.body().deserialize()?;
    let locks = signal(SESSION, "Lock")?.sender(LOGIND)?.path(&path)?;
    let changes = signal("org.freedesktop.DBus.Properties", "PropertiesChanged")?.sender(LOGIND)?.path(&path)?;
    let mut signals = stream::select(subscribe(&bus, locks).await?, subscribe(&bus, changes).await?);
    while let Some(signal) = signals.next().await {
        if locks_session(&signal?) {
            let _ = notices.send(Box::new(()));
        }
    }
    Ok(())
}

fn locks_session(signal: &Message) -> bool {
    let change = signal.body().deserialize::<(String, HashMap<String, OwnedValue>, Vec<String>)>();
    signal.header().member().is_some_and(|name| name == "Lock")
        || change.is_ok_and(|(_, changed, _)| changed.get("LockedHint") == Some(&true.into()))
}

async fn screen_saver(notices: &Notices) -> Result<()> {
    let bus = connect(Builder::session()?).await?;
    let mut signals = stream::SelectAll::new();
    for interface in SCREEN_SAVERS {
        signals.push(subscribe(&bus, signal(interface, "ActiveChanged")?).await?);
    }
    while let Some(signal) = signals.next().await {
        if is_true(&signal?) {
            let _ = notices.send(Box::new(()));
        }
    }
    Ok(())
}

async fn connect(bus: Builder<'_>) -> Result<Connection> {
    bus.method_timeout(Duration::from_secs(25)).build().await
}

fn signal<'a>(interface: &'a str, name: &'a str) -> Result<match_rule::Builder<'a>> {
    MatchRule::builder().msg_type(Type::Signal).interface(interface)?.member(name)
}

async fn subscribe(bus: &Connection, rule: match_rule::Builder<'_>) -> Result<MessageStream> {
    MessageStream::for_match_rule(rule.build(), bus, None).await
}

fn is_true(signal: &Message) -> bool {
    signal.body().deserialize().unwrap_or(false)
}
