//! Downloads of a small pinned file from a mock hub that misbehaves.

use std::sync::LazyLock;

use sha2::{Digest, Sha256};
use tempfile::TempDir;
use tokio::sync::Notify;

use super::*;
use crate::{
    ErrorKind,
    catalogue::PinnedFile,
    convert::Family,
    gguf::tests::small_file,
    mock::{Mock, Request, Response},
};

static MODEL: LazyLock<Vec<u8>> = LazyLock::new(|| small_file(200_000, |_| {}));

static SOURCE: LazyLock<Source> = LazyLock::new(|| Source {
    files: vec![PinnedFile {
        name: "model.gguf",
        bytes: MODEL.len() as u64,
        sha256: hex::encode(Sha256::digest(&*MODEL)).leak(),
    }]
    .leak(),
    ..*ModelName::Standard.source()
});

fn range_start(request: &Request) -> Option<usize> {
    request.headers.get("range")?.strip_prefix("bytes=")?.strip_suffix('-')?.parse().ok()
}

fn honest(request: &Request) -> Response {
    let Some(start) = range_start(request) else {
        return Response::new(200, "", &*MODEL);
    };
    let range = format!("content-range: bytes {start}-{}/{}\r\n", MODEL.len() - 1, MODEL.len());
    Response::new(206, &range, &MODEL[start..])
}

struct Scene {
    hub: Mock,
    store: Store,
    _folder: TempDir,
}

impl Scene {
    async fn new(answer: impl Fn(&Request, usize) -> Response + Send + 'static) -> Self {
        let (hub, folder) = (Mock::start(answer).await, TempDir::new().unwrap());
        let store = Store { folder: folder.path().join("models"), hub: hub.url.clone() };
        Self { hub, store, _folder: folder }
    }

    fn partial(&self) -> PathBuf {
        let staging = self.store.path(&SOURCE, "download");
        fs::create_dir_all(&staging).unwrap();
        staging.join("model.gguf")
    }

    async fn pull(&self) -> Result<(), Error> {
        self.store.pull_source(&SOURCE, &|_| {}).await
    }

    async fn pull_succeeds(&self) {
        self.pull().await.unwrap();
        assert!(fs::read(self.installed().unwrap()).unwrap() == *MODEL);
        assert!(!self.store.path(&SOURCE, "download").exists());
    }

    fn installed(&self) -> Option<PathBuf> {
        self.store.chat_model(ModelName::Standard)
    }

    fn ranges(&self) -> Vec<Option<usize>> {
        self.hub.requests().iter().map(range_start).collect()
    }
}

#[tokio::test]
async fn a_model_is_fetched_once_at_its_revision_with_progress() {
    let scene = Scene::new(|request, _| honest(request)).await;
    let seen = Mutex::new(Vec::new());
    let record = |progress: PullProgress| seen.lock().unwrap().push((progress.stage, progress.done));
    scene.store.pull_source(&SOURCE, &record).await.unwrap();
    scene.pull_succeeds().await;

    let paths: Vec<_> = scene.hub.requests().into_iter().map(|request| request.path).collect();
    assert_eq!(paths, [format!("/{}/resolve/{}/model.gguf", SOURCE.repository, SOURCE.revision)]);
    let (seen, total) = (seen.into_inner().unwrap(), MODEL.len() as u64);
    assert_eq!(seen.first(), Some(&(PullStage::Downloading, 0)));
    assert!(seen.contains(&(PullStage::Downloading, total)));
    assert_eq!(seen.last(), Some(&(PullStage::Verifying, total)));
}

#[tokio::test]
async fn a_flipped_bit_in_the_weights_is_found_before_use_and_the_file_is_fetched_again() {
    let scene = Scene::new(|request, _| honest(request)).await;
    scene.pull_succeeds().await;
    let (file, mut bytes) = (scene.installed().unwrap(), MODEL.clone());
    *bytes.last_mut().unwrap() ^= 1;
    let damage = |is_noticed| {
        fs::write(&file, &bytes).unwrap();
        let time = std::time::SystemTime::UNIX_EPOCH + Duration::from_secs(if is_noticed { 1 << 33 } else { 0 });
        File::options().write(true).open(&file).unwrap().set_modified(time).unwrap();
    };
    assert!(!checksum::is_damaged(&file));
    damage(true);
    let error = crate::Worker::new("none".into()).embed(&file, &["text".into()]).await.unwrap_err();
    assert!(error.to_string().contains(file.to_str().unwrap()) && !scene.store.has(ModelName::Standard), "{error}");
    scene.pull_succeeds().await;

    // A disk changes no date, and an earlier Carrel noted no checksum.
    for has_checksum in [true, false] {
        damage(false);
        (!has_checksum).then(|| checksum::forget(&file));
        let stages = Mutex::new(Vec::new());
        scene.store.pull_source(&SOURCE, &|progress| stages.lock().unwrap().push(progress.stage)).await.unwrap();
        assert!(stages.into_inner().unwrap()[0] == PullStage::Replacing && fs::read(&file).unwrap() == *MODEL);
    }
    checksum::forget(&file);
    scene.pull_succeeds().await;
    assert_eq!((scene.hub.requests().len(), checksum::verify(&file)), (4, Some(true)));
}

#[tokio::test]
async fn removing_takes_a_model_and_half_a_download_but_not_one_under_way() {
    let scene = Scene::new(|request, _| honest(request)).await;
    scene.store.remove(ModelName::Standard).unwrap();
    scene.pull_succeeds().await;
    let partial = scene.partial();
    fs::write(&partial, "half").unwrap();

    let downloader = scene.store.lock_file(&SOURCE).unwrap();
    downloader.lock().unwrap();
    assert!(matches!(scene.store.remove(ModelName::Standard), Err(Error::StillDownloading)));
    drop(downloader);
    scene.store.remove(ModelName::Small).unwrap();
    assert!(scene.installed().is_some() && partial.exists());

    scene.store.remove(ModelName::Standard).unwrap();
    assert!(scene.installed().is_none() && !partial.parent().unwrap().exists());
}

#[tokio::test]
async fn a_cancelled_download_resumes_where_it_stopped() {
    let scene = Scene::new(|request, before| match before {
        0 => honest(request).short_by(1000).stalling(),
        _ => honest(request),
    })
    .await;
    let (partial, arrived) = (scene.partial(), MODEL.len() - 1000);
    let stalled = async {
        while download::length(&partial).await < arrived as u64 {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::select! {
        _ = scene.pull() => panic!("the download cannot end"),
        () = stalled => {}
    }
    assert_eq!(scene.installed(), None);
    scene.pull_succeeds().await;
    assert_eq!(scene.ranges(), [None, Some(arrived)]);
}

#[tokio::test]
async fn a_download_that_drops_outlasts_an_outage() {
    let scene = Scene::new(|request, before| match before {
        0 | 1 => honest(request).short_by(900),
        2..6 => Response::new(503, "", ""),
        _ => honest(request),
    })
    .await;
    scene.pull_succeeds().await;
    assert_eq!(scene.ranges(), [[None].as_slice(), &[Some(MODEL.len() - 900); 6]].concat());
}

#[tokio::test]
async fn a_download_that_gets_no_further_gives_up_and_can_be_resumed() {
    let scene = Scene::new(|request, before| honest(request).short_by(if before < 15 { 500 } else { 0 })).await;
    assert_eq!(scene.pull().await.unwrap_err().kind(), ErrorKind::DownloadFailed);
    scene.pull_succeeds().await;
    assert_eq!(scene.ranges()[1..], [Some(MODEL.len() - 500); 15]);
}

#[tokio::test]
async fn a_redirect_keeps_the_range() {
    let storage = Mock::start(|request, _| honest(request)).await;
    let location = format!("location: {}/blob\r\n", storage.url);
    let scene = Scene::new(move |_, _| Response::new(302, &location, "")).await;
    fs::write(scene.partial(), &MODEL[..77]).unwrap();
    scene.pull_succeeds().await;
    assert_eq!(range_start(&storage.requests()[0]), Some(77));
}

#[tokio::test]
async fn a_server_that_ignores_the_range_still_gives_the_file() {
    let scene = Scene::new(|_, _| Response::new(200, "", &*MODEL)).await;
    fs::write(scene.partial(), &MODEL[..77]).unwrap();
    scene.pull_succeeds().await;
    assert_eq!(scene.ranges(), [Some(77)]);
}

#[tokio::test]
async fn other_bytes_are_discarded_and_the_next_try_starts_afresh() {
    let scene = Scene::new(|request, before| match before {
        0 => Response::new(200, "", [&MODEL[..MODEL.len() - 1], b"\xff"].concat()),
        1 => Response::chunked("", [&MODEL[..], b"more"].into_iter()),
        _ => honest(request),
    })
    .await;
    for _ in 0..2 {
        assert!(matches!(scene.pull().await, Err(Error::DownloadMismatch { .. })));
        assert_eq!(scene.installed(), None);
    }
    scene.pull_succeeds().await;
    assert_eq!(scene.ranges(), [None; 3]);
}

#[tokio::test]
async fn a_sign_in_page_costs_nothing_that_has_arrived() {
    let page = "<html>Accept the terms of this network</html>";
    let scene = Scene::new(move |request, before| match before {
        0 => Response::new(200, "", page),
        1 => Response::chunked("content-type: text/html\r\n", [page.as_bytes()].into_iter()),
        _ => honest(request),
    })
    .await;
    fs::write(scene.partial(), &MODEL[..77]).unwrap();
    for _ in 0..2 {
        assert!(matches!(scene.pull().await, Err(Error::DownloadNotTheFile)));
    }
    scene.pull_succeeds().await;
    assert_eq!(scene.ranges(), [Some(77); 3]);
}

#[tokio::test]
async fn a_refusal_names_the_next_smaller_model() {
    let scene = Scene::new(|_, before| Response::new([403, 404, 500][before], "", "")).await;
    for _ in 0..2 {
        let error = scene.pull().await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::DownloadRefused);
        assert!(error.to_string().contains("\"qwen3.5-0.8b\""), "{error}");
    }
    assert!(matches!(scene.pull().await, Err(Error::DownloadStatus(500))));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_is_named_as_the_cause() {
    let scene = Scene::new(|request, _| honest(request)).await;
    std::os::unix::fs::symlink("/dev/full", scene.partial()).unwrap();
    assert!(matches!(scene.pull().await, Err(Error::DiskFull { .. })));
    assert_eq!(scene.installed(), None);
    fs::remove_file(scene.partial()).unwrap();
    scene.pull_succeeds().await;
}

#[tokio::test]
async fn pulls_at_the_same_time_fetch_the_model_once() {
    let scene = Scene::new(|request, _| honest(request)).await;
    tokio::join!(scene.pull_succeeds(), scene.pull_succeeds(), scene.pull_succeeds());
    assert_eq!(scene.ranges(), [None]);
}

#[tokio::test]
async fn a_pull_shows_the_progress_of_the_one_it_waits_for() {
    let scene = Scene::new(|request, _| honest(request)).await;
    fs::write(scene.partial(), &MODEL[..77]).unwrap();
    let lock = File::create(scene.store.path(&SOURCE, "lock")).unwrap();
    lock.lock().unwrap();
    let shown = Notify::new();
    let show = |progress: PullProgress| {
        if progress.done == 77 {
            shown.notify_one();
        }
    };
    let other = async {
        shown.notified().await;
        assert_eq!(scene.ranges(), []);
        drop(lock);
    };
    let (outcome, ()) = tokio::join!(scene.store.pull_source(&SOURCE, &show), other);
    outcome.unwrap();
}

#[tokio::test]
async fn an_installed_file_that_was_cut_short_is_fetched_again() {
    let scene = Scene::new(|request, _| honest(request)).await;
    scene.pull_succeeds().await;
    fs::write(scene.installed().unwrap(), &MODEL[..5000]).unwrap();
    scene.pull_succeeds().await;
    assert_eq!(scene.ranges(), [None, None]);
}

#[tokio::test]
async fn a_failed_conversion_installs_nothing_and_keeps_the_download() {
    let scene = Scene::new(|request, _| honest(request)).await;
    let source = Box::leak(Box::new(Source { conversion: Some(Family::SmolLm2), ..*SOURCE }));
    assert!(scene.store.pull_source(source, &|_| {}).await.is_err());
    assert_eq!(scene.installed(), None);
    assert!(fs::read(scene.partial()).unwrap() == *MODEL);
}

#[tokio::test]
async fn a_publishers_file_is_installed_from_a_folder_without_a_request_if_its_hash_is_right() {
    let (scene, picked) = (Scene::new(|request, _| honest(request)).await, TempDir::new().unwrap());
    let (places, reporter) =
        ([picked.path().to_owned()], Reporter { source: &SOURCE, progress: &|_| {}, last: Mutex::default() });
    let install = async |bytes: &[u8]| {
        fs::write(picked.path().join("model.gguf"), bytes).unwrap();
        scene.store.copy_in(&SOURCE, &places, &reporter).await
    };
    assert!(matches!(install(&MODEL[1..]).await, Ok(false)));
    assert!(matches!(install(&vec![0; MODEL.len()]).await, Err(Failure::Mismatch(_))));
    assert!(matches!(install(&MODEL).await, Ok(true)));
    assert!(fs::read(scene.store.path(&SOURCE, "gguf")).unwrap() == *MODEL && scene.hub.requests().is_empty());
}

/// The store of the real models, which all tests share.
pub(crate) fn shared() -> Store {
    let usual = || env::home_dir().unwrap().join(".cache/carrel-test-models");
    Store::new(env::var_os("CARREL_MODELS").map_or_else(usual, PathBuf::from))
}

#[tokio::test]
async fn installed_models_need_no_hub() {
    shared().pull(Some(ModelName::Starter), &|_| {}).await.unwrap();
    let offline = |folder| Store { folder, hub: String::new() };
    offline(shared().folder).pull(Some(ModelName::Starter), &|_| panic!("nothing is left to do")).await.unwrap();
    let empty = tempfile::tempdir().unwrap();
    assert!(offline(empty.path().into()).pull(None, &|_| {}).await.is_err());
}
