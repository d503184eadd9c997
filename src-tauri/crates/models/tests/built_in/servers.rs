//! Real model servers, each started here with `starter`. `cargo xtask test` installs them.

use std::{
    env,
    io::{self, Write},
    net::TcpListener,
    path::PathBuf,
    process::Stdio,
    time::Duration,
};

use carrel_models::{Chat, Error, Finish, Partial, Server, ServerFault, find_servers};
use tokio::{
    process::{Child, Command},
    sync::watch,
    time::sleep,
};

use crate::{
    answers::ENDLESS,
    support::{ask, greedy, models, user},
    tool_template::with_tool_template,
    tools::{calls_a_tool, uses_a_result},
};

const CONTEXT: usize = 256;
const RENT: &str = "The tenant shall pay the rent on the first day of each month. ";

/// The program that `variable` names, or the one on the PATH. Without one, the test fails in CI and says so elsewhere.
#[expect(clippy::explicit_write, reason = "the test runner would swallow `eprintln!`")]
fn program(variable: &str, name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let mut on_path =
        env::split_paths(&folders).map(|folder| folder.join(name).with_extension(env::consts::EXE_EXTENSION));
    let found = env::var_os(variable).map(PathBuf::from).or_else(|| on_path.find(|file| file.is_file()));
    if found.is_none() {
        let advice = format!("a test needs {name}. Put it on the PATH, or name it in {variable}.");
        assert!(env::var_os("CI").is_none_or(|value| value.is_empty()), "{advice}");
        writeln!(io::stderr(), "SKIPPED: {advice}").unwrap();
    }
    found
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Returns once the server lists its models as `software`.
async fn start(command: &mut Command, url: &str, software: &str) -> Child {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    for _ in 0..1200 {
        sleep(Duration::from_millis(100)).await;
        assert_eq!(child.try_wait().unwrap(), None, "{software} ended");
        if let [found] = &find_servers(&[url.into()]).await[..] {
            assert_eq!(found.software, software);
            return child;
        }
    }
    panic!("{software} did not start");
}

fn fault<T: std::fmt::Debug>(outcome: Result<T, Error>) -> ServerFault {
    match outcome {
        Err(Error::ServerStatus { cause, .. } | Error::ServerStopped(cause)) => cause,
        other => panic!("{other:?}"),
    }
}

async fn answers_and_keeps_its_limits(server: Server) {
    assert!(!server.forwards().await.unwrap());
    let chat = Chat::Server(server);
    assert_eq!(chat.context_tokens().await.unwrap(), CONTEXT);
    let reply = ask(&chat, "What is the capital of France? Answer in one short sentence.", 40).await.unwrap();
    assert!(reply.text.contains("Paris") && reply.finish == Finish::Complete, "{}", reply.text);
    assert!(!chat.can_call_tools().await.unwrap());
    uses_a_result(&chat).await;
    assert_eq!(ask(&chat, ENDLESS, 3).await.unwrap().finish, Finish::Length);
    assert_eq!(fault(ask(&chat, &"word ".repeat(CONTEXT), 3).await), ServerFault::Context);
}

/// `built_in` is the same model, and counts exactly.
async fn learns_the_count_from_a_reply(server: Server, built_in: &Chat) {
    let (chat, text) = (Chat::Server(server), [RENT.repeat(20)]);
    let exact = built_in.count_tokens(&text).await.unwrap()[0];
    assert!(chat.count_tokens(&text).await.unwrap()[0] > exact * 3 / 2);
    ask(&chat, &text[0], 3).await.unwrap();
    let learnt = chat.count_tokens(&text).await.unwrap()[0];
    assert!((exact..exact * 27 / 20).contains(&learnt), "{learnt} for {exact}");
}

#[tokio::test]
async fn a_real_llama_server_answers_and_its_refusals_are_understood() {
    let Some(program) = program("CARREL_LLAMA_SERVER", "llama-server") else { return };
    let (models, port) = (models().await, free_port());
    let url = format!("http://127.0.0.1:{port}/v1");
    let options =
        format!("--host 127.0.0.1 --port {port} --ctx-size {CONTEXT} --parallel 1 --threads 1 --api-key violet");
    let mut command = Command::new(program);
    command.args(options.split(' ')).arg("--no-warmup").arg("--model").arg(&models.starter);
    let mut child = start(&mut command, &url, "llama-server").await;

    let server = |key: &str| Server::new(&url, "any", Some(key.into())).unwrap().with_context(Some(9000));
    answers_and_keeps_its_limits(server("violet")).await;
    // Its tokeniser has been asked by the time that the context is known.
    let (counting, text) = (Chat::Server(server("violet")), [RENT.repeat(20)]);
    let before = counting.count_tokens(&text).await.unwrap();
    counting.context_tokens().await.unwrap();
    let (after, exact) = (counting.count_tokens(&text).await.unwrap(), models.chat.count_tokens(&text).await.unwrap());
    assert!(after != before && (exact[0]..exact[0] * 2).contains(&after[0]), "{before:?} {after:?} {exact:?}");
    assert_eq!(fault(ask(&Chat::Server(server("wrong")), "Hello", 3).await), ServerFault::Key);

    let (chat, (shown, mut seen)) = (Chat::Server(server("violet")), watch::channel(Partial::default()));
    let prompt = [user(ENDLESS)];
    let (outcome, ()) = tokio::join!(chat.generate(&prompt, greedy(200), &shown), async {
        seen.changed().await.unwrap();
        child.kill().await.unwrap();
    });
    assert!(matches!(outcome, Err(Error::ServerCutOff)), "{outcome:?}");
}

#[tokio::test]
async fn a_real_llama_server_calls_tools() {
    let Some(program) = program("CARREL_LLAMA_SERVER", "llama-server") else { return };
    let (models, port, folder) = (models().await, free_port(), tempfile::tempdir().unwrap());
    let url = format!("http://127.0.0.1:{port}/v1");
    let options = format!("--host 127.0.0.1 --port {port} --ctx-size 512 --parallel 1 --threads 1 --jinja --no-warmup");
    let mut command = Command::new(program);
    command.args(options.split(' ')).arg("--model").arg(with_tool_template(&models.starter, folder.path()));
    let _child = start(&mut command, &url, "llama-server").await;
    let chat = Chat::Server(Server::new(&url, "any", None).unwrap());
    calls_a_tool(&chat).await;
    uses_a_result(&chat).await;
    assert!(chat.can_call_tools().await.unwrap(), "it refused a request with tools");
    learns_the_count_from_a_reply(Server::new(&url, "any", None).unwrap(), &models.chat).await;
}

/// The same as [`with_tool_template`] gives, in the language of Ollama's templates.
#[cfg(unix)]
const OLLAMA_TEMPLATE: &str = r#"{{ if .Tools }}<|im_start|>system
<tools>{{ .Tools }}</tools><|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ if eq .Role "tool" }}user
<tool_response>
{{ .Content }}
</tool_response>{{ else }}{{ .Role }}
{{ .Content }}{{ end }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"#;

/// Like those of Qwen3's thinking tags, it opens a thought whatever the request says.
#[cfg(unix)]
const THINKING_TEMPLATE: &str = r#"{{ range .Messages }}<|im_start|>{{ .Role }}
{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
<think>
"#;

/// Ollama runs each model in a process of its own, which must end with it.
#[cfg(unix)]
struct ProcessGroup(u32);

#[cfg(unix)]
impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = std::process::Command::new("sh").args(["-c", &format!("kill -s KILL -- -{}", self.0)]).status();
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_real_ollama_answers_calls_tools_and_refuses_a_long_prompt_instead_of_cutting_it() {
    let Some(program) = program("CARREL_OLLAMA", "ollama") else { return };
    let (models, home) = (models().await, tempfile::tempdir().unwrap());
    let url = format!("http://127.0.0.1:{}", free_port());
    let ollama = |arguments: &[&str]| {
        let mut command = Command::new(&program);
        command
            .args(arguments)
            .current_dir(&home)
            .env("HOME", home.path())
            .env("OLLAMA_MODELS", home.path().join("models"));
        command.env("OLLAMA_HOST", &url).env("OLLAMA_NO_CLOUD", "1").process_group(0);
        command
    };
    let child = start(&mut ollama(&["serve"]), &url, "Ollama").await;
    let _group = ProcessGroup(child.id().unwrap());
    std::fs::write(
        home.path().join("Modelfile"),
        format!("FROM \"{}\"\nPARAMETER num_thread 1\n", models.starter.display()),
    )
    .unwrap();
    assert!(ollama(&["create", "starter"]).output().await.unwrap().status.success());
    assert_eq!(find_servers(std::slice::from_ref(&url)).await[0].models, ["starter:latest"]);

    let server = |name, tokens| Server::new(&url, name, None).unwrap().with_context(Some(tokens));
    answers_and_keeps_its_limits(server("starter", CONTEXT)).await;
    assert_eq!(Chat::Server(server("starter", 50_000)).context_tokens().await.unwrap(), 8192);
    assert_eq!(fault(ask(&Chat::Server(server("absent", CONTEXT)), "Hello", 3).await), ServerFault::NotFound);

    std::fs::write(home.path().join("Modelfile"), format!("FROM starter\nTEMPLATE \"\"\"{OLLAMA_TEMPLATE}\"\"\"\n"))
        .unwrap();
    assert!(ollama(&["create", "tools"]).output().await.unwrap().status.success());
    let chat = Chat::Server(server("tools", 512));
    calls_a_tool(&chat).await;
    uses_a_result(&chat).await;
    assert!(chat.can_call_tools().await.unwrap(), "it refused a request with tools");
    learns_the_count_from_a_reply(server("tools", 512), &models.chat).await;

    // `starter` never ends a thought, so all that it writes is one, and none of it may pass for an answer.
    std::fs::write(home.path().join("Modelfile"), format!("FROM starter\nTEMPLATE \"\"\"{THINKING_TEMPLATE}\"\"\"\n"))
        .unwrap();
    assert!(ollama(&["create", "thinker"]).output().await.unwrap().status.success());
    let (chat, shown) = (Chat::Server(server("thinker", 512)), watch::Sender::<Partial>::default());
    let outcome = chat.generate(&[user(ENDLESS)], greedy(8), &shown).await;
    assert!(matches!(outcome, Err(Error::OnlyReasoning)), "{outcome:?}");
    assert!(shown.borrow().text.is_empty() && !shown.borrow().reasoning.is_empty());
}
