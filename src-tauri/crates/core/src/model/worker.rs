//! The child process in which a session's models run. It ends with the session, and so does its prompt cache.

use std::sync::Arc;

use carrel_models::Worker;

use crate::base::error::Result;
use crate::session::{Call, Holds, Kept};

#[derive(Default)]
struct Child(Option<Arc<Worker>>);

impl Kept for Child {
    const HOLDS: Holds = Holds::Content;

    async fn close(&mut self) {
        if let Some(worker) = &self.0 {
            worker.shut_down().await;
        }
    }
}

pub(crate) async fn worker(call: &Call) -> Result<Arc<Worker>> {
    let mut child = call.session.hold::<Child>().await;
    // A session that has ended may be closed already, and would not end a new one.
    if call.session.ended.is_cancelled() {
        return Err(carrel_access::Error::Locked.into());
    }
    Ok(child.0.get_or_insert_with(|| Arc::new(Worker::new(call.config().program.clone()))).clone())
}
