//! A Linux desktop of a test's own: a system bus, a session bus, gnome-keyring and a stand-in for logind.
//!
//! Libraries find the buses through the environment, so each test runs again in a process that knows no others.

mod logind;

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

pub use logind::{Logind, Signal};

const FOLDER: &str = "CARREL_TEST_DESKTOP";

pub struct Desktop(PathBuf);

/// Ends when it is dropped.
pub struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Desktop {
    /// Runs the calling test in a process of its own, where this gives a desktop on which nothing runs yet. In the
    /// first process it gives `None`, once the test has passed.
    pub fn enter() -> Option<Self> {
        if let Some(folder) = std::env::var_os(FOLDER) {
            return Some(Self(folder.into()));
        }
        // The path of a socket has room for about 100 bytes.
        let folder = tempfile::tempdir_in("/tmp").unwrap();
        let address = |bus| format!("unix:path={}/{bus}", folder.path().display());
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", std::thread::current().name().unwrap(), "--nocapture"])
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "LD_LIBRARY_PATH"))
            .envs([FOLDER, "HOME", "XDG_RUNTIME_DIR"].map(|name| (name, folder.path())))
            .env("DBUS_SYSTEM_BUS_ADDRESS", address("system"))
            .env("DBUS_SESSION_BUS_ADDRESS", address("session"))
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && printed.contains(" 1 passed"), "{printed}");
        None
    }

    /// Starts the bus `system` or `session`. It starts no service by itself.
    pub fn bus(&self, name: &str) -> Daemon {
        let (socket, file) = (self.0.join(name), self.0.join(format!("{name}.conf")));
        let policy = r#"<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>"#;
        let listen = format!("<listen>unix:path={}</listen>", socket.display());
        std::fs::write(&file, format!(r#"<busconfig>{listen}<policy context="default">{policy}</policy></busconfig>"#))
            .unwrap();
        let mut command = Command::new("dbus-daemon");
        command.args(["--nofork", "--print-address", "--config-file"]).arg(file);
        let mut daemon = Daemon(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("dbus-daemon"));
        BufReader::new(daemon.0.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        daemon
    }

    /// Starts gnome-keyring on the session bus, unlocked, with what it held before.
    pub async fn keyring(&self) -> Daemon {
        let bus = zbus::fdo::DBusProxy::new(&zbus::Connection::session().await.unwrap()).await.unwrap();
        let is_running = async || bus.name_has_owner("org.freedesktop.secrets".try_into().unwrap()).await.unwrap();
        until("the last keyring's end", async || !is_running().await).await;
        let mut command = Command::new("gnome-keyring-daemon");
        command.args(["--foreground", "--unlock", "--components=secrets"]).stdin(Stdio::piped());
        let mut daemon = Daemon(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("gnome-keyring"));
        daemon.0.stdin.take().unwrap().write_all(b"login password").unwrap();
        until("the keyring's start", is_running).await;
        daemon
    }

    /// Carrel's entry for `account`, as another program reads it.
    pub fn entry(&self, account: &str) -> Option<String> {
        let output = Command::new("secret-tool").args(["lookup", "service", "Carrel", "username", account]).output();
        let output = output.expect("secret-tool");
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }

    /// Has another program remove Carrel's entries for `account`, and store `secrets` in their place.
    pub fn replace_entry(&self, account: &str, secrets: &[&[u8]]) {
        let attributes = ["service", "Carrel", "username", account];
        Command::new("secret-tool").arg("clear").args(attributes).status().expect("secret-tool");
        for (number, secret) in secrets.iter().enumerate() {
            let mut command = Command::new("secret-tool");
            command.args(["store", "--label=Other"]).args(attributes).args(["number", &number.to_string()]);
            let mut tool = command.stdin(Stdio::piped()).spawn().unwrap();
            tool.stdin.take().unwrap().write_all(secret).unwrap();
            assert!(tool.wait().unwrap().success());
        }
    }
}

/// Waits for something that must happen, so that a fault fails the test instead of hanging it.
pub async fn until(what: &str, mut has_happened: impl AsyncFnMut() -> bool) {
    let waiting = async {
        while !has_happened().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), waiting).await.unwrap_or_else(|_| panic!("{what} never came"));
}
