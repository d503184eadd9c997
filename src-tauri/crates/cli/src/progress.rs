//! Progress bars, on standard error and only at a terminal, and what a command waits for.

use std::sync::Mutex;

use carrel_core::Sink;
use carrel_core::api::{DownloadStage, Progress, Wait};
use indicatif::{ProgressBar, ProgressStyle};

use crate::output::word;

/// A bar that follows an operation, and goes when this is dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(hidden: bool) -> Self {
        Self(if hidden { ProgressBar::hidden() } else { ProgressBar::no_length() })
    }

    pub fn sink(&self) -> Sink {
        let bar = self.0.clone();
        Sink::new(move |progress| show(&bar, progress))
    }

    pub fn show(&self, progress: Progress) {
        show(&self.0, progress);
    }
}

/// Once, until it waits for something else.
fn say_wait(bar: &ProgressBar, wait: Wait) {
    static SAID: Mutex<Option<Wait>> = Mutex::new(None);
    let what = match wait {
        Wait::Import => "an import",
        Wait::Erasure => "an erasure",
        Wait::Copy => "a change of key or a repair",
        Wait::Change => "another change",
    };
    if SAID.lock().is_ok_and(|mut said| said.replace(wait) != Some(wait)) {
        bar.suspend(|| eprintln!("carrel: waiting for {what} in this workspace to get on."));
    }
}

fn show(bar: &ProgressBar, progress: Progress) {
    let (label, counter, done, total) = match progress {
        Progress::Import { done, total } => ("reading".into(), "{pos}/{len} files", done.into(), total.into()),
        Progress::ReadingAgain { done, total } => {
            ("reading again".into(), "{pos}/{len} documents", done.into(), total.into())
        }
        Progress::Indexing { done, total } => ("indexing".into(), "{pos}/{len} passages", done.into(), total.into()),
        Progress::Download { model, stage: DownloadStage::Replacing, .. } => {
            let model = model.map_or("an encoder for search".into(), word);
            return bar.suspend(|| eprintln!("carrel: the file of {model} is damaged, and is fetched again."));
        }
        Progress::Download { model, stage, done, total } => {
            let label = format!("{} {}", word(stage), model.map_or("an encoder".into(), word));
            (label, "{decimal_bytes}/{decimal_total_bytes}", done, total)
        }
        Progress::Summarising { done, total } => {
            ("summarising earlier turns".into(), "{pos}/{len}", done.into(), total.into())
        }
        Progress::Reading { done, total } => {
            ("reading all of it".into(), "{pos}/{len} pieces", done.into(), total.into())
        }
        Progress::Reviewing { done, total } => ("reviewing".into(), "{pos}/{len} cells", done.into(), total.into()),
        Progress::Export { done, total } => ("exporting".into(), "{pos}/{len}", done.into(), total.into()),
        Progress::Copying { done, total } => ("copying".into(), "{decimal_bytes}/{decimal_total_bytes}", done, total),
        Progress::Waiting { wait } => return say_wait(bar, wait),
        Progress::Conversations { done } => {
            bar.set_style(ProgressStyle::default_spinner());
            bar.set_message(format!("{done} conversations read"));
            return bar.tick();
        }
        _ => return,
    };
    if bar.message() != label {
        let template = format!("{{msg}} {{wide_bar}} {counter}, {{eta}} left");
        bar.set_style(ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.set_message(label);
        bar.reset();
    }
    bar.set_length(total);
    bar.set_position(done);
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
