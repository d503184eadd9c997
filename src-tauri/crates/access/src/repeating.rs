//! Whether a text repeats a name, a number or a rare word of a document.
//!
//! Whoever erases a document cannot read what other members derived from it. So in a shared workspace, each member's
//! session notes of which documents a text repeats nothing, as it stores that text.

use std::collections::{BTreeMap, BTreeSet};

use sqlx::SqliteConnection;

use crate::{DocumentId, Result, Scope, SourceSet};

/// A word of fewer letters is no rare one.
const SHORTEST_RARE: usize = 4;
/// A sum rests on every row of its table. Text that follows one of more rows is not compared, and goes with the table.
const MOST_PASSAGES: u32 = 2000;

/// Without stop words. In a script without spaces, each two characters are one.
fn words(text: &str) -> Vec<String> {
    let all = carrel_index::keywords(text);
    let is_character = |word: &String| word.chars().count() == 1 && word.as_str() >= "\u{2e80}";
    let pairs = all.windows(2).filter(|pair| pair.iter().all(is_character)).map(<[String]>::concat);
    pairs.chain(all.iter().filter(|word| !is_character(word)).cloned()).collect()
}

/// The same of derived text, where a citation's marker is no number of the document's.
pub(crate) fn words_of(derived: &str) -> Vec<String> {
    let is_marker = |piece: &&str| piece.len() < 3 && piece.bytes().all(|byte| byte.is_ascii_digit());
    words(&Vec::from_iter(derived.split(['[', ']']).filter(|piece| !is_marker(piece))).join(" "))
}

/// Those of `later` that are names, numbers or rare words in `texts`, which come from the JSON list `documents`.
pub(crate) async fn telling(
    connection: &mut SqliteConnection,
    texts: &[String],
    documents: &str,
    later: &BTreeSet<String>,
) -> Result<BTreeSet<String>> {
    // Whether each word is written with a capital wherever it stands.
    let mut is_name = BTreeMap::<String, bool>::new();
    for text in texts {
        let in_lower_case = BTreeSet::from_iter(
            text.split(|letter: char| !letter.is_alphanumeric())
                .filter(|word| word.starts_with(char::is_lowercase))
                .flat_map(words),
        );
        for word in words(text).into_iter().filter(|word| later.contains(word)) {
            *is_name.entry(word.clone()).or_insert(true) &= !in_lower_case.contains(&word);
        }
    }
    let is_sure = |word: &String| is_name[word] || word.contains(char::is_numeric);
    let (mut telling, mut rare): (BTreeSet<String>, BTreeSet<String>) = is_name.keys().cloned().partition(is_sure);
    rare.retain(|word| word.chars().count() >= SHORTEST_RARE);
    let sql = unscoped!(
        "SELECT value FROM json_each(?) WHERE NOT EXISTS (
             SELECT 1 FROM part_words w CROSS JOIN parts p ON p.id = w.part_id
             WHERE instr(w.words || ' ', ' ' || value || ' ') AND p.document_id NOT IN (SELECT unhex(d.value, '-') FROM json_each(?) d))"
    );
    let rare: Vec<(String,)> = sql.on(connection).bind(serde_json::to_string(&rare)?).bind(documents).all().await?;
    telling.extend(rare.into_iter().map(|(word,)| word));
    Ok(telling)
}

impl Scope<'_> {
    async fn is_shared(&mut self) -> Result<bool> {
        self.query(unscoped!("SELECT 1 FROM members LIMIT 1 OFFSET 1")).exists().await
    }

    /// Must follow the storing of a set's answer, summary or memory.
    pub async fn note_unrelated(&mut self, set: SourceSet) -> Result<()> {
        if self.is_temporary() || !self.is_shared().await? { Ok(()) } else { self.compare(set).await }
    }

    /// The same for all that the member stored before they had company, or before their text was sealed.
    pub async fn note_all_unrelated(&mut self) -> Result<()> {
        if !self.is_shared().await? {
            return Ok(());
        }
        let sql = unscoped!(
            "SELECT id FROM source_sets s WHERE member_id = ? AND unrelated IS NULL
                 AND (conversation_id IS NULL OR EXISTS (SELECT 1 FROM source_links WHERE set_id = s.id))"
        );
        let member = self.member;
        for (set,) in self.query(sql).bind(member).all().await? {
            self.compare(set).await?;
        }
        Ok(())
    }

    async fn compare(&mut self, set: SourceSet) -> Result<()> {
        let connection = self.link.connection();
        let sql = unscoped!(
            "SELECT opened(text, 'messages.text', id) || ' ' || opened(reasoning, 'messages.reasoning', id)
                 || ' ' || opened(tools, 'messages.tools', id) FROM messages WHERE set_id = ?1
             UNION ALL SELECT opened(text, 'summaries.text', set_id) FROM summaries WHERE set_id = ?1
             UNION ALL SELECT opened(text, 'memories.text', id) FROM memories WHERE set_id = ?1"
        );
        let Some((Some(text),)) = sql.on(connection).bind(set).optional::<(Option<String>,)>().await? else {
            return Ok(());
        };
        // Where a passage is gone, the member's quotes from it stand in. Nobody else erases an attachment.
        let sql = unscoped!(
            "WITH RECURSIVE behind (id) AS (
                 VALUES (?1) UNION SELECT l.inherited_id FROM behind CROSS JOIN source_links l ON l.set_id = behind.id
             ), used AS (
                 SELECT DISTINCT p.document_id, p.id, iif(s.ordinal = 0xffffffff, 0, s.ordinal) AS first, s.ordinal AS last,
                     s.ordinal = 0xffffffff AND p.passage_count > ?2 AS is_too_long
                 FROM behind CROSS JOIN source_passages s ON s.set_id = behind.id CROSS JOIN parts p ON p.id = s.part_id
                 CROSS JOIN documents d ON d.id = p.document_id AND d.conversation_id IS NULL
             )
             SELECT u.document_id, coalesce(x.context || ' ' || x.text, (
                 SELECT group_concat(opened(c.quote, 'citations.quote', m.id, c.number) || ' ' || opened(m.text, 'messages.text', m.id), ' ')
                 FROM behind CROSS JOIN messages m ON m.set_id = behind.id CROSS JOIN citations c ON c.message_id = m.id
                 WHERE c.part_id = u.id AND NOT u.is_too_long
             ))
             FROM used u LEFT JOIN passages x ON x.part_id = u.id AND x.ordinal BETWEEN u.first AND iif(u.is_too_long, -1, u.last)"
        );
        let mut known = BTreeMap::<DocumentId, Vec<Option<String>>>::new();
        for (document, text) in sql.on(connection).bind(set).bind(MOST_PASSAGES).all().await? {
            known.entry(document).or_default().push(text);
        }
        let (later, mut unrelated) = (BTreeSet::from_iter(words_of(&text)), Vec::new());
        for (document, texts) in known {
            let Some(texts) = texts.into_iter().collect::<Option<Vec<String>>>() else { continue };
            // A word is no less rare for standing in a copy, which may be erased along with it.
            let sql = unscoped!(
                "SELECT json_group_array(hex(document_id)) FROM revisions
                 WHERE sha256 IN (SELECT sha256 FROM revisions WHERE document_id = ?)"
            );
            let (copies,): (String,) = sql.on(connection).bind(document).one().await?;
            if telling(connection, &texts, &copies, &later).await?.is_empty() {
                unrelated.push(hex::encode_upper(document.0));
            }
        }
        let sql = unscoped!("UPDATE source_sets SET unrelated = ? WHERE id = ?");
        sql.on(connection).bind(serde_json::to_string(&unrelated)?).bind(set).run().await.map(drop)
    }
}
