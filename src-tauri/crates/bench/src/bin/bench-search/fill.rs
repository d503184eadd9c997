//! A large workspace. Embedding it would take hours, so its rows are written straight into the database.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, ensure};
use carrel_bench::{Bench, PASSPHRASE, Result, Workspace};
use carrel_core::api::*;
use carrel_index::{DIMENSIONS, VECTOR_BYTES, pack_terms, pack_vector};
use carrel_vault::{Database, Vault};
use sqlx::{QueryBuilder, SqliteConnection};
use uuid::Uuid;

use crate::inputs::{DOCUMENTS, Inputs, PASSAGES};
use crate::texts::Document;

/// The member who may read every other client's folder, and so the even documents.
pub const READER: &str = "reader";
const CONVERSATIONS: usize = 10_000;
const CLIENTS: usize = 10;
/// Each is three deep: client, matter and year.
const FOLDERS: usize = 1000;
/// The embedding job stores this many vectors in a row.
const VECTORS_IN_A_ROW: usize = 32;
const DOCUMENTS_AT_ONCE: usize = 200;

/// A home folder with one workspace.
pub struct Home {
    pub folder: PathBuf,
    pub id: WorkspaceId,
}

impl Home {
    pub fn at(folder: PathBuf) -> Result<Self> {
        let id = Vault::new(folder.join("workspaces")).list()?.first().context("no workspace")?.id;
        Ok(Self { folder, id: id.to_string().parse()? })
    }

    /// The passages `copies` times over, each time with vectors of their own.
    pub async fn filled(bench: &Bench, inputs: &Inputs, copies: usize) -> Result<Self> {
        let recipe = [&inputs.recipe, include_str!("fill.rs"), &stored_form(bench).await?].concat();
        let fill = async |folder: &Path| fill(bench, inputs, folder, copies).await;
        Self::at(bench.cached(&format!("search-workspace-{}", copies * PASSAGES), &recipe, fill).await?)
    }

    pub async fn unlock(&self, bench: &Bench, member: Option<&str>, background: bool) -> Result<Workspace> {
        Workspace::unlock(bench.app(&self.folder, background)?, self.id, member).await
    }

    pub fn vault(&self) -> Result<(Vault, Uuid)> {
        Ok((Vault::new(self.folder.join("workspaces")), self.id.to_string().parse()?))
    }

    pub async fn database(&self) -> Result<Database> {
        let (vault, id) = self.vault()?;
        Ok(vault.unlock(id, None, &PASSPHRASE.into()).await?)
    }
}

/// Changes with the schema, and with the packing of terms or vectors.
async fn stored_form(bench: &Bench) -> Result<String> {
    let folder = tempfile::tempdir()?;
    Workspace::create(bench.app(folder.path(), false)?).await?.close().await;
    let database = Home::at(folder.path().into())?.database().await?;
    let sql = "SELECT group_concat(sql ORDER BY name) FROM sqlite_schema";
    let schema: String = sqlx::query_scalar(sql).fetch_one(&mut *database.read().await?).await?;
    database.close().await;
    let vector: Vec<f32> = (0..DIMENSIONS).map(|dimension| dimension as f32).collect();
    Ok(schema + &hex::encode(pack_terms(&["The leases end in May."])) + &hex::encode(pack_vector(&vector)))
}

async fn fill(bench: &Bench, inputs: &Inputs, folder: &Path, copies: usize) -> Result<()> {
    let folders = share_folders(Workspace::create(bench.app(folder, false)?).await?).await?;
    let documents = inputs.documents()?;
    let analyse = |document: &Document| pack_terms(&document.iter().map(String::as_str).collect::<Vec<_>>());
    let terms: Vec<Vec<u8>> = documents.iter().map(analyse).collect();
    let mut script = inputs.script("vectors").arg(copies.to_string()).stdout(Stdio::piped()).spawn()?;
    let mut floats = script.stdout.take().context("no pipe")?;

    let database = Home::at(folder.into())?.database().await?;
    let (mut rows, mut passages) = (Vec::new(), 0);
    for number in 0..copies * DOCUMENTS {
        let texts = &documents[number % DOCUMENTS];
        let mut vectors = vec![0.0_f32; texts.len() * DIMENSIONS];
        floats.read_exact(bytemuck::cast_slice_mut(&mut vectors)).context("the vectors ended early")?;
        rows.push(Row {
            id: Uuid::new_v4(),
            part: number as i64 + 1,
            folder: folders[number % FOLDERS],
            first_passage: passages,
            texts,
            terms: &terms[number % DOCUMENTS],
            vectors: vectors.chunks(DIMENSIONS).map(pack_vector).collect::<Vec<_>>().concat(),
        });
        passages += texts.len();
        if rows.len() == DOCUMENTS_AT_ONCE {
            let mut transaction = database.write().await?;
            insert(&mut transaction, &std::mem::take(&mut rows)).await?;
            transaction.commit().await?;
        }
    }
    ensure!(script.wait()?.success() && passages == copies * PASSAGES, "the passages do not add up");
    let mut transaction = database.write().await?;
    converse(&mut transaction, &inputs.queries).await?;
    transaction.commit().await?;
    database.close().await;
    Ok(())
}

/// Makes the reader and the folders. Even places in the list are the reader's.
async fn share_folders(owner: Workspace) -> Result<Vec<FolderId>> {
    let reader = owner.call(AddMember { name: READER.into(), passphrase: PASSPHRASE.into() }).await?;
    let mut folders = Vec::new();
    for number in 0..FOLDERS {
        let (client, rest) = (number % CLIENTS, number / CLIENTS);
        let path = format!("Client {client}/Matter {}/{}", rest / 10, 2015 + rest % 10);
        folders.push(owner.call(CreateFolder { parent: None, path }).await?);
    }
    for client in (0..CLIENTS).step_by(2) {
        let target = Target::Folder(owner.call(CreateFolder { parent: None, path: format!("Client {client}") }).await?);
        let subject = Subject::Member(reader);
        owner.call(SetRule { subject, target, effect: Effect::Allow, action: Action::Read, until: None }).await?;
    }
    owner.close().await;
    Ok(folders)
}

struct Row<'a> {
    id: Uuid,
    part: i64,
    folder: FolderId,
    first_passage: usize,
    texts: &'a [String],
    terms: &'a [u8],
    vectors: Vec<u8>,
}

/// A passage's `place` is its number in the whole workspace, by which a result is known.
async fn insert(connection: &mut SqliteConnection, rows: &[Row<'_>]) -> Result<()> {
    let labelled = |row: &Row, packed: &[u8]| [&row.part.to_le_bytes(), packed].concat();

    let mut sql =
        QueryBuilder::new("INSERT INTO documents (id, folder_id, name, source_path, state, revision, updated_at) ");
    sql.push_values(rows, |mut values, row| {
        let name = format!("Document {}.txt", row.part);
        values
            .push_bind(row.id)
            .push_bind(row.folder)
            .push_bind(&name)
            .push_bind(name.as_bytes())
            .push("'active', 1, 0");
    });
    sql.build().persistent(false).execute(&mut *connection).await?;

    let mut sql = QueryBuilder::new("INSERT INTO parts (id, document_id, passage_count, embedded, revision) ");
    sql.push_values(rows, |mut values, row| {
        let count = row.texts.len() as i64;
        values.push_bind(row.part).push_bind(row.id).push_bind(count).push_bind(count).push("1");
    });
    sql.build().persistent(false).execute(&mut *connection).await?;

    let mut sql = QueryBuilder::new(
        "INSERT INTO passages (part_id, ordinal, place, text, digest, page_ordinal, start, context) ",
    );
    let passages = rows.iter().flat_map(|row| row.texts.iter().enumerate().map(move |text| (row, text)));
    sql.push_values(passages, |mut values, (row, (ordinal, text))| {
        values
            .push(row.part)
            .push(ordinal)
            .push(row.first_passage + ordinal)
            .push_bind(text)
            .push("randomblob(16), 0, 0, ''");
    });
    sql.build().persistent(false).execute(&mut *connection).await?;

    let mut sql = QueryBuilder::new("INSERT INTO part_terms (part_id, packed) ");
    sql.push_values(rows, |mut values, row| {
        values.push(row.part).push_bind(labelled(row, row.terms));
    });
    sql.build().persistent(false).execute(&mut *connection).await?;

    let mut sql = QueryBuilder::new("INSERT INTO part_vectors (part_id, first, packed) ");
    let size = VECTORS_IN_A_ROW * VECTOR_BYTES;
    let groups = rows.iter().flat_map(|row| row.vectors.chunks(size).enumerate().map(move |group| (row, group)));
    sql.push_values(groups, |mut values, (row, (group, packed))| {
        values.push(row.part).push(group * VECTORS_IN_A_ROW).push_bind(labelled(row, packed));
    });
    sql.build().persistent(false).execute(connection).await?;
    Ok(())
}

/// Gives the owner conversations of one question each, an hour apart.
async fn converse(connection: &mut SqliteConnection, questions: &[String]) -> Result<()> {
    let questions: Vec<_> = questions.iter().cycle().take(CONVERSATIONS).collect();
    let sql = "INSERT INTO conversations (id, member_id, title, head, created_at, updated_at)
               SELECT randomblob(16), (SELECT id FROM members WHERE is_admin), q.value, randomblob(16),
                   (unixepoch() - q.key * 3600) * 1000, (unixepoch() - q.key * 3600) * 1000
               FROM json_each(?) q;
               UPDATE members SET has_open_text = 1;
               INSERT INTO messages (id, conversation_id, role, created_at, text)
               SELECT head, id, 'user', created_at, title FROM conversations";
    sqlx::query(sql).bind(serde_json::to_string(&questions)?).execute(connection).await?;
    Ok(())
}
