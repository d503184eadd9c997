//! `carrel mcp` with the official Python client, and `carrel pass issue` holding the session.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use secrecy::ExposeSecret;

use crate::command_line::carrel;
use crate::support::*;

static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mcp-client");
    assert!(Command::new("python3").args(["-m", "venv"]).arg(&folder).status().unwrap().success());
    assert!(
        Command::new(folder.join("bin/pip")).args(["install", "--quiet", "mcp==2.4.1"]).status().unwrap().success()
    );
    folder.join("bin/python")
});

struct Client {
    process: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Client {
    /// Starts the server from the configuration that the user copies.
    fn connect(configuration: &str) -> (Self, Value) {
        let mut command = Command::new(&*PYTHON);
        command.args(["-c", include_str!("support/mcp_client.py")]).env("CONFIGURATION", configuration);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut client = Self { process, replies };
        let tools = client.reply();
        (client, tools)
    }

    fn reply(&mut self) -> Value {
        serde_json::from_str(&tokio::task::block_in_place(|| self.replies.next()).unwrap().unwrap()).unwrap()
    }

    /// Whether a search finds `secret`. If not, it must have been refused with `code`.
    fn finds(&mut self, secret: &str, code: &str) -> bool {
        writeln!(self.process.stdin.as_ref().unwrap(), "{}", json!(["search_documents", { "query": QUESTION }]))
            .unwrap();
        let reply = self.reply();
        let is_found = reply.to_string().contains(secret);
        assert!(reply["isError"] == !is_found && (is_found || reply["structuredContent"]["code"] == code), "{reply}");
        is_found
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_official_client_searches_and_is_refused_after_expiry_revocation_a_lock_and_the_loss_of_the_right() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    owner.add("code", "safe.txt", &note(&secret)).await;
    let (ana, folder) = (owner.invite("ana").await, Target::Folder(owner.folder("code").await));
    for ending in ["expiry", "revocation", "loss", "lock"] {
        let rule = owner.rule(Effect::Allow, &ana, Action::Read, folder).await;
        let pass = ana.issue(&[folder], Action::Read).await;
        let (mut client, tools) = Client::connect(pass.configuration.0.expose_secret());
        assert_eq!(
            tools,
            json!(["list_documents", "search_documents", "read_passage", "query_records", "get_original"])
        );
        assert!(client.finds(&secret, ""), "before the {ending}");
        match ending {
            "expiry" => lab.tamper(owner.workspace, "UPDATE passes SET until = until - 3600000").await,
            "revocation" => ana.ok(RevokePass { pass: pass.id }).await,
            "loss" => owner.ok(ClearRule { rule }).await,
            _ => ana.ok(Lock {}).await,
        }
        let code = if ending == "lock" { "locked" } else { "forbidden" };
        assert!(!client.finds(&secret, code), "after the {ending}");
        if ending == "lock" {
            let _again = lab.unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
            eventually(async {
                while !client.finds(&secret, "locked") {
                    tokio::time::sleep(std::time::Duration::from_millis(20)).await;
                }
            })
            .await;
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_command_line_holds_a_pass_resumes_it_after_a_kill_and_ends_with_its_revocation() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    owner.add("code", "safe.txt", &note(&secret)).await;
    let start = |arguments: &[&str]| {
        let mut command = carrel(&lab, PASSPHRASE, arguments);
        let mut holder = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(holder.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        (holder, line)
    };
    let (mut holder, line) = start(&["--json", "pass", "issue", "editor", "folder:code"]);
    let pass: IssuedPass = serde_json::from_str(&line).unwrap();
    let (mut client, _) = Client::connect(pass.configuration.0.expose_secret());
    assert!(client.finds(&secret, ""));
    assert_eq!(owner.ok(ListPasses {}).await[0].targets, ["code/"]);

    holder.kill().unwrap();
    holder.wait().unwrap();
    assert!(!client.finds(&secret, "locked") && owner.ok(ListPasses {}).await[0].paused);

    let (mut holder, _) = start(&["--json", "pass", "resume", &pass.id.to_string()]);
    assert!(client.finds(&secret, "") && !owner.ok(ListPasses {}).await[0].paused);
    owner.ok(RevokePass { pass: pass.id }).await;
    assert!(holder.wait().unwrap().success());
    assert!(!client.finds(&secret, "forbidden") && owner.ok(ListPasses {}).await.is_empty());
}
