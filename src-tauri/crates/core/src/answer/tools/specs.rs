//! How each tool is described to a model or a program.

use carrel_models::ToolSpec;
use serde_json::{Value, json};

use crate::base::api::Tool;

fn object(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": properties, "required": required })
}

impl Tool {
    /// Its name in the audit log.
    pub(crate) fn operation(self) -> &'static str {
        match self {
            Self::ListDocuments => "tool_list_documents",
            Self::SearchDocuments => "tool_search_documents",
            Self::ReadPassage => "tool_read_passage",
            Self::QueryRecords => "tool_query_records",
            Self::SearchHistory => "tool_search_history",
            Self::GetOriginal => "tool_get_original",
        }
    }

    pub(crate) fn spec(self) -> ToolSpec {
        let (text, whole) = (json!({ "type": "string" }), json!({ "type": "integer" }));
        let (description, parameters) = match self {
            Self::ListDocuments => (
                "List the documents by folder and name, 200 at a time.",
                object(json!({ "name_contains": text, "offset": whole }), &[]),
            ),
            Self::SearchDocuments => (
                "Search the user's documents by words and meaning. Gives the best passages, and whether each answers.",
                object(json!({ "query": text, "limit": whole }), &["query"]),
            ),
            Self::ReadPassage => (
                "Read a passage of a document with those before and after it. Passages count from 0.",
                object(json!({ "document_id": text, "passage": whole }), &["document_id", "passage"]),
            ),
            Self::QueryRecords => {
                let comparisons = ["equals", "not_equals", "contains", "less", "at_most", "greater", "at_least"];
                let comparison = json!({ "type": "string", "enum": comparisons });
                let filter =
                    object(json!({ "column": text, "comparison": comparison, "value": text }), &["column", "value"]);
                let filters = json!({ "type": "array", "items": filter });
                (
                    "Look up, filter, count or sum the rows of the user's tables, such as orders. `key` is a row's id and \
                     `sum` a column's name. Without arguments it shows each table's columns. Use it for every count and total.",
                    object(
                        json!({ "table": text, "key": text, "filters": filters, "sum": text, "offset": whole }),
                        &[],
                    ),
                )
            }
            Self::SearchHistory => {
                ("Search the user's earlier conversations by words.", object(json!({ "query": text }), &["query"]))
            }
            Self::GetOriginal => (
                "Get a document's original file, in Base64, if the pass allows downloads. It comes in parts of `length` \
                 bytes, 12000 by default and at most 360000. While a result has `next_offset`, give that as `offset`.",
                object(json!({ "document_id": text, "offset": whole, "length": whole }), &["document_id"]),
            ),
        };
        ToolSpec { name: self.operation().trim_start_matches("tool_"), description, parameters }
    }
}
