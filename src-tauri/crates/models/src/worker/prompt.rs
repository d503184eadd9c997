//! Turns messages into a model's tokens, such that only the template can give a prompt structure.

use llama_cpp_2::{
    model::{LlamaChatMessage, LlamaChatTemplate, LlamaModel},
    token::LlamaToken,
    token_type::LlamaTokenAttr,
};

use super::tool_format::{ToolFormat, Toolbox, Turn};
use crate::{GgufFault, Message, added_tokens::AddedTokens, gguf::Templates};

pub(super) struct PromptFormat {
    template: LlamaChatTemplate,
    reply_opening: &'static str,
    added: AddedTokens,
    pub tools: Option<ToolFormat>,
}

impl PromptFormat {
    pub fn new(model: &LlamaModel, templates: &Templates) -> Result<Self, GgufFault> {
        // Turning off `parse_special` is not enough: llama.cpp parses user-defined tokens regardless.
        let special = LlamaTokenAttr::Control | LlamaTokenAttr::UserDefined | LlamaTokenAttr::Unknown;
        let vocab = model.vocab();
        let added = vocab
            .tokens()
            .filter(|&token| vocab.attr(token).intersects(special))
            .filter_map(|token| Some(vocab.text(token)?.to_str().ok()?.to_owned()));
        Ok(Self {
            template: LlamaChatTemplate::new(&templates.chat).map_err(|_| GgufFault::UnknownTemplate)?,
            reply_opening: reply_opening(&templates.chat),
            added: AddedTokens::new(added),
            tools: ToolFormat::of(&templates.tools, model.n_params()),
        })
    }

    /// The tokens that `text` takes inside a message.
    pub fn count(&self, model: &LlamaModel, text: &str) -> usize {
        model.vocab().tokenize(self.added.neutralise(text).as_bytes(), false, false).len()
    }

    pub fn turns(&self, messages: &[Message], toolbox: Option<&Toolbox>) -> Vec<Turn> {
        let mut turns =
            messages.iter().map(|message| (message.role.as_str(), self.added.neutralise(&message.text))).collect();
        if let Some((format, toolbox)) = self.tools.zip(toolbox) {
            format.write(toolbox, &self.added, &mut turns);
        }
        turns
    }

    pub fn tokenise(&self, model: &LlamaModel, turns: Vec<Turn>) -> Result<Vec<LlamaToken>, GgufFault> {
        let turns = turns
            .into_iter()
            .map(|(role, text)| LlamaChatMessage::new(role.to_owned(), text).expect("neutral text has no NUL"));
        let prompt = model
            .apply_chat_template(&self.template, &turns.collect::<Vec<_>>(), true)
            .map_err(|_| GgufFault::UnknownTemplate)?
            + self.reply_opening;
        let vocab = model.vocab();
        let mut tokens = vocab.tokenize(prompt.as_bytes(), false, true);
        if vocab.should_add_bos() && tokens.first() != Some(&vocab.bos()) {
            tokens.insert(0, vocab.bos());
        }
        Ok(tokens)
    }
}

/// Qwen3 and its kin think unless their reply opens with an empty thought. Their own template
/// writes one for `enable_thinking = false`, which llama.cpp's fixed formats leave out.
fn reply_opening(template: &str) -> &'static str {
    if template.contains("enable_thinking") && template.contains("<think>") { "<think>\n\n</think>\n\n" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_model_that_can_skip_thinking_is_told_to() {
        let plain = "{{ '<|im_start|>assistant\\n' }}";
        let switch = "{% if enable_thinking is false %}{{ '<think>\\n\\n</think>\\n\\n' }}{% endif %}";
        assert_eq!(reply_opening(&format!("{plain}{switch}")), "<think>\n\n</think>\n\n");
        assert_eq!(reply_opening(plain), "");
    }
}
