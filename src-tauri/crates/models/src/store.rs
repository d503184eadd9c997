//! The folder of installed models, and the steps that put one there.
//!
//! A model is assembled in `NAME.download/` under the lock `NAME.lock`, and becomes `NAME.gguf` by
//! one rename. A file of that name is therefore always whole.

use std::{
    env,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::Mutex,
    time::{Duration, Instant},
};

use tokio::{sync::watch, task};
use url::Url;

use crate::{
    ConnectionFault, Error, ModelName,
    catalogue::{EMBEDDER, ENCODERS, ENTAILMENT, RERANKER, Source},
    convert,
    download::{self, Failure},
    gguf::Header,
};

const HUB: &str = "https://huggingface.co";
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// How far the installation of one model has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PullProgress {
    /// `None` is one of the encoders.
    pub model: Option<ModelName>,
    /// The step under way.
    pub stage: PullStage,
    /// Bytes of this stage that are done.
    pub done: u64,
    /// The model's download size, in every stage.
    pub total: u64,
}

/// The steps of an installation, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PullStage {
    /// The installed file has turned out to be damaged, and is fetched again.
    Replacing,
    /// Fetching the publisher's files.
    Downloading,
    /// Checking their hashes.
    Verifying,
    /// Turning safetensors into GGUF.
    Converting,
}

/// The folder of installed models. They are public, so all workspaces share them.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
    hub: String,
}

impl Store {
    /// Uses `folder`, which the first download creates. `HF_ENDPOINT` names a mirror to fetch from.
    pub fn new(folder: PathBuf) -> Self {
        let mirror = env::var("HF_ENDPOINT").ok().filter(|mirror| !mirror.is_empty());
        Self { folder, hub: mirror.unwrap_or_else(|| HUB.to_owned()) }
    }

    /// The embedder's file, if it is installed.
    pub fn embedder(&self) -> Option<PathBuf> {
        self.installed(&EMBEDDER)
    }

    /// The reranker's file, if it is installed and this processor can run it. Its one logit says how well the second
    /// text answers the first.
    pub fn reranker(&self) -> Option<PathBuf> {
        self.installed(&RERANKER).filter(|_| carrel_encoder::is_supported())
    }

    /// The same for the entailment model. Its logits are that the first text contradicts the second, that it entails it,
    /// and that it does neither.
    pub fn entailment(&self) -> Option<PathBuf> {
        self.installed(&ENTAILMENT).filter(|_| carrel_encoder::is_supported())
    }

    /// The size of the download of those three, less the ones that are installed and not known to be damaged.
    pub fn missing_encoder_bytes(&self) -> u64 {
        ENCODERS.into_iter().filter(|source| self.lacks(source)).map(Source::download_bytes).sum()
    }

    /// Whether a chat model is installed, and not known to be damaged.
    pub fn has(&self, name: ModelName) -> bool {
        !self.lacks(name.source())
    }

    fn lacks(&self, source: &Source) -> bool {
        self.installed(source).is_none_or(|file| checksum::is_known_as_damaged(&file))
    }

    fn installed(&self, source: &Source) -> Option<PathBuf> {
        Some(self.path(source, "gguf")).filter(|file| file.is_file())
    }

    /// A chat model's file, if it is installed.
    pub fn chat_model(&self, name: ModelName) -> Option<PathBuf> {
        self.installed(name.source())
    }

    /// Installs the encoders, then the chat model if one is named.
    ///
    /// What is installed is read through, and costs no connection unless it is damaged. Dropping the future cancels, and a later call resumes.
    /// Of several processes that pull one model, one fetches and the others wait for it.
    /// `progress` is called about ten times a second, and at the end of the last stage.
    pub async fn pull(
        &self,
        name: Option<ModelName>,
        progress: &(dyn Fn(PullProgress) + Send + Sync),
    ) -> Result<(), Error> {
        for source in ENCODERS.into_iter().chain(name.map(ModelName::source)) {
            self.pull_source(source, progress).await?;
        }
        Ok(())
    }

    /// Deletes a chat model, and what there is of its download. A worker that has it loaded goes on with it,
    /// except on Windows, where the file cannot be deleted until then.
    pub fn remove(&self, name: ModelName) -> Result<(), Error> {
        self.remove_source(name.source())
    }

    fn remove_source(&self, source: &Source) -> Result<(), Error> {
        let failed = |source| Error::Remove { folder: self.folder.clone(), source };
        let (target, staging) = (self.path(source, "gguf"), self.path(source, "download"));
        if !target.exists() && !staging.exists() {
            return Ok(());
        }
        let lock = self.lock_file(source).map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::StillDownloading,
            TryLockError::Error(error) => failed(error),
        })?;
        checksum::forget(&target);
        for outcome in [fs::remove_file(target), fs::remove_dir_all(staging)] {
            outcome
                .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(failed(error)) })?;
        }
        Ok(())
    }

    async fn pull_source(
        &self,
        source: &'static Source,
        progress: &(dyn Fn(PullProgress) + Send + Sync),
    ) -> Result<(), Error> {
        let reporter = Reporter { source, progress, last: Mutex::default() };
        let outcome = self.install(source, &reporter).await;
        outcome.map_err(|failure| self.explain(source, failure))
    }

    async fn install(&self, source: &'static Source, reporter: &Reporter<'_>) -> Result<(), Failure> {
        let (target, staging) = (self.path(source, "gguf"), self.path(source, "download"));
        if is_sound(source, &target).await == Some(true) && !staging.exists() {
            return Ok(());
        }
        let lock = self.lock(source, reporter).await?;
        let is_sound = is_sound(source, &target).await;
        if is_sound == Some(true) {
            // Another process finished meanwhile, or was killed just before it tidied up.
            let _ = tokio::fs::remove_dir_all(&staging).await;
            return Ok(());
        }

        if is_sound == Some(false) && target.exists() {
            reporter.report(PullStage::Replacing, 0);
        }
        match self.fetch(source, reporter).await {
            Ok(()) => self.complete(source, lock, reporter).await,
            // Nothing speaks against the file that is there.
            Err(_) if is_sound.is_none() => Ok(()),
            failed => failed,
        }
    }

    async fn fetch(&self, source: &'static Source, reporter: &Reporter<'_>) -> Result<(), Failure> {
        let staging = self.path(source, "download");
        tokio::fs::create_dir_all(&staging).await?;
        let mut earlier = 0;
        for file in source.files {
            let (hub, repository) = (self.hub.trim_end_matches('/'), source.repository);
            let url = format!("{hub}/{repository}/resolve/{}/{}", source.revision, file.name);
            let url = Url::parse(&url).map_err(|_| Failure::Connection(ConnectionFault::Unreachable))?;
            let report = |done| reporter.report(PullStage::Downloading, earlier + done);
            download::fetch(&url, file, &staging.join(file.name), &report).await?;
            earlier += file.bytes;
        }
        Ok(())
    }

    /// Makes the model of the files in its staging folder.
    async fn complete(&self, source: &'static Source, lock: File, reporter: &Reporter<'_>) -> Result<(), Failure> {
        let (target, staging) = (self.path(source, "gguf"), self.path(source, "download"));
        // The thread owns the lock, as it outlives a dropped future by a moment.
        let (sender, mut steps) = watch::channel((PullStage::Verifying, 0));
        let finishing = task::spawn_blocking(move || {
            let _lock = lock;
            finish(source, &staging, &target, &sender)
        });
        reporter.report(PullStage::Verifying, 0);
        while steps.changed().await.is_ok() {
            let (stage, done) = *steps.borrow_and_update();
            reporter.report(stage, done);
        }
        finishing.await.map_err(io::Error::other)?
    }

    /// Waits for the model's lock, and meanwhile reports the download of whoever holds it.
    async fn lock(&self, source: &Source, reporter: &Reporter<'_>) -> io::Result<File> {
        tokio::fs::create_dir_all(&self.folder).await?;
        let lock = self.lock_file(source)?;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => {}
            }
            let mut done = 0;
            for file in source.files {
                done += download::length(&self.path(source, "download").join(file.name)).await;
            }
            if done > 0 {
                reporter.report(PullStage::Downloading, done);
            }
            tokio::time::sleep(REPORT_INTERVAL).await;
        }
    }

    fn lock_file(&self, source: &Source) -> io::Result<File> {
        File::options().create(true).write(true).truncate(false).open(self.path(source, "lock"))
    }

    fn path(&self, source: &Source, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", source.stem()))
    }

    fn explain(&self, source: &Source, failure: Failure) -> Error {
        use io::ErrorKind::{QuotaExceeded, StorageFull};
        let folder = self.folder.clone();
        match failure {
            Failure::Status(status @ (401 | 403 | 404 | 410 | 451)) => {
                Error::DownloadRefused { model: source.model, status }
            }
            Failure::Status(status) => Error::DownloadStatus(status),
            Failure::Connection(fault) => Error::DownloadConnection(fault),
            Failure::NotTheFile => Error::DownloadNotTheFile,
            Failure::Mismatch(file) => Error::DownloadMismatch { file },
            Failure::Io(error) if matches!(error.kind(), StorageFull | QuotaExceeded) => {
                Error::DiskFull { folder, needed: source.peak_bytes() }
            }
            Failure::Io(source) => Error::Io { folder, source },
        }
    }
}

/// A file that was cut short, as by an interrupted copy of the folder, is fetched again.
async fn is_whole(file: &Path) -> bool {
    let file = file.to_owned();
    matches!(task::spawn_blocking(move || Header::read(&file)).await, Ok(Ok(_)))
}

/// `None` for a converted file without a checksum of its own, if it is not as conversions usually come out.
async fn is_sound(source: &'static Source, file: &Path) -> Option<bool> {
    if !is_whole(file).await {
        return Some(false);
    }
    let file = file.to_owned();
    let as_published = move |file: &Path| match source.conversion {
        None => download::matches(&source.files[0], file, &mut |_| Ok(())).ok(),
        Some(_) => (checksum::of(file).ok()? == source.converted_crc32).then_some(true),
    };
    let verify = move || {
        checksum::verify(&file)
            .or_else(|| as_published(&file).inspect(|is| _ = is.then(|| checksum::note(&file, &file))))
    };
    task::spawn_blocking(verify).await.ok()?
}

/// Verifies the download, converts it and moves it into place. Stops once nobody watches `steps`.
fn finish(
    source: &Source,
    staging: &Path,
    target: &Path,
    steps: &watch::Sender<(PullStage, u64)>,
) -> Result<(), Failure> {
    let counter = |stage| {
        let mut done = 0;
        move |bytes| {
            done += bytes;
            steps.send((stage, done)).map_err(|_| io::Error::other("cancelled"))
        }
    };
    let mut verified = counter(PullStage::Verifying);
    for file in source.files {
        download::verify(file, &staging.join(file.name), &mut verified)?;
    }
    let ready = match source.conversion {
        None => staging.join(source.files[0].name),
        Some(family) => {
            let output = staging.join("converted");
            let mut converted = counter(PullStage::Converting);
            if let Err(error) = convert::to_gguf(family, staging, &output, &mut converted) {
                let _ = fs::remove_file(&output);
                return Err(error.into());
            }
            steps.send_replace((PullStage::Converting, source.download_bytes()));
            output
        }
    };
    File::options().write(true).open(&ready)?.sync_all()?;
    checksum::note(&ready, target)?;
    fs::rename(ready, target)?;
    // The model is installed even if a virus scanner still holds a file. The next pull tidies up.
    let _ = fs::remove_dir_all(staging);
    Ok(())
}

/// Thins progress out to what a window or a terminal can show.
struct Reporter<'a> {
    source: &'a Source,
    progress: &'a (dyn Fn(PullProgress) + Send + Sync),
    last: Mutex<Option<(PullStage, Instant)>>,
}

impl Reporter<'_> {
    fn report(&self, stage: PullStage, done: u64) {
        let (model, total) = (self.source.model, self.source.download_bytes());
        let mut last = self.last.lock().expect("nothing panics under this lock");
        let recent = last.is_some_and(|(was, at)| was == stage && at.elapsed() < REPORT_INTERVAL);
        if !recent || done == total {
            *last = Some((stage, Instant::now()));
            drop(last);
            (self.progress)(PullProgress { model, stage, done, total });
        }
    }
}

pub(crate) mod checksum;
mod offline;
#[cfg(test)]
pub(crate) mod tests;
