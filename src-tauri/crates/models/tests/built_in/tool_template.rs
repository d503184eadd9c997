//! Makes `starter` a model that is offered tools. The benchmark uses this too.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

/// ChatML, with calls and results as Qwen has them.
const TEMPLATE: &str = r#"{% if tools %}<|im_start|>system
<tools>{{ tools | tojson }}</tools><|im_end|>
{% endif %}{% for message in messages %}<|im_start|>{{ 'user' if message.role == 'tool' else message.role }}
{% if message.role == 'tool' %}<tool_response>
{{ message.content }}
</tool_response>{% else %}{{ message.content }}{% endif %}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"#;

/// A copy of a model with [`TEMPLATE`] in place of its own.
pub fn with_tool_template(model: &Path, folder: &Path) -> PathBuf {
    const KEY: &[u8] = b"tokenizer.chat_template";
    let (mut input, mut head) = (File::open(model).unwrap(), vec![0; 8 << 20]);
    input.read_exact(&mut head).unwrap();
    // The key is followed by the value's type in four bytes and its length in eight.
    let at = head.windows(KEY.len()).position(|bytes| bytes == KEY).unwrap() + KEY.len() + 4;
    let old = u64::from_le_bytes(*head[at..].first_chunk().unwrap()) as usize;
    // The weights stay aligned if the header grows by a multiple of 32 bytes.
    let padding = (old + 1024 - TEMPLATE.len() - "{##}".len()) % 32;
    let template = format!("{{#{}#}}{TEMPLATE}", " ".repeat(padding));
    head.splice(at..at + 8 + old, (template.len() as u64).to_le_bytes().into_iter().chain(template.bytes()));

    let path = folder.join("tools.gguf");
    let mut output = File::create(&path).unwrap();
    output.write_all(&head).unwrap();
    io::copy(&mut input, &mut output).unwrap();
    path
}
