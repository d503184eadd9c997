//! Records: a table whose rows are looked up by key, and may each belong to a member.

use std::collections::BTreeMap;

use carrel_access::data;

use super::DocumentId;

data! {
    /// Makes a CSV file or sheet a table of records, as a new revision read from its original. Doing so again matches
    /// the owners to today's members. With neither column it is a plain document again. For administrators.
    pub struct SetRecordColumns {
        pub document: DocumentId,
        /// Its cells hold members' names. Each member then reaches their own rows. Only a rule on the document
        /// itself, not on its folder, gives a right to all of it.
        pub owner_column: Option<String>,
        /// By default, the first column that is not the owners'.
        pub key_column: Option<String>,
    }

    /// Describes a table of records or, for an administrator, a document that could become one.
    pub struct DescribeRecords {
        pub document: DocumentId,
    }

    /// A table, as the member may see it.
    pub struct RecordTable {
        pub columns: Vec<String>,
        pub owner_column: Option<String>,
        /// `null` while it is a plain document.
        pub key_column: Option<String>,
        /// The member reaches only their own rows.
        pub own_rows_only: bool,
        /// Owners that match no member, with the most rows first, and at most 100. For administrators.
        pub unmatched: Vec<UnmatchedOwner>,
    }

    /// A name in the owner column that no member has.
    #[derive(sqlx::FromRow)]
    pub struct UnmatchedOwner {
        /// Empty for rows without an owner.
        pub name: String,
        pub rows: u32,
    }

    /// How a cell is compared with a value: as numbers or dates if the value is one, else as text in either case.
    #[derive(Copy, PartialEq, Eq, Default)]
    pub enum Comparison {
        #[default]
        Equals,
        NotEquals,
        Contains,
        Less,
        AtMost,
        Greater,
        AtLeast,
    }

    /// A condition on a row.
    pub struct RecordFilter {
        pub column: String,
        #[serde(default)]
        pub comparison: Comparison,
        pub value: String,
    }

    /// Finds, counts and sums the rows of the current revision that the member may read.
    pub struct QueryRecords {
        pub document: DocumentId,
        /// Only rows with exactly this key, in either case.
        pub key: Option<String>,
        /// At most 16, which must all hold.
        pub filters: Vec<RecordFilter>,
        /// The column to add up.
        pub sum: Option<String>,
        /// How many rows to give: 100 by default, and at most 1,000.
        pub limit: Option<u32>,
        pub offset: Option<u32>,
    }

    /// What a query of records found.
    pub struct Records {
        pub columns: Vec<String>,
        /// In the file's order.
        pub rows: Vec<Vec<String>>,
        /// Of all rows that match, like `sum`.
        pub count: u32,
        /// `null` where the amounts are in several currencies, or no cell of the column is one.
        pub sum: Option<f64>,
        /// The sum in each currency, by its ISO code or by a sign such as `$`. Beside several, amounts without one are
        /// under the empty name.
        pub sums: BTreeMap<String, f64>,
        /// How many of them have something other than a number in that column, and are left out of the sum.
        pub not_summed: u32,
        /// Rows that are left out because a cell is not of the kind of the value that it should be less or greater than.
        pub not_compared: u32,
    }
}
