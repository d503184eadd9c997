//! The first rows of a workspace, written before it has a member who could hold a scope.

use carrel_vault::{KeyPair, Label, name_key};
use secrecy::SecretString;

use crate::{FolderId, Gate, MemberId, Result, Time, WorkspaceId, Workspaces};

/// A new key pair for a member, in the forms that the `members` table keeps.
#[allow(missing_docs, reason = "the columns have these names")]
pub struct Credentials {
    pub key_pair: KeyPair,
    pub public_key: String,
    pub sealed_key: String,
}

impl Credentials {
    /// Makes a key pair, and seals it under `passphrase`.
    pub async fn new(passphrase: &SecretString) -> Result<Self> {
        let key_pair = KeyPair::generate();
        let sealed_key = key_pair.seal(passphrase).await?.to_json();
        Ok(Self { public_key: key_pair.public_key(), sealed_key, key_pair })
    }
}

/// What a new workspace is made of.
pub struct Founding {
    /// Its id.
    pub id: WorkspaceId,
    /// Its name and colour.
    pub label: Label,
    /// The name of its first member, who is its administrator.
    pub member: String,
    /// Theirs.
    pub credentials: Credentials,
    /// The public key of their recovery key.
    pub recovery_recipient: String,
}

impl Workspaces {
    /// Makes a workspace, and opens it for its first member.
    pub async fn found(&self, founding: Founding) -> Result<Gate> {
        let Founding { id, label, member: name, credentials, recovery_recipient } = founding;
        let (member, now) = (MemberId::random(), Time::now());
        let mut workspace = self.vault.create().await?;
        let sql = unscoped!(
            "INSERT INTO members (id, name, name_key, public_key, sealed_key, recovery_recipient, is_admin, created_at)
             VALUES (?, ?, ?, ?, ?, ?, 1, ?)"
        );
        let values = sql.on(workspace.connection()).bind(member).bind(&name).bind(name_key(&name));
        values
            .bind(credentials.public_key)
            .bind(credentials.sealed_key)
            .bind(recovery_recipient)
            .bind(now)
            .run()
            .await?;
        unscoped!("INSERT INTO workspace (id) VALUES (1)").on(workspace.connection()).run().await?;
        let sql = unscoped!("INSERT INTO folders (id, name, created_at) VALUES (?, '', ?)");
        sql.on(workspace.connection()).bind(FolderId::random()).bind(now).run().await?;
        Gate::identify(workspace.finish(id.0, label, credentials.key_pair).await?).await
    }
}
