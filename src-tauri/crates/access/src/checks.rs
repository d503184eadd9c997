//! Questions of right about one thing. Hidden and missing look alike, and an error is never a yes.

use std::collections::HashMap;

use carrel_words::{Words, words};

use crate::{
    Action, DeskKind, DocumentId, DocumentState, Error, FolderId, Item, MemberId, Place, Result, Scope, Statement,
    Target, Time,
};

const CONVERSATION_EXISTS: Statement<1> =
    privileged!("SELECT 1 FROM main.conversations WHERE id = ? AND trashed_at IS NULL");

/// A document that passed a check.
#[derive(sqlx::FromRow)]
#[allow(missing_docs, reason = "the columns have these names")]
pub struct Permitted {
    pub id: DocumentId,
    pub folder_id: FolderId,
    pub state: DocumentState,
    pub confidential: bool,
    pub level: Action,
    pub is_trashed: bool,
    /// Only an administrator learns that it is.
    pub is_in_doubt: bool,
}

/// Whatever could change a member's rights or the content that they reach.
#[derive(Clone, Copy, PartialEq, Eq, sqlx::FromRow)]
pub struct Revisions {
    rights: i64,
    /// Grows whenever a document or its index is written.
    pub content: i64,
    next_expiry: Option<Time>,
}

impl Revisions {
    /// Whether no right has changed or expired between the two.
    pub fn has_same_rights(&self, other: &Self) -> bool {
        (self.rights, self.next_expiry) == (other.rights, other.next_expiry)
    }
}

fn reaches(level: Action, action: Action, what: Words) -> Result<()> {
    if level >= action { Ok(()) } else { Err(Error::Forbidden { action, what }) }
}

impl Scope<'_> {
    /// Fails unless the member is an administrator, and acts under no pass.
    pub fn require_admin(&self) -> Result<()> {
        if self.is_admin { Ok(()) } else { Err(Error::NotAdministrator) }
    }

    /// Whether the member is an administrator, and acts under no pass.
    pub fn is_admin(&self) -> bool {
        self.is_admin
    }

    /// The member's name as it is compared, and whether they have been here longest.
    pub async fn who(&mut self) -> Result<(String, bool)> {
        let sql =
            unscoped!("SELECT name_key, created_at = (SELECT min(created_at) FROM members) FROM members WHERE id = ?");
        let member = self.member;
        self.query(sql).bind(member).one().await
    }

    /// Fails under a hold. Whatever erases asks this, in the transaction in which it does.
    pub async fn require_no_hold(&mut self) -> Result<()> {
        let (is_held,) = self.query(sql!("SELECT held_since IS NOT NULL FROM workspace")).one().await?;
        if is_held { Err(Error::Held) } else { Ok(()) }
    }

    /// A conversation of the member's or a document that they manage, in the Trash or not. With `or_tombstone`, also
    /// a document that has been erased without what came from it.
    pub async fn require_item(&mut self, item: Item, or_tombstone: bool) -> Result<()> {
        match item {
            Item::Conversation(id) => {
                let own = self.query(sql!("SELECT 1 FROM conversations_with_trash WHERE id = ?")).bind(id);
                match own.exists().await? {
                    true => Ok(()),
                    false => Err(self.not_found(words!(noun.conversation), CONVERSATION_EXISTS, id.0).await),
                }
            }
            Item::Document(id) => {
                let document = self.require_record(id, Action::Manage).await?;
                let is_there = document.state != DocumentState::Deleted || document.is_trashed;
                if is_there || or_tombstone { Ok(()) } else { Err(Error::missing(words!(noun.document))) }
            }
        }
    }

    /// A document, or the tombstone of one, on which the member may take `action`. No attachment is one.
    pub async fn require_record(&mut self, id: DocumentId, action: Action) -> Result<Permitted> {
        self.permit(id, action, true).await
    }

    /// A document that is not deleted, on which the member may take `action`.
    pub async fn require_document(&mut self, id: DocumentId, action: Action) -> Result<Permitted> {
        self.permit(id, action, false).await
    }

    async fn permit(&mut self, id: DocumentId, action: Action, or_tombstone: bool) -> Result<Permitted> {
        let sql = sql!("SELECT id, folder_id, state, confidential, level, trashed_at IS NOT NULL AS is_trashed,
                       doubt IS NOT NULL AND (SELECT is_admin FROM me) AS is_in_doubt FROM documents
                   WHERE id = ? AND iif(?, conversation_id IS NULL AND (state <> 'deleted' OR (level = {manage} AND NOT erased)), state <> 'deleted')");
        let Some(document) = self.query(sql).bind(id).bind(or_tombstone).optional::<Permitted>().await? else {
            let hidden = privileged!("SELECT 1 FROM main.documents WHERE id = ? AND state <> 'deleted'");
            return Err(self.not_found(words!(noun.document), hidden, id.0).await);
        };
        reaches(document.level, action, words!(noun.document))?;
        Ok(document)
    }

    /// A folder, by default the top one, on which the member may take `action`.
    pub async fn require_folder(&mut self, id: Option<FolderId>, action: Action) -> Result<FolderId> {
        let sql = privileged!(
            "SELECT id, level FROM folders
                   WHERE id = coalesce(?, (SELECT id FROM main.folders WHERE parent_id IS NULL))"
        );
        let Some((id, level)) = self.query(sql).bind(id).optional().await? else {
            let hidden = privileged!("SELECT 1 FROM main.folders WHERE id = ? ");
            return Err(self.not_found(words!(noun.folder), hidden, id.map(|id| id.0).unwrap_or_default()).await);
        };
        reaches(level, action, words!(noun.folder))?;
        Ok(id)
    }

    /// Narrows the scope to one of the member's own conversations, or items of the desk.
    pub async fn enter(&mut self, place: impl Into<Place>) -> Result<()> {
        let place = place.into();
        let Some(id) = place.id() else { return Ok(()) };
        (self.conversation, self.verdicts) = (Some(id), None);
        let what = if let Place::Desk(..) = place { words!(noun.desk_item) } else { words!(noun.conversation) };
        let fits = move |kind: Option<DeskKind>| match place {
            Place::Desk(_, wanted) => kind.is_some() && (wanted.is_none() || wanted == kind),
            _ => kind.is_none(),
        };
        match self.query(sql!("SELECT session IS NOT NULL, desk FROM entered")).optional::<(bool, _)>().await? {
            Some((is_temporary, kind)) if fits(kind) => {
                self.temporary = is_temporary.then_some(id);
                Ok(())
            }
            Some(_) => Err(Error::missing(what)),
            None => Err(self.not_found(what, CONVERSATION_EXISTS, id.0).await),
        }
    }

    /// Tells the audit log, and nobody else, whether the id belongs to someone else's scope.
    async fn not_found(&mut self, what: Words, exists: Statement<1>, id: uuid::Uuid) -> Error {
        let hidden = self.query(exists).bind(id).exists().await.unwrap_or(false);
        Error::NotFound { what, hidden }
    }

    /// Each member's id under their name as it is compared, for matching the owners of rows.
    pub async fn members_by_name(&mut self) -> Result<HashMap<String, MemberId>> {
        Ok(self.query(privileged!("SELECT name_key, id FROM main.members")).all().await?.into_iter().collect())
    }

    /// What another member may do with `target`, decided just as it is for them. For administrators.
    pub async fn right_of(&mut self, member: MemberId, target: Target) -> Result<Option<Action>> {
        self.require_admin()?;
        let query = match target {
            Target::Document(id) => {
                self.query_as_member(member, sql!("SELECT level FROM documents WHERE id = ?")).bind(id)
            }
            Target::Folder(id) => {
                let sql =
                    privileged!("SELECT right_level FROM _rated_folders WHERE id = ? AND right_level > {nothing}");
                self.query_as_member(member, sql).bind(id)
            }
        };
        Ok(query.optional().await?.map(|(level,)| level))
    }

    /// Removes a folder unless it holds something, hidden or not. Its tombstones move up and take its rules along,
    /// so that each keeps exactly its readers. For administrators.
    pub async fn remove_empty_folder(&mut self, id: FolderId) -> Result<bool> {
        self.require_admin()?;
        let sql = privileged!(
            "SELECT 1 FROM main.folders f WHERE f.id = ? AND (
                       EXISTS (SELECT 1 FROM main.folders WHERE parent_id = f.id)
                       OR EXISTS (SELECT 1 FROM main.documents WHERE folder_id = f.id AND state <> 'deleted')
                       OR EXISTS (SELECT 1 FROM main.watches WHERE folder_id = f.id))"
        );
        if self.query(sql).bind(id).exists().await? {
            return Ok(false);
        }
        for sql in [
            privileged!(
                "INSERT INTO rules (id, member_id, group_id, document_id, effect, action, until, spares)
             SELECT randomblob(16), r.member_id, r.group_id, d.id, r.effect, r.action, r.until, r.spares
             FROM main.rules r JOIN main.documents d ON d.folder_id = r.folder_id
             WHERE r.folder_id = ? AND (r.effect = 'deny' OR NOT d.confidential AND d.owner_column IS NULL)"
            ),
            privileged!(
                "UPDATE documents SET folder_id = (SELECT parent_id FROM main.folders WHERE id = folder_id)
             WHERE folder_id = ?"
            ),
            sql!("DELETE FROM folders WHERE id = ?"),
        ] {
            self.query(sql).bind(id).run().await?;
        }
        Ok(true)
    }

    /// As they are at this moment.
    pub async fn revisions(&mut self) -> Result<Revisions> {
        self.query(sql!("SELECT * FROM moment")).one().await
    }
}
