//! What a server's replies and refusals teach about its model: how it counts, and how much it takes.

use std::sync::{Arc, Mutex, PoisonError};

use reqwest::Method;
use serde_json::json;

use super::{
    Server, Software,
    estimate::{Estimate, Rates},
    habits::Habits,
    messages::Signatures,
    probe, transport,
};
use crate::Error;

/// In a shorter prompt, the template's own tokens weigh too much.
const LEAST_TELLING_TOKENS: usize = 200;
const LEAST_CONTEXT_TOKENS: usize = 1024;

/// What stands before the size of the context in the complaints of OpenAI, vLLM, llama-server, Gemini, Anthropic, xAI
/// and LM Studio.
const BEFORE_A_LIMIT: [&str; 9] = [
    "context length is",
    "context length is only",
    "configured limit of",
    "context size",
    "tokens allowed",
    "tokens >",
    "prompt length is",
    "context length of",
    "context length of only",
];

/// For a server's tokeniser, which is so given none of the user's text. The first is of several languages, as English
/// alone would make the others seem shorter than they are.
const SAMPLES: [&str; 3] = [
    "The tenant shall pay the rent on the first day of each month. Either party may end this agreement by written \
     notice, unless Schedule B (Renewal) says otherwise. Der Mieter zahlt die Nebenkosten im Voraus, und jede Partei \
     kann den Vertrag schriftlich beenden. O inquilino paga o aluguel no primeiro dia, salvo acordo escrito.",
    "Арендатор вносит плату в первый день месяца. Любая из сторон вправе расторгнуть договор, письменно уведомив другую.",
    "承租人应在每月第一天支付租金，逾期按日计息。任何一方均可书面通知对方解除本合同。賃借人は毎月一日に家賃を支払うものとする。",
];

/// What has been learnt of one model on one server, for the questions that follow. It holds no text, and its clones
/// share it.
#[derive(Clone, Default)]
pub struct Lessons(Arc<Mutex<Learnt>>);

#[derive(Default)]
pub(super) struct Learnt {
    pub habits: Habits,
    rates: Rates,
    has_asked_tokeniser: bool,
    limit: Option<Limit>,
}

/// It holds only until the server reports, or the user chooses, another size.
#[derive(Clone, Copy)]
struct Limit {
    assumed: usize,
    found: usize,
}

/// What a server says beside its reply.
#[derive(Default)]
pub(super) struct Remarks {
    pub prompt_tokens: Option<usize>,
    /// The size that it named when it refused the prompt.
    pub context_tokens: Option<usize>,
    pub signatures: Signatures,
}

impl Lessons {
    pub(super) fn with<T>(&self, work: impl FnOnce(&mut Learnt) -> T) -> T {
        let mut learnt = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut learnt)
    }
}

impl Learnt {
    fn context_tokens(&self, assumed: usize) -> usize {
        self.limit.filter(|limit| limit.assumed == assumed).map_or(assumed, |limit| limit.found)
    }
}

impl Server {
    /// Whoever asks this is about to count, so the tokeniser is asked here too.
    pub(crate) async fn context_tokens(&self) -> Result<usize, Error> {
        let assumed = self.assumed_context().await?;
        if !self.lessons.with(|learnt| std::mem::replace(&mut learnt.has_asked_tokeniser, true)) {
            for sample in SAMPLES {
                let Some(tokens) = self.tokenise(sample).await else { break };
                self.lessons.with(|learnt| learnt.rates.learn(Estimate::of(sample), tokens));
            }
        }
        Ok(self.lessons.with(|learnt| learnt.context_tokens(assumed)))
    }

    pub(crate) fn count_tokens(&self, texts: &[String]) -> Vec<usize> {
        let rates = self.lessons.with(|learnt| learnt.rates);
        texts.iter().map(|text| rates.tokens(Estimate::of(text))).collect()
    }

    /// A server without a tokeniser, or whose tokeniser fails, can still chat.
    async fn tokenise(&self, text: &str) -> Option<usize> {
        let body = match self.identify().await.ok()?.0 {
            Software::LlamaServer => json!({ "model": self.model, "content": text }),
            Software::Vllm => json!({ "model": self.model, "prompt": text, "add_special_tokens": false }),
            Software::Ollama | Software::LmStudio | Software::Other => return None,
        };
        let request = self.request(Method::POST, "../tokenize").await.ok()?.json(&body).timeout(probe::TIMEOUT);
        let response = transport::send(request).await.ok()?.ok()?;
        let bytes = transport::body(response).await.ok()?;
        transport::parse(&bytes).ok()?["tokens"].as_array().map(Vec::len)
    }

    pub(super) fn note_count(&self, prompt: Estimate, tokens: usize) {
        if tokens >= LEAST_TELLING_TOKENS {
            self.lessons.with(|learnt| learnt.rates.learn(prompt, tokens));
        }
    }

    /// A prompt was refused for its length. One that is fitted after this is shorter.
    pub(super) async fn note_overflow(
        &self,
        prompt: Estimate,
        reply_tokens: usize,
        named: Option<usize>,
    ) -> Result<(), Error> {
        let assumed = self.assumed_context().await?;
        // Ollama has the context that it was told to have.
        let named = if self.identify().await?.0 == Software::Ollama { Some(assumed) } else { named };
        self.lessons.with(|learnt| {
            let context = learnt.context_tokens(assumed);
            let found = match named {
                // The context is as large as it was taken to be, so the count was too low.
                Some(named) if named >= context => return learnt.rates.raise(),
                Some(named) => named,
                None => ((learnt.rates.tokens(prompt) + reply_tokens).min(context) * 2 / 3).max(LEAST_CONTEXT_TOKENS),
            };
            learnt.limit = Some(Limit { assumed, found: found.min(context) });
        });
        Ok(())
    }
}

/// The size of the context, if a complaint names it.
pub(super) fn named_context(complaint: &str) -> Option<usize> {
    let complaint = complaint.to_lowercase().replace("\\u003e", ">");
    BEFORE_A_LIMIT.iter().find_map(|phrase| {
        let after = complaint.split_once(phrase)?.1.trim_start_matches([' ', '(']);
        let figure = after.chars().take_while(|character| character.is_ascii_digit() || *character == ',');
        let digits: String = figure.filter(char::is_ascii_digit).collect();
        digits.parse::<usize>().ok().filter(|&tokens| tokens >= 256)
    })
}
