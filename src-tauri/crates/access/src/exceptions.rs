//! The few things that work needs and no statement may read. Each goes to the one place that its comment names.

use secrecy::SecretString;

use crate::{FolderId, Result, Scope};

/// A PDF as it was added.
#[derive(sqlx::FromRow)]
pub struct Drawable {
    /// The original.
    pub bytes: Vec<u8>,
    /// What opens it.
    pub password: Option<String>,
}

impl Scope<'_> {
    /// The key of the workspace's model server. It goes to that server.
    pub async fn server_key(&mut self) -> Result<Option<SecretString>> {
        let (key,): (Option<String>,) = self.query(unscoped!("SELECT model ->> 'key' FROM workspace")).one().await?;
        Ok(key.map(Into::into))
    }

    /// Stores the choice of model as JSON, with any `key`. For administrators.
    pub async fn choose_model(&mut self, choice: Option<String>) -> Result<()> {
        self.require_admin()?;
        // Other windows must show at once where questions go.
        let sql = unscoped!("UPDATE workspace SET model = ?, rights_revision = rights_revision + 1");
        self.query(sql).bind(choice).run().await.map(drop)
    }

    /// A PDF's pages may be drawn for whoever may read them. These bytes go to the child that draws.
    pub async fn drawable(&mut self, revision: i64) -> Result<Drawable> {
        let sql = privileged!(
            "SELECT o.bytes, (SELECT password FROM main.revisions WHERE id = r.id) AS password
             FROM main.originals o JOIN revisions r ON r.id = o.revision_id
             WHERE o.revision_id = ? AND r.format = 'pdf' AND EXISTS (SELECT 1 FROM documents WHERE id = r.document_id AND is_whole)"
        );
        self.query(sql).bind(revision).one().await
    }

    /// The folders at a path, hidden ones too. For an administrator who lifts a denial that binds them.
    pub async fn folders_at(&mut self, path: &str) -> Result<Vec<(FolderId,)>> {
        self.require_admin()?;
        self.query(privileged!("SELECT id FROM _tree WHERE path = ?")).bind(path).all().await
    }
}
