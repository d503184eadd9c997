//! What a member is told unasked, on standard error.

use carrel_core::api::{Attention, FailedUnlocks, Time};

use crate::output::local_time;

pub fn of(attention: &Attention) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(FailedUnlocks { count, last }) = attention.failed_unlocks {
        warnings.push(format!(
            "failed unlocks since this workspace was last open: {count}, the last at {}.",
            local_time(last)
        ));
    }
    if attention.must_change_passphrase {
        let key = if attention.holds_recovery_key { "" } else { " No recovery key works for you until then." };
        warnings.push(format!(
            "someone else chose your passphrase, and can read your conversations with it. Replace it with \
             `carrel workspace change-passphrase`.{key}"
        ));
    }
    if attention.has_open_text {
        warnings.push(
            "your earlier conversations could not be sealed yet. That takes room for a copy of the workspace.".into(),
        );
    }
    if attention.has_losses {
        warnings
            .push("damage on the disk has cost this workspace something. `carrel workspace check` says what.".into());
    }
    if attention.doubts_date {
        warnings.push(format!(
            "the clock says {}, weeks after this workspace was last open. Nothing that came due meanwhile is erased until you \
             correct the clock, or run `carrel trash confirm-date`.",
            local_time(Time::now())
        ));
    }
    warnings
}
