//! Carrel in a process of its own, whose memory holds nothing of the test's.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use carrel_core::{App, Config, Sink};

use crate::support::*;

const SERVE: &str = "CARREL_TEST_SERVE";

/// A program that outlives its locks. As the window's does, it takes requests as JSON and runs jobs unasked.
pub struct Program<'a> {
    pub(super) lab: &'a Lab,
    pub(super) child: Child,
}

impl<'a> Program<'a> {
    /// The calling test starts again in the new process, and must begin with [`Program::serve_if_asked`].
    pub fn start(lab: &'a Lab) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["--exact", std::thread::current().name().unwrap(), "--nocapture"])
            .env(SERVE, &lab.config.program);
        // What the real derivation leaves in memory is part of what is looked for.
        command.env_remove(CHEAP_KEYS);
        command.env("CARREL_HOME", &lab.config.home).env("CARREL_MODELS", &lab.config.models);
        Self { lab, child: command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap() }
    }

    /// Requests and replies travel in files, since the buffers of standard input and output would keep them. Besides
    /// core's operations it can `keep` bytes, `guard` its sessions as the window does, and be `idle` for some minutes.
    pub async fn serve_if_asked() {
        let Some(program) = std::env::var_os(SERVE).map(Into::into) else { return };
        let mut config = Config::from_env().unwrap();
        (config.program, config.background) = (program, true);
        let app = App::new(config);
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

    pub(super) fn add(&mut self, handle: &Value, text: &str) {
        let import = self.call("start_import", handle, json!({ "ticket": self.lab.file("safe.txt", text) })).unwrap();
        self.call("finish_import", handle, json!({ "import": import })).unwrap();
    }

    pub(super) fn children(&self) -> Vec<u32> {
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
