//! One operation under way in a session: it ends with the session, and leaves an audit entry.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use carrel_access::{Error, NewFile, Record};
use uuid::Uuid;

use super::files::Files;
use super::host::Host;
use super::unlocked::Session;
use crate::base::api::{
    AuditDetails, Code, ConversationId, Decision, DocumentId, Event, Item, Preferences, Progress, Stage, Ticket,
};
use crate::base::error::{Fault, Result, outcome};
use crate::base::{Config, Sink, locked, milliseconds};

pub(crate) struct Call {
    host: Arc<Host>,
    pub session: Arc<Session>,
    pub(super) operation: &'static str,
    pub(super) request: Uuid,
    sink: Sink,
    details: Mutex<AuditDetails>,
    pub(super) conversation: Mutex<Option<ConversationId>>,
    ends_session: AtomicBool,
    pub(super) unaudited: AtomicBool,
    pub(super) entry: Uuid,
    pub(super) has_written: AtomicBool,
    pub(super) has_committed: AtomicBool,
    has_used_files: AtomicBool,
    /// Revisions of rights.
    pub(super) rights: Mutex<Seen>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    pub at_last_read: Option<i64>,
    when_audited: Option<i64>,
}

impl Call {
    pub(crate) fn new(host: &Arc<Host>, session: Arc<Session>, operation: &'static str, sink: Sink) -> Self {
        Self {
            host: host.clone(),
            session,
            operation,
            request: Uuid::new_v4(),
            sink,
            details: Mutex::default(),
            conversation: Mutex::default(),
            ends_session: AtomicBool::new(false),
            unaudited: AtomicBool::new(false),
            entry: Uuid::new_v4(),
            has_written: AtomicBool::new(false),
            has_committed: AtomicBool::new(false),
            has_used_files: AtomicBool::new(false),
            rights: Mutex::default(),
        }
    }

    pub(crate) fn config(&self) -> &Config {
        &self.host.config
    }

    pub(crate) async fn preferences(&self) -> Preferences {
        self.host.preferences().await
    }

    pub(crate) fn files(&self) -> &Files {
        self.has_used_files.store(true, Ordering::Relaxed);
        &self.host.files
    }

    /// Begins a file at a place that the user chose. If the process is killed, the next unlock removes it.
    pub(crate) async fn begin_file(&self, ticket: Ticket) -> Result<NewFile> {
        Ok(self.session.gate.note_partial(self.files().create(ticket)?).await)
    }

    /// Says which disk is full, if that is the fault.
    pub(crate) fn placed(&self, fault: Fault) -> Fault {
        fault.placed(&self.host.workspaces)
    }

    pub(crate) fn announce(&self, event: Event) {
        self.host.announce(event);
    }

    /// The other sessions and workspaces. No layer between this one and `admin` has business with them.
    pub(crate) fn host(&self) -> &Arc<Host> {
        &self.host
    }

    /// A step of this call that gets an audit entry of its own, under the same request id.
    pub(crate) fn step(&self, operation: &'static str) -> Self {
        Self { request: self.request, ..Self::new(&self.host, self.session.clone(), operation, self.sink.clone()) }
    }

    /// Runs `work` unless the session ends first, and audits it. A result that comes after a lock is dropped.
    pub(crate) async fn perform<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let started = Instant::now();
        let cancelled = async {
            self.session.ended.cancelled().await;
            if self.ends_session.load(Ordering::Relaxed) {
                std::future::pending::<()>().await;
            }
        };
        let result = tokio::select! {
            biased;
            () = cancelled => Err(Error::Locked.into()),
            result = work => result.map_err(|fault| self.placed(fault)),
        };
        let lost_session = result.as_ref().is_err_and(|fault| fault.code() == Code::Locked);
        let ends_session = lost_session || self.ends_session.load(Ordering::Relaxed);
        if ends_session {
            self.host.end(&self.session);
        }
        if result.is_err() || !self.unaudited.load(Ordering::Relaxed) {
            self.audit(&result, started).await;
        }
        if !self.session.ended.is_cancelled() {
            return result;
        }
        self.session.close().await;
        if ends_session { result } else { Err(Error::Locked.into()) }
    }

    /// Writes this call's audit entry. A full disk does not keep anyone from reading, so a failure is only logged.
    /// If a rotation has shut the member out meanwhile, the session ends here.
    pub(crate) fn audit<T>(&self, result: &Result<T>, started: Instant) -> impl Future<Output = ()> + use<'_, T> {
        let mut details = std::mem::take(&mut *locked(&self.details));
        details.pass = self.session.gate.pass();
        details.out_of_scope |= matches!(result, Err(Fault::Access(Error::NotFound { hidden: true, .. })));
        let code = result.as_ref().err().map(Fault::code);
        let denied = matches!(
            code,
            Some(Code::NotFound | Code::Forbidden | Code::Held | Code::Withdrawn | Code::WrongPassphrase)
        );
        let record = Record {
            entry: self.entry,
            request: self.request,
            conversation: *locked(&self.conversation),
            operation: self.operation.into(),
            decision: if denied { Decision::Denied } else { Decision::Allowed },
            outcome: outcome(result),
            duration_ms: milliseconds(started),
            details,
        };
        tracing::debug!(request = %record.request, operation = record.operation, outcome = record.outcome, ms = record.duration_ms);
        async move {
            let written = self.session.gate.record(record).await.map_err(Fault::from);
            match written.as_ref().map_err(Fault::code) {
                Ok(rights) => locked(&self.rights).when_audited = Some(*rights),
                Err(Code::Locked) => self.host.end(&self.session),
                Err(_) => tracing::error!(request = %self.request, outcome = outcome(&written), "no audit entry"),
            }
        }
    }

    /// Runs one stage, and notes its outcome and duration.
    pub(crate) async fn stage<T>(&self, name: &'static str, work: impl Future<Output = Result<T>>) -> Result<T> {
        let started = Instant::now();
        let result = work.await;
        let stage = Stage { name: name.into(), outcome: outcome(&result), duration_ms: milliseconds(started) };
        tracing::trace!(request = %self.request, stage = name, outcome = stage.outcome, ms = stage.duration_ms);
        self.note(|details| details.stages.push(stage));
        result
    }

    /// Adds to the audit entry. Ids and numbers only.
    pub(crate) fn note(&self, change: impl FnOnce(&mut AuditDetails)) {
        change(&mut locked(&self.details));
    }

    /// Notes the member, group, folder or rule that the call changes.
    pub(crate) fn note_subject(&self, id: impl ToString) {
        self.note(|details| details.subjects.push(id.to_string()));
    }

    /// Notes a document that the call reads or changes.
    pub(crate) fn note_source(&self, id: DocumentId) {
        self.note(|details| details.sources.push(id));
    }

    pub(crate) fn note_item(&self, item: Item) {
        match item {
            Item::Conversation(id) => *locked(&self.conversation) = Some(id),
            Item::Document(id) => self.note_source(id),
        }
    }

    /// Notes a figure that is kept only while diagnostics are on.
    pub(crate) fn diagnose(&self, name: &'static str, value: f64) {
        self.note(|details| {
            details.diagnostics.insert(name.into(), value);
        });
    }

    pub(crate) fn report(&self, progress: Progress) {
        if !self.session.ended.is_cancelled() && !self.session.is_hidden() {
            self.sink.send(progress);
        }
    }

    /// Whether someone has asked for it, and it is no background work.
    pub(super) fn is_watched(&self) -> bool {
        self.sink.is_heard() && !self.session.is_hidden()
    }

    /// For a progress figure that a window asks for every second, and for the background, whose steps have entries.
    pub(crate) fn leave_unaudited(&self) {
        self.unaudited.store(true, Ordering::Relaxed);
    }

    /// Runs the last step of a call that takes its own session away. The session's end does not cut that step short,
    /// and the session ends with the call if the step succeeds.
    pub(crate) async fn end_session_by(&self, step: impl Future<Output = Result<()>>) -> Result<()> {
        self.ends_session.store(true, Ordering::Relaxed);
        step.await.inspect_err(|_| self.ends_session.store(false, Ordering::Relaxed))
    }

    /// Whether it only read, and rights changed before its audit entry was written. What it read is then not handed out.
    pub(crate) fn is_overtaken(&self) -> bool {
        let Seen { at_last_read, when_audited } = *locked(&self.rights);
        at_last_read.zip(when_audited).is_some_and(|(read, audited)| read != audited) && !self.has_written()
    }

    pub(crate) fn has_written(&self) -> bool {
        self.has_written.load(Ordering::Relaxed)
    }

    /// Whether running it again would be the same as running it once.
    pub(crate) fn has_left_no_trace(&self) -> bool {
        !self.has_committed.load(Ordering::Relaxed) && !self.has_used_files.load(Ordering::Relaxed)
    }
}
