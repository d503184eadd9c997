//! As much of logind and of the screen savers as a program that locks with them can see.

use std::collections::HashMap;
use std::io::Read;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};

use zbus::Connection;
use zbus::zvariant::{ObjectPath, OwnedFd, Value};

const MANAGER: &str = "/org/freedesktop/login1";

#[derive(Clone, Copy, Debug)]
pub enum Signal {
    PrepareForSleep(bool),
    /// Of the session with this name. The test's is `own`.
    Lock(&'static str),
    LockedHint(&'static str, bool),
    /// Of the screen saver with this interface.
    ActiveChanged(&'static str, bool),
}

impl Signal {
    pub const LEAVING: [Self; 8] = [
        Self::PrepareForSleep(true),
        Self::Lock("own"),
        Self::LockedHint("own", true),
        Self::ActiveChanged("org.freedesktop.ScreenSaver", true),
        Self::ActiveChanged("org.gnome.ScreenSaver", true),
        Self::ActiveChanged("org.cinnamon.ScreenSaver", true),
        Self::ActiveChanged("org.mate.ScreenSaver", true),
        Self::ActiveChanged("org.xfce.ScreenSaver", true),
    ];
}

/// Holds logind's end of each inhibitor that it gave out.
#[derive(Clone, Default)]
struct Manager(Arc<Mutex<Vec<UnixStream>>>);

#[zbus::interface(name = "org.freedesktop.login1.Manager")]
impl Manager {
    fn inhibit(&self, what: &str, who: &str, _why: &str, mode: &str) -> OwnedFd {
        assert_eq!((what, who, mode), ("sleep", "Carrel", "delay"));
        let (ours, theirs) = UnixStream::pair().unwrap();
        ours.set_nonblocking(true).unwrap();
        self.0.lock().unwrap().push(ours);
        std::os::fd::OwnedFd::from(theirs).into()
    }

    fn get_session(&self, name: &str) -> ObjectPath<'static> {
        assert_eq!(name, "auto");
        session("own")
    }
}

fn session(name: &str) -> ObjectPath<'static> {
    format!("{MANAGER}/session/{name}").try_into().unwrap()
}

pub struct Logind {
    bus: Connection,
    manager: Manager,
}

impl Logind {
    pub async fn start() -> Self {
        let manager = Manager::default();
        let bus = zbus::connection::Builder::system().unwrap().name("org.freedesktop.login1").unwrap();
        Self { bus: bus.serve_at(MANAGER, manager.clone()).unwrap().build().await.unwrap(), manager }
    }

    /// Whether some program holds an inhibitor, which it gives up by closing its end.
    pub fn sleep_is_delayed(&self) -> bool {
        self.manager.0.lock().unwrap().iter().any(|mut inhibitor| inhibitor.read(&mut [0]).is_err())
    }

    pub async fn send(&self, signal: Signal) {
        let (bus, all) = (&self.bus, None::<&str>);
        let (manager, of_session) = ("org.freedesktop.login1.Manager", "org.freedesktop.login1.Session");
        let sent = match signal {
            Signal::PrepareForSleep(begins) => bus.emit_signal(all, MANAGER, manager, "PrepareForSleep", &begins).await,
            Signal::Lock(name) => bus.emit_signal(all, session(name), of_session, "Lock", &()).await,
            Signal::LockedHint(name, locked) => {
                let change = (of_session, HashMap::from([("LockedHint", Value::from(locked))]), Vec::<&str>::new());
                let properties = "org.freedesktop.DBus.Properties";
                bus.emit_signal(all, session(name), properties, "PropertiesChanged", &change).await
            }
            Signal::ActiveChanged(interface, active) => {
                let path = format!("/{}", interface.replace('.', "/"));
                Connection::session().await.unwrap().emit_signal(all, path, interface, "ActiveChanged", &active).await
            }
        };
        sent.unwrap();
    }

    /// A listener does not say when it is ready, so the signal is repeated until it has had its effect.
    pub async fn send_until(&self, signal: Signal, mut has_worked: impl FnMut() -> bool) {
        super::until(&format!("the effect of {signal:?}"), async || {
            has_worked() || {
                self.send(signal).await;
                false
            }
        })
        .await;
    }
}
