//! A conversation's choice of sources. What it comes to is decided in `access`.

use carrel_access::{Scope, sql};

use crate::base::api::{Action, Sources};
use crate::base::error::Result;

/// What the member may no longer discover is left out.
pub(crate) async fn read(scope: &mut Scope<'_>) -> Result<Sources> {
    if !scope.query(sql!("SELECT chooses FROM entered")).one::<(bool,)>().await?.0 {
        return Ok(Sources::All);
    }
    let folders =
        scope.query(sql!("SELECT f.id FROM chosen_sources c CROSS JOIN folders f ON f.id = c.id")).all().await?;
    let sql =
        sql!("SELECT d.id FROM chosen_sources c CROSS JOIN documents d ON d.id = c.id WHERE d.state <> 'deleted'");
    let documents = scope.query(sql).all().await?;
    Ok(Sources::Chosen {
        folders: folders.into_iter().map(|(id,)| id).collect(),
        documents: documents.into_iter().map(|(id,)| id).collect(),
    })
}

pub(crate) async fn choose(scope: &mut Scope<'_>, sources: Sources) -> Result<()> {
    scope.query(sql!("DELETE FROM chosen_sources WHERE conversation_id IN (SELECT id FROM entered)")).run().await?;
    let sql = sql!("UPDATE conversations SET chooses = ? WHERE id IN (SELECT id FROM entered)");
    scope.query(sql).bind(!matches!(sources, Sources::All)).run().await?;
    add(scope, sources).await
}

/// For one that is new, and has no choice yet.
pub(crate) async fn add(scope: &mut Scope<'_>, sources: Sources) -> Result<()> {
    let Sources::Chosen { folders, documents } = sources else { return Ok(()) };
    let sql = sql!("INSERT OR IGNORE INTO chosen_sources SELECT id, ? FROM entered");
    for folder in folders {
        scope.require_folder(Some(folder), Action::Discover).await?;
        scope.query(sql).bind(folder).run().await?;
    }
    for document in documents {
        scope.require_document(document, Action::Discover).await?;
        scope.query(sql).bind(document).run().await?;
    }
    Ok(())
}
