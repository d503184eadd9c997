//! What the files of reviews, notes, chronologies and comparisons say, in English.

use carrel_exchange::{Block, Edit, Memo, Pinned, Redline, Reference, Report, Table, as_markdown};

use crate::base::api::*;

fn columns(named: &[(&str, u16)]) -> Vec<(String, u16)> {
    named.iter().map(|&(name, width)| (name.into(), width)).collect()
}

fn decided(decision: CellDecision) -> &'static str {
    if decision == CellDecision::Confirmed { "Confirmed" } else { "Corrected" }
}

fn state(cell: &Cell) -> String {
    let state = match cell.state {
        CellState::Found => "Found",
        CellState::Unsure => "Unsure",
        CellState::NotFound => "Not found",
        CellState::Changed => "Changed since",
        CellState::Pending => "Not filled",
    };
    cell.decision.map_or(state.into(), |decision| format!("{state} ({})", decided(decision).to_lowercase()))
}

/// One paragraph for each citation. Several are numbered, so that quotes and references go together.
fn each(cell: &Cell, text: impl Fn(&Citation) -> String) -> String {
    let line = |one: &Citation| match (text(one), cell.citations.len()) {
        (text, 1) => text,
        (text, _) if text.is_empty() => text,
        (text, _) => format!("[{}] {text}", one.number),
    };
    Vec::from_iter(cell.citations.iter().map(line).filter(|line| !line.is_empty())).join("\n\n")
}

fn quote(citation: &Citation) -> String {
    format!("“{}”", Vec::from_iter(citation.quote.split_whitespace()).join(" "))
}

fn place(citation: &Citation) -> String {
    reference("", citation.place.as_deref(), citation.page)
}

fn with_place(citation: &Citation) -> String {
    match place(citation) {
        place if place.is_empty() => quote(citation),
        place => format!("{} ({place})", quote(citation)),
    }
}

fn lines<const N: usize>(lines: [String; N]) -> String {
    Vec::from_iter(lines.into_iter().filter(|line| !line.is_empty())).join("\n\n")
}

pub(super) fn review(Review { title, columns: asked, rows }: &Review, format: TableFormat) -> Report {
    let opening = |row: &ReviewRow| [row.described.name.clone(), row.folder.clone()];
    let notice = |row: &ReviewRow| row.described.notice().unwrap_or_default();
    let evidence = |cell: &Cell| [state(cell), cell.value.clone(), each(cell, quote), each(cell, place)];
    let wide = |heads: &dyn Fn(&ReviewColumn) -> Vec<(String, u16)>, cells: &dyn Fn(&Cell) -> Vec<String>| Table {
        heading: "Review".into(),
        columns: [
            columns(&[("Document", 32), ("Folder", 14)]),
            asked.iter().flat_map(heads).collect(),
            columns(&[("Not read", 24)]),
        ]
        .concat(),
        rows: rows
            .iter()
            .map(|row| opening(row).into_iter().chain(row.cells.iter().flat_map(cells)).chain([notice(row)]).collect())
            .collect(),
    };
    let tables = match format {
        TableFormat::Csv => {
            let heads = |column: &ReviewColumn| {
                ["state", "value", "quote", "reference"].map(|part| (format!("{}: {part}", column.label), 0)).into()
            };
            vec![wide(&heads, &|cell| evidence(cell).into())]
        }
        TableFormat::Xlsx => {
            let glance = |cell: &Cell| {
                vec![lines([
                    state(cell),
                    cell.value.clone(),
                    cell.citations.first().map(with_place).unwrap_or_default(),
                ])]
            };
            let long = rows.iter().flat_map(|row| {
                let line = |(column, cell): (&ReviewColumn, &Cell)| {
                    [
                        &opening(row)[..],
                        &[column.label.clone(), column.question.clone()],
                        &evidence(cell),
                        &[notice(row)],
                    ]
                    .concat()
                };
                Vec::from_iter(asked.iter().zip(&row.cells).map(line))
            });
            let heads = [
                ("Document", 32),
                ("Folder", 14),
                ("Column", 20),
                ("Question", 32),
                ("State", 14),
                ("Value", 20),
                ("Quote", 90),
                ("Reference", 28),
                ("Not read", 24),
            ];
            vec![
                wide(&|column| vec![(column.label.clone(), 52)], &glance),
                Table { heading: "Evidence".into(), columns: columns(&heads), rows: long.collect() },
            ]
        }
        TableFormat::Docx => {
            let table = |row: &ReviewRow| {
                let line = |(column, cell): (&ReviewColumn, &Cell)| {
                    vec![
                        lines([column.label.clone(), column.question.clone()]),
                        lines([state(cell), cell.value.clone()]),
                        each(cell, with_place),
                    ]
                };
                let unread = row.described.notice().map(|notice| vec![String::new(), "Not read".into(), notice]);
                let rows = asked.iter().zip(&row.cells).map(line).chain(unread).collect();
                Table {
                    heading: row.described.name.clone(),
                    columns: columns(&[("Question", 24), ("Finding", 16), ("Evidence", 60)]),
                    rows,
                }
            };
            rows.iter().map(table).collect()
        }
    };
    Report { title: title.clone(), tables }
}

pub(super) fn chronology(Chronology { title, entries, unread, .. }: &Chronology) -> Report {
    let row = |DatedEntry { date, or_date, is_mail, text, name, page, place, .. }: &DatedEntry| {
        let date = or_date.as_ref().map_or(date.clone(), |other| format!("{date} or {other}"));
        let text = if *is_mail { text.clone() } else { Vec::from_iter(text.split_whitespace()).join(" ") };
        vec![date, text, reference(name, place.as_deref(), *page)]
    };
    let notices = unread.iter().filter_map(|one| Some(vec!["Not read".into(), one.notice()?, one.name.clone()]));
    let rows = entries.iter().filter(|entry| !entry.struck).map(row).chain(notices).collect();
    let table =
        Table { heading: "Chronology".into(), columns: columns(&[("Date", 18), ("Entry", 76), ("Source", 36)]), rows };
    Report { title: title.clone(), tables: vec![table] }
}

fn block(NoteBlock { head, message }: &NoteBlock) -> Block {
    let spans =
        |spans: &[Span]| spans.iter().map(|&Span { start, end }| carrel_exchange::Span { start, end }).collect();
    let cite = |one: &Citation| Reference {
        number: one.number,
        source: reference(&one.name, one.place.as_deref(), one.page),
        quote: one.quote.clone(),
    };
    let checked = head.decision.map(|decision| format!("{} in the review.", decided(decision)));
    let pinned = Pinned {
        question: head.question.clone(),
        references: message.citations.iter().map(cite).collect(),
        notices: message.notices().chain(checked).collect(),
        ..Pinned::default()
    };
    Block::Pinned(match head.kind {
        BlockKind::Heading => return Block::Heading(message.text.clone()),
        BlockKind::Text => return Block::Text(message.text.clone()),
        BlockKind::Answer if message.ending != Some(Ending::Passages) => Pinned {
            text: message.text.clone(),
            markers: spans(&message.markers),
            unverified: spans(&message.unverified),
            ..pinned
        },
        BlockKind::Cell => Pinned { text: as_markdown(&message.text), ..pinned },
        BlockKind::Answer | BlockKind::Quote => pinned,
    })
}

pub(super) fn memo(note: &Note) -> Memo {
    Memo { title: note.title.clone(), blocks: note.blocks.iter().map(block).collect() }
}

/// A move is a deletion and an insertion.
pub(super) fn redline(Compared { old, new, paragraphs, renumbered, .. }: Compared) -> Redline {
    let name = |one: &Described| format!("{} (revision {})", one.name, one.revision);
    let numbers = (!renumbered.is_empty()).then(|| "Clauses have the numbers of the new text.".to_owned());
    let notices =
        [Some(format!("Changes from {} to {}.", name(&old), name(&new))), numbers, old.notice(), new.notice()];
    let edit = |Run { mark, text, .. }| match mark {
        Mark::Same => Some((Edit::Kept, text)),
        Mark::Removed | Mark::MovedAway => Some((Edit::Deleted, text)),
        Mark::Added | Mark::MovedHere => Some((Edit::Inserted, text)),
        Mark::RemovedInMove => None,
    };
    let paragraphs = paragraphs
        .into_iter()
        .map(|runs| Vec::from_iter(runs.into_iter().filter_map(edit)))
        .filter(|runs| !runs.is_empty());
    Redline {
        title: "Comparison".into(),
        notices: notices.into_iter().flatten().collect(),
        paragraphs: paragraphs.collect(),
    }
}
