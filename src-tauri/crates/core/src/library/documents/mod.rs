//! Listing, reading and changing documents.

pub(crate) mod comparing;
pub(crate) mod folders;
pub(crate) mod reader;
pub(crate) mod reading;

use carrel_access::{Scope, sql};
use carrel_words::words;

use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::base::stored_words;
use crate::library::originals::Original;
use crate::session::Call;

pub(crate) async fn list(call: &Call, request: ListDocuments) -> Result<Vec<Document>> {
    let sql = sql!(
        r#"SELECT d.id, d.name, d.folder, d.folder_id, d.revision, d.confidential, d.level AS "right", d.updated_at,
            iif(me.is_admin AND d.doubt IS NOT NULL AND d.state <> 'deleted', 'awaiting_review', d.state) AS state,
            iif(me.is_admin, d.doubt, NULL) AS doubt,
            (SELECT ltrim(folder || '/', '/') || name FROM documents WHERE id = d.like_id AND me.is_admin AND name <> '') AS "like",
            (SELECT page_count FROM revisions WHERE document_id = d.id AND is_current) AS pages,
            (SELECT bytes FROM revisions WHERE document_id = d.id AND is_current AND d.is_whole) AS bytes,
            (SELECT sender FROM revisions WHERE document_id = d.id AND is_current) AS sender,
            (SELECT sent_at FROM revisions WHERE document_id = d.id AND is_current) AS sent_at,
            EXISTS (SELECT 1 FROM revisions WHERE document_id = d.id AND is_current AND reader < ?) AS outdated,
            EXISTS (SELECT 1 FROM revisions WHERE document_id = d.id AND is_current AND (lacks_original OR lacks_text)) AS damaged,
            d.key_column IS NOT NULL AND d.level >= {read} AS records,
            EXISTS (SELECT 1 FROM revisions WHERE document_id = d.id AND is_current AND NOT is_complete) AS incomplete,
            EXISTS (SELECT 1 FROM watched_files WHERE document_id = d.id) AS watched,
            EXISTS (SELECT 1 FROM parts WHERE document_id = d.id AND is_searched AND embedded < passage_count) AS indexing
        FROM documents d CROSS JOIN me
        WHERE d.conversation_id IS NULL AND iif(?, d.state = 'deleted' AND d.level = {manage} AND d.name <> '' AND d.trashed_at IS NULL, d.state <> 'deleted')
        ORDER BY d.folder COLLATE NOCASE, d.name COLLATE NOCASE, d.id"#
    );
    Ok(call.read().await?.query(sql).bind(carrel_extract::READER).bind(request.deleted).all().await?)
}

pub(crate) async fn list_revisions(call: &Call, request: ListRevisions) -> Result<Vec<Revision>> {
    let mut scope = call.read().await?;
    let document = scope.require_document(request.document, Action::Read).await?;
    let sql = sql!(
        "SELECT number, created_at, format, bytes, page_count, unread_pages, warnings FROM revisions
               WHERE document_id = ? ORDER BY number DESC"
    );
    let revision = |(number, created_at, format, bytes, pages, unread, warnings): (_, _, _, _, _, String, String)| {
        let unread_pages = serde_json::from_str(&unread)?;
        let (warnings, warning_words) = stored_words::all(serde_json::from_str(&warnings)?);
        Ok(Revision { number, created_at, format, bytes, pages, unread_pages, warnings, warning_words })
    };
    scope.query(sql).bind(document.id).all().await?.into_iter().map(revision).collect()
}

/// The id and number of a revision, by default the current one, of a document on which the member may take `action`.
async fn revision(
    call: &Call,
    scope: &mut Scope<'_>,
    id: DocumentId,
    number: Option<u32>,
    action: Action,
) -> Result<(i64, u32)> {
    scope.require_document(id, action).await?;
    if is_earlier(scope, id, number).await? {
        scope.require_document(id, Action::Manage).await.map_err(|_| Fault::EarlierRevision)?;
    }
    call.note_source(id);
    let sql = sql!("SELECT id, number FROM revisions WHERE document_id = ? AND coalesce(number = ?, is_current)");
    scope.query(sql).bind(id).bind(number).optional().await?.ok_or(Fault::missing(words!(noun.revision)))
}

pub(crate) async fn is_earlier(scope: &mut Scope<'_>, id: DocumentId, number: Option<u32>) -> Result<bool> {
    Ok(scope
        .query(sql!("SELECT 1 FROM documents WHERE id = ? AND revision > ?"))
        .bind(id)
        .bind(number)
        .exists()
        .await?)
}

/// Part of a text must not pass for all of it.
pub(crate) async fn require_whole_text(scope: &mut Scope<'_>, id: DocumentId, number: u32) -> Result<()> {
    let sql = sql!("SELECT 1 FROM revisions WHERE document_id = ? AND number = ? AND lacks_text");
    if scope.query(sql).bind(id).bind(number).exists().await? {
        Err(Fault::Damaged(words!(damage.no_text)))
    } else {
        Ok(())
    }
}

pub(crate) async fn read(call: &Call, request: ReadDocument) -> Result<DocumentText> {
    let mut scope = call.read().await?;
    let (_, number) = revision(call, &mut scope, request.document, request.revision, Action::Read).await?;
    Ok(DocumentText { pages: pages(&mut scope, request.document, number).await? })
}

pub(crate) async fn outline(call: &Call, request: ReadOutline) -> Result<Vec<OutlineEntry>> {
    let mut scope = call.read().await?;
    let (_, number) = revision(call, &mut scope, request.document, None, Action::Read).await?;
    require_whole_text(&mut scope, request.document, number).await?;
    let sql = sql!(
        "SELECT o.kind, o.number, o.heading, o.level, x.page_number AS page, x.text
         FROM parts p CROSS JOIN outlines o ON o.part_id = p.id CROSS JOIN passages x ON x.part_id = p.id AND x.ordinal = o.passage
         WHERE p.document_id = ? AND p.is_current ORDER BY p.id, o.ordinal"
    );
    Ok(scope.query(sql).bind(request.document).all().await?)
}

pub(crate) async fn pages(scope: &mut Scope<'_>, document: DocumentId, revision: u32) -> Result<Vec<PageText>> {
    require_whole_text(scope, document, revision).await?;
    let sql = sql!(
        "SELECT x.number AS page, x.text FROM parts p JOIN pages x ON x.part_id = p.id
               WHERE p.document_id = ? AND p.revision = ? AND NOT p.superseded ORDER BY x.ordinal, p.id"
    );
    Ok(scope.query(sql).bind(document).bind(revision).all().await?)
}

/// The bytes of a revision, by default the current one. It needs `download`.
pub(crate) async fn original(
    call: &Call,
    scope: &mut Scope<'_>,
    document: DocumentId,
    number: Option<u32>,
) -> Result<Original> {
    let (id, _) = revision(call, scope, document, number, Action::Download).await?;
    Original::stored(call, scope, id, false).await
}

pub(crate) async fn update(call: &Call, request: UpdateDocument) -> Result<()> {
    let mut scope = call.write().await?;
    let document = scope.require_document(request.document, Action::Manage).await?;
    call.note_source(document.id);
    // Archiving a held document would let it out of review by way of restoring it.
    let ends_review = document.state == DocumentState::AwaitingReview && request.state.is_some();
    if request.folder.is_some() || request.confidential.is_some() || ends_review {
        scope.require_admin()?;
    }
    if matches!(request.state, Some(DocumentState::Deleted | DocumentState::AwaitingReview)) {
        return Err(Fault::Invalid(words!(document.state)));
    }
    if let Some(folder) = request.folder {
        scope.require_folder(Some(folder), Action::Manage).await?;
        call.note_subject(folder);
    }
    let name = request.name.map(|name| names::name(words!(noun.document_name), &name)).transpose()?;
    if document.is_in_doubt && request.state == Some(DocumentState::Active) {
        scope.settle_doubt(document.id, request.confidential == Some(true)).await?;
    }
    let sql = sql!(
        ", new (title, folder) AS (VALUES (?, ?))
               UPDATE documents SET name = coalesce(title, name), renamed = renamed OR coalesce(title <> name, 0),
                   folder_id = coalesce(folder, folder_id), moved = moved OR coalesce(folder <> folder_id, 0),
                   state = coalesce(?, state), confidential = coalesce(?, confidential)
               FROM new WHERE id = ?"
    );
    let changes = scope.query(sql).bind(name).bind(request.folder).bind(request.state).bind(request.confidential);
    changes.bind(document.id).run().await?;
    Ok(scope.commit().await?)
}
