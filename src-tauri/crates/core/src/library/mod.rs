//! Documents, folders, imports, watched folders, records and search.

pub(crate) mod copies;
pub(crate) mod documents;
pub(crate) mod imports;
pub(crate) mod originals;
pub(crate) mod records;
pub(crate) mod search;
