//! The few things that work needs and no statement may read. Each goes to the one place that its comment names.

use secrecy::SecretString;

use crate::{FolderId, Result, Scope};

impl Scope<'_> {
    /// The key of the workspace's model server. It goes to that server.
    pub async fn server_key(&mut self) -> Result<Option<SecretString>> {
        let (key,): (Option<String>,) = self.query(unscoped!("SELECT model ->> 'key' FROM workspace")).one().await?;
        Ok(key.map(Into::into))
    }

    /// The choice of model with its `key`. It goes to the administrator's other workspaces.
    pub async fn model_choice(&mut self) -> Result<Option<String>> {
        self.require_admin()?;
        Ok(self.query(unscoped!("SELECT model FROM workspace")).one::<(Option<String>,)>().await?.0)
    }

    /// Stores the choice of model as JSON, with any `key`. For administrators.
    pub async fn choose_model(&mut self, choice: Option<String>) -> Result<()> {
        self.require_admin()?;
        // Other windows must show at once where questions go.
        let sql = unscoped!("UPDATE workspace SET model = ?, rights_revision = rights_revision + 1");
        self.query(sql).bind(choice).run().await.map(drop)
    }

    /// A PDF's pages may be drawn for whoever may read them. Its password goes to the child that draws.
    pub async fn password_to_draw(&mut self, revision: i64) -> Result<Option<String>> {
        let sql = privileged!(
            "SELECT (SELECT password FROM _revisions WHERE id = r.id) FROM revisions r WHERE r.id = ? AND r.format = 'pdf' AND r.is_whole"
        );
        Ok(self.query(sql).bind(revision).one::<(Option<String>,)>().await?.0)
    }

    /// And so do its pieces.
    pub async fn piece_to_draw(&mut self, revision: i64, ordinal: u32) -> Result<Option<(Vec<u8>,)>> {
        let sql = privileged!(
            "SELECT bytes FROM _pieces WHERE revision_id = ? AND ordinal = ? AND format = 'pdf' AND is_whole"
        );
        self.query(sql).bind(revision).bind(ordinal).optional().await
    }

    /// The folders at a path, hidden ones too. For an administrator who lifts a denial that binds them.
    pub async fn folders_at(&mut self, path: &str) -> Result<Vec<(FolderId,)>> {
        self.require_admin()?;
        self.query(privileged!("SELECT id FROM _tree WHERE path = ?")).bind(path).all().await
    }
}
