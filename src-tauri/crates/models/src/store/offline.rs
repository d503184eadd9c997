//! Installing from files that the user brings, for a computer without a connection.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use carrel_words::words;

use super::{PullProgress, PullStage, Reporter, Store, checksum, is_sound, is_whole};
use crate::catalogue::{ENCODERS, Source};
use crate::download::Failure;
use crate::{Error, ModelName};

impl Store {
    /// Installs each model that is in `directory` or in a folder directly in it, and says whether there was any. A
    /// model is there as another store keeps it, or as its publisher's files, whose hashes are then checked.
    pub async fn install_from(
        &self,
        directory: &Path,
        progress: &(dyn Fn(PullProgress) + Send + Sync),
    ) -> Result<bool, Error> {
        let inside = std::fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
        let places: Vec<PathBuf> = inside.filter(|path| path.is_dir()).chain([directory.into()]).collect();
        let mut has_any = false;
        for source in ENCODERS.into_iter().chain(ModelName::ALL.map(ModelName::source)) {
            let reporter = Reporter { source, progress, last: Mutex::default() };
            has_any |=
                self.copy_in(source, &places, &reporter).await.map_err(|failure| self.explain(source, failure))?;
        }
        Ok(has_any)
    }

    pub(super) async fn copy_in(
        &self,
        source: &'static Source,
        places: &[PathBuf],
        reporter: &Reporter<'_>,
    ) -> Result<bool, Failure> {
        let (target, staging) = (self.path(source, "gguf"), self.path(source, "download"));
        let has_size = |path: PathBuf, bytes| path.metadata().is_ok_and(|file| file.len() == bytes);
        let published =
            places.iter().find(|place| source.files.iter().all(|file| has_size(place.join(file.name), file.bytes)));
        let mut kept = places.iter().map(|place| Store::new(place.clone()).path(source, "gguf"));
        let kept = kept.find(|file| file.is_file());
        if (published.is_none() && kept.is_none()) || is_sound(source, &target).await == Some(true) {
            return Ok(published.is_some() || kept.is_some());
        }

        let lock = self.lock(source, reporter).await?;
        tokio::fs::create_dir_all(&staging).await?;
        reporter.report(PullStage::Verifying, 0);
        if let Some(place) = published {
            for file in source.files {
                tokio::fs::copy(place.join(file.name), staging.join(file.name)).await?;
            }
            self.complete(source, lock, reporter).await?;
        } else if let Some(file) = kept {
            let copy = staging.join("copied");
            tokio::fs::copy(&file, &copy).await?;
            let copied = copy.clone();
            let sum =
                tokio::task::spawn_blocking(move || checksum::of(&copied)).await.map_err(std::io::Error::other)??;
            if !is_whole(&copy).await || checksum::noted(&file).is_some_and(|noted| noted != sum) {
                return Err(std::io::Error::other(words!(cause.model_cut_short)).into());
            }
            tokio::fs::File::options().write(true).open(&copy).await?.sync_all().await?;
            tokio::fs::write(checksum::record(&target), sum).await?;
            tokio::fs::rename(copy, target).await?;
            let _ = tokio::fs::remove_dir_all(staging).await;
        }
        Ok(true)
    }
}
