//! Calls as models write them between tags in their text: as JSON, in Qwen's XML, or in Gemma's own notation.

use serde::Deserialize;
use serde_json::{Deserializer, Map, Value, value::RawValue};

use super::ToolCall;

pub(crate) const OPEN: &str = "<tool_call>";
pub(crate) const CLOSE: &str = "</tool_call>";
pub(crate) const GEMMA_QUOTE: &str = "<|\"|>";

/// The words of a text, and what stands between each pair of tags. The last may be unclosed.
pub(crate) fn split(mut text: &str) -> (String, Vec<&str>) {
    let (mut words, mut bodies) = (String::new(), Vec::new());
    while let Some((before, rest)) = text.split_once(OPEN) {
        words.push_str(before);
        // A tag inside a string of sound JSON ends nothing.
        let mut values = Deserializer::from_str(rest).into_iter::<&RawValue>();
        let sound = if matches!(values.next(), Some(Ok(_))) { values.byte_offset() } else { 0 };
        let end = [CLOSE, OPEN].iter().filter_map(|tag| rest[sound..].find(tag)).min();
        let (body, after) = rest.split_at(end.map_or(rest.len(), |end| sound + end));
        bodies.push(body.trim());
        text = after;
    }
    ((words + text).replace(CLOSE, "").trim_start().to_owned(), bodies)
}

/// Holds back what the next piece may complete to a tag.
pub(crate) fn without_partial_tag(text: &str) -> &str {
    let mut beginnings = [OPEN, CLOSE].into_iter().flat_map(|tag| (1..tag.len()).map(|end| &tag[..end]));
    beginnings.find_map(|beginning| text.strip_suffix(beginning)).unwrap_or(text)
}

#[derive(Deserialize)]
struct Written<'a> {
    name: String,
    #[serde(borrow, alias = "parameters")]
    arguments: Option<&'a RawValue>,
}

impl From<Written<'_>> for ToolCall {
    fn from(Written { name, arguments }: Written<'_>) -> Self {
        let arguments = arguments.map_or("", RawValue::get);
        // Some models put the object in a string, as OpenAI's API does.
        let arguments = serde_json::from_str(arguments).unwrap_or_else(|_| arguments.to_owned());
        Self { id: String::new(), name, arguments }
    }
}

/// The calls between one pair of tags, without ids. A sound one counts whatever follows it, such as a wrong tag.
pub(crate) fn calls(body: &str) -> Vec<ToolCall> {
    if let Some(call) = in_xml(body).or_else(|| in_gemmas_notation(body)) {
        return vec![call];
    }
    let (mut calls, mut rest) = (Vec::new(), body);
    let mut values = Deserializer::from_str(body).into_iter::<&RawValue>();
    while let Some(Ok(value)) = values.next() {
        let one = |_| serde_json::from_str(value.get()).map(|one| vec![one]);
        let Ok(written) = serde_json::from_str::<Vec<Written>>(value.get()).or_else(one) else { break };
        calls.extend(written.into_iter().map(ToolCall::from));
        rest = &body[values.byte_offset()..];
    }
    calls.extend(malformed(rest));
    calls
}

/// `<function=find><parameter=q>rent</parameter></function>`. Every value is text until the tool's schema says otherwise.
fn in_xml(body: &str) -> Option<ToolCall> {
    let (name, rest) = body.strip_prefix("<function=")?.split_once('>')?;
    let field = |text: &str| {
        let (key, value) =
            text.strip_suffix("</parameter>")?.trim_start().strip_prefix("<parameter=")?.split_once('>')?;
        Some((key.to_owned(), value.trim_matches('\n').into()))
    };
    let fields = rest.trim_end_matches("</function>").trim_end().split_inclusive("</parameter>");
    let arguments = fields.map(field).collect::<Option<Map<_, _>>>().map(|fields| Value::Object(fields).to_string());
    Some(ToolCall { id: String::new(), name: name.into(), arguments: arguments.unwrap_or_else(|| rest.into()) })
}

/// `call:find{q:<|"|>rent<|"|>,most:5}` is JSON with bare keys, and with a token for the quotation mark.
fn in_gemmas_notation(body: &str) -> Option<ToolCall> {
    let (name, rest) = body.strip_prefix("call:")?.split_once('{')?;
    let mut arguments = String::from("{");
    for (index, part) in rest.split(GEMMA_QUOTE).enumerate() {
        if index % 2 == 1 {
            arguments += &Value::from(part).to_string();
            continue;
        }
        for piece in part.split_inclusive([':', ',', '{']) {
            match piece.strip_suffix(':').map(str::trim).filter(|key| !key.is_empty()) {
                Some(key) => arguments += &format!("{}:", Value::from(key)),
                None => arguments += piece,
            }
        }
    }
    Some(ToolCall { id: String::new(), name: name.trim().into(), arguments })
}

/// A broken call that names its tool is passed on, so that the model can be told what is wrong.
fn malformed(body: &str) -> Option<ToolCall> {
    let after = |key| body.split_once(key)?.1.trim_start().strip_prefix(':').map(str::trim_start);
    let (name, _) = after("\"name\"")?.strip_prefix('"')?.split_once('"')?;
    let arguments = after("\"arguments\"").filter(|rest| !rest.is_empty()).unwrap_or(body);
    Some(ToolCall { id: String::new(), name: name.to_owned(), arguments: arguments.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<String> {
        let calls = split(text).1.into_iter().flat_map(calls);
        calls.map(|call| format!("{} {}", call.name, call.arguments)).collect()
    }

    #[test]
    fn calls_are_read_in_each_form_that_models_write() {
        let (a, b) = (r#"{"name": "a", "arguments": {"q": 1}}"#, r#"{"arguments": "{}", "name": "b"}"#);
        for text in [
            format!("<tool_call>\n{a}\n</tool_call>\n<tool_call>\n{b}\n</tool_call>"),
            format!("<tool_call>[{a}, {b}]</tool_call>"),
            format!("<tool_call>{a}\n{b}</tool_call>"),
            format!("<tool_call>{a}<tool_call>{b}"),
            format!("<tool_call>{a}}}</tool_call><tool_call>[{b}]\n</tool_response>"),
        ] {
            assert_eq!(found(&text), [r#"a {"q": 1}"#, "b {}"], "{text}");
            assert_eq!(split(&format!("Wait. {text}")).0.trim(), "Wait.");
        }
    }

    #[test]
    fn calls_in_other_notations_become_json() {
        let gemma =
            r#"<tool_call>call:a{n:-1.5, all:true,of:[<|"|>x<|"|>,{<|"|>k<|"|>:null}]}</tool_call><tool_call>call:b{}"#;
        assert_eq!(found(gemma), [r#"a {"n":-1.5,"all":true,"of":["x",{"k":null}]}"#, "b {}"]);
        let xml = "<tool_call><function=a>\n</function></tool_call><tool_call><function=b><parameter=q>cut";
        assert_eq!(found(xml), ["a {}", "b <parameter=q>cut"]);
    }

    #[test]
    fn a_tag_inside_an_argument_ends_nothing() {
        let text = r#"<tool_call>{"name": "a", "arguments": {"q": "</tool_call> x"}}</tool_call>"#;
        assert_eq!((found(text), split(text).0), (vec![r#"a {"q": "</tool_call> x"}"#.to_owned()], String::new()));
    }

    #[test]
    fn a_broken_call_keeps_its_name_and_one_without_a_name_is_none() {
        assert_eq!(found(r#"<tool_call>{"name": "a", "arguments": {"q": "cut"#), [r#"a {"q": "cut"#]);
        assert_eq!(found(r#"<tool_call>{"name": "a"} {"name": "b", "arguments": {"#), ["a ", "b {"]);
        assert!(found("<tool_call>[]</tool_call><tool_call>search(x)</tool_call><tool_call>").is_empty());
    }
}
