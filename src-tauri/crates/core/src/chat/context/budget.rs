//! How a model's context is shared out, in its own tokens.

use crate::base::error::Result;
use crate::model::Model;

/// The chat template's own tokens around a message, or a label's before a text, generously.
const TOKENS_AROUND_TEXT: usize = 8;

/// A model, with the most tokens that each part of its prompt may take.
pub(crate) struct Budget {
    pub model: Model,
    /// Small models copy the passages when they are told to cite, so they get one plain instruction. They also run on
    /// slow processors, where the prompt's length decides the wait.
    pub terse: bool,
    pub context: usize,
    pub answer: usize,
    /// The turns that no summary covers. Past this, the older ones are summarised.
    pub turns: usize,
    pub summary: usize,
    pub memories: usize,
    /// The text that one prompt gets when a long one is read in pieces.
    pub piece: usize,
    /// A prompt that is carried on from turn to turn.
    pub carried: usize,
}

impl Budget {
    pub(crate) async fn of(model: Model) -> Result<Self> {
        let context = model.chat.context_tokens().await?;
        let terse = model.is_small();
        let most = |small: usize, large: usize, share: usize| (if terse { small } else { large }).min(share);
        let answer = most(512, 8192, context / 4);
        Ok(Self {
            model,
            terse,
            context,
            answer,
            turns: most(640, 12_000, context / 4),
            summary: most(160, 800, context / 10),
            memories: most(256, 2000, context / 10),
            piece: most(1200, 12_000, context / 2),
            carried: most(2400, usize::MAX, context - answer),
        })
    }

    /// The most that a prompt may take.
    pub(crate) fn limit(&self) -> usize {
        self.context - self.answer
    }

    /// What each text takes in a prompt.
    pub(crate) async fn sizes(&self, texts: &[impl ToString]) -> Result<Vec<usize>> {
        let texts: Vec<String> = texts.iter().map(ToString::to_string).collect();
        Ok(self.model.chat.count_tokens(&texts).await?.into_iter().map(|tokens| tokens + TOKENS_AROUND_TEXT).collect())
    }

    pub(crate) async fn size(&self, text: &str) -> Result<usize> {
        Ok(self.sizes(&[text]).await?[0])
    }

    /// Joins texts, in order, into as few pieces as it can with at most `room` tokens each. A longer text is cut.
    pub(crate) async fn pieces(&self, texts: &[String], room: usize) -> Result<Vec<String>> {
        let sizes = self.sizes(texts).await?;
        let mut waiting: Vec<(&str, usize)> = texts.iter().map(String::as_str).zip(sizes).rev().collect();
        let (mut pieces, mut left) = (Vec::<String>::new(), 0);
        while let Some((text, size)) = waiting.pop() {
            let middle = text.floor_char_boundary(text.len() / 2);
            if size > room && middle > 0 {
                let cut = text[..middle].rfind(['\n', ' ']).filter(|space| *space > middle / 2).unwrap_or(middle);
                let halves = [&text[cut..], &text[..cut]];
                waiting.extend(halves.into_iter().zip(self.sizes(&halves).await?));
                continue;
            }
            match pieces.last_mut().filter(|_| size <= left) {
                Some(piece) => piece.extend(["\n\n", text]),
                None => {
                    pieces.push(text.into());
                    left = room;
                }
            }
            left = left.saturating_sub(size);
        }
        Ok(pieces)
    }
}
