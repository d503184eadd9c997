//! The catalogue's files on this computer, which all workspaces share.

use std::sync::Arc;

use carrel_models::{PullProgress, PullStage};
use carrel_words::words;
use tokio::sync::Notify;

use crate::base::Sink;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::Host;

pub(super) const NAMES: [ModelName; 3] = [ModelName::Starter, ModelName::Small, ModelName::Standard];

impl ModelName {
    pub(super) fn entry(self) -> carrel_models::ModelName {
        match self {
            Self::Starter => carrel_models::ModelName::Starter,
            Self::Small => carrel_models::ModelName::Small,
            Self::Standard => carrel_models::ModelName::Standard,
        }
    }

    fn is_recommended(self) -> bool {
        self.entry() == carrel_models::ModelName::recommended()
    }
}

/// Wakes the downloads that are to stop.
#[derive(Default)]
struct Cancellation(Notify);

pub(crate) async fn list(host: &Arc<Host>, _: ListModels, _: Sink) -> Result<Catalogue> {
    let store = host.config.store();
    let models = NAMES.map(|name| CatalogueModel {
        name,
        download_bytes: name.entry().download_bytes(),
        installed_bytes: name.entry().installed_bytes(),
        memory_bytes: name.entry().memory_bytes(),
        installed: store.has(name.entry()),
        fits: name.entry().fits(),
        recommended: name.is_recommended(),
    });
    let embedder_installed = store.embedder().is_some();
    let computer = carrel_models::computer();
    Ok(Catalogue {
        memory_bytes: computer.memory,
        cores: computer.cores as u32,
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
    let model = NAMES.into_iter().find(|name| Some(name.entry()) == progress.model);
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
    let name = request.name.or(NAMES.into_iter().find(|name| name.is_recommended())).unwrap_or(ModelName::Starter);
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
