//! Dividing a table of records into parts, one for each owner, in which each row is a passage.

use std::collections::HashMap;

use carrel_access::name_key;
use carrel_extract::{Entry, Extracted, Page, Passage, Row, Sent, Table};
use carrel_words::{Parameter, Words, words};

use super::files::Refusal;
use crate::base::api::{FileFault, MemberId, UnmatchedOwner};
use crate::library::search::wide;

const MOST_UNMATCHED: usize = 100;
/// So many of them are named in the warning.
const NAMED: usize = 10;

/// The columns that make a file a table of records.
#[derive(Clone, Default, PartialEq, sqlx::FromRow)]
pub(crate) struct Columns {
    pub owner_column: Option<String>,
    pub key_column: Option<String>,
}

impl Columns {
    pub(crate) fn are_named(&self) -> bool {
        self.owner_column.is_some() || self.key_column.is_some()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    /// The document has no owners.
    Everyone,
    Member(MemberId),
    Unmatched,
}

impl Owner {
    pub(super) fn stored(self) -> Option<Vec<u8>> {
        match self {
            Self::Everyone => None,
            Self::Member(id) => Some(id.0.into()),
            Self::Unmatched => Some(Vec::new()),
        }
    }
}

/// A row of the `records` table, less its part. The lists after `cells` leave out what they can: their last nulls, and in
/// `folded` a cell that is its own folded form.
#[derive(serde::Serialize)]
pub(super) struct Record {
    ordinal: usize,
    position: usize,
    key: String,
    cells: Vec<String>,
    folded: Vec<Option<String>>,
    numbers: Vec<Option<serde_json::Number>>,
    currencies: Vec<Option<String>>,
    dates: Vec<Option<String>>,
}

/// What becomes one part.
pub(super) struct Share {
    pub owner: Owner,
    pub pages: Vec<Page>,
    pub records: Vec<Record>,
    pub outline: Vec<Entry>,
}

/// What a revision keeps of its table.
pub(super) struct Layout {
    pub columns: Vec<String>,
    pub key_column: String,
    pub owner_column: Option<String>,
    pub unmatched: Vec<UnmatchedOwner>,
}

pub(super) struct Parsed {
    pub format: String,
    pub unread_pages: Vec<u32>,
    pub warnings: Vec<Words>,
    pub shares: Vec<Share>,
    pub layout: Option<Layout>,
    pub sent: Option<Sent>,
}

impl From<Extracted> for Parsed {
    fn from(Extracted { format, pages, unread_pages, warnings, outline, sent }: Extracted) -> Self {
        let shares = vec![Share { owner: Owner::Everyone, pages, records: Vec::new(), outline }];
        Self { format, unread_pages, warnings, shares, layout: None, sent }
    }
}

fn position(columns: &[String], name: &str) -> Result<usize, Refusal> {
    columns.iter().position(|column| name_key(column) == name_key(name)).ok_or_else(|| Refusal {
        code: FileFault::Unreadable,
        words: words!(file.no_column, name, columns = Parameter::from_iter(columns)),
    })
}

fn trimmed<T>(values: impl IntoIterator<Item = Option<T>>) -> Vec<Option<T>> {
    let mut values = Vec::from_iter(values);
    values.truncate(values.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
    values
}

impl Share {
    fn new(owner: Owner, header: &str) -> Self {
        Self {
            owner,
            pages: vec![Page { number: None, text: header.into(), passages: Vec::new() }],
            records: Vec::new(),
            outline: Vec::new(),
        }
    }

    /// A row's place is its key. Its number would tell of other people's rows.
    fn push(&mut self, header: &str, key: usize, position: usize, Row { cells, numbers, currencies, dates }: Row) {
        let page = &mut self.pages[0];
        let start = page.text.len() + 1;
        page.text += &format!("\n{}", cells.join(" | "));
        let place = Some(cells[key].clone()).filter(|key| !key.is_empty());
        let context = wide::context(header, page.passages.len());
        page.passages.push(Passage { range: start..page.text.len(), place, context, is_margin: false });
        let folded = trimmed(cells.iter().map(|cell| Some(name_key(cell)).filter(|folded| folded != cell)));
        let short = |number: f64| match number as i32 {
            whole if f64::from(whole) == number => Some(whole.into()),
            _ => serde_json::Number::from_f64(number),
        };
        let numbers = trimmed(numbers.into_iter().map(|number| number.and_then(short)));
        let (ordinal, key, currencies, dates) =
            (self.records.len(), name_key(&cells[key]), trimmed(currencies), trimmed(dates));
        self.records.push(Record { ordinal, position, key, cells, folded, numbers, currencies, dates });
    }
}

pub(super) fn divide(table: Table, named: &Columns, members: &HashMap<String, MemberId>) -> Result<Parsed, Refusal> {
    let Table { format, columns, mut rows, mut warnings } = table;
    let owners = named.owner_column.as_ref().map(|name| position(&columns, name)).transpose()?;
    let key = match &named.key_column {
        Some(name) => position(&columns, name)?,
        None => usize::from(owners == Some(0) && columns.len() > 1),
    };
    let totals = rows.extract_if(.., |row| row.is_total(key)).count();
    warnings.extend((totals > 0).then(|| words!(warning.totals, rows = totals)));
    let (header, mut shares, mut places) = (columns.join(" | "), Vec::new(), HashMap::new());
    let mut unmatched: HashMap<String, UnmatchedOwner> = HashMap::new();
    for (position, row) in rows.into_iter().enumerate() {
        let owner = owners.map_or(Owner::Everyone, |at| {
            let (name, compared) = (&row.cells[at], name_key(&row.cells[at]));
            members.get(&compared).map(|id| Owner::Member(*id)).unwrap_or_else(|| {
                unmatched.entry(compared).or_insert_with(|| UnmatchedOwner { name: name.clone(), rows: 0 }).rows += 1;
                Owner::Unmatched
            })
        });
        let place = *places.entry(owner).or_insert_with(|| {
            shares.push(Share::new(owner, &header));
            shares.len() - 1
        });
        shares[place].push(&header, key, position, row);
    }

    let mut unmatched: Vec<UnmatchedOwner> = unmatched.into_values().collect();
    unmatched.sort_by(|one, other| (other.rows, &one.name).cmp(&(one.rows, &other.name)));
    warnings.extend(warning(&unmatched));
    unmatched.truncate(MOST_UNMATCHED);
    let (key_column, owner_column) = (columns[key].clone(), owners.map(|at| columns[at].clone()));
    let layout = Some(Layout { columns, key_column, owner_column, unmatched });
    Ok(Parsed { format, unread_pages: Vec::new(), warnings, shares, layout, sent: None })
}

fn warning(unmatched: &[UnmatchedOwner]) -> Option<Words> {
    let name = |owner: &UnmatchedOwner| match &*owner.name {
        "" => words!(general.blank),
        text => words!(general.quoted, text),
    };
    let names = Parameter::from_iter(unmatched.iter().take(NAMED).map(name));
    match unmatched.len() {
        0 => None,
        1..=NAMED => Some(words!(warning.unmatched_owners, names)),
        all => Some(words!(warning.many_unmatched_owners, names, more = all - NAMED)),
    }
}
