//! A member's own keys. Their text is sealed under a key that comes from both, and follows each change of them.

use carrel_vault::{Draft, KeyPair, Report, name_key};

use crate::gate::ended;
use crate::scope::Link;
use crate::{Credentials, Gate, MemberId, Result, Scope, VaultError, WorkspaceId, Workspaces};

impl Workspaces {
    /// Gives the member whose recovery key this is, and nobody else, new credentials.
    pub async fn recover(
        &self,
        workspace: WorkspaceId,
        member: Option<&str>,
        key: KeyPair,
        new: Credentials,
    ) -> Result<Gate> {
        let database = match self.vault.unlock_with(workspace.0, key.clone()).await {
            Err(VaultError::KeyRetired) => Err(VaultError::WrongRecoveryKey),
            opened => opened,
        }?;
        let mut draft = database.rotate(&|_, _| ()).await?;
        draft.recover_text_key(&key).await?;
        // Whoever has the key has saved it.
        let sql = unscoped!(
            "UPDATE members SET public_key = ?, sealed_key = ?, must_change_passphrase = 0, recovery_unsaved = 0
             WHERE recovery_recipient = ? AND coalesce(name_key = ?, 1)"
        );
        let values = sql.on(&mut draft).bind(new.public_key).bind(new.sealed_key).bind(key.public_key());
        if values.bind(member.map(name_key)).run().await? == 0 {
            return Err(VaultError::WrongRecoveryKey.into());
        }
        draft.seal_anew(&new.key_pair).await?;
        draft.commit(Some(new.key_pair)).await?;
        Gate::identify(database).await
    }
}

impl Gate {
    /// Whose it is.
    pub fn member(&self) -> MemberId {
        self.member
    }

    /// The key pair that opened it.
    pub async fn key_pair(&self) -> Result<KeyPair> {
        self.database.key_pair().await.map_err(ended)
    }

    /// Seals what format 1 stored for the member, or a repair took from a backup of that time.
    pub async fn seal_open_text(&self, report: Report<'_>) -> Result<()> {
        let sql = sql!("SELECT 1 FROM members WHERE id = (SELECT person FROM me) AND has_open_text");
        if !self.read().await?.query(sql).exists().await? {
            return Ok(());
        }
        self.catch_up().await?;
        let mut scope = self.write().await?;
        scope.note_all_unrelated().await?;
        scope.commit().await?;
        self.database.seal_open_text(report).await.map_err(ended)
    }
}

impl<'a> Scope<'a> {
    fn draft(&mut self) -> &mut Draft<'a> {
        match &mut self.link {
            Link::Rotation(draft) => draft,
            Link::Transaction(_) => unreachable!("keys change only in a rotation"),
        }
    }

    /// Gives the member new credentials, a new recovery key, or both. The scope must be one that rotates.
    pub async fn replace_keys(&mut self, new: Option<&Credentials>, recovery_key: Option<&KeyPair>) -> Result<()> {
        let sql = unscoped!(
            "UPDATE members SET public_key = coalesce(?1, public_key), sealed_key = coalesce(?2, sealed_key),
                 must_change_passphrase = must_change_passphrase AND ?1 IS NULL, recovery_recipient = coalesce(?3, recovery_recipient)
             WHERE id = ?4"
        );
        let member = self.member;
        let values = self.query(sql).bind(new.map(|new| &new.public_key)).bind(new.map(|new| &new.sealed_key));
        values.bind(recovery_key.map(KeyPair::public_key)).bind(member).run().await?;
        let key_pair = match new {
            Some(new) => new.key_pair.clone(),
            None => self.gate.key_pair().await?,
        };
        Ok(Box::pin(self.draft().seal_anew(&key_pair)).await?)
    }
}
