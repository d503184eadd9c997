//! How a program reaches the session that holds its pass: a local socket in a folder that only this OS user can
//! enter. Each connection carries one line of JSON each way.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use carrel_access::sql;
use carrel_models::ToolSpec;
use carrel_words::{Words, words};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::sync::{mpsc, oneshot};
use uuid::Uuid;

use super::marker;
use crate::answer::tools;
use crate::base::api::{Code, Event, PassId, Secret, Tool};
use crate::base::error::{Error, Fault, Result};
use crate::base::{Config, Sink};
use crate::session::{Call, Host, Session};

#[cfg(unix)]
use std::os::unix::net::{UnixListener, UnixStream};

#[cfg(windows)]
use uds_windows::{UnixListener, UnixStream};

const PREFIX: &str = "carrel-pass-";
const LONGEST_REQUEST: u64 = 256 << 10;
/// How long a program that has connected may take to ask, or to read its reply.
const PATIENCE: Duration = Duration::from_secs(10);

/// The pass's id, which says where to connect, and 244 random bits.
#[derive(Serialize, Deserialize)]
pub(super) struct Token(Secret);

impl Token {
    pub(super) fn new(pass: PassId) -> Self {
        Self(Secret(
            format!("{PREFIX}{}-{}{}", pass.0.simple(), Uuid::new_v4().simple(), Uuid::new_v4().simple()).into(),
        ))
    }

    pub(super) fn hash(&self) -> Vec<u8> {
        Sha256::digest(self.0.0.expose_secret().trim()).to_vec()
    }

    pub(super) fn into_secret(self) -> Secret {
        self.0
    }

    fn pass(&self) -> Option<PassId> {
        self.0.0.expose_secret().trim().strip_prefix(PREFIX)?.split_once('-')?.0.parse().ok()
    }
}

#[derive(Serialize, Deserialize)]
struct Request {
    token: Token,
    tool: String,
    arguments: Value,
}

type Reply = Result<Value, (Code, Words)>;

/// False for a pass that waits for its issuer to unlock.
pub(super) fn is_served(home: &Path, pass: PassId) -> bool {
    UnixStream::connect(marker::socket(home, pass)).is_ok()
}

/// A pass's socket, which goes when this is dropped.
pub(super) struct Listener {
    path: PathBuf,
    requests: mpsc::Receiver<(Request, oneshot::Sender<Reply>)>,
    _claim: File,
}

impl Listener {
    /// `None` while another session serves the pass.
    pub(super) fn claim(home: &Path, pass: PassId) -> io::Result<Option<Self>> {
        let Some(claim) = marker::claim(home, pass)? else { return Ok(None) };
        let (path, (sender, requests)) = (marker::socket(home, pass), mpsc::channel(1));
        // A process that was killed has left its socket.
        let _ = std::fs::remove_file(&path);
        let listener = UnixListener::bind(&path)?;
        // Windows has these sockets too, but the async runtime does not offer them there.
        std::thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !sender.is_closed()).flatten() {
                let sender = sender.clone();
                std::thread::spawn(move || relay(&stream, &sender));
            }
        });
        Ok(Some(Self { path, requests, _claim: claim }))
    }

    /// Returns when the session is shut out. That request gets no reply, and `ending` is done before its program finds so.
    pub(super) async fn serve(mut self, host: &Arc<Host>, session: &Arc<Session>, ending: impl Future<Output = ()>) {
        while let Some((request, reply)) = self.requests.recv().await {
            let result = answer(host, session, &request).await.map_err(|fault| (fault.code(), fault.words()));
            if matches!(result, Err((Code::Locked, _))) {
                return ending.await;
            }
            let _ = reply.send(result);
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.requests.close();
        // Wakes the thread that waits for a connection.
        let _ = UnixStream::connect(&self.path);
        let _ = std::fs::remove_file(&self.path);
    }
}

fn relay(mut stream: &UnixStream, requests: &mpsc::Sender<(Request, oneshot::Sender<Reply>)>) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let (mut line, (sender, reply)) = (String::new(), oneshot::channel());
    BufReader::new(stream.take(LONGEST_REQUEST)).read_line(&mut line)?;
    requests.blocking_send((serde_json::from_str(&line)?, sender)).map_err(|_| io::ErrorKind::BrokenPipe)?;
    stream.write_all(format!("{}\n", json!(reply.blocking_recv().map_err(io::Error::other)?)).as_bytes())
}

async fn answer(host: &Arc<Host>, session: &Arc<Session>, request: &Request) -> Result<Value> {
    let tool = tools::FOR_A_PROGRAM.into_iter().find(|tool| tool.spec().name == request.tool);
    let mut is_first = true;
    loop {
        let call = Call::new(host, session.clone(), tool.map_or("tool_unknown", Tool::operation), Sink::default());
        let work = async {
            admit(&call, &request.token, is_first).await?;
            tools::run(&call, tool, &request.arguments.to_string(), None).await
        };
        let findings = call.perform(Box::pin(work)).await?;
        if !call.is_overtaken() {
            return Ok(json!({ "results": Vec::from_iter(findings.into_iter().map(|finding| finding.shown)) }));
        }
        is_first = false;
    }
}

/// Checks the token, and that the pass still reaches something. A use that is admitted is counted.
async fn admit(call: &Call, token: &Token, counts: bool) -> Result<()> {
    let sql = sql!("UPDATE passes SET uses = uses + ?, used_at = (SELECT now FROM me)
               WHERE id = (SELECT pass FROM me) AND token_hash = ? AND (
                   EXISTS (SELECT 1 FROM passed p CROSS JOIN folders f ON f.id = p.id WHERE f.right_level >= min(action, {read}))
                   OR EXISTS (SELECT 1 FROM documents d WHERE d.state <> 'deleted' AND d.level >= min(action, {read})))");
    let mut scope = call.session.gate.write().await?;
    if scope.query(sql).bind(counts).bind(token.hash()).run().await? == 0 {
        return Err(Fault::NoPass);
    }
    scope.commit().await?;
    call.announce(Event::Passes { workspace: call.session.workspace });
    Ok(())
}

/// The name, description and JSON schema of each tool that a program can use.
pub fn program_tools() -> Vec<ToolSpec> {
    tools::FOR_A_PROGRAM.map(Tool::spec).into()
}

/// Has a session of the member who issued `token` run a tool. The calling process needs no key.
pub async fn use_pass(config: &Config, token: &Secret, tool: &str, arguments: Value) -> Result<Value, Error> {
    let request = Request { token: Token(token.clone()), tool: tool.into(), arguments };
    let pass = request.token.pass().ok_or(Fault::NoPass)?;
    let path = marker::socket(&config.home, pass);
    let line = format!("{}\n", json!(request));
    if line.len() as u64 > LONGEST_REQUEST {
        return Err(Fault::Invalid(words!(
            general.too_many_bytes,
            what = words!(noun.request),
            size = line.len(),
            limit = LONGEST_REQUEST as usize
        ))
        .into());
    }
    let exchange = move || -> io::Result<Reply> {
        let mut stream = UnixStream::connect(path)?;
        stream.write_all(line.as_bytes())?;
        Ok(serde_json::from_reader(BufReader::new(stream))?)
    };
    let unserved = |_| if marker::stands(&config.home, pass) { Fault::PassPaused } else { Fault::NoPass };
    let reply = tokio::task::spawn_blocking(exchange).await.map_err(Fault::from)?.map_err(unserved)?;
    Ok(reply.map_err(|(code, words)| Fault::Relayed { code, words })?)
}
