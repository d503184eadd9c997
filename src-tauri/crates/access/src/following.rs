//! What happens to rights when a file or a directory turns up at another place.

use uuid::Uuid;

use crate::{FolderId, Result, Scope, Target, Way};

/// A statement in which `theirs` is the rules in force that bear on the first value, and `ours` those on the second.
macro_rules! with_rules {
    ($sql:literal) => {
        unscoped!(concat!(
            "WITH above (id, folder_id) AS (
                 SELECT s.id, l.ancestor_id FROM (SELECT ?1 AS id UNION SELECT ?2) s
                 CROSS JOIN lineage l ON l.folder_id = coalesce((SELECT folder_id FROM documents WHERE id = s.id), s.id)
             ), bearing AS (
                 SELECT a.id AS target, r.* FROM above a CROSS JOIN rules r ON r.folder_id = a.folder_id
                 UNION ALL SELECT document_id, * FROM rules WHERE document_id IN (?1, ?2)
             ), theirs AS (SELECT * FROM bearing WHERE target = ?1 AND coalesce(until > ?3, 1)),
             ours AS (SELECT * FROM bearing WHERE target = ?2 AND coalesce(until > ?3, 1)) ",
            $sql
        ))
    };
}

fn id(target: Target) -> Uuid {
    match target {
        Target::Folder(id) => id.0,
        Target::Document(id) => id.0,
    }
}

impl Scope<'_> {
    /// Gives `to` the denials that bear on `from` and not yet on it, and says whether there were any. They do not bind
    /// a member who brings a file by hand.
    pub(crate) async fn pass_denials(&mut self, from: Target, to: Target, way: Way) -> Result<bool> {
        let sql = with_rules!(
            "INSERT INTO rules (id, member_id, group_id, folder_id, document_id, effect, action, until, inherited, spares)
             SELECT randomblob(16), member_id, group_id, iif(?4, ?2, NULL), iif(?4, NULL, ?2), 'deny', action, until, 1, ?5 FROM theirs t
             WHERE effect = 'deny' AND NOT EXISTS (
                 SELECT 1 FROM ours o WHERE o.effect = 'deny' AND o.member_id IS t.member_id AND o.group_id IS t.group_id
                     AND o.action <= t.action AND (o.until IS NULL OR o.until >= t.until) AND (o.spares IS NULL OR o.spares IS ?5))"
        );
        let (now, spares) = (self.now, (way != Way::Watched).then_some(self.member));
        let values = self.query(sql).bind(id(from)).bind(id(to)).bind(now);
        Ok(values.bind(matches!(to, Target::Folder(_))).bind(spares).run().await? > 0)
    }

    /// Has a document or a folder follow its file or directory into that of `destination`. It moves only if that leaves no
    /// denial behind and brings no grant, and never after a member has moved it. If it stays, it gets the denials there.
    pub async fn follow(&mut self, target: Target, destination: FolderId, way: Way) -> Result<()> {
        let sql = unscoped!(
            "SELECT folder_id FROM documents WHERE id = ?1 AND NOT moved
             UNION ALL SELECT parent_id FROM folders f WHERE id = ?1 AND parent_id IS NOT NULL
                 AND NOT EXISTS (SELECT 1 FROM lineage WHERE folder_id = ?2 AND ancestor_id = ?1)
                 AND NOT EXISTS (SELECT 1 FROM folders WHERE parent_id = ?2 AND name = f.name)"
        );
        let place: Option<(FolderId,)> = self.query(sql).bind(id(target)).bind(destination).optional().await?;
        let widens = with_rules!(
            "SELECT 1 FROM theirs WHERE effect = 'deny' AND id NOT IN (SELECT id FROM ours)
             UNION ALL SELECT 1 FROM ours WHERE effect = 'allow' AND id NOT IN (SELECT id FROM theirs)"
        );
        let now = self.now;
        if let Some((place,)) = place.filter(|_| self.is_admin)
            && !self.query(widens).bind(place).bind(destination).bind(now).exists().await?
        {
            let sql = match target {
                Target::Folder(_) => unscoped!("UPDATE folders SET parent_id = ? WHERE id = ?"),
                Target::Document(_) => unscoped!("UPDATE documents SET folder_id = ? WHERE id = ?"),
            };
            return self.query(sql).bind(destination).bind(id(target)).run().await.map(drop);
        }
        self.pass_denials(Target::Folder(destination), target, way).await.map(drop)
    }
}
