//! The sketches of revisions and the traces of exports, and finding those that are like a text.

use carrel_index::{Hashes, Sketch, SketchKey, Trace};
use sha2::{Digest, Sha256};
use sqlx::SqliteConnection;

use crate::{DocumentId, Result, Scope};

pub(crate) async fn key(connection: &mut SqliteConnection) -> Result<SketchKey> {
    let (salt,): (Vec<u8>,) = unscoped!("SELECT audit_salt FROM workspace").on(connection).one().await?;
    Ok(SketchKey(
        Sha256::new_with_prefix("sketches").chain_update(salt).finalize().first_chunk().copied().unwrap_or_default(),
    ))
}

/// `content` is the mark of its file.
pub(crate) async fn store(
    connection: &mut SqliteConnection,
    document: DocumentId,
    content: i64,
    sketch: &Sketch,
) -> Result<()> {
    insert(connection, Some(document), content, sketch.pack(), sketch.marks().collect()).await
}

/// A phrase that 32 sketches have is boilerplate, and the next takes its place, so that a look-up costs the same however
/// many papers share a template.
async fn insert(
    connection: &mut SqliteConnection,
    document: Option<DocumentId>,
    content: i64,
    packed: Vec<u8>,
    mut marks: Vec<(i64, u8)>,
) -> Result<()> {
    let sql = unscoped!("INSERT INTO sketches (document_id, content, packed) VALUES (?, ?, ?)");
    let id = sql.on(connection).bind(document).bind(content).bind(packed).insert().await?;
    let sql = unscoped!(
        "INSERT OR IGNORE INTO sketch_marks SELECT value ->> 0, ?, value ->> 1 FROM json_each(?)
         WHERE (SELECT count(*) FROM sketch_marks WHERE mark = value ->> 0) < 32 LIMIT 26"
    );
    marks.insert(0, (content, 2));
    sql.on(connection).bind(id).bind(serde_json::to_string(&marks)?).run().await.map(drop)
}

/// A stored sketch that may be like a text.
#[derive(sqlx::FromRow)]
pub(crate) struct Candidate {
    /// `None` for an export, which has a trace in place of a sketch.
    pub document_id: Option<DocumentId>,
    pub content: i64,
    pub is_current: bool,
    pub packed: Vec<u8>,
}

pub(crate) async fn candidates(
    connection: &mut SqliteConnection,
    content: i64,
    hashes: &Hashes,
) -> Result<Vec<Candidate>> {
    let sql = unscoped!(
        "SELECT document_id, content, packed, s.id IS (SELECT max(id) FROM sketches WHERE document_id = s.document_id) AS is_current
         FROM (
             SELECT sketch_id FROM (
                 SELECT value FROM json_each(?)
                 UNION ALL SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM sketches WHERE document_id IS NULL)
             ) CROSS JOIN sketch_marks ON mark = value GROUP BY sketch_id HAVING sum(weight) >= 2
         ) CROSS JOIN sketches s ON s.id = sketch_id"
    );
    let probes = serde_json::to_string(&[vec![content], hashes.probes()].concat())?;
    sql.on(connection).bind(probes).bind(serde_json::to_string(&hashes.export_probes())?).all().await
}

/// Of the text that is stored for a revision.
pub(crate) async fn stored_hashes(
    connection: &mut SqliteConnection,
    key: &SketchKey,
    document: DocumentId,
    revision: u32,
) -> Result<Hashes> {
    let sql = unscoped!(
        "SELECT x.text FROM parts p CROSS JOIN pages x ON x.part_id = p.id
         WHERE p.document_id = ? AND p.revision = ? AND NOT p.superseded ORDER BY p.id, x.ordinal"
    );
    let pages: Vec<(String,)> = sql.on(connection).bind(document).bind(revision).all().await?;
    Ok(Hashes::of(key, pages.iter().map(|(text,)| text.as_str())))
}

pub(crate) async fn drop_words(connection: &mut SqliteConnection, document: DocumentId) -> Result<()> {
    let sql = unscoped!("SELECT id, packed FROM sketches WHERE document_id = ?");
    for (id, packed) in sql.on(connection).bind(document).all::<(i64, Vec<u8>)>().await? {
        let sql = unscoped!("UPDATE sketches SET packed = ? WHERE id = ?");
        sql.on(connection).bind(Sketch::unpack(&packed).without_words().pack()).bind(id).run().await?;
    }
    Ok(())
}

impl Scope<'_> {
    /// For making the hashes of a text that is on its way in or out.
    pub async fn sketch_key(&mut self) -> Result<SketchKey> {
        match self.sketch_key {
            Some(known) => Ok(known),
            None => Ok(*self.sketch_key.insert(key(self.link.connection()).await?)),
        }
    }

    /// Notes that Carrel has written a file with this hash, and the texts in it.
    pub async fn note_export(&mut self, sha256: &[u8], mut traces: Vec<Trace>) -> Result<()> {
        let content = self.sketch_key().await?.mark(sha256);
        traces.extend(traces.is_empty().then(Trace::default));
        for trace in traces {
            insert(self.link.connection(), None, content, trace.pack(), trace.marks().collect()).await?;
        }
        Ok(())
    }

    /// Whether Carrel has written a file with this hash.
    pub async fn is_export(&mut self, sha256: &[u8]) -> Result<bool> {
        let content = self.sketch_key().await?.mark(sha256);
        self.query(unscoped!("SELECT 1 FROM sketches WHERE document_id IS NULL AND content = ? LIMIT 1"))
            .bind(content)
            .exists()
            .await
    }

    /// Whether a text may be a later state of a document's, and is not plainly another paper. Any may, if that left no sketch.
    pub async fn may_revise(&mut self, document: DocumentId, hashes: &Hashes) -> Result<bool> {
        let sql = unscoped!("SELECT packed FROM sketches WHERE document_id = ? ORDER BY id DESC LIMIT 1");
        let latest: Option<(Vec<u8>,)> = self.query(sql).bind(document).optional().await?;
        Ok(latest.is_none_or(|(packed,)| hashes.may_revise(&Sketch::unpack(&packed))))
    }
}
