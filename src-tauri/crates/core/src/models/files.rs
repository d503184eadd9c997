//! The catalogue's files on this computer, which all workspaces share.

use carrel_models::{PullProgress, PullStage};

use super::NAMES;
use crate::api::*;
use crate::error::{Fault, Result};
use crate::{App, Sink};

pub(crate) async fn list(app: &App, _: ListModels, _: Sink) -> Result<Catalogue> {
    let store = app.store();
    let models = NAMES.map(|name| CatalogueModel {
        name,
        download_bytes: name.entry().download_bytes(),
        installed_bytes: name.entry().installed_bytes(),
        memory_bytes: name.entry().memory_bytes(),
        installed: store.chat_model(name.entry()).is_some(),
        fits: name.entry().fits(),
        recommended: name.is_recommended(),
    });
    let embedder_installed = store.embedder().is_some();
    let computer = carrel_models::computer();
    Ok(Catalogue {
        memory_bytes: computer.memory,
        cores: computer.cores as u32,
        embedder_installed,
        embedder_bytes: carrel_models::EMBEDDER_BYTES,
        models: models.into(),
    })
}

fn report(sink: &Sink, progress: PullProgress) {
    let stage = match progress.stage {
        PullStage::Downloading => DownloadStage::Downloading,
        PullStage::Verifying => DownloadStage::Verifying,
        PullStage::Converting => DownloadStage::Converting,
    };
    let model = NAMES.into_iter().find(|name| Some(name.entry()) == progress.model);
    sink.send(Progress::Download { model, stage, done: progress.done, total: progress.total });
}

async fn unless_cancelled<T>(
    app: &App,
    installing: impl Future<Output = Result<T, carrel_models::Error>>,
) -> Result<T> {
    // The models' folder may be the first thing in Carrel's own, which must be private all the same.
    carrel_vault::create_private_folder(&app.config().home)?;
    tokio::select! {
        installed = installing => Ok(installed?),
        () = app.pulls_cancelled().notified() => Err(Fault::Cancelled),
    }
}

pub(crate) async fn pull(app: &App, request: PullModel, sink: Sink) -> Result<ModelName> {
    let name = request.name.or(NAMES.into_iter().find(|name| name.is_recommended())).unwrap_or(ModelName::Starter);
    unless_cancelled(app, app.store().pull(Some(name.entry()), &|progress| report(&sink, progress))).await?;
    Ok(name)
}

pub(crate) async fn install(app: &App, request: InstallModelFiles, sink: Sink) -> Result<Catalogue> {
    let directory = app.redeem_one(request.ticket)?;
    if !unless_cancelled(app, app.store().install_from(&directory, &|progress| report(&sink, progress))).await? {
        return Err(Fault::Invalid(
            "That folder holds none of Carrel's models. Choose a copy of another computer's folder of models.",
        ));
    }
    list(app, ListModels {}, sink).await
}

pub(crate) async fn cancel_pull(app: &App, _: CancelPull, _: Sink) -> Result<()> {
    app.pulls_cancelled().notify_waiters();
    Ok(())
}

pub(crate) async fn remove(app: &App, request: RemoveModel, _: Sink) -> Result<()> {
    Ok(app.store().remove(request.name.entry())?)
}
