//! What came from some documents: the text that had a passage of them in its prompt, and what only descends from that.

use std::collections::{BTreeMap, BTreeSet};

use sqlx::SqliteConnection;

use crate::{ConversationId, DocumentId, MemberId, Result, Scope, SourceSet};

/// A word of fewer letters is no rare one.
const SHORTEST_RARE: usize = 4;

/// How much of what came from a document goes with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It all stays.
    Nothing,
    /// What had a passage of it in its prompt, and whatever descends from that and repeats a name, a number or a rare word of it.
    Repeating,
    /// All that descends from it.
    Descendants,
}

/// A source set with a passage of the documents behind it.
#[derive(sqlx::FromRow)]
pub(crate) struct Derived {
    pub id: i64,
    pub member_id: MemberId,
    conversation_id: Option<ConversationId>,
    /// It goes under [`Reach::Repeating`].
    pub repeats: bool,
    /// `None` while it is being written, and in a temporary chat. What cannot be looked at goes.
    text: Option<String>,
    /// It is the set of an answer, a summary or a memory that is stored.
    pub is_stored: bool,
}

/// What an erasure would take of derived text.
#[derive(Default)]
pub struct Loss {
    /// The conversation of each of the member's own answers and summaries.
    pub conversations: Vec<ConversationId>,
    /// The sets of their memories.
    pub memories: Vec<SourceSet>,
    /// How many of other members'.
    pub others: u32,
}

/// `documents` is a JSON list.
pub(crate) async fn of(connection: &mut SqliteConnection, documents: &str) -> Result<Vec<Derived>> {
    let sql = unscoped!(
        "WITH RECURSIVE derived (id, is_direct) AS (
             SELECT s.set_id, s.is_direct FROM json_each(?) CROSS JOIN parts p ON p.document_id = unhex(value, '-')
             CROSS JOIN source_passages s ON s.part_id = p.id
             UNION SELECT l.set_id, 0 FROM derived JOIN source_links l ON l.inherited_id = derived.id
         )
         SELECT *, text IS NOT NULL AS is_stored FROM (
             SELECT s.id, s.member_id, s.conversation_id, max(is_direct) AS repeats, iif(c.session IS NULL, coalesce(
                 (SELECT text || ' ' || reasoning || ' ' || tools FROM messages WHERE set_id = s.id),
                 (SELECT text FROM summaries WHERE set_id = s.id), (SELECT text FROM memories WHERE set_id = s.id)), NULL) AS text
             FROM derived d CROSS JOIN source_sets s ON s.id = d.id LEFT JOIN conversations c ON c.id = s.conversation_id
             WHERE s.least_standing < {erased} GROUP BY s.id)"
    );
    let mut all: Vec<Derived> = sql.on(connection).bind(documents).all().await?;
    let later = BTreeSet::from_iter(all.iter().filter(|one| !one.repeats).flat_map(Derived::words));
    let telling = if later.is_empty() { later } else { telling(connection, documents, &all, later).await? };
    for one in &mut all {
        one.repeats = one.repeats || one.text.is_none() || one.words().any(|word| telling.contains(&word));
    }
    Ok(all)
}

impl Derived {
    fn words(&self) -> impl Iterator<Item = String> + use<> {
        // A citation's marker is no number of the document's.
        let is_marker = |piece: &&str| piece.len() < 3 && piece.bytes().all(|byte| byte.is_ascii_digit());
        let pieces = self.text.iter().flat_map(|text| text.split(['[', ']'])).filter(|piece| !is_marker(piece));
        words(&Vec::from_iter(pieces).join(" ")).into_iter()
    }
}

/// Without stop words. In a script without spaces, each two characters are one.
fn words(text: &str) -> Vec<String> {
    let all = carrel_index::keywords(text);
    let is_character = |word: &String| word.chars().count() == 1 && word.as_str() >= "\u{2e80}";
    let pairs = all.windows(2).filter(|pair| pair.iter().all(is_character)).map(<[String]>::concat);
    pairs.chain(all.iter().filter(|word| !is_character(word)).cloned()).collect()
}

/// Those of `later` that are names, numbers or rare words of the documents. Later text can know only what reached a prompt,
/// and for a document whose text is gone, the answers and their quotes stand in for that.
async fn telling(
    connection: &mut SqliteConnection,
    documents: &str,
    all: &[Derived],
    later: BTreeSet<String>,
) -> Result<BTreeSet<String>> {
    let sql = unscoped!(
        "WITH own AS (SELECT p.id FROM json_each(?1) CROSS JOIN parts p ON p.document_id = unhex(value, '-'))
         SELECT 1, x.context || ' ' || x.text FROM own CROSS JOIN passages x ON x.part_id = own.id
         WHERE EXISTS (SELECT 1 FROM source_passages WHERE part_id = own.id AND ordinal IN (x.ordinal, 0xffffffff))
         UNION ALL SELECT 0, quote FROM citations WHERE part_id IN own"
    );
    let mut texts: Vec<(bool, String)> = sql.on(connection).bind(documents).all().await?;
    if !texts.iter().any(|(is_passage, _)| *is_passage) {
        texts.extend(all.iter().filter(|one| one.repeats).filter_map(|one| Some((false, one.text.clone()?))));
    }
    // Whether each word is written with a capital wherever it stands.
    let mut is_name = BTreeMap::<String, bool>::new();
    for (_, text) in &texts {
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
    /// What would go with these documents under [`Reach::Repeating`], and what more under [`Reach::Descendants`]. For
    /// administrators.
    pub async fn losses(&mut self, documents: &[DocumentId]) -> Result<[Loss; 2]> {
        self.require_admin()?;
        let mut losses = [Loss::default(), Loss::default()];
        for one in of(self.link.connection(), &serde_json::to_string(documents)?).await? {
            let loss = &mut losses[usize::from(!one.repeats)];
            match one.conversation_id {
                _ if !one.is_stored || one.member_id != self.member => loss.others += u32::from(one.is_stored),
                Some(conversation) => loss.conversations.push(conversation),
                None => loss.memories.push(SourceSet(one.id)),
            }
        }
        Ok(losses)
    }
}
