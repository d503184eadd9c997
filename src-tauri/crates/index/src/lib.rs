//! Text analysis, BM25 and a vector scan, in memory and without I/O.
//!
//! The only way to search is through a [`View`] of admitted parts, and its results are the same to
//! the bit whatever else the [`Index`] holds. `docs/internals/ranking.md` explains the ranking.
//!
//! ```
//! use carrel_index::{Index, pack_terms};
//!
//! let mut index = Index::default();
//! index.insert(1, &pack_terms(&["The lease ends in May.", "Invoices are due monthly."]), &[])?;
//! index.insert(2, &pack_terms(&["Another client's invoice."]), &[])?;
//!
//! let hits = index.within(&[1]).search(Some("invoice"), None, 10);
//! assert_eq!(hits.len(), 1);
//! assert_eq!((hits[0].part, hits[0].passage), (1, 1));
//! # Ok::<(), carrel_index::Corrupt>(())
//! ```
//!
//! This crate is internal to Carrel: its interface may change in any release.

mod analysis;
mod blob;
mod bm25;
mod dot;
mod exact;
mod index;
mod keywords;
mod names;
mod occurrences;
mod postings;
mod query;
mod rank;
mod rice;
mod scan;
mod segment;
mod semantic;
mod sketch;
mod tongue;
mod trace;
mod vector;
mod view;
mod window;

pub use analysis::normalize;
pub use blob::{Corrupt, pack_terms, pack_with_vocabulary};
pub use index::Index;
pub use keywords::keywords;
pub use names::{Names, file_stem};
pub use occurrences::values;
pub use query::Query;
pub use rank::Hit;
pub use sketch::{Hashes, Likeness, Sketch, SketchKey};
pub use tongue::Tongue;
pub use trace::Trace;
pub use vector::{DIMENSIONS, VECTOR_BYTES, pack_vector};
pub use view::View;

/// The caller's name for a part, the unit of access. Of two equal scores, the lower key comes first.
pub type PartKey = i64;
