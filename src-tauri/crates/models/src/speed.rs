//! Times a chat model on a task of the size of a usual answer.

use std::time::Instant;

use tokio::sync::watch;

use crate::{Chat, Error, Message, Options, Partial, Role};

const RULE: &str = "You are a careful writer who uses plain words, short sentences and no headings. ";
/// Some 500 tokens, as instructions, evidence and question take.
const RULES: usize = 28;
const TASK: &str = "Write a long story about a lighthouse keeper.";

/// How fast a model answers.
#[derive(Clone, Copy, Debug)]
pub struct Speed {
    /// The wait for the first word, with the model loaded.
    pub first_word_seconds: f32,
    /// In English, from then on.
    pub words_per_second: f32,
}

impl Chat {
    /// Has the model write a few sentences.
    pub async fn measure(&self) -> Result<Speed, Error> {
        let said = |role, text: &str| Message { role, text: text.into() };
        let options = |max_tokens| Options { max_tokens, temperature: 0.0, aside: true };
        let shown = watch::Sender::<Partial>::default();
        // It brings the weights into memory.
        self.generate(&[said(Role::User, TASK)], options(4), &watch::Sender::default()).await?;

        let (messages, mut pieces) =
            ([said(Role::System, &RULE.repeat(RULES)), said(Role::User, TASK)], shown.subscribe());
        let started = Instant::now();
        let writing = async move { self.generate(&messages, options(64), &shown).await };
        let first_piece = async {
            _ = pieces.wait_for(|partial| !partial.text.is_empty()).await;
            started.elapsed()
        };
        let (reply, wait) = tokio::join!(writing, first_piece);
        let words = reply?.text.split_whitespace().skip(1).count();
        let seconds = (started.elapsed() - wait).as_secs_f32().max(f32::EPSILON);
        Ok(Speed { first_word_seconds: wait.as_secs_f32(), words_per_second: words as f32 / seconds })
    }
}
