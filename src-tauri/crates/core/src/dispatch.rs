//! The macro that turns the list of operations into typed calls, calls by name, and TypeScript.

use std::pin::Pin;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::api::Handle;
use crate::error::Fault;
use crate::{App, Error, Sink};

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

pub(crate) type Replying<'a> = Pin<Box<dyn Future<Output = Result<Value, Error>> + Send + 'a>>;
pub(crate) type ByName = fn(&App, Option<Handle>, Value, Sink) -> Replying<'_>;

impl App {
    pub(crate) fn call_with_json<O: Operation<Response: Serialize> + DeserializeOwned>(
        &self,
        handle: Option<Handle>,
        request: Value,
        sink: Sink,
    ) -> Replying<'_> {
        Box::pin(async move {
            // The parser's own message may quote the request.
            let request: O = serde_json::from_value(request).map_err(|_| Fault::Malformed)?;
            Ok(serde_json::to_value(self.call(handle, request, sink).await?).map_err(Fault::Stored)?)
        })
    }
}

macro_rules! operations {
    (
        without_session { $($open:ident: $open_request:ty => $open_response:ty = $open_handler:path,)* }
        in_session { $($name:ident: $request:ty => $response:ty = $handler:path,)* }
    ) => {
        $(impl $crate::Operation for $open_request {
            const NAME: &'static str = stringify!($open);
            type Response = $open_response;

            async fn run(self, app: &$crate::App, _: Option<Handle>, sink: $crate::Sink) -> Result<Self::Response, $crate::Error> {
                $crate::passes::guest::allow_without_session(app, Self::NAME)?;
                let result = Box::pin($open_handler(app, self, sink)).await;
                tracing::debug!(operation = Self::NAME, outcome = $crate::error::outcome(&result));
                Ok(result?)
            }
        })*

        // The handler is reached only through a `Call`, and only a live handle makes one.
        $(impl $crate::Operation for $request {
            const NAME: &'static str = stringify!($name);
            type Response = $response;

            async fn run(self, app: &$crate::App, handle: Option<Handle>, sink: $crate::Sink) -> Result<Self::Response, $crate::Error> {
                let mut repeats = 0;
                loop {
                    let call = $crate::call::Call::new(app, app.session(handle)?, Self::NAME, sink.clone());
                    let _working = call.session.working()?;
                    let work = async {
                        $crate::passes::guest::allow(&call.session, Self::NAME)?;
                        Box::pin($handler(&call, self.clone())).await
                    };
                    let response = call.perform(work).await?;
                    // A response of no size holds nothing that a change of rights, or idle time, could take back.
                    let is_empty = size_of::<$response>() == 0;
                    if !is_empty && call.session.is_hidden() {
                        return Err($crate::error::Fault::Locked.into());
                    }
                    if is_empty || !call.is_overtaken() || repeats == 3 {
                        return Ok(response);
                    }
                    repeats += 1;
                }
            }
        })*

        /// The names of the operations that need a session.
        pub const SESSION_OPERATIONS: &[&str] = &[$(stringify!($name)),*];

        impl $crate::App {
            /// Calls an operation by its name, with its request and response as JSON. All but a few need the handle that
            /// `unlock` gives.
            pub async fn dispatch(
                &self,
                operation: &str,
                handle: Option<Handle>,
                request: serde_json::Value,
                sink: $crate::Sink,
            ) -> Result<serde_json::Value, $crate::Error> {
                // Only a function is chosen here. A future for each operation would not fit on a thread's stack.
                let call = match operation {
                    $(stringify!($open) => Self::call_with_json::<$open_request> as $crate::dispatch::ByName,)*
                    $(stringify!($name) => self.session(handle).map(|_| Self::call_with_json::<$request> as _)?,)*
                    _ => return Err($crate::error::Fault::missing("operation").into()),
                };
                call(self, handle, request, sink).await
            }
        }

        /// The contents of `ui/src/api/generated.ts`.
        pub fn typescript() -> String {
            let mut bindings = $crate::bindings::Bindings::new();
            let open = [$(bindings.operation::<$open_request, $open_response>(stringify!($open))),*];
            bindings.map("OpenOperations", &open);
            let in_session = [$(bindings.operation::<$request, $response>(stringify!($name))),*];
            bindings.map("SessionOperations", &in_session);
            bindings.finish()
        }
    };
}
