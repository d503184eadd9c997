//! "What the model saw". A prompt is recorded as ids and sizes, and its texts are read again under today's rights.

use carrel_access::{PassageKey, Scope, SourceSet, sql};
use carrel_words::words;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::chat::conversations::messages;
use crate::library::search::with_context;
use crate::model::settings;
use crate::session::Call;

/// Names a text of a prompt.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Text {
    /// The start of their hash, which tells whether they are still the same.
    Instructions([u8; 8]),
    Memory(MemoryId, SourceSet),
    Summary(SourceSet),
    Question(MessageId),
    Answer(MessageId),
    Passage(PassageKey),
    /// With its revision.
    WholeDocument(DocumentId, u32),
    /// Listed only where they had no room.
    Tools,
}

impl Text {
    pub(crate) fn instructions(text: &str) -> Self {
        Self::Instructions(fingerprint(text))
    }
}

fn fingerprint(text: &str) -> [u8; 8] {
    Sha256::digest(text).first_chunk().copied().unwrap_or_default()
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "StoredItem", into = "StoredItem")]
pub(crate) struct Item {
    pub text: Text,
    pub tokens: usize,
    pub omitted: Option<Omission>,
}

type StoredItem = (Text, usize, Option<Omission>);

impl From<StoredItem> for Item {
    fn from((text, tokens, omitted): StoredItem) -> Self {
        Self { text, tokens, omitted }
    }
}

impl From<Item> for StoredItem {
    fn from(item: Item) -> Self {
        (item.text, item.tokens, item.omitted)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub model: Option<String>,
    pub context_tokens: usize,
    pub prompt_tokens: usize,
    pub items: Vec<Item>,
}

impl Manifest {
    pub(crate) async fn store(&self, scope: &mut Scope<'_>, set: SourceSet) -> Result<()> {
        scope
            .query(sql!("INSERT INTO manifests VALUES (?, ?)"))
            .bind(set)
            .bind(serde_json::to_string(self)?)
            .run()
            .await?;
        Ok(())
    }
}

pub(crate) async fn explain(call: &Call, request: ExplainAnswer) -> Result<Explanation> {
    let mut scope = call.read_in(request.conversation).await?;
    let sql = sql!("SELECT x.manifest, m.parent_id FROM messages m JOIN manifests x USING (set_id) WHERE m.id = ?");
    let Some((json, question)): Option<(String, MessageId)> = scope.query(sql).bind(request.message).optional().await?
    else {
        return Err(match messages::one(&mut scope, request.message).await?.role {
            Role::User => Fault::missing(words!(noun.answer)),
            Role::Assistant => Fault::Invalid(words!(chat.imported)),
        });
    };
    let manifest: Manifest = serde_json::from_str(&json)?;
    let mut items = Vec::new();
    for Item { text, tokens, omitted } in manifest.items {
        let kind = match text {
            Text::Instructions(_) => PromptItemKind::Instructions,
            Text::Memory(..) => PromptItemKind::Memory,
            Text::Summary(_) => PromptItemKind::Summary,
            Text::Question(id) if id == question => PromptItemKind::Question,
            Text::Question(_) => PromptItemKind::EarlierQuestion,
            Text::Answer(_) => PromptItemKind::EarlierAnswer,
            Text::Passage(_) => PromptItemKind::Passage,
            Text::WholeDocument(..) => PromptItemKind::WholeDocument,
            Text::Tools => PromptItemKind::Tools,
        };
        let Shown { standing, text, name, page, document } = today(&mut scope, text).await?;
        call.note(|details| details.sources.extend(document.filter(|id| !details.sources.contains(id))));
        items.push(PromptItem { kind, tokens: tokens as u32, omitted, standing, text, name, page });
    }
    Ok(Explanation {
        model: manifest.model,
        context_tokens: manifest.context_tokens as u32,
        prompt_tokens: manifest.prompt_tokens as u32,
        items,
    })
}

struct Shown {
    standing: Standing,
    text: String,
    name: Option<String>,
    page: Option<u32>,
    document: Option<DocumentId>,
}

impl Shown {
    fn text(standing: Standing, text: String) -> Self {
        Self { standing, text, name: None, page: None, document: None }
    }

    fn nothing(standing: Standing) -> Self {
        Self::text(standing, String::new())
    }
}

async fn today(scope: &mut Scope<'_>, text: Text) -> Result<Shown> {
    let derived = match text {
        Text::Question(id) | Text::Answer(id) => {
            scope.query(sql!("SELECT standing, text FROM messages WHERE id = ?")).bind(id)
        }
        Text::Summary(set) => scope.query(sql!("SELECT standing, text FROM summaries WHERE set_id = ?")).bind(set),
        Text::Instructions(then) => {
            let now = settings::read(scope).await?.instructions;
            return Ok(if fingerprint(&now) == then {
                Shown::text(Standing::Current, now)
            } else {
                Shown::nothing(Standing::Changed)
            });
        }
        Text::Memory(id, then) => {
            return Ok(
                match scope
                    .query(sql!("SELECT set_id, standing, text FROM memories WHERE id = ?"))
                    .bind(id)
                    .optional::<(SourceSet, _, _)>()
                    .await?
                {
                    Some((now, standing, text)) if now == then => Shown::text(standing, text),
                    Some(_) => Shown::nothing(Standing::Changed),
                    None => Shown::nothing(Standing::Removed),
                },
            );
        }
        Text::Tools => return Ok(Shown::nothing(Standing::Current)),
        Text::Passage(key) => return passage(scope, key).await,
        Text::WholeDocument(id, revision) => {
            let sql = sql!(
                "SELECT CASE WHEN state = 'deleted' THEN {removed}
                           WHEN revision = ? THEN {current} ELSE {changed} END, nullif(name, '')
                       FROM documents WHERE id = ? AND level >= {read}"
            );
            return Ok(match scope.query(sql).bind(revision).bind(id).optional().await? {
                Some((standing, name)) => Shown { name, document: Some(id), ..Shown::nothing(standing) },
                None => Shown::nothing(Standing::Withheld),
            });
        }
    };
    let (standing, mut text) = derived.one().await?;
    scope.recall(&mut text);
    Ok(Shown::text(standing, text))
}

/// A passage's standing is the same in every set. One that was left out may be in none.
async fn passage(scope: &mut Scope<'_>, PassageKey { part, ordinal }: PassageKey) -> Result<Shown> {
    let sql = sql!("SELECT standing FROM source_passages WHERE part_id = ? AND ordinal = ? LIMIT 1");
    let standing = scope.query(sql).bind(part).bind(ordinal).optional().await?.map(|(standing,)| standing);
    let sql = sql!(
        "SELECT is_current, context, text, name, page_number, document_id FROM passages WHERE part_id = ? AND ordinal = ?"
    );
    Ok(match scope.query(sql).bind(part).bind(ordinal).optional::<(bool, String, String, _, _, _)>().await? {
        Some((is_current, context, text, name, page, document)) => {
            let standing = standing.unwrap_or(if is_current { Standing::Current } else { Standing::Changed });
            Shown { standing, text: with_context(&context, &text), name, page, document }
        }
        None => Shown::nothing(standing.unwrap_or(Standing::Withheld)),
    })
}

#[test]
fn an_item_is_stored_as_format_1_has_it() {
    let stored = r#"[{"passage":[7,2]},40,"no_room"]"#;
    assert_eq!(serde_json::to_string(&serde_json::from_str::<Item>(stored).unwrap()).unwrap(), stored);
}
