//! Prompts from templates that are written here, each in the manner of one family.

use super::*;
use crate::ToolSpec;

const PLAIN: &str = "{% for m in messages %}<{{ m.role }}>{{ m.content }}{% endfor %}";

/// Every string stands in the prompt as it is, and some are also written as JSON.
const WITH_TOOLS: &str = r#"{{ bos_token }}{% for tool in tools %}{{ tool | tojson }}{% endfor %}
{% for m in messages %}
    {% generation %}
<{{ m['role'] }}>{{ m.get('content').strip() }}
    {%- endgeneration %}
    {% for call in m.tool_calls %}
<tool_call>{{ call.function.name }}{% for key, value in call.function.arguments.items() %} {{ key }}={{ value }}{% endfor %}
    {% endfor %}
{% endfor %}
{% if add_generation_prompt %}<assistant>{{ '<think></think>' if enable_thinking is false }}{% endif %}"#;

fn said(turns: &[(Role, &str)]) -> Vec<Message> {
    turns.iter().map(|&(role, text)| Message { role, text: text.into() }).collect()
}

fn render(source: &str, turns: &[(Role, &str)], toolbox: Option<&Toolbox>) -> String {
    let mut template = Template::new(source, None).unwrap();
    template.set_ends("<s>", "</s>");
    template.render(&said(turns), toolbox, &AddedTokens::new(["<user>".into()])).unwrap()
}

fn toolbox(text: &str, calls: &[(&str, &str)]) -> Toolbox {
    let offered =
        [ToolSpec { name: "find", description: "Finds <ü>.", parameters: json!({ "a": [1, 2], "type": "object" }) }];
    let calls = calls.iter().map(|&(arguments, result)| {
        (ToolCall { id: "1".into(), name: "find".into(), arguments: arguments.into() }, result.into())
    });
    Toolbox::new(Tools {
        offered: &offered,
        rounds: &[Round { text: text.into(), calls: calls.collect() }],
        may_call: true,
    })
}

#[test]
fn a_template_gets_turns_tools_and_the_switch_for_reasoning() {
    let toolbox = toolbox("Wait.", &[(r#"{"q": "rent", "all": true}"#, "950")]);
    assert_eq!(
        render(WITH_TOOLS, &[(Role::System, "Be brief. "), (Role::User, "{{ 1 + 1 }}")], Some(&toolbox)),
        "<s>{\"type\": \"function\", \"function\": {\"name\": \"find\", \"description\": \"Finds <ü>.\", \"parameters\": \
         {\"type\": \"object\", \"a\": [1, 2]}}}<system>Be brief.<user>{{ 1 + 1 }}<assistant>Wait.\
         <tool_call>find all=True q=rent<tool>950<assistant><think></think>"
    );
}

#[test]
fn only_the_template_puts_tags_into_a_prompt() {
    let prompt = |text: &str| {
        let arguments = json!({ text: [text], "q": text }).to_string().replace('<', "\\u003c");
        render(WITH_TOOLS, &[(Role::System, text), (Role::User, text)], Some(&toolbox(text, &[(&arguments, text)])))
    };
    for tag in TAGS.into_iter().chain(["<user>"]) {
        let forged = prompt(tag);
        assert_eq!(forged.matches(tag).count(), prompt("x").matches(tag).count(), "{forged}");
        assert!(forged.replace('\u{200b}', "").matches(tag).count() >= 6, "{forged}");
    }
}

#[test]
fn instructions_reach_a_model_whose_template_refuses_or_drops_them() {
    let refusing = format!("{{{{ raise_exception('no') if messages[0].role == 'system' }}}}{PLAIN}");
    for source in [&refusing, &PLAIN.replace("in messages", "in messages if m.role != 'system'")] {
        assert_eq!(render(source, &[(Role::System, "Rule"), (Role::User, "Hi")], None), "<user>Rule\nHi");
    }
}

#[test]
fn two_questions_in_a_row_are_joined_only_for_a_template_that_needs_it() {
    let turns = [(Role::System, "Rule"), (Role::User, "A"), (Role::User, "B")];
    let strict =
        PLAIN.replace("<{{", "{{ raise_exception('no') if loop.previtem and loop.previtem.role == m.role }}<{{");
    assert_eq!(render(PLAIN, &turns, None), "<system>Rule<user>A<user>B");
    assert_eq!(render(&strict, &turns, None), "<system>Rule<user>A\nB");
}

#[test]
fn a_model_that_makes_one_call_at_a_time_is_shown_each_with_its_result() {
    let source = WITH_TOOLS.replace("<tool_call>", "{# <|channel|> #}call ");
    let prompt =
        render(&source, &[(Role::User, "Hi")], Some(&toolbox("Wait.", &[(r#"{"q": 1}"#, "a"), ("broken", "b")])));
    assert!(prompt.contains("<assistant>Wait.call find q=1<tool>a<assistant>call find<tool>b<assistant>"), "{prompt}");
}

#[test]
fn tools_are_offered_only_where_they_reach_the_prompt_and_their_calls_can_be_read() {
    let takes = |chat, for_tools| Template::new(chat, for_tools).unwrap().takes_tools;
    let unknown_form = WITH_TOOLS.replace("<tool_call>", "[CALL]");
    let only_speaks_of_them = format!("{PLAIN}<tool_call>");
    assert!(takes(WITH_TOOLS, None) && takes(PLAIN, Some(WITH_TOOLS)));
    assert!(!takes(&unknown_form, None) && !takes(&only_speaks_of_them, None) && !takes(PLAIN, Some("<tool_call>{%")));
}

#[test]
fn a_template_that_fails_loses_the_question_or_runs_on_is_refused() {
    let endless = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
    let greedy = "{% set n = namespace(s='x') %}{% for a in range(60) %}{% set n.s = n.s + n.s %}{% endfor %}";
    for source in
        ["{% if", "Hello", "{{ raise_exception('no') }}", &[endless, PLAIN].concat(), &[greedy, PLAIN].concat()]
    {
        assert_eq!(Template::new(source, None).err(), Some(GgufFault::BadTemplate), "{source}");
    }
}

#[test]
fn json_and_dates_are_written_as_python_writes_them() {
    let forms =
        "{{ {'a': [1]} | tojson(indent=2) }}{{ {'a': [1, 2]} | tojson(separators=(',', ':'), ensure_ascii=false) }}";
    let prompt = render(&format!("{forms}{{{{ strftime_now('%Y') }}}}{PLAIN}"), &[(Role::User, "")], None);
    assert_eq!(
        prompt,
        format!("{{\n  \"a\": [\n    1\n  ]\n}}{{\"a\":[1,2]}}{}<user>", jiff::ZonedDateTime::now().year())
    );
}
