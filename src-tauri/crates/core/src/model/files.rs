//! The catalogue's files on this computer, which all workspaces share.

use std::sync::Arc;

use carrel_models::{PullProgress, PullStage};
use carrel_words::words;
use tokio::sync::Notify;

use super::speed;
use crate::base::Sink;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::Host;

pub(super) const NAMES: [ModelName; 8] = {
    use ModelName::*;
    [Starter, Small, Qwen, GemmaE2b, Standard, GemmaE4b, Gemma12b, Gemma26b]
};

impl ModelName {
    pub(super) fn entry(self) -> carrel_models::ModelName {
        match self {
            Self::Starter => carrel_models::ModelName::Starter,
            Self::Small => carrel_models::ModelName::Small,
            Self::Qwen => carrel_models::ModelName::Qwen,
            Self::GemmaE2b => carrel_models::ModelName::GemmaE2b,
            Self::Standard => carrel_models::ModelName::Standard,
            Self::GemmaE4b => carrel_models::ModelName::GemmaE4b,
            Self::Gemma12b => carrel_models::ModelName::Gemma12b,
            Self::Gemma26b => carrel_models::ModelName::Gemma26b,
        }
    }

    fn of(entry: carrel_models::ModelName) -> Self {
        NAMES.into_iter().find(|name| name.entry() == entry).expect("each entry has a name")
    }
}

/// Wakes the downloads that are to stop.
#[derive(Default)]
struct Cancellation(Notify);

pub(crate) async fn list(host: &Arc<Host>, _: ListModels, _: Sink) -> Result<Catalogue> {
    let store = host.config.store();
    let (computer, speeds) = (carrel_models::computer(&host.config.program).await, speed::measured(host).await);
    let models = NAMES.map(|name| {
        let entry = name.entry();
        CatalogueModel {
            name,
            download_bytes: entry.download_bytes(),
            installed_bytes: entry.installed_bytes(),
            memory_bytes: entry.memory_bytes(),
            installed: store.has(entry),
            fits: entry.fits(computer),
            recommended: entry == carrel_models::ModelName::recommended(computer),
            multilingual: entry.is_multilingual(),
            superseded: entry.is_superseded(),
            smaller: entry.smaller().map(ModelName::of),
            speed: speeds.get(entry.as_str()).copied(),
        }
    });
    let embedder_installed = store.embedder().is_some();
    Ok(Catalogue {
        memory_bytes: computer.memory,
        cores: computer.cores as u32,
        gpu_memory_bytes: computer.gpu_memory,
        embedder_installed,
        embedder_bytes: store.missing_encoder_bytes(),
        models: models.into(),
    })
}

fn report(sink: &Sink, progress: PullProgress) {
    let stage = match progress.stage {
        PullStage::Replacing => DownloadStage::Replacing,
        PullStage::Downloading => DownloadStage::Downloading,
        PullStage::Verifying => DownloadStage::Verifying,
        PullStage::Converting => DownloadStage::Converting,
    };
    let model = progress.model.map(ModelName::of);
    sink.send(Progress::Download { model, stage, done: progress.done, total: progress.total });
}

async fn unless_cancelled<T>(
    host: &Arc<Host>,
    installing: impl Future<Output = Result<T, carrel_models::Error>>,
) -> Result<T> {
    // The models' folder may be the first thing in Carrel's own, which must be private all the same.
    carrel_access::create_private_folder(&host.config.home)?;
    let cancellation = host.shared::<Cancellation>();
    tokio::select! {
        installed = installing => Ok(installed?),
        () = cancellation.0.notified() => Err(Fault::Cancelled),
    }
}

pub(crate) async fn pull(host: &Arc<Host>, request: PullModel, sink: Sink) -> Result<ModelName> {
    let name = match request.name {
        Some(name) => name,
        None => {
            ModelName::of(carrel_models::ModelName::recommended(carrel_models::computer(&host.config.program).await))
        }
    };
    unless_cancelled(host, host.config.store().pull(Some(name.entry()), &|progress| report(&sink, progress))).await?;
    Ok(name)
}

pub(crate) async fn install(host: &Arc<Host>, request: InstallModelFiles, sink: Sink) -> Result<Catalogue> {
    let directory = host.files.redeem_one(request.ticket)?;
    if !unless_cancelled(host, host.config.store().install_from(&directory, &|progress| report(&sink, progress)))
        .await?
    {
        return Err(Fault::Invalid(words!(model.none_in_folder)));
    }
    list(host, ListModels {}, sink).await
}

pub(crate) async fn cancel_pull(host: &Arc<Host>, _: CancelPull, _: Sink) -> Result<()> {
    host.shared::<Cancellation>().0.notify_waiters();
    Ok(())
}

pub(crate) async fn remove(host: &Arc<Host>, request: RemoveModel, _: Sink) -> Result<()> {
    Ok(host.config.store().remove(request.name.entry())?)
}
