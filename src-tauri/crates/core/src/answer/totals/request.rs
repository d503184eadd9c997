//! What a question for a total asks of one table. Every word must be accounted for: one that is not, such as "unpaid" or
//! "before", may change which rows count, and then there is no request.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use carrel_extract::Row;
use carrel_values::Date;

use crate::answer::words::{self, AMOUNT, BESIDE_A_TOTAL, TOTAL, is_unspaced};
use crate::library::records::sheets::Rows;

/// In words.
const LONGEST_DATE: usize = 5;

/// Words in lower case, each between spaces. A Chinese character counts as a word.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Phrase(String);

impl Phrase {
    pub(super) fn of(text: &str) -> Self {
        let apart = |letter: char| match letter.to_string() {
            letter if is_unspaced(&letter) => format!(" {letter} "),
            letter => letter,
        };
        let words = words::split(&String::from_iter(text.chars().map(apart)));
        Self(words.iter().fold(" ".into(), |all, word| all + word.trim_end_matches("'s") + " "))
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    pub(super) fn holds(&self, other: &Self) -> bool {
        other.0.len() > 1 && self.0.contains(&other.0)
    }

    /// Whether it was there.
    fn take(&mut self, other: &Self) -> bool {
        let was_there = self.holds(other);
        while self.holds(other) {
            self.0 = self.0.replace(&other.0, " ");
        }
        was_there
    }

    /// The same for a name, which may stand in the plural or the singular.
    fn take_name(&mut self, name: &Self) -> bool {
        let name = name.0.trim_end();
        let forms = [name, &format!("{name}s"), name.trim_end_matches('s')].map(|form| Self(format!("{form} ")));
        forms.iter().filter(|form| self.take(form)).count() > 0
    }

    /// Without the words that ask for any total, and those of a table's name.
    pub(super) fn own(mut self, table: &[String]) -> Self {
        let mut common = Vec::from_iter([TOTAL, AMOUNT, BESIDE_A_TOTAL].iter().flat_map(|list| list.all()));
        common.sort_by_key(|phrase| Reverse(phrase.len()));
        common.into_iter().for_each(|phrase| _ = self.take(&Self::of(phrase)));
        table.iter().for_each(|word| _ = self.take_name(&Self::of(word)));
        self
    }
}

/// A question without the day or month that it names, and that date as ISO 8601 writes it.
pub(super) fn without_date(question: &str) -> (String, Option<String>) {
    let words: Vec<&str> = question.split_whitespace().collect();
    let date = |words: &[&str]| {
        let text = words.join(" ");
        Some(Date::parse(text.trim_end_matches(['?', '.', ',']))?.certain()?.to_owned())
    };
    let stretches =
        (1..=LONGEST_DATE).rev().flat_map(|length| (length..=words.len()).map(move |end| end - length..end));
    // Any word before a day passes for a weekday.
    let mut dates = stretches.filter_map(|stretch| {
        let own = date(&words[stretch.clone()])?;
        (date(&words[stretch.start + 1..stretch.end]).as_ref() != Some(&own)).then_some((stretch, own))
    });
    match dates.next() {
        Some((at, date)) => ([&words[..at.start], &words[at.end..]].concat().join(" "), Some(date)),
        None => (question.into(), None),
    }
}

pub(super) struct Request {
    pub summed: Vec<usize>,
    /// For some columns, the cells of which a row must have one.
    pub cells: BTreeMap<usize, BTreeSet<String>>,
    /// A column of dates, and the year, month or day in which a row must be.
    pub period: Option<(usize, String)>,
}

impl Request {
    /// `name` has the words of the table's.
    pub(super) fn of(question: &str, name: &[String], table: &Rows) -> Option<Self> {
        let (question, date) = without_date(question);
        let (mut rest, all) = (Phrase::of(&question), 0..table.columns.len());
        let mostly = |is_one: fn(&Row, usize) -> bool, at: usize| {
            let filled = table.rows.iter().filter(|(_, row)| !row.cells[at].is_empty());
            filled.map(|(_, row)| if is_one(row, at) { 1 } else { -1 }).sum::<i64>() > 0
        };
        let is_amount = |row: &Row, at: usize| row.numbers[at].is_some() && !row.cells[at].contains('%');
        let amounts = Vec::from_iter(all.clone().filter(|at| *at != table.key && mostly(is_amount, *at)));
        let dates = Vec::from_iter(all.clone().filter(|at| mostly(|row, at| row.dates[at].is_some(), *at)));

        let (mut cells, mut named) = (BTreeMap::<usize, BTreeSet<String>>::new(), Vec::new());
        for (phrase, places) in mentioned(&rest, table, &amounts) {
            match (&places[..], places.iter().all(|(at, _)| *at == places[0].0)) {
                ([(at, None)], _) => named.extend(rest.take_name(&phrase).then_some(*at)),
                _ if !rest.take(&phrase) => {}
                (_, true) => cells.entry(places[0].0).or_default().extend(places.into_iter().flat_map(|place| place.1)),
                (_, false) => return None,
            }
        }
        let is_year = |word: &&str| word.len() == 4 && word.parse().is_ok_and(|year: u32| (1900..2200).contains(&year));
        let year = rest.words().find(is_year).filter(|_| date.is_none() && !dates.is_empty()).map(String::from);
        year.iter().for_each(|year| _ = rest.take(&Phrase::of(year)));
        let period = match (date.or(year), &prefer(&dates, |at| named.contains(at))[..]) {
            (None, _) => None,
            (Some(period), [at]) => Some((*at, period)),
            _ => return None,
        };
        // "The total by customer" and "the total paid" name a column, and not which of its rows count.
        let is_settled = |at: &usize| {
            let is_period = period.as_ref().is_some_and(|(column, _)| column == at);
            amounts.contains(at) || cells.contains_key(at) || is_period || *at == table.key && is_unique(table, *at)
        };
        let is_clear = named.iter().all(is_settled);
        let is_money = |at: &usize| {
            let name = &table.columns[*at];
            TOTAL.is_in(name) || AMOUNT.is_in(name) || table.rows.iter().any(|(_, row)| row.currencies[*at].is_some())
        };
        let summed = match Vec::from_iter(amounts.iter().copied().filter(|at| named.contains(at))) {
            none if none.is_empty() => prefer(&amounts, is_money),
            named => prefer(&named, |at| !TOTAL.has(&table.columns[*at].to_lowercase())),
        };
        (is_clear && !summed.is_empty() && rest.own(name).words().next().is_none()).then_some(Self {
            summed,
            cells,
            period,
        })
    }

    pub(super) fn counts(&self, row: &Row) -> bool {
        let is_within =
            |(at, period): &(usize, String)| row.dates[*at].as_ref().is_some_and(|date| date.starts_with(period));
        self.cells.iter().all(|(at, cells)| cells.contains(&row.cells[*at])) && self.period.iter().all(is_within)
    }
}

/// A column, and one of its cells or else its name.
type Place = (usize, Option<String>);

/// The columns' names, and the cells that the question has, longest first.
fn mentioned(question: &Phrase, table: &Rows, amounts: &[usize]) -> Vec<(Phrase, Vec<Place>)> {
    let mut all = BTreeMap::<Phrase, Vec<Place>>::new();
    for (at, name) in table.columns.iter().enumerate() {
        all.entry(Phrase::of(name)).or_default().push((at, None));
        let cells = table.rows.iter().filter(|_| !amounts.contains(&at)).map(|(_, row)| &row.cells[at]);
        for cell in BTreeSet::from_iter(cells) {
            let phrase = Phrase::of(cell);
            if question.holds(&phrase) && phrase.clone().own(&[]).words().next().is_some() {
                all.entry(phrase).or_default().push((at, Some(cell.clone())));
            }
        }
    }
    let mut all = Vec::from_iter(all);
    all.sort_by_key(|(phrase, _)| Reverse(phrase.0.len()));
    all
}

fn is_unique(table: &Rows, column: usize) -> bool {
    BTreeSet::from_iter(table.rows.iter().map(|(_, row)| &row.cells[column])).len() == table.rows.len()
}

/// Those that are better, or else all.
fn prefer(columns: &[usize], is_better: impl Fn(&usize) -> bool) -> Vec<usize> {
    let better = Vec::from_iter(columns.iter().copied().filter(is_better));
    if better.is_empty() { columns.to_vec() } else { better }
}
