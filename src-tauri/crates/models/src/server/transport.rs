//! Sends a request to a server, waits a little for one that is busy, and names the cause of a refusal.

use std::time::{Duration, SystemTime};

use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt};
use reqwest::{RequestBuilder, Response, header::HeaderMap};

use crate::{ConnectionFault, Error, ServerFault};

/// Each token costs some 250 bytes of framing.
const MAX_BODY_BYTES: usize = 32 << 20;

/// The waits before each new try, for a busy server that names none.
const WAITS: [Duration; 3] = [Duration::from_millis(500), Duration::from_secs(1), Duration::from_secs(2)];

/// Someone is watching an empty answer meanwhile.
const MOST_WAITING: Duration = Duration::from_secs(30);

/// How servers say that a prompt is too long.
const OF_CONTEXT: [&str; 7] = [
    "context length",
    "context size",
    "context window",
    "context limit",
    "prompt is too long",
    "maximum prompt length",
    "maximum number of tokens allowed",
];

/// A response with a status other than success. It has no `Debug`, as its words can quote the prompt.
pub(super) struct Refusal {
    status: u16,
    pub cause: ServerFault,
    pub words: String,
}

impl From<Refusal> for Error {
    fn from(Refusal { status, cause, .. }: Refusal) -> Self {
        Self::ServerStatus { status, cause }
    }
}

/// Only a request that was turned away is sent again, never one whose reply has begun.
pub(super) async fn send(request: RequestBuilder) -> Result<Result<Response, Refusal>, Error> {
    let (mut waits, mut waited) = (WAITS.into_iter(), Duration::ZERO);
    loop {
        let attempt = request.try_clone().expect("no body is a stream").send().await;
        let response = attempt.map_err(|error| Error::ServerConnection((&error).into()))?;
        if response.status().is_success() {
            return Ok(Ok(response));
        }
        let (status, asked) = (response.status().as_u16(), asked_wait(response.headers()));
        let words = String::from_utf8_lossy(&body(response).await.unwrap_or_default()).into_owned();
        let refusal = Refusal { status, cause: diagnose(Some(status), &words), words };
        if refusal.cause != ServerFault::Busy {
            return Ok(Err(refusal));
        }
        let wait = waits.next().map(|usual| asked.unwrap_or(usual));
        let Some(wait) = wait.filter(|&wait| waited.saturating_add(wait) <= MOST_WAITING) else {
            return Err(asked.filter(|wait| !wait.is_zero()).map_or(refusal.into(), Error::ServerWait));
        };
        tokio::time::sleep(wait).await;
        waited += wait;
    }
}

/// `Retry-After` holds seconds or a date. OpenAI and Azure also send milliseconds.
fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    let number =
        |name, per_second: f64| Duration::try_from_secs_f64(text(name)?.parse::<f64>().ok()? / per_second).ok();
    number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(|| {
        let date = httpdate::parse_http_date(text("retry-after")?).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    })
}

pub(super) async fn body(response: Response) -> Result<Vec<u8>, Error> {
    chunks(response).map_ok(Vec::from).try_concat().await
}

pub(super) fn chunks(response: Response) -> impl Stream<Item = Result<Bytes, Error>> {
    let mut total = 0;
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|error| match ConnectionFault::from(&error) {
            fault @ ConnectionFault::TimedOut => Error::ServerConnection(fault),
            _ => Error::ServerCutOff,
        })?;
        total += chunk.len();
        if total > MAX_BODY_BYTES { Err(Error::EndlessReply) } else { Ok(chunk) }
    })
}

/// One object of a reply, unless it is broken or reports a failure.
pub(super) fn parse(json: &[u8]) -> Result<serde_json::Value, Error> {
    let object: serde_json::Value = serde_json::from_slice(json)
        .map_err(|error| if error.is_eof() { Error::ServerCutOff } else { Error::ServerFormat })?;
    if !object["error"].is_null() || object["object"] == "error" {
        return Err(Error::ServerStopped(diagnose(None, &object.to_string())));
    }
    Ok(object)
}

/// Names the cause of a complaint, whose words go no further.
pub(super) fn diagnose(status: Option<u16>, complaint: &str) -> ServerFault {
    let complaint = complaint.to_lowercase().replace('_', " ");
    let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| complaint.contains(phrase));
    match status {
        Some(300..=399) => ServerFault::Redirect,
        Some(401 | 403) => ServerFault::Key,
        Some(402) => ServerFault::Quota,
        // OpenRouter and llama-server turn tools down with a status that says something else.
        Some(404 | 500) if mentions(&["support tool use", "requires --jinja"]) => ServerFault::Rejected,
        Some(404 | 405) => ServerFault::NotFound,
        Some(413) => ServerFault::Context,
        // OpenAI gives this the status of a rate limit, but no wait helps.
        _ if mentions(&["insufficient quota"]) => ServerFault::Quota,
        Some(429 | 503 | 529) => ServerFault::Busy,
        _ if mentions(&OF_CONTEXT) => ServerFault::Context,
        _ if mentions(&["out of memory", "more system memory", "insufficient system resources"]) => ServerFault::Memory,
        _ if mentions(&["model not found", "no models loaded"]) => ServerFault::NotFound,
        _ if mentions(&["content filter"]) => ServerFault::Filtered,
        None if mentions(&["rate limit", "overloaded"]) => ServerFault::Busy,
        Some(400..=499) => ServerFault::Rejected,
        _ => ServerFault::Failed,
    }
}
