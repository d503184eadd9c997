//! What an erasure would take along: the member's own by name, and others' as a count.

use carrel_access::{Loss, Scope, sql};

use crate::base::api::*;
use crate::base::error::Result;
use crate::session::Call;

pub(crate) async fn preview(call: &Call, request: PreviewErasure) -> Result<ErasurePreview> {
    let (mut scope, mut documents) = (call.read_in(None).await?, Vec::new());
    for item in super::distinct(call, request.items)? {
        scope.require_erasable(item, true).await?;
        if let Item::Document(id) = item {
            documents.push(id);
        }
    }
    let [derived, descendants] = scope.losses(&documents).await?;
    Ok(ErasurePreview {
        derived: named(&mut scope, derived).await?,
        descendants: named(&mut scope, descendants).await?,
    })
}

async fn named(scope: &mut Scope<'_>, Loss { conversations, memories, others }: Loss) -> Result<Doomed> {
    let sql = sql!(
        "SELECT title, count(*) AS count FROM json_each(?) CROSS JOIN conversations_with_trash c ON c.id = unhex(value, '-')
         GROUP BY c.id ORDER BY updated_at DESC"
    );
    let conversations = scope.query(sql).bind(serde_json::to_string(&conversations)?).all().await?;
    let sql = sql!("SELECT text FROM json_each(?) CROSS JOIN memories ON set_id = value ORDER BY updated_at DESC");
    let memories = scope.query(sql).bind(serde_json::to_string(&memories)?).all().await?;
    Ok(Doomed { conversations, memories: memories.into_iter().map(|(text,)| text).collect(), others })
}
