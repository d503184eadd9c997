//! Calls that carry a passphrase or a key. WebKit copies each message into memory that outlasts a lock, so these
//! travel as age files, under a key pair that goes with the page.

use std::sync::{Mutex, MutexGuard, PoisonError};

use carrel_access::KeyPair;
use carrel_core::api::Handle;
use carrel_core::{App, Error, Sink};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::Value;

#[derive(Default)]
pub struct Sealing(Mutex<Option<KeyPair>>);

#[derive(Default, Deserialize)]
struct Opened {
    request: Value,
    reply_to: String,
}

impl Sealing {
    fn key_pair(&self) -> MutexGuard<'_, Option<KeyPair>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn public_key(&self) -> String {
        self.key_pair().get_or_insert_with(KeyPair::generate).public_key()
    }

    /// From here on, nothing opens what the page has sent so far.
    pub fn forget(&self) {
        *self.key_pair() = None;
    }

    /// Runs an operation on a sealed request. Core refuses one that does not open as malformed.
    pub async fn call(
        &self,
        app: &App,
        operation: &str,
        handle: Option<Handle>,
        file: &str,
        sink: Sink,
    ) -> Result<Value, Error> {
        let text = self.key_pair().as_ref().and_then(|key_pair| key_pair.decrypt(file));
        let Opened { request, reply_to } =
            text.and_then(|text| serde_json::from_str(text.expose_secret()).ok()).unwrap_or_default();
        let reply = app.dispatch(operation, handle, request, sink).await?;
        Ok(KeyPair::encrypt_for(&reply_to, &reply.to_string()).into())
    }
}
