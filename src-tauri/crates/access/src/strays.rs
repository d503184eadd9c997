//! The copies that killed work leaves, which no erasure would reach: partial backups and exports, and half a restore.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use carrel_vault::NewFile;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::gate::ended;
use crate::{CopyKind, Gate, KnownCopy, MemberId, Result, Time, path_from_bytes, path_to_bytes};

const NOTE: &str = "partial";

#[derive(Serialize, Deserialize)]
struct Partial {
    path: Vec<u8>,
    member: MemberId,
    session: Uuid,
}

fn known(kind: CopyKind, path: &Path, is_shown: bool) -> KnownCopy {
    let written =
        path.metadata().and_then(|file| file.modified()).ok().and_then(|time| jiff::Timestamp::try_from(time).ok());
    KnownCopy {
        kind,
        path: is_shown.then(|| path.display().to_string()),
        time: written.map_or_else(Time::now, Time::from),
    }
}

impl Gate {
    /// Notes where a file is being written, before it holds anything. On a full disk it is written all the same.
    pub async fn note_partial(&self, file: NewFile) -> NewFile {
        let partial =
            Partial { path: path_to_bytes(file.partial_path()).into(), member: self.member, session: self.session };
        let noting = async {
            self.appear()?;
            Result::<_>::Ok(self.database.leave_note(NOTE, serde_json::to_vec(&partial)?).await?)
        };
        match noting.await {
            Ok(note) => file.noted_in(note),
            Err(_) => file,
        }
    }

    /// Removes what it can, and gives the rest, with the damaged files that repairs have kept.
    pub async fn sweep_strays(&self) -> Result<Vec<KnownCopy>> {
        let mut strays = Vec::new();
        for note in self.database.notes(NOTE, usize::MAX).await.map_err(ended)? {
            let Partial { path, member, session } = serde_json::from_slice(&note.contents)?;
            if self.database.is_present(session) {
                continue;
            }
            let path = path_from_bytes(path);
            match std::fs::remove_file(&path) {
                Ok(()) => note.remove(),
                // Without its directory, it may be on a drive that is not plugged in.
                Err(error) if error.kind() == ErrorKind::NotFound && path.parent().is_some_and(Path::is_dir) => {
                    note.remove()
                }
                Err(_) => strays.push(known(CopyKind::Stray, &path, member == self.member)),
            }
        }
        strays.extend(self.database.unswept_copies().iter().map(|path| known(CopyKind::Stray, path, true)));
        strays.extend(self.damaged_files().iter().map(|path| known(CopyKind::Damaged, path, true)));
        Ok(strays)
    }

    /// The damaged databases that repairs have kept.
    pub fn damaged_files(&self) -> Vec<PathBuf> {
        self.database.damaged_files()
    }
}
