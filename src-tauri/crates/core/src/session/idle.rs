//! How long nobody has been at the window.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use tokio::time::Instant;

use crate::base::locked;

/// When the user was last at the window, by two clocks: one stops during sleep, and the other can be set back.
pub(crate) struct Activity(Mutex<(Instant, SystemTime)>);

impl Default for Activity {
    fn default() -> Self {
        Self(Mutex::new((Instant::now(), SystemTime::now())))
    }
}

impl Activity {
    pub(crate) fn note(&self) {
        *locked(&self.0) = (Instant::now(), SystemTime::now());
    }

    pub(crate) fn idle_time(&self) -> Duration {
        let (steady, wall) = *locked(&self.0);
        steady.elapsed().max(wall.elapsed().unwrap_or_default())
    }

    #[cfg(feature = "test-clock")]
    pub(crate) fn add_idle_time(&self, span: Duration) {
        locked(&self.0).1 -= span;
    }
}
