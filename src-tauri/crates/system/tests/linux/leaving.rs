use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use carrel_system::on_leaving;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::sleep;

use crate::desktop::{Desktop, Logind, Signal, until};

/// Counts the locks that begin. Each ends when it is given a permit.
struct Listener {
    begun: Arc<AtomicUsize>,
    may_end: Arc<Semaphore>,
    task: JoinHandle<()>,
}

impl Listener {
    fn start() -> Self {
        let (begun, may_end) = (Arc::new(AtomicUsize::new(0)), Arc::new(Semaphore::new(0)));
        let shared = (begun.clone(), may_end.clone());
        let task = tokio::spawn(async move {
            on_leaving(|| async {
                shared.0.fetch_add(1, SeqCst);
                shared.1.acquire().await.unwrap().forget();
            })
            .await;
        });
        Self { begun, may_end, task }
    }

    fn locks(&self) -> usize {
        self.begun.load(SeqCst)
    }
}

#[tokio::test]
async fn each_sign_of_leaving_locks() {
    let Some(desktop) = Desktop::enter() else { return };
    let _buses = (desktop.bus("system"), desktop.bus("session"));
    let logind = Logind::start().await;
    for signal in Signal::LEAVING {
        let listener = Listener::start();
        logind.send_until(signal, || listener.locks() == 1).await;
        listener.task.abort();
    }
}

#[tokio::test]
async fn coming_back_and_the_lock_of_another_session_do_not() {
    let Some(desktop) = Desktop::enter() else { return };
    let _buses = (desktop.bus("system"), desktop.bus("session"));
    let (logind, listener) = (Logind::start().await, Listener::start());
    until("the inhibitor", async || logind.sleep_is_delayed()).await;
    for _ in 0..10 {
        logind.send(Signal::PrepareForSleep(false)).await;
        logind.send(Signal::Lock("other")).await;
        logind.send(Signal::LockedHint("other", true)).await;
        logind.send(Signal::LockedHint("own", false)).await;
        logind.send(Signal::ActiveChanged("org.gnome.ScreenSaver", false)).await;
        sleep(Duration::from_millis(30)).await;
    }
    assert_eq!(listener.locks(), 0);
    logind.send_until(Signal::Lock("own"), || listener.locks() == 1).await;
}

#[tokio::test]
async fn every_sleep_waits_for_its_lock_with_or_without_a_session_bus() {
    let Some(desktop) = Desktop::enter() else { return };
    let _bus = desktop.bus("system");
    let (logind, listener) = (Logind::start().await, Listener::start());
    for night in 1..=2 {
        until("the inhibitor", async || logind.sleep_is_delayed()).await;
        logind.send(Signal::PrepareForSleep(true)).await;
        until("the lock", async || listener.locks() == night).await;
        sleep(Duration::from_millis(100)).await;
        assert!(logind.sleep_is_delayed());
        listener.may_end.add_permits(1);
        until("sleep", async || !logind.sleep_is_delayed()).await;
        logind.send(Signal::PrepareForSleep(false)).await;
    }
}

#[tokio::test]
async fn without_any_bus_it_waits_and_never_locks() {
    let Some(_) = Desktop::enter() else { return };
    let listener = Listener::start();
    sleep(Duration::from_millis(200)).await;
    assert!(!listener.task.is_finished());
    assert_eq!(listener.locks(), 0);
}
