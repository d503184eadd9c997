//! `carrel model`

use std::path::{Path, PathBuf};

use carrel_core::api::*;
use carrel_words::words;
use clap::Subcommand;
use indicatif::DecimalBytes;

use super::{as_in_json, linking};
use crate::client::Client;
use crate::failure::{Failure, Result};
use crate::output::{flags, table, word};
use crate::secrets;

#[derive(Subcommand)]
pub enum Command {
    /// Download the encoders for search and checking, and a chat model
    Pull {
        /// A name from `model list`; by default, the best that fits this computer
        #[arg(value_parser = as_in_json::<ModelName>)]
        name: Option<ModelName>,
    },
    /// Install models without a connection, from a copy of another computer's folder of models
    Install { directory: PathBuf },
    /// List the models that can be downloaded
    List,
    /// Time an installed model on this computer
    Measure {
        #[arg(value_parser = as_in_json::<ModelName>)]
        name: ModelName,
    },
    /// Set the workspace's chat model
    Use {
        /// none, automatic, a name from `model list`, a GGUF file, or the name of a model on the server
        name: String,
        /// An OpenAI-compatible server, such as http://localhost:8080/v1
        #[arg(long, value_name = "URL")]
        endpoint: Option<String>,
        /// The server's API key, which is kept in the workspace
        #[arg(long, value_name = "FILE", requires = "endpoint")]
        key_file: Option<PathBuf>,
        /// Agree that questions, history and passages go to a server on another computer: through the system's proxy, if
        /// one is set and the address is public
        #[arg(long, requires = "endpoint")]
        consent: bool,
        /// Give the linked workspaces the same model
        #[arg(long)]
        linked: bool,
    },
    /// Delete a chat model's files, for every workspace
    Remove {
        #[arg(value_parser = as_in_json::<ModelName>)]
        name: ModelName,
    },
    /// Look for Ollama, LM Studio and llama-server on this computer
    Find,
    /// Show how the model is asked, after changing what is given
    Settings {
        /// For every member's prompts
        #[arg(long, value_name = "TEXT")]
        instructions: Option<String>,
        /// Tokens for prompt and answer together; 0 leaves it to Carrel
        #[arg(long, value_name = "TOKENS")]
        context: Option<u32>,
        /// From 0 to 2
        #[arg(long)]
        temperature: Option<f32>,
    },
    /// Show the workspace's chat model
    Show,
    /// Agree that your questions, history and passages go to the workspace's server
    Consent,
}

fn describe(model: &ModelInUse) -> String {
    match model {
        ModelInUse::None { .. } => "No model: answers are lists of passages.".into(),
        ModelInUse::Catalogue { name, installed: true, .. } => format!("The model is {}.", word(name)),
        ModelInUse::Catalogue { name, .. } => {
            format!("The model is {0}. Download it with `carrel model pull {0}`.", word(name))
        }
        ModelInUse::File { name } => format!("The model is the file {name}."),
        ModelInUse::Server { url, model, local, .. } => {
            format!("The model is {model} at {url}, on {} computer.", if *local { "this" } else { "another" })
        }
    }
}

fn pace(speed: &ModelSpeed) -> String {
    format!("{:.0} words a second, after {:.1} s", speed.words_per_second, speed.first_word_seconds)
}

fn local_choice(client: &Client, name: &str) -> Result<ModelChoice> {
    Ok(match (name, as_in_json(name)) {
        ("none", _) => ModelChoice::None,
        ("automatic", _) => ModelChoice::Automatic,
        (_, Ok(name)) => ModelChoice::Catalogue { name },
        _ if Path::new(name).exists() || name.to_lowercase().ends_with(".gguf") => {
            ModelChoice::File { ticket: client.ticket(name.into()) }
        }
        _ => {
            return Err(Failure::Invalid(words!(command_line.unknown_model)));
        }
    })
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Pull { name } => {
                let name = client.without_session(PullModel { name }).await?;
                return client.print(&serde_json::json!({ "name": name }), |_| {
                    format!("The encoders and {} are ready.", word(name))
                });
            }
            Self::Install { directory } => {
                let installed = client.without_session(InstallModelFiles { ticket: client.ticket(directory) }).await?;
                return client.print(&installed, |_| "Installed.".into());
            }
            Self::List => {
                return client.print(&client.without_session(ListModels {}).await?, |catalogue| {
                    let rows = catalogue.models.iter().map(|model| {
                        let notes = [
                            (model.installed, "installed"),
                            (model.recommended, "recommended"),
                            (model.superseded, "superseded"),
                            (!model.fits, "too large for this computer"),
                        ];
                        let (size, speed) = (DecimalBytes(model.download_bytes), model.speed.as_ref().map(pace));
                        let languages = if model.multilingual { "many" } else { "English" };
                        [word(model.name), size.to_string(), languages.into(), speed.unwrap_or_default(), flags(notes)]
                    });
                    table(["name", "download", "languages", "speed", ""], rows, "")
                });
            }
            Self::Measure { name } => return client.print(&client.without_session(MeasureModel { name }).await?, pace),
            Self::Use { name, endpoint, key_file, consent, linked } => {
                let key = key_file.as_deref().map(secrets::from_file).transpose()?;
                let choice = match endpoint {
                    Some(url) => ModelChoice::Server { url, model: name, key, consent },
                    None => local_choice(client, &name)?,
                };
                client.call(UseModel { choice }).await?;
                if linked {
                    linking::apply(client, LinkedSetting::Model).await?;
                }
            }
            Self::Remove { name } => {
                client.without_session(RemoveModel { name }).await?;
                return client.done("Removed.");
            }
            Self::Find => {
                return client.print(&client.call(FindServers {}).await?, |servers| {
                    let rows = servers
                        .iter()
                        .map(|server| [server.software.clone(), server.url.clone(), server.models.join(", ")]);
                    table(["server", "endpoint", "models"], rows, "No model server is running at the usual addresses.")
                });
            }
            Self::Settings { instructions, context, temperature } => {
                let before = client.call(GetChatSettings {}).await?;
                if instructions.is_some() || context.is_some() || temperature.is_some() {
                    let settings = ChatSettings {
                        instructions: instructions.unwrap_or(before.instructions),
                        context_tokens: context.or(before.context_tokens).filter(|tokens| *tokens > 0),
                        temperature: temperature.unwrap_or(before.temperature),
                    };
                    client.call(SetChatSettings { settings }).await?;
                }
                return client.print(&client.call(GetChatSettings {}).await?, |settings| {
                    let context =
                        settings.context_tokens.map_or("automatic".into(), |tokens| format!("{tokens} tokens"));
                    format!(
                        "Context: {context}\nTemperature: {}\nInstructions: {}",
                        settings.temperature, settings.instructions
                    )
                });
            }
            Self::Show => {}
            Self::Consent => {
                if let ModelInUse::Server { url, .. } = client.call(DescribeModel {}).await? {
                    client.call(ConsentToServer { url }).await?;
                }
            }
        }
        client.print(&client.call(DescribeModel {}).await?, describe)
    }
}
