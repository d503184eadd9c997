//! The folder of a directory, whatever either is called by now and wherever it has been moved.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use carrel_access::{Error, Origin, Scope, Way, sql};

use super::files;
use crate::base::api::{Action, FolderId, Target};
use crate::base::error::Result;
use crate::library::documents::folders;
use crate::session::Call;

/// So many files of an unknown directory are compared with those of the known ones.
const COMPARED: usize = 8;

/// Where a file is to go.
pub(super) struct Destination<'a> {
    pub folder: FolderId,
    /// Of the folders below that.
    pub names: &'a [String],
    /// The file's own directory, and those above it that came with it, nearest first. They are the last of `names`.
    pub directories: Vec<&'a Path>,
    pub way: Way,
}

/// The directory's folder, if the member manages it. A scan may put a file nowhere else.
async fn managed_folder(scope: &mut Scope<'_>, directory: &Path, way: Way) -> Result<Option<FolderId>> {
    for folder in scope.folders_of(directory).await? {
        match scope.require_folder(Some(folder), Action::Manage).await {
            Err(Error::NotFound { .. } | Error::Forbidden { .. }) if way != Way::Watched => {}
            managed => return Ok(Some(managed?)),
        }
    }
    Ok(None)
}

impl Destination<'_> {
    /// The nearest of the directories that has a folder, by its place among them.
    async fn nearest_known(&self, scope: &mut Scope<'_>) -> Result<Option<(usize, FolderId)>> {
        for (at, directory) in self.directories.iter().enumerate() {
            if let Some(folder) = managed_folder(scope, directory, self.way).await? {
                return Ok(Some((at, folder)));
            }
        }
        Ok(None)
    }

    /// `None` if the folder has yet to be made.
    pub(super) async fn find(&self, scope: &mut Scope<'_>) -> Result<Option<FolderId>> {
        if !self.directories.is_empty() {
            return Ok(self.nearest_known(scope).await?.filter(|(at, _)| *at == 0).map(|(_, folder)| folder));
        }
        let folders::Descent { folder, missing } = folders::descend(scope, Some(self.folder), self.names).await?;
        Ok(missing.is_empty().then_some(folder))
    }

    /// A new directory takes a folder of its name that is no other's. Beside one that is, its own gets a number.
    pub(super) async fn ensure(&self, scope: &mut Scope<'_>) -> Result<FolderId> {
        let (named, own) = self.names.split_at(self.names.len() - self.directories.len());
        let (unknown, mut folder) = match self.nearest_known(scope).await? {
            Some(known) => known,
            None => (own.len(), folders::ensure(scope, Some(self.folder), named).await?),
        };
        for (directory, name) in self.directories.iter().zip(own.iter().rev()).take(unknown).rev() {
            for number in 1.. {
                let name = if number == 1 { name.clone() } else { format!("{name} ({number})") };
                let child = folders::ensure(scope, Some(folder), &[name]).await?;
                if scope.directories_of(child).await?.is_empty() {
                    folder = child;
                    break;
                }
            }
            scope.note_directory(directory, folder, self.way).await?;
        }
        Ok(folder)
    }
}

/// Finds out which directories are known ones at another place, before their files are read. Each file comes with the
/// number of directories above it that count.
pub(super) async fn recognise<'a>(call: &Call, found: impl Iterator<Item = (&'a Path, usize)>, way: Way) -> Result<()> {
    call.session.gate.catch_up().await?;
    let found = Vec::from_iter(found.filter(|(_, depth)| *depth > 0).map(|(path, depth)| (path.to_owned(), depth)));
    let tree = tokio::task::spawn_blocking(|| by_directory(found)).await?;
    let (mut scope, mut moves, mut copies) = (call.read().await?, BTreeMap::new(), Vec::new());
    for (directory, files) in &tree {
        if let Some(former) = scope.former_path(directory).await? {
            moves.insert(directory.clone(), former);
            continue;
        } else if !scope.folders_of(directory).await?.is_empty() {
            continue;
        }
        let former_parent: Option<&PathBuf> = directory.parent().and_then(|parent| moves.get(parent));
        if let Some(former) = former_parent.zip(directory.file_name()).map(|(parent, name)| parent.join(name))
            && !scope.folders_of(&former).await?.is_empty()
        {
            moves.insert(directory.clone(), former);
        } else if let Some((folder, is_most)) = with_the_same_files(&mut scope, files).await? {
            let places = scope.directories_of(folder).await?;
            match places.last().filter(|_| is_most && !places.iter().any(|place| place.exists())) {
                Some(former) => moves.extend(moved_with(&tree, directory, former)),
                None => copies.push((directory, folder)),
            }
        }
    }
    drop(scope);
    if moves.is_empty() && copies.is_empty() {
        return Ok(());
    }
    let mut scope = call.write().await?;
    scope.move_directories(&moves).await?;
    for (directory, folder) in copies {
        scope.note_copied_directory(directory, folder).await?;
    }
    for (to, from) in &moves {
        let former_parent = to.parent().map(|parent| moves.get(parent).map_or(parent, PathBuf::as_path));
        follow(&mut scope, from, to, former_parent != from.parent(), way).await?;
    }
    Ok(scope.commit().await?)
}

/// Each directory, with some of the files that are right in it.
fn by_directory(found: Vec<(PathBuf, usize)>) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let mut tree = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
    for (file, depth) in found.into_iter().filter_map(|(path, depth)| Some((files::identity(&path).ok()?, depth))) {
        for (at, directory) in file.ancestors().skip(1).take(depth).enumerate() {
            let files = tree.entry(directory.into()).or_default();
            files.extend((at == 0 && files.len() < COMPARED).then(|| file.clone()));
        }
    }
    tree
}

/// A directory that has come from another drive, and those above it that have come with it.
fn moved_with(tree: &BTreeMap<PathBuf, Vec<PathBuf>>, to: &Path, from: &Path) -> Vec<(PathBuf, PathBuf)> {
    let pairs = to.ancestors().zip(from.ancestors()).take_while(|(to, from)| tree.contains_key(*to) && !from.exists());
    pairs.map(|(to, from)| (to.into(), from.into())).collect()
}

/// The folder that has got at least half of these files, by name and content, and whether it is more than half.
async fn with_the_same_files(scope: &mut Scope<'_>, paths: &[PathBuf]) -> Result<Option<(FolderId, bool)>> {
    let (key, mut counts) = (scope.sketch_key().await?, HashMap::<FolderId, usize>::new());
    for path in paths {
        if scope.folders_with(&Origin::of(&key, path, None, Way::InDirectory)).await?.is_empty() {
            continue;
        }
        let reading = path.clone();
        let Ok(contents) = tokio::task::spawn_blocking(move || files::read(&reading)).await? else { continue };
        for folder in
            scope.folders_with(&Origin::of(&key, path, Some(&contents.original.sha256), Way::InDirectory)).await?
        {
            *counts.entry(folder).or_default() += 1;
        }
    }
    let best = counts.into_iter().max_by_key(|(folder, count)| (*count, *folder));
    Ok(best.filter(|(_, count)| 2 * count >= paths.len()).map(|(folder, count)| (folder, 2 * count > paths.len())))
}

/// A folder that has its directory's name keeps it, and goes with it into another known directory.
async fn follow(scope: &mut Scope<'_>, from: &Path, to: &Path, has_other_parent: bool, way: Way) -> Result<()> {
    for folder in scope.folders_of(to).await? {
        let sql = sql!(
            ", new (title) AS (VALUES (?)) UPDATE folders SET name = title FROM new WHERE id IN (
                 SELECT id FROM folders f, new WHERE id = ? AND name = ? AND name <> title AND level = {manage}
                     AND NOT EXISTS (SELECT 1 FROM folders WHERE parent_id = f.parent_id AND name = title))"
        );
        scope.query(sql).bind(files::name_of(to)).bind(folder).bind(files::name_of(from)).run().await?;
        for directory in to.ancestors().skip(1).filter(|_| has_other_parent) {
            let Some(above) = scope.folders_of(directory).await?.first().copied() else { continue };
            scope.follow(Target::Folder(folder), above, way).await?;
            break;
        }
    }
    Ok(())
}
