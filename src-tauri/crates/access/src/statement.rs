//! Statements, which the compiler checks: one that could leave its scope does not build.
//!
//! The views of `rights.sql` go before a statement, so it can only select, insert, update or delete, and the name of
//! each table means the member's view of it. What remains is to refuse the few words that reach past a view. SQL has
//! no escapes in names, so a word is found however it is quoted.

use std::sync::Arc;

use crate::terms::with_numbers;
use crate::views;

/// Words that reach real tables or the rows written to one, and the secrets that a write to `workspace` could copy.
const REFUSED_WORDS: [&str; 6] = ["main", "temp", "returning", "dbstat", "model", "audit_salt"];
/// The helpers of `rights.sql`, and the tables and functions that SQLite and SQLCipher have of their own.
const REFUSED_STARTS: [&str; 4] = ["_", "sqlite_", "sqlcipher_", "pragma_"];

/// A statement for a [`Scope`](crate::Scope), checked as the program is built.
///
/// It may name rights and standings, as `{read}` and `{withheld}`, and begin with `, name AS (…)` to add a table of
/// its own.
///
/// ```
/// carrel_access::sql!("SELECT name FROM documents WHERE level >= {read}");
/// ```
///
/// It cannot name a real table,
///
/// ```compile_fail,E0080
/// carrel_access::sql!("SELECT name FROM main.documents");
/// ```
///
/// or a helper of `rights.sql`,
///
/// ```compile_fail,E0080
/// carrel_access::sql!("SELECT name FROM _rated");
/// ```
///
/// or give rows of the table that it writes to, which is the real one,
///
/// ```compile_fail,E0080
/// carrel_access::sql!("UPDATE documents SET name = name RETURNING name");
/// ```
///
/// or go on to a second statement, which the rights would not precede:
///
/// ```compile_fail,E0080
/// carrel_access::sql!("SELECT 1; SELECT name FROM documents");
/// ```
#[macro_export]
macro_rules! sql {
    ($text:expr) => {
        $crate::statement!(new, $text)
    };
}

/// A statement in a scope that may also name real tables and helpers.
macro_rules! privileged {
    ($text:expr) => {
        $crate::statement!(privileged, $text)
    };
}

/// A statement on the real tables, without the rights before it.
macro_rules! unscoped {
    ($text:expr) => {
        $crate::statement!(unscoped, $text)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! statement {
    ($kind:ident, $text:expr) => {{
        const TEXT: &str = $text;
        const STATEMENT: $crate::Statement<{ $crate::parameters(TEXT) }> = $crate::Statement::$kind(TEXT);
        $crate::list!(STATEMENT);
        STATEMENT
    }};
}

/// What [`sql!`] makes: one statement that takes `N` values.
#[derive(Clone, Copy)]
pub struct Statement<const N: usize> {
    text: &'static str,
    pub(crate) is_scoped: bool,
}

impl<const N: usize> Statement<N> {
    /// # Panics
    ///
    /// If the text could leave its scope, or does not take `N` values.
    pub const fn new(text: &'static str) -> Self {
        assert!(parameters(text) == N, "the statement takes another number of values");
        if let Some(reason) = way_out(text) {
            panic!("{}", reason);
        }
        Self::privileged(text)
    }

    pub(crate) const fn privileged(text: &'static str) -> Self {
        Self { text, is_scoped: true }
    }

    pub(crate) const fn unscoped(text: &'static str) -> Self {
        Self { text, is_scoped: false }
    }

    /// All that SQLite is given.
    pub(crate) fn whole(self) -> Arc<str> {
        if self.is_scoped { views::before(self.text) } else { with_numbers(self.text).into() }
    }
}

/// Why a statement could read past its scope, if it could.
pub(crate) const fn way_out(text: &str) -> Option<&'static str> {
    let mut rest = text.as_bytes();
    while let [first, after @ ..] = rest {
        if matches!(first, b';' | 0) {
            return Some("a scope runs one statement at a time");
        }
        // It would be one of the asker's values. SQLite also begins a new word after its digits.
        if let [b'?', b'0'..=b'9', ..] = rest {
            return Some("a scoped statement cannot number its values");
        }
        let mut length = 0;
        while length < rest.len() && matches!(rest[length], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') {
            length += 1;
        }
        if length == 0 {
            rest = after;
            continue;
        }
        let (word, after) = rest.split_at(length);
        if is_among(word, &REFUSED_WORDS, true) || is_among(word, &REFUSED_STARTS, false) {
            return Some(
                "a scoped statement cannot use RETURNING, or name a real table, a secret or a helper of the rights",
            );
        }
        rest = after;
    }
    None
}

const fn is_among(word: &[u8], mut list: &[&str], whole: bool) -> bool {
    while let [listed, others @ ..] = list {
        if let Some((start, end)) = word.split_at_checked(listed.len())
            && (end.is_empty() || !whole)
            && start.eq_ignore_ascii_case(listed.as_bytes())
        {
            return true;
        }
        list = others;
    }
    false
}

/// How many values a statement takes, as `?` or as `?1` to `?9`. A test compares this with SQLite's own count.
pub const fn parameters(text: &str) -> usize {
    let (mut rest, mut count) = (text.as_bytes(), 0);
    while let [first, after @ ..] = rest {
        count = match (first, after) {
            (b'?', [digit @ b'1'..=b'9', ..]) if (*digit - b'0') as usize > count => (*digit - b'0') as usize,
            (b'?', [b'1'..=b'9', ..]) => count,
            (b'?', _) => count + 1,
            _ => count,
        };
        rest = after;
    }
    count
}

/// Only tests list the statements.
#[cfg(not(feature = "listed-statements"))]
#[doc(hidden)]
pub mod listing {
    #[doc(hidden)]
    #[macro_export]
    macro_rules! list {
        ($statement:expr) => {};
    }
}

/// Every statement of the program, for the test that prepares them.
#[cfg(feature = "listed-statements")]
pub mod listing {
    #[doc(hidden)]
    pub use inventory::submit;

    use super::Statement;

    #[doc(hidden)]
    #[macro_export]
    macro_rules! list {
        ($statement:expr) => {
            $crate::listing::submit!($crate::listing::Listed::of($statement, concat!(file!(), ":", line!())));
        };
    }

    /// One statement in the source.
    pub struct Listed {
        /// Its file and line.
        pub place: &'static str,
        /// How many values it is run with, the asker's included.
        pub values: usize,
        statement: Statement<0>,
    }

    inventory::collect!(Listed);

    impl Listed {
        #[doc(hidden)]
        pub const fn of<const N: usize>(Statement { text, is_scoped }: Statement<N>, place: &'static str) -> Self {
            let values = N + if is_scoped { crate::scope::ASKER_VALUES } else { 0 };
            Self { place, values, statement: Statement { text, is_scoped } }
        }

        /// All that SQLite is given.
        pub fn text(&self) -> String {
            self.statement.whole().to_string()
        }
    }

    /// Those of every crate that is linked.
    pub fn all() -> impl Iterator<Item = &'static Listed> {
        inventory::iter::<Listed>()
    }
}
