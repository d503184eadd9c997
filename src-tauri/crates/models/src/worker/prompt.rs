//! Turns messages into a model's tokens.

use llama_cpp_2::{model::LlamaModel, token::LlamaToken, token_type::LlamaTokenAttr};

use crate::{
    GgufFault, Message,
    added_tokens::AddedTokens,
    template::{Template, Toolbox},
};

pub(super) struct PromptFormat {
    pub template: Template,
    added: AddedTokens,
}

impl PromptFormat {
    pub fn new(model: &LlamaModel, mut template: Template) -> Self {
        // Turning off `parse_special` is not enough: llama.cpp parses user-defined tokens regardless.
        let special = LlamaTokenAttr::Control | LlamaTokenAttr::UserDefined | LlamaTokenAttr::Unknown;
        let vocab = model.vocab();
        // A vocabulary that lacks a token gives a negative number for it.
        let text = |token: LlamaToken| (token.0 >= 0).then(|| vocab.text(token)?.to_str().ok()).flatten();
        template.set_ends(text(vocab.bos()).unwrap_or_default(), text(vocab.eos()).unwrap_or_default());
        let added = vocab.tokens().filter(|&token| vocab.attr(token).intersects(special)).filter_map(text);
        Self { template, added: AddedTokens::new(added.map(str::to_owned)) }
    }

    /// The tokens that `text` takes inside a message.
    pub fn count(&self, model: &LlamaModel, text: &str) -> usize {
        model.vocab().tokenize(self.added.neutralise(text).as_bytes(), false, false).len()
    }

    pub fn render(&self, messages: &[Message], toolbox: Option<&Toolbox>) -> Result<String, GgufFault> {
        self.template.render(messages, toolbox, &self.added)
    }
}

pub(super) fn tokenise(model: &LlamaModel, prompt: &str) -> Vec<LlamaToken> {
    let vocab = model.vocab();
    let mut tokens = vocab.tokenize(prompt.as_bytes(), false, true);
    if vocab.should_add_bos() && tokens.first() != Some(&vocab.bos()) {
        tokens.insert(0, vocab.bos());
    }
    tokens
}
