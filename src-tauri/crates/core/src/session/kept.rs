//! The state that features keep for a session. The session holds it by its type, and drops it when it ends.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use futures_util::future::{BoxFuture, join_all};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::base::locked;

/// What a feature's state holds, which decides when it is dropped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Holds {
    /// It only lets one task in at a time.
    Nothing,
    /// It goes when the session ends.
    Content,
    /// It also goes when anything is erased or put in the Trash.
    DerivedText,
}

/// A feature's state for one session. It begins as its default, and is dropped by becoming that again.
pub(crate) trait Kept: Default + Send + 'static {
    const HOLDS: Holds;

    /// Ends what dropping it would not wait for.
    fn close(&mut self) -> impl Future<Output = ()> + Send {
        async {}
    }
}

trait Slot: Any + Send + Sync {
    fn clear(&self, least: Holds) -> BoxFuture<'_, ()>;
}

impl<T: Kept> Slot for Mutex<T> {
    fn clear(&self, least: Holds) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            if T::HOLDS >= least {
                let mut state = self.lock().await;
                state.close().await;
                *state = T::default();
            }
        })
    }
}

#[derive(Default)]
pub(super) struct States(std::sync::Mutex<HashMap<TypeId, Arc<dyn Slot>>>);

impl States {
    pub(super) async fn hold<T: Kept>(&self) -> OwnedMutexGuard<T> {
        let new = || Arc::new(Mutex::<T>::default()) as Arc<dyn Slot>;
        let slot: Arc<dyn Any + Send + Sync> = locked(&self.0).entry(TypeId::of::<T>()).or_insert_with(new).clone();
        slot.downcast::<Mutex<T>>().expect("it is kept under its type").lock_owned().await
    }

    /// Drops each state that holds `least` or more, once whoever holds it has let go.
    pub(super) async fn clear(&self, least: Holds) {
        let slots: Vec<Arc<dyn Slot>> = locked(&self.0).values().cloned().collect();
        join_all(slots.iter().map(|slot| slot.clear(least))).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct State<const DERIVED: bool>(&'static str);

    impl<const DERIVED: bool> Kept for State<DERIVED> {
        const HOLDS: Holds = if DERIVED { Holds::DerivedText } else { Holds::Content };
    }

    #[tokio::test]
    async fn an_erasure_drops_derived_text_and_a_lock_drops_all() {
        let states = States::default();
        let held = async || (states.hold::<State<true>>().await.0, states.hold::<State<false>>().await.0);
        for (least, left) in [(Holds::DerivedText, ("", "index")), (Holds::Content, ("", ""))] {
            (states.hold::<State<true>>().await.0, states.hold::<State<false>>().await.0) = ("prompt", "index");
            assert_eq!(held().await, ("prompt", "index"));
            states.clear(least).await;
            assert_eq!(held().await, left);
        }
    }
}
