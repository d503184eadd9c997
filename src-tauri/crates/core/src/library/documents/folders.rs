//! The tree of folders.

use carrel_access::{Scope, sql};
use carrel_words::words;

use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::session::Call;

const DEEPEST: usize = 64;

fn folder_name(text: &str) -> Result<String> {
    if text.contains('/') {
        return Err(Fault::Invalid(words!(folder.slash)));
    }
    names::name(words!(noun.folder_name), text)
}

/// The names in a path such as `cases/2026`.
pub(crate) fn split(path: &str) -> Result<Vec<String>> {
    let names: Vec<&str> = path.split('/').filter(|name| !name.trim().is_empty()).collect();
    if names.len() > DEEPEST {
        return Err(Fault::Invalid(words!(
            general.too_many_folders,
            what = words!(noun.path),
            size = names.len(),
            limit = DEEPEST
        )));
    }
    names.into_iter().map(folder_name).collect()
}

/// A member can give a folder the name of one that is hidden from them. Whoever sees both must say which they mean,
/// or their files could land in the wrong one.
pub(crate) fn only(named: Vec<(FolderId,)>) -> Result<Option<FolderId>> {
    match named[..] {
        [] => Ok(None),
        [(id,)] => Ok(Some(id)),
        _ => Err(Fault::Invalid(words!(folder.ambiguous))),
    }
}

/// How far a path leads.
pub(crate) struct Descent<'n> {
    pub folder: FolderId,
    /// The names that remain.
    pub missing: &'n [String],
}

/// Follows `names` down from a folder as far as the member can see. The member must manage the folder that it
/// reaches. A hidden folder counts as missing, so its name reveals nothing.
pub(crate) async fn descend<'n>(
    scope: &mut Scope<'_>,
    from: Option<FolderId>,
    mut names: &'n [String],
) -> Result<Descent<'n>> {
    let mut folder = scope.require_folder(from, Action::Discover).await?;
    while let [name, rest @ ..] = names {
        let sql = sql!("SELECT id FROM folders WHERE parent_id = ? AND name = ?");
        match only(scope.query(sql).bind(folder).bind(name).all().await?)? {
            Some(child) => (folder, names) = (child, rest),
            None => break,
        }
    }
    Ok(Descent { folder: scope.require_folder(Some(folder), Action::Manage).await?, missing: names })
}

/// The folder at the end of `names`, with those on the way made as needed.
pub(crate) async fn ensure(scope: &mut Scope<'_>, from: Option<FolderId>, names: &[String]) -> Result<FolderId> {
    let Descent { mut folder, missing } = descend(scope, from, names).await?;
    if !missing.is_empty() {
        require_room(scope, folder, missing.len()).await?;
    }
    for name in missing {
        let child = FolderId::random();
        let sql = sql!("INSERT INTO folders (id, parent_id, name, created_at) VALUES (?, ?, ?, ?)");
        scope.query(sql).bind(child).bind(folder).bind(name).bind(Time::now()).run().await?;
        folder = child;
    }
    Ok(folder)
}

async fn require_room(scope: &mut Scope<'_>, below: FolderId, levels: usize) -> Result<()> {
    match lineage(scope, below).await?.len() - 1 + levels {
        size if size > DEEPEST => {
            Err(Fault::Invalid(words!(general.too_many_folders, what = words!(noun.path), size, limit = DEEPEST)))
        }
        _ => Ok(()),
    }
}

/// A folder and those above it, nearest first.
pub(crate) async fn lineage(scope: &mut Scope<'_>, folder: FolderId) -> Result<Vec<FolderId>> {
    let sql = sql!("SELECT ancestor_id FROM lineage WHERE folder_id = ? ORDER BY distance");
    Ok(scope.query(sql).bind(folder).all().await?.into_iter().map(|(id,)| id).collect())
}

pub(crate) async fn list(call: &Call, _: ListFolders) -> Result<Vec<Folder>> {
    let sql = sql!(
        r#"SELECT id, parent_id AS parent, name, path, level AS "right", holds_for_review FROM folders
                 ORDER BY path COLLATE NOCASE, created_at"#
    );
    Ok(call.read().await?.query(sql).all().await?)
}

pub(crate) async fn create(call: &Call, request: CreateFolder) -> Result<FolderId> {
    let names = split(&request.path)?;
    if names.is_empty() {
        return Err(Fault::Invalid(words!(general.bad_name, what = words!(noun.folder_name))));
    }
    let mut scope = call.write().await?;
    let folder = ensure(&mut scope, request.parent, &names).await?;
    call.note_subject(folder);
    scope.commit().await?;
    Ok(folder)
}

async fn require_below_top(scope: &mut Scope<'_>, folder: FolderId) -> Result<()> {
    match scope.require_folder(None, Action::Discover).await? == folder {
        true => Err(Fault::Invalid(words!(folder.top))),
        false => Ok(()),
    }
}

pub(crate) async fn update(call: &Call, request: UpdateFolder) -> Result<()> {
    let mut scope = call.write().await?;
    let folder = scope.require_folder(Some(request.folder), Action::Manage).await?;
    call.note_subject(folder);
    if request.parent.is_some() || request.holds_for_review.is_some() {
        scope.require_admin()?;
    }
    if let Some(parent) = request.parent {
        scope.require_folder(Some(parent), Action::Manage).await?;
        if lineage(&mut scope, parent).await?.contains(&folder) {
            return Err(Fault::Invalid(words!(folder.into_itself)));
        }
        let sql = sql!("SELECT max(distance) + 1 FROM lineage WHERE ancestor_id = ?");
        let (levels,): (u32,) = scope.query(sql).bind(folder).one().await?;
        require_room(&mut scope, parent, levels as usize).await?;
    }
    let name = request.name.as_deref().map(folder_name).transpose()?;
    if name.is_some() || request.parent.is_some() {
        require_below_top(&mut scope, folder).await?;
        let sql = sql!("SELECT 1 FROM folders this JOIN folders other ON other.id <> this.id
                   WHERE this.id = ? AND other.parent_id = coalesce(?, this.parent_id) AND other.name = coalesce(?, this.name)");
        if scope.query(sql).bind(folder).bind(request.parent).bind(&name).exists().await? {
            return Err(Fault::Invalid(words!(folder.name_in_use)));
        }
    }
    let sql = sql!(
        "UPDATE folders SET name = coalesce(?, name), parent_id = coalesce(?, parent_id),
                   holds_for_review = coalesce(?, holds_for_review)
               WHERE id = ?"
    );
    scope.query(sql).bind(name).bind(request.parent).bind(request.holds_for_review).bind(folder).run().await?;
    Ok(scope.commit().await?)
}

pub(crate) async fn delete(call: &Call, request: DeleteFolder) -> Result<()> {
    let mut scope = call.write().await?;
    let folder = scope.require_folder(Some(request.folder), Action::Manage).await?;
    call.note_subject(folder);
    require_below_top(&mut scope, folder).await?;
    if !scope.remove_empty_folder(folder).await? {
        return Err(Fault::Invalid(words!(folder.not_empty)));
    }

    Ok(scope.commit().await?)
}
