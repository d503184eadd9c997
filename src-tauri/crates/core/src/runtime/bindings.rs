//! Writes the window's TypeScript from the list of operations.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use ts_rs::{Config, TS, TypeVisitor};

use super::traits::{Traits, Travels};
use crate::base::api::{Event, Progress, Secret};

/// The TypeScript declarations of the types that it has visited, and of those inside them.
pub(super) struct Bindings {
    config: Config,
    types: BTreeMap<String, String>,
    /// By the operation in hand.
    visited: HashSet<TypeId>,
    maps: String,
    traits: String,
}

impl Bindings {
    pub(super) fn new() -> Self {
        let config = Config::new().with_large_int("number");
        let mut bindings = Self {
            config,
            types: BTreeMap::new(),
            visited: HashSet::new(),
            maps: String::new(),
            traits: String::new(),
        };
        bindings.visit::<Event>();
        bindings.visit::<Progress>();
        bindings
    }

    /// The line that declares one operation.
    pub(super) fn operation<Request: TS + 'static, Response: TS + 'static>(
        &mut self,
        name: &str,
        traits: Traits,
    ) -> String {
        self.visited.clear();
        self.visit::<Request>();
        self.visit::<Response>();
        let has_secret = self.visited.contains(&TypeId::of::<Secret>());
        assert_eq!(
            traits.travels == Travels::Sealed,
            has_secret,
            "{name} is to be sealed just if it can hold a secret"
        );
        self.traits += &format!("  {name}: {},\n", serde_json::to_string(&traits).unwrap());
        let (request, response) = (Request::name(&self.config), Response::name(&self.config));
        format!("  {name}: {{ request: {request}; response: {response} }};\n")
    }

    pub(super) fn map(&mut self, name: &str, operations: &[String]) {
        self.maps += &format!("export type {name} = {{\n{}}};\n\n", operations.concat());
    }

    pub(super) fn finish(self) -> String {
        let types: Vec<String> = self.types.into_values().collect();
        format!(
            "// Generated from carrel-core. To write it again: UPDATE_BINDINGS=1 cargo test --workspace bindings\n\n\
             {}/** Core's `runtime/traits.rs` says what these mean. */\nexport const TRAITS = {{\n{}}} as const;\n\n{}",
            self.maps,
            self.traits,
            types.join("\n")
        )
    }
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.visited.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.types.insert(T::ident(&self.config), declaration);
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

#[test]
#[should_panic(expected = "unlock is to be sealed")]
fn an_operation_with_a_secret_cannot_be_declared_plain() {
    use super::traits::{Gives, Suits};

    Bindings::new().operation::<crate::base::api::Unlock, ()>("unlock", traits!(Data, Plain, Members));
}
