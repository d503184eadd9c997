//! What has changed in a watched directory.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use carrel_access::{Scope, sql};

use crate::base::api::{DocumentId, DocumentState, WatchId};
use crate::base::error::Result;
use crate::base::paths;
use crate::library::imports::files::{self, Obstacle};

/// What tells that a file has changed without reading it.
#[derive(Clone, Copy, PartialEq, Eq, sqlx::FromRow)]
pub(super) struct Stamp {
    pub bytes: i64,
    pub modified: i64,
    /// The file system that it is on, where the system says.
    pub device: i64,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        let since = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        #[cfg(unix)]
        let device = std::os::unix::fs::MetadataExt::dev(metadata) as i64;
        #[cfg(not(unix))]
        let device = 0;
        Self { bytes: metadata.len() as i64, modified: since.unwrap_or_default().as_nanos() as i64, device }
    }
}

/// A file as it was last seen.
#[derive(Clone, PartialEq, sqlx::FromRow)]
pub(super) struct Known {
    pub path_digest: Vec<u8>,
    /// Empty once its document has been deleted.
    pub path: Vec<u8>,
    #[sqlx(flatten)]
    pub stamp: Stamp,
    pub sha256: Option<Vec<u8>>,
    /// `None` until it has been read, and if that failed.
    pub document_id: Option<DocumentId>,
    pub state: Option<DocumentState>,
    /// Since a restore.
    pub missing: bool,
}

impl Known {
    pub(super) async fn all(scope: &mut Scope<'_>, watch: WatchId) -> Result<Vec<Self>> {
        Ok(scope
            .query(sql!("SELECT * FROM watched_files WHERE watch_id = ? ORDER BY path_digest"))
            .bind(watch)
            .all()
            .await?)
    }

    /// Its document was deleted in Carrel, so it stays out.
    pub(super) fn is_shut_out(&self) -> bool {
        self.state == Some(DocumentState::Deleted)
    }

    pub(super) fn path(&self) -> PathBuf {
        paths::from_bytes(self.path.clone())
    }
}

/// A file that is there now.
#[derive(Clone, PartialEq)]
pub(super) struct Present {
    pub path: PathBuf,
    /// The directories between the watched one and it.
    pub folders: Vec<String>,
    pub stamp: Stamp,
    pub obstacle: Option<Obstacle>,
}

/// The files below a directory at one moment, by the digests of their paths.
pub(super) struct Snapshot {
    root: PathBuf,
    files: BTreeMap<Vec<u8>, Present>,
}

impl Snapshot {
    pub(super) fn take(root: PathBuf) -> Result<Self> {
        let mut snapshot = Self { root, files: BTreeMap::new() };
        for found in files::find(std::slice::from_ref(&snapshot.root))? {
            // What cannot be read is listed too, so that its import reports it.
            if let Some(metadata) =
                found.metadata.or(found.path.symlink_metadata().ok()).filter(|_| found.path != snapshot.root)
            {
                let mut stamp = Stamp::of(&metadata);
                // A download need change neither its size nor its time.
                stamp.modified *= i64::from(found.obstacle.is_none());
                let folders = found.path.strip_prefix(&snapshot.root).ok().and_then(Path::parent).into_iter().flatten();
                let folders = folders.map(|name| files::name_of(name.as_ref())).collect();
                snapshot.files.insert(
                    paths::digest(&found.path),
                    Present { path: found.path, folders, stamp, obstacle: found.obstacle },
                );
            }
        }
        Ok(snapshot)
    }

    pub(super) fn present(&self) -> impl Iterator<Item = &Present> {
        self.files.values()
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.files == other.files
    }

    /// An unplugged drive may leave an empty directory where it was mounted, so that counts as away too.
    pub(super) fn is_available(&self, known: &[Known]) -> bool {
        let is_empty = self.root.read_dir().map(|mut entries| entries.next().is_none());
        is_empty.is_ok_and(|is_empty| !is_empty || known.iter().all(Known::is_shut_out))
    }

    /// Whether a file that is not listed is really gone: the nearest directory that is left can be listed, and is
    /// on the file's own drive.
    fn has_lost(&self, file: &Known) -> bool {
        let path = file.path();
        let nearest = path.ancestors().take_while(|above| above.starts_with(&self.root)).find(|above| {
            !above.symlink_metadata().is_err_and(|error| {
                matches!(error.kind(), std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory)
            })
        });
        // A file that still answers to its path is gone only if it is listed under another, as after a change of case.
        let nearest = nearest
            .map(|nearest| if nearest == path && path.is_file() { path.parent().unwrap_or(nearest) } else { nearest });
        nearest.is_some_and(|directory| {
            directory.read_dir().is_ok()
                && directory.metadata().is_ok_and(|found| Stamp::of(&found).device == file.stamp.device)
        })
    }
}

/// A file as it was, and as it is.
pub(super) struct Changed {
    pub file: Known,
    pub present: Present,
}

#[derive(Default)]
pub(super) struct Changes {
    pub added: Vec<Present>,
    pub edited: Vec<Changed>,
    pub renamed: Vec<Changed>,
    pub removed: Vec<Known>,
    /// Shut out or missing, and no longer at its path. It is remembered in case it turns up under another.
    strayed: Vec<Known>,
}

impl Changes {
    /// What differs from `known`, and is the same in both snapshots.
    pub(super) fn between(known: &[Known], earlier: &Snapshot, now: &Snapshot) -> Self {
        let mut changes = Self::default();
        if !now.is_available(known) {
            return changes;
        }
        let by_path: HashMap<&Vec<u8>, &Known> = known.iter().map(|file| (&file.path_digest, file)).collect();
        for (digest, present) in
            now.files.iter().filter(|(digest, present)| earlier.files.get(*digest) == Some(present))
        {
            match by_path.get(digest) {
                None => changes.added.push(present.clone()),
                // Its document stays as it is while the file is in the cloud.
                Some(file) if file.document_id.is_some() && present.obstacle == Some(Obstacle::NotDownloaded) => {}
                Some(&file) if file.stamp != present.stamp || file.missing => {
                    changes.edited.push(Changed { file: file.clone(), present: present.clone() })
                }
                Some(_) => {}
            }
        }
        // While anything is still arriving, a missing file may be on its way to a new name.
        let is_quiet = now
            .files
            .keys()
            .all(|digest| by_path.contains_key(digest) || earlier.files.get(digest) == now.files.get(digest));
        for file in
            known.iter().filter(|file| ![earlier, now].iter().any(|seen| seen.files.contains_key(&file.path_digest)))
        {
            if file.is_shut_out() || file.missing {
                changes.strayed.push(file.clone());
            } else if !is_quiet {
                changes.added.retain(|present| present.stamp.bytes != file.stamp.bytes);
            } else if now.has_lost(file) {
                changes.removed.push(file.clone());
            }
        }
        changes.added.sort_by(|one, other| one.path.cmp(&other.path));
        changes
    }

    /// The files that are new or have changed.
    pub(super) fn present(&self) -> impl Iterator<Item = &Present> {
        self.added.iter().chain(self.edited.iter().chain(&self.renamed).map(|changed| &changed.present))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.added.is_empty() && self.edited.is_empty() && self.renamed.is_empty() && self.removed.is_empty()
    }

    /// Pairs each added file with a missing one of the same bytes, and of the same name where there is a choice.
    pub(super) fn with_renames(mut self) -> Self {
        let missing = || self.removed.iter().chain(&self.strayed);
        let sizes: HashSet<i64> = missing().map(|file| file.stamp.bytes).collect();
        let mut by_content: HashMap<Option<Vec<u8>>, Vec<Known>> = HashMap::new();
        for file in self.removed.drain(..).chain(self.strayed.drain(..)) {
            by_content.entry(file.sha256.clone()).or_default().push(file);
        }
        for present in std::mem::take(&mut self.added) {
            let may_be_one = present.obstacle.is_none() && sizes.contains(&present.stamp.bytes);
            let contents = may_be_one.then(|| files::read(&present.path).ok()).flatten();
            match contents
                .and_then(|contents| by_content.get_mut(&Some(contents.original.sha256)))
                .filter(|same| !same.is_empty())
            {
                Some(same) => {
                    let namesake = same.iter().position(|file| file.path().file_name() == present.path.file_name());
                    self.renamed.push(Changed { file: same.swap_remove(namesake.unwrap_or(0)), present });
                }
                None => self.added.push(present),
            }
        }
        self.removed = by_content.into_values().flatten().filter(|file| !file.is_shut_out() && !file.missing).collect();
        self
    }
}
