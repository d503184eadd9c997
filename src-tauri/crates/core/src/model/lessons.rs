//! What a session has learnt of its model server.

use carrel_models::{Lessons, Server};

use crate::session::{Call, Holds, Kept};

#[derive(Default)]
struct Known {
    /// The address and the model.
    of: (String, String),
    lessons: Lessons,
}

impl Kept for Known {
    const HOLDS: Holds = Holds::Content;
}

/// Gives a server what earlier questions to the same model have taught.
pub(super) async fn recall(call: &Call, server: Server) -> Server {
    let (mut known, of) = (call.session.hold::<Known>().await, (server.url().to_owned(), server.model().to_owned()));
    if known.of != of {
        *known = Known { of, lessons: Lessons::default() };
    }
    server.with_lessons(known.lessons.clone())
}
