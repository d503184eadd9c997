//! Source sets: recording what stood behind a prompt, and judging what has become of it.

use serde::{Deserialize, Serialize};

use crate::{Error, MessageId, Result, Scope, Standing};

macro_rules! with_verdicts {
    ($sql:literal) => {
        privileged!(concat!(include_str!("provenance.sql"), $sql))
    };
}

/// Names all that stood behind one prompt or memory.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, sqlx::Type)]
#[sqlx(transparent)]
pub struct SourceSet(pub(crate) i64);

/// A passage, by its part and its place in it. In JSON it is a list of the two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, sqlx::FromRow)]
#[serde(from = "(i64, u32)", into = "(i64, u32)")]
pub struct PassageKey {
    /// The id of its part.
    #[sqlx(rename = "part_id")]
    pub part: i64,
    /// Counts from 0.
    pub ordinal: u32,
}

impl PassageKey {
    /// Stands for all of a part, so that any new revision counts as a change.
    pub fn whole(part: i64) -> Self {
        Self { part, ordinal: u32::MAX }
    }
}

impl From<(i64, u32)> for PassageKey {
    fn from((part, ordinal): (i64, u32)) -> Self {
        Self { part, ordinal }
    }
}

impl From<PassageKey> for (i64, u32) {
    fn from(key: PassageKey) -> Self {
        (key.part, key.ordinal)
    }
}

impl Scope<'_> {
    /// Whether the sets of the entered conversation and of the member's memories were judged under today's rights.
    pub async fn is_judged(&mut self) -> Result<bool> {
        // Two ranges, as an index cannot serve `<>`.
        let sql = privileged!("SELECT NOT EXISTS (
                       SELECT 1 FROM (SELECT id FROM entered UNION ALL SELECT NULL FROM me WHERE pass IS NULL) c, me, moment
                       WHERE EXISTS (SELECT 1 FROM main.source_sets WHERE conversation_id IS c.id AND member_id = me.id AND judged < mark)
                           OR EXISTS (SELECT 1 FROM main.source_sets WHERE conversation_id IS c.id AND member_id = me.id AND judged > mark))");
        Ok(self.query(sql).one::<(bool,)>().await?.0)
    }

    /// Brings their verdicts up to date. A scope that only reads keeps them to itself, until it enters another conversation.
    pub async fn judge(&mut self) -> Result<()> {
        if self.is_judged().await? {
            return Ok(());
        }
        if !self.can_write {
            let sql = with_verdicts!(
                "SELECT json_group_object(CAST(id AS TEXT), given) FILTER (WHERE given <> {usable}) FROM (
                     SELECT s.id, iif(s.conversation_id IS NULL AND v.verdict = {unusable}, s.retired, v.verdict) AS given
                     FROM verdicts v CROSS JOIN main.source_sets s ON s.id = v.id)"
            );
            self.verdicts = Some(self.query(sql).bind(false).one::<(String,)>().await?.0);
            return Ok(());
        }
        // A memory serves every conversation, so one conversation's choice of sources is not held against it.
        let sql = with_verdicts!(
            "UPDATE source_sets SET judged = (SELECT mark FROM moment),
                 verdict = iif(conversation_id IS NULL AND v.verdict = {unusable}, retired, v.verdict)
             FROM verdicts v WHERE v.id = source_sets.id"
        );
        self.query(sql).bind(false).run().await.map(drop)
    }

    /// The numbers of the member's stored messages that they may read, in any conversation.
    pub async fn searchable_messages(&mut self) -> Result<Vec<i64>> {
        // Indexes give all of it, so that no message's text is decrypted.
        let sql = with_verdicts!(
            ", unread AS MATERIALIZED (
                 SELECT m.number FROM (
                     SELECT set_id FROM affected WHERE verdict >= {unusable} + {withheld}
                     UNION SELECT id FROM main.source_sets WHERE least_standing >= {withheld}
                 ) s CROSS JOIN main.messages m ON m.set_id = s.set_id
             )
             SELECT json_group_array(m.number) FROM conversations c CROSS JOIN main.messages m ON m.conversation_id = c.id
             WHERE c.session IS NULL AND +m.number NOT IN unread"
        );
        Ok(serde_json::from_str(&self.query(sql).bind(true).one::<(String,)>().await?.0)?)
    }

    /// Records what a prompt in the entered conversation holds. It fails as withdrawn if any of that may not go into
    /// a prompt at this moment, which is what lets the new set count as judged.
    pub async fn record_sources(&mut self, passages: &[PassageKey], inherited: &[SourceSet]) -> Result<SourceSet> {
        let sql = privileged!("INSERT INTO source_sets (member_id, conversation_id, judged) SELECT member_id, id, mark FROM entered, moment
                   RETURNING id");
        let (set,): (SourceSet,) = self.query(sql).one().await?;
        let sql = sql!(
            "INSERT INTO source_passages (set_id, part_id, ordinal) SELECT ?, p.part_id, key.value ->> 1 FROM json_each(?) key
                   CROSS JOIN passages p ON p.part_id = key.value ->> 0 AND p.ordinal = (key.value ->> 1) % 0xffffffff
                   WHERE p.is_searched"
        );
        let mut recorded = self.query(sql).bind(set).bind(serde_json::to_string(passages)?).run().await?;
        let sql = sql!(
            "INSERT INTO source_links (set_id, inherited_id) SELECT ?, s.id
                   FROM json_each(?) key CROSS JOIN source_sets s ON s.id = key.value
                   WHERE s.is_usable AND coalesce((SELECT is_usable FROM memories WHERE set_id = s.id), 1)"
        );
        recorded += self.query(sql).bind(set).bind(serde_json::to_string(inherited)?).run().await?;
        if recorded == (passages.len() + inherited.len()) as u64 { Ok(set) } else { Err(Error::Withdrawn) }
    }

    /// A set for an answer that comes from elsewhere, with the standing that it had there.
    pub async fn record_no_sources(&mut self, standing: Standing) -> Result<SourceSet> {
        let set = self.record_sources(&[], &[]).await?;
        self.query(unscoped!("UPDATE source_sets SET least_standing = ? WHERE id = ?"))
            .bind(standing)
            .bind(set)
            .run()
            .await?;
        Ok(set)
    }

    /// A set for a memory, with every passage that stands behind `from`. It is judged at its first use.
    pub async fn copy_sources(&mut self, from: Option<SourceSet>) -> Result<SourceSet> {
        let (set,) =
            self.query(privileged!("INSERT INTO source_sets (member_id) SELECT id FROM me RETURNING id")).one().await?;
        let sql = privileged!(
            ", behind (id, is_own) AS (
                       SELECT id, 1 FROM source_sets WHERE id = ?
                       UNION SELECT l.inherited_id, 0 FROM behind CROSS JOIN main.source_links l ON l.set_id = behind.id
                   )
                   INSERT INTO source_passages SELECT ?, s.part_id, s.ordinal, max(is_own AND s.is_direct)
                   FROM behind CROSS JOIN main.source_passages s ON s.set_id = behind.id GROUP BY s.part_id, s.ordinal"
        );
        self.query(sql).bind(from).bind(set).run().await?;
        let sql = unscoped!(
            "UPDATE source_sets SET least_standing = (SELECT least_standing FROM source_sets WHERE id = ?1) WHERE id = ?2 AND ?1"
        );
        self.query(sql).bind(from).bind(set).run().await?;
        Ok(set)
    }

    /// A set under which a message of the entered conversation can go into a prompt of another, if it may be used.
    /// It has the passages and memories behind the message, and lasts no longer than its conversation.
    pub async fn recall_sources(&mut self, message: MessageId) -> Result<Option<SourceSet>> {
        let usable = self.query(sql!("SELECT set_id FROM messages WHERE id = ? AND is_usable")).bind(message);
        let Some((from,)) = usable.optional().await? else { return Ok(None) };
        let set = self.copy_sources(from).await?;
        self.query(sql!("UPDATE source_sets SET recalled = (SELECT id FROM entered) WHERE id = ?"))
            .bind(set)
            .run()
            .await?;
        let sql = privileged!(", behind (id) AS (
                       VALUES (?) UNION SELECT l.inherited_id FROM behind CROSS JOIN main.source_links l ON l.set_id = behind.id
                   )
                   INSERT INTO source_links (set_id, inherited_id)
                   SELECT ?, s.id FROM behind CROSS JOIN main.source_sets s ON s.id = behind.id WHERE s.conversation_id IS NULL");
        self.query(sql).bind(from).bind(set).run().await?;
        Ok(Some(set))
    }

    /// Whether the entered conversation's choice of sources takes in all passages of `set`.
    pub async fn are_chosen(&mut self, set: SourceSet) -> Result<bool> {
        let sql = sql!("SELECT NOT EXISTS (SELECT 1 FROM source_passages WHERE set_id = ? AND NOT is_chosen)");
        Ok(self.query(sql).bind(set).one::<(bool,)>().await?.0)
    }

    /// Fails unless text made from `set` may go into a prompt.
    pub async fn require_usable(&mut self, set: SourceSet) -> Result<()> {
        let usable = self.query(sql!("SELECT 1 FROM source_sets WHERE id = ? AND is_usable")).bind(set);
        usable.exists().await?.then_some(()).ok_or(Error::Withdrawn)
    }

    /// Fails unless text made from `set` may be shown.
    pub async fn require_readable(&mut self, set: SourceSet) -> Result<()> {
        let readable = self.query(sql!("SELECT 1 FROM source_sets WHERE id = ? AND standing < {withheld}")).bind(set);
        readable.exists().await?.then_some(()).ok_or(Error::Withdrawn)
    }
}
