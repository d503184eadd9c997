//! After a lock, no key or passphrase is left in a process's memory. Each process that is read here descends from the
//! test's, so no privilege is needed.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use argon2::{Algorithm, Argon2, Params, Version};
use carrel_core::{App, Config, Sink};
use carrel_vault::Vault;
use secrecy::ExposeSecret;

use crate::command_line::carrel;
use crate::support::*;

const SERVE: &str = "CARREL_TEST_SERVE";

/// What to look for, by name.
#[derive(Default)]
pub struct Secrets(Vec<(String, Vec<u8>)>);

impl Secrets {
    fn bytes(&mut self, name: &str, bytes: &[u8]) {
        // Either half is a find, since an allocator writes over the start of a block that it takes back.
        let (head, tail) = bytes.split_at(bytes.len() / 2);
        self.0.extend([head, tail].map(|half| (name.to_owned(), half.to_vec())));
    }

    fn text(&mut self, name: &str, text: &str) {
        self.bytes(name, text.as_bytes());
        self.bytes(name, &text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }

    fn identity(&mut self, name: &str, key: &str) {
        self.bytes(name, &bech32::decode(key).unwrap().1);
        let digits = key.strip_prefix("AGE-SECRET-KEY-1").unwrap();
        [digits.to_owned(), digits.to_lowercase()].iter().for_each(|text| self.text(&format!("{name} as text"), text));
    }

    /// Adds a passphrase, and each key that it now leads to.
    pub async fn of(&mut self, lab: &Lab, workspace: WorkspaceId, passphrase: &str) {
        self.text("passphrase", passphrase);
        let file: Value = serde_json::from_slice(&fs::read(lab.folder(workspace).join("keys.json")).unwrap()).unwrap();
        let kdf = &file["contents"]["slots"][0]["private_key"]["argon2id"];
        let [memory, passes, lanes] = ["memory_kib", "passes", "lanes"].map(|name| kdf[name].as_u64().unwrap() as u32);
        let argon2 =
            Argon2::new(Algorithm::Argon2id, Version::V0x13, Params::new(memory, passes, lanes, None).unwrap());
        let (salt, mut derived) = (hex::decode(kdf["salt"].as_str().unwrap()).unwrap(), [0; 32]);
        argon2.hash_password_into(passphrase.as_bytes(), &salt, &mut derived).unwrap();
        self.bytes("derived key", &derived);

        let vault = Vault::new(lab.config.home.join("workspaces"));
        let pair = vault.open_slot(workspace.to_string().parse().unwrap(), None, &passphrase.into()).await.unwrap();
        self.identity("private key", pair.private_key().expose_secret());

        let identity = lab.file("identity", pair.private_key().expose_secret());
        let wrapped = lab.file("wrapped", file["contents"]["database_key"].as_str().unwrap());
        let digits = Command::new("age").args(["--decrypt", "--identity"]).args([identity, wrapped]).output().unwrap();
        self.bytes("database key", &hex::decode(&digits.stdout).unwrap());
        self.text("database key as text", str::from_utf8(&digits.stdout).unwrap());
    }

    /// The names of those that a process has in any memory that it can write to.
    pub fn found_in(&self, process: u32) -> BTreeSet<&str> {
        let pattern = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
        let any = self.0.iter().map(|(_, bytes)| pattern(bytes)).collect::<Vec<_>>().join("|");
        let any = regex::bytes::Regex::new(&format!("(?-u){any}")).unwrap();
        let memory = File::open(format!("/proc/{process}/mem")).unwrap();
        let mut found = BTreeSet::new();
        for line in fs::read_to_string(format!("/proc/{process}/maps")).unwrap().lines() {
            let Some((range, _)) = line.split_once(" rw") else { continue };
            let (start, end) = range.split_once('-').unwrap();
            let [start, end] = [start, end].map(|address| u64::from_str_radix(address, 16).unwrap());
            // The process runs on, and may have given some of it back.
            let mut bytes = vec![0; (end - start) as usize];
            let length = memory.read_at(&mut bytes, start).unwrap_or(0);
            for hit in any.find_iter(&bytes[..length]) {
                let name = &self.0.iter().find(|(_, bytes)| bytes == hit.as_bytes()).unwrap().0;
                println!("{name} at {:x} in {line}", start + hit.start() as u64);
                found.insert(name.as_str());
            }
        }
        found
    }

    /// SQLCipher masks the raw database key while it is not in use.
    #[track_caller]
    pub fn assert_open_in(&self, process: u32) {
        let found = self.found_in(process);
        assert!(found.is_superset(&["database key as text", "private key"].into()), "{found:?}");
    }

    /// The reply to a lock can overtake the session's background task, which is closing the database.
    #[track_caller]
    pub fn assert_leave(&self, process: u32) {
        for _ in 0..50 {
            if self.found_in(process).is_empty() {
                return;
            }
            std::thread::sleep(Duration::from_millis(200));
        }
        self.assert_gone_from(process);
    }

    #[track_caller]
    pub fn assert_gone_from(&self, process: u32) {
        assert_eq!(self.found_in(process), BTreeSet::new());
    }
}

/// A program that outlives its locks. As the window's does, it takes requests as JSON and runs jobs unasked.
pub struct Program<'a> {
    lab: &'a Lab,
    child: Child,
}

impl<'a> Program<'a> {
    /// The calling test starts again in the new process, and must begin with [`Program::serve_if_asked`].
    pub fn start(lab: &'a Lab) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["--exact", std::thread::current().name().unwrap(), "--nocapture"])
            .env(SERVE, &lab.config.program);
        command.env("CARREL_HOME", &lab.config.home).env("CARREL_MODELS", &lab.config.models);
        Self { lab, child: command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap() }
    }

    /// Requests and replies travel in files, since the buffers of standard input and output would keep them. Besides
    /// core's operations it can `keep` bytes, `guard` its sessions as the window does, and be `idle` for some minutes.
    pub async fn serve_if_asked() {
        let Some(program) = std::env::var_os(SERVE).map(Into::into) else { return };
        let app = App::new(Config { program, background: true, ..Config::from_env().unwrap() });
        for path in std::io::stdin().lines().map(Result::unwrap) {
            let app = app.clone();
            let call = tokio::spawn(async move {
                let (operation, handle, mut request): (String, _, Value) =
                    serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
                if let Some(picked) = request["ticket"].as_str() {
                    request["ticket"] = json!(app.offer(vec![picked.into()]));
                }
                let reply = match operation.as_str() {
                    "keep" => Ok(json!(hex::decode(request.as_str().unwrap()).unwrap().leak().len())),
                    "guard" => {
                        tokio::spawn(async move { tokio::join!(app.lock_when_idle(), app.lock_when_away()) });
                        Ok(Value::Null)
                    }
                    "idle" => {
                        app.add_idle_time(Duration::from_secs(60 * request.as_u64().unwrap()));
                        Ok(Value::Null)
                    }
                    _ => app.dispatch(&operation, handle, request, Sink::default()).await,
                };
                fs::write(path, dump(reply.map_err(|error| error.code()))).unwrap();
            });
            call.await.unwrap();
            println!("answered");
        }
        std::process::exit(0);
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn call(&mut self, operation: &str, handle: &Value, request: Value) -> Result<Value, Value> {
        let path = self.lab.file("call", dump((operation, handle, request)));
        writeln!(self.child.stdin.as_mut().unwrap(), "{}", path.display()).unwrap();
        let mut lines = BufReader::new(self.child.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with("answered")), "{operation} ended the program");
        serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
    }

    pub fn unlock(&mut self, workspace: WorkspaceId, passphrase: &str) -> Result<Value, Value> {
        self.call("unlock", &Value::Null, json!({ "workspace": workspace, "passphrase": passphrase }))
    }

    fn add(&mut self, handle: &Value, text: &str) {
        let import = self.call("start_import", handle, json!({ "ticket": self.lab.file("safe.txt", text) })).unwrap();
        self.call("finish_import", handle, json!({ "import": import })).unwrap();
    }

    fn children(&self) -> Vec<u32> {
        let listed = Command::new("pgrep").args(["--parent", &self.id().to_string()]).output().unwrap().stdout;
        String::from_utf8(listed).unwrap().lines().map(|line| line.parse().unwrap()).collect()
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Long, so that half of it stands nowhere by chance.
fn passphrase() -> String {
    format!("{} é {}", marker(), marker())
}

/// A locked workspace, its passphrase, and all its secrets.
pub async fn prepare(lab: &Lab) -> (WorkspaceId, String, Secrets) {
    let (phrase, mut secrets) = (passphrase(), Secrets::default());
    let request = CreateWorkspace { name: "acme".into(), colour: None, member: None, passphrase: (*phrase).into() };
    let workspace = lab.open(request).await.unwrap().id;
    lab.app.lock_all().await;
    secrets.of(lab, workspace, &phrase).await;
    (workspace, phrase, secrets)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lock_leaves_no_secret_however_the_workspace_was_opened_or_its_keys_changed() {
    Program::serve_if_asked().await;
    let lab = Lab::new().await;
    let (mut program, mut secrets) = (Program::start(&lab), Secrets::default());
    let (none, [first, second, third, wrong]) = (&Value::Null, [(); 4].map(|()| passphrase()));
    let lock = |program: &mut Program, secrets: &Secrets, handle: &Value| {
        secrets.assert_open_in(program.id());
        program.call("lock", handle, json!({})).unwrap();
        secrets.assert_leave(program.id());
    };

    let created = program.call("create_workspace", none, json!({ "name": "acme", "passphrase": first })).unwrap();
    let workspace: WorkspaceId = serde_json::from_value(created["id"].clone()).unwrap();
    secrets.identity("recovery key", created["recovery_key"].as_str().unwrap());
    secrets.of(&lab, workspace, &first).await;
    let rating = json!({ "passphrase": first });
    program.call("rate_passphrase", none, rating).unwrap();
    program.add(&created["handle"], &note(&marker()));
    program.call("search", &created["handle"], json!({ "query": QUESTION })).unwrap();
    lock(&mut program, &secrets, &created["handle"]);

    secrets.text("wrong passphrase", &wrong);
    program.unlock(workspace, &wrong).unwrap_err();
    secrets.assert_gone_from(program.id());

    let handle = program.unlock(workspace, &first).unwrap();
    program.call("change_passphrase", &handle, json!({ "passphrase": first, "new_passphrase": second })).unwrap();
    secrets.of(&lab, workspace, &second).await;
    let replaced = program.call("replace_recovery_key", &handle, json!({ "passphrase": second })).unwrap();
    secrets.identity("recovery key", replaced["recovery_key"].as_str().unwrap());
    secrets.of(&lab, workspace, &second).await;
    lock(&mut program, &secrets, &handle);

    let request = json!({ "workspace": workspace, "recovery_key": replaced["recovery_key"], "new_passphrase": third });
    let handle = program.call("recover", none, request).unwrap();
    secrets.of(&lab, workspace, &third).await;
    program.call("back_up", &handle, json!({ "ticket": lab.path("backup") })).unwrap();
    lock(&mut program, &secrets, &handle);

    let key = BackupKey::Passphrase { member: None, passphrase: (*third).into() };
    let request = json!({ "ticket": lab.path("backup"), "name": "copy", "key": key });
    let copy = program.call("restore_workspace", none, request).unwrap();
    secrets.of(&lab, serde_json::from_value(copy["id"].clone()).unwrap(), &third).await;
    secrets.assert_leave(program.id());

    // An open workspace holds only two of the keys, so the control for the rest is a program that keeps them.
    let all: Vec<u8> = secrets.0.iter().flat_map(|(_, bytes)| bytes.clone()).collect();
    program.call("keep", none, json!(hex::encode(all))).unwrap();
    assert_eq!(secrets.found_in(program.id()), secrets.0.iter().map(|(name, _)| name.as_str()).collect());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_model_worker_is_given_no_secret_and_ends_with_the_lock() {
    Program::serve_if_asked().await;
    let lab = Lab::with_models().await;
    let (mut program, mut secrets, phrase) = (Program::start(&lab), Secrets::default(), passphrase());
    let request = json!({ "name": "acme", "passphrase": phrase });
    let created = program.call("create_workspace", &Value::Null, request).unwrap();
    let handle = &created["handle"];
    secrets.identity("recovery key", created["recovery_key"].as_str().unwrap());
    secrets.of(&lab, serde_json::from_value(created["id"].clone()).unwrap(), &phrase).await;
    program.add(handle, &note(&marker()));
    program.call("finish_jobs", handle, json!({})).unwrap();
    program.call("search", handle, json!({ "query": QUESTION })).unwrap();

    // The control is something that the worker must hold.
    let worker = |id: &u32| fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|line| holds(&line, "worker"));
    let worker = program.children().into_iter().find(worker).unwrap();
    secrets.0.push(("the folder of models".into(), lab.config.models.to_str().unwrap().into()));
    assert_eq!(secrets.found_in(worker), ["the folder of models"].into());
    secrets.0.pop();

    program.call("lock", handle, json!({})).unwrap();
    secrets.assert_leave(program.id());
    eventually(async {
        while program.children().contains(&worker) {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_command_line_holds_no_secret_once_it_has_locked_and_may_dump_no_core() {
    let lab = Lab::new().await;
    let (_, phrase, secrets) = prepare(&lab).await;

    // A result is printed before the lock and a failure after it. A full socket holds the program at that point.
    let unknown = ["conversation", "show", "00000000-0000-4000-8000-000000000000"];
    for (descriptor, arguments) in [("0x1", ["conversation", "list"].as_slice()), ("0x2", &unknown)] {
        let (_unread, mut full) = UnixStream::pair().unwrap();
        full.set_nonblocking(true).unwrap();
        while full.write(&[0]).is_ok() {}
        full.set_nonblocking(false).unwrap();
        let mut command = carrel(&lab, &phrase, arguments);
        command.arg("--json").env("CARREL_LOG", "off");
        command.stdout(OwnedFd::from(full.try_clone().unwrap())).stderr(OwnedFd::from(full));
        let program = Program { lab: &lab, child: command.spawn().unwrap() };
        let state = |name: &str| fs::read_to_string(format!("/proc/{}/{name}", program.id())).unwrap();
        eventually(async {
            while state("syscall").split(' ').nth(1) != Some(descriptor) {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        })
        .await;
        assert_eq!(state("coredump_filter"), "00000000\n");
        match descriptor {
            "0x1" => secrets.assert_open_in(program.id()),
            _ => secrets.assert_gone_from(program.id()),
        }
    }
}
