//! The macro that turns the list of operations into typed calls, calls by name, and TypeScript.

use std::pin::Pin;

use carrel_access::Mend;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::app::App;
use super::traits::{Suits, Traits};
use crate::base::Sink;
use crate::base::api::Handle;
use crate::base::error::{Error, Fault, Result, outcome};
use crate::session::Call;

/// Of a read that changes of rights overtake. Each new revision in an import counts as one.
const MOST_REPEATS: u32 = 9;

/// A request that [`App::call`] takes.
pub trait Operation: Send + 'static {
    /// Its name in calls by name and in the audit log.
    const NAME: &'static str;
    /// What it gives.
    type Response;

    #[doc(hidden)]
    fn run(
        self,
        app: &App,
        handle: Option<Handle>,
        sink: Sink,
    ) -> impl Future<Output = Result<Self::Response, Error>> + Send;
}

pub(super) type Replying<'a, T, E = Fault> = Pin<Box<dyn Future<Output = Result<T, E>> + Send + 'a>>;
pub(super) type ByName = fn(&App, Option<Handle>, Value, Sink) -> Replying<'_, Value, Error>;

impl App {
    /// Runs an operation. All but a few need the handle of a live session.
    #[doc(hidden)]
    pub async fn call<O: Operation>(
        &self,
        handle: Option<Handle>,
        request: O,
        sink: Sink,
    ) -> Result<O::Response, Error> {
        request.run(self, handle, sink).await
    }

    pub(super) fn call_with_json<O: Operation<Response: Serialize> + DeserializeOwned>(
        &self,
        handle: Option<Handle>,
        request: Value,
        sink: Sink,
    ) -> Replying<'_, Value, Error> {
        Box::pin(async move {
            // The parser's own message may quote the request.
            let request: O = serde_json::from_value(request).map_err(|_| Fault::Malformed)?;
            Ok(serde_json::to_value(self.call(handle, request, sink).await?).map_err(Fault::from)?)
        })
    }

    pub(super) async fn without_session<T>(&self, name: &str, traits: Traits, work: Replying<'_, T>) -> Result<T> {
        if self.has_guest() && traits.suits != Suits::Guests {
            return Err(Fault::Guest);
        }
        let result = work.await.map_err(|fault| fault.placed(&self.0.workspaces));
        tracing::debug!(operation = name, outcome = outcome(&result));
        result
    }

    /// The handler is reached only through a `Call`, and only a live handle makes one.
    pub(super) async fn in_session<T>(
        &self,
        name: &'static str,
        traits: Traits,
        handle: Option<Handle>,
        sink: Sink,
        handler: impl for<'a> Fn(&'a Call) -> Replying<'a, T>,
    ) -> Result<T> {
        let (mut repeats, mut has_mended) = (0, false);
        loop {
            let call = Call::new(&self.0, self.0.session(handle)?, name, sink.clone());
            let _working = call.session.working()?;
            let is_allowed = call.session.gate.pass().is_none() || traits.suits == Suits::Guests;
            let work = if is_allowed { handler(&call) } else { Box::pin(async { Err(Fault::Guest) }) };
            let response = match call.perform(work).await {
                Err(fault) if fault.is_damage() && !has_mended => {
                    // A reader is not worth a loss. A change cannot be made without one.
                    let when = if call.has_written() { Mend::AtAnyCost } else { Mend::WithoutLoss };
                    let step = call.step("mend_job");
                    has_mended = Box::pin(step.perform(step.mend(when))).await.unwrap_or(false);
                    match (has_mended, call.has_left_no_trace()) {
                        (true, true) => continue,
                        (true, false) => return Err(Fault::Damaged(carrel_words::words!(damage.mended))),
                        (false, _) => return Err(fault),
                    }
                }
                response => response?,
            };
            // A response of no size holds nothing that a change of rights, or idle time, could take back.
            let is_empty = size_of::<T>() == 0;
            if !is_empty && call.session.is_hidden() {
                return Err(carrel_access::Error::Locked.into());
            }
            if is_empty || !call.is_overtaken() {
                return Ok(response);
            }
            if repeats == MOST_REPEATS {
                return Err(carrel_access::Error::Overtaken.into());
            }
            repeats += 1;
        }
    }
}

macro_rules! traits {
    ($gives:ident, $travels:ident, $suits:ident) => {
        Traits { gives: Gives::$gives, travels: Travels::$travels, suits: Suits::$suits }
    };
}

macro_rules! operations {
    (
        without_session { $([$($open_trait:ident),*] $open:ident: $open_request:ty => $open_response:ty = $open_handler:path,)* }
        in_session { $([$($trait:ident),*] $name:ident: $request:ty => $response:ty = $handler:path,)* }
    ) => {
        $(impl Operation for $open_request {
            const NAME: &'static str = stringify!($open);
            type Response = $open_response;

            async fn run(self, app: &App, _: Option<Handle>, sink: Sink) -> Result<Self::Response, Error> {
                let work = Box::pin($open_handler(&app.0, self, sink));
                Ok(app.without_session(Self::NAME, traits!($($open_trait),*), work).await?)
            }
        })*

        $(impl Operation for $request {
            const NAME: &'static str = stringify!($name);
            type Response = $response;

            async fn run(self, app: &App, handle: Option<Handle>, sink: Sink) -> Result<Self::Response, Error> {
                let traits = traits!($($trait),*);
                Ok(app.in_session(Self::NAME, traits, handle, sink, |call| Box::pin($handler(call, self.clone()))).await?)
            }
        })*

        impl App {
            /// Calls an operation by its name, with its request and response as JSON. All but a few need the handle that
            /// `unlock` gives.
            pub async fn dispatch(
                &self,
                operation: &str,
                handle: Option<Handle>,
                request: serde_json::Value,
                sink: Sink,
            ) -> Result<serde_json::Value, Error> {
                // Only a function is chosen here. A future for each operation would not fit on a thread's stack.
                let call = match operation {
                    $(stringify!($open) => Self::call_with_json::<$open_request> as ByName,)*
                    $(stringify!($name) => self.0.session(handle).map(|_| Self::call_with_json::<$request> as _)?,)*
                    _ => return Err(Fault::missing(carrel_words::words!(noun.operation)).into()),
                };
                call(self, handle, request, sink).await
            }
        }

        /// The contents of `ui/src/api/generated.ts`.
        #[cfg(test)]
        fn typescript() -> String {
            let mut bindings = super::bindings::Bindings::new();
            let open = [$(bindings.operation::<$open_request, $open_response>(stringify!($open), traits!($($open_trait),*))),*];
            bindings.map("OpenOperations", &open);
            let in_session = [$(bindings.operation::<$request, $response>(stringify!($name), traits!($($trait),*))),*];
            bindings.map("SessionOperations", &in_session);
            bindings.finish()
        }
    };
}
