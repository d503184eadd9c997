//! Prints what Carrel reads in a file. It is also the parser that this crate's tests start.
//!
//! `carrel-read [--passages | --outline | --table] [--password P] [--encoding E] [--draw PAGE] FILE`
//!
//! `--draw` prints a PDF's page as PNG, and the areas of each of its passages on standard error.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use carrel_extract::{
    Entry, Extracted, Highlight, PARSER_ARGUMENT, Source, Table, draw, extract, extract_table, serve,
};

fn main() -> ExitCode {
    if std::env::args().nth(1).as_deref() == Some(PARSER_ARGUMENT) {
        return serve();
    }
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let (mut source, mut passages, mut table, mut page) = (Source::default(), false, false, None);
    let mut outline = false;
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--passages" => passages = true,
            "--outline" => outline = true,
            "--table" => table = true,
            "--draw" => page = Some(arguments.next().unwrap_or_default().parse()?),
            "--password" => source.password = arguments.next(),
            "--encoding" => source.encoding = arguments.next(),
            path => {
                source.bytes = std::fs::read(path)?;
                let name = Path::new(path).file_name().unwrap_or_default();
                source.name = name.to_string_lossy().into_owned();
            }
        }
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let program = std::env::current_exe()?;
    if table {
        return Ok(print_table(&runtime.block_on(extract_table(&program, &source))?)?);
    }
    let extracted = runtime.block_on(extract(&program, &source))?;
    if outline {
        return Ok(print_outline(&extracted)?);
    }
    let Some(page) = page else {
        return Ok(print(&extracted, passages)?);
    };
    let mut highlight = Highlight { page, width: 1200, ..Highlight::default() };
    if let Some(stored) = extracted.pages.into_iter().find(|stored| stored.number == Some(page)) {
        highlight.ranges = stored.passages.into_iter().map(|passage| passage.range).collect();
        highlight.text = stored.text;
    }
    let drawn = runtime.block_on(draw(&program, &source, &highlight))?;
    drawn.areas.iter().for_each(|areas| eprintln!("{areas:?}"));
    Ok(std::io::stdout().write_all(&drawn.png)?)
}

/// An amount is followed by its value.
fn print_table(table: &Table) -> std::io::Result<()> {
    let mut output = std::io::stdout().lock();
    writeln!(output, "{}", table.columns.join(" | "))?;
    for row in &table.rows {
        let cells = row.cells.iter().zip(&row.numbers);
        let cells = cells.map(|(text, number)| number.map_or(text.clone(), |number| format!("{text} = {number}")));
        writeln!(output, "{}", cells.collect::<Vec<_>>().join(" | "))?;
    }
    table.warnings.iter().try_for_each(|warning| writeln!(output, "=== {warning}"))
}

fn print_outline(extracted: &Extracted) -> std::io::Result<()> {
    let mut output = std::io::stdout().lock();
    let pages: Vec<_> = extracted.pages.iter().flat_map(|page| page.passages.iter().map(|_| page.number)).collect();
    extracted.outline.iter().try_for_each(|Entry { kind, number, heading, level, passage }| {
        let (indent, page) = ("  ".repeat((*level).into()), pages[*passage].map(|page| format!(", p. {page}")));
        writeln!(output, "{kind:?}\t{indent}{number} {heading}{}", page.unwrap_or_default())
    })
}

fn print(extracted: &Extracted, passages: bool) -> std::io::Result<()> {
    let mut output = std::io::stdout().lock();
    for page in &extracted.pages {
        if let Some(number) = page.number {
            writeln!(output, "=== page {number}")?;
        }
        if !passages {
            writeln!(output, "{}", page.text)?;
            continue;
        }
        for passage in &page.passages {
            let place = passage.place.as_deref().unwrap_or_default();
            let text = &page.text[passage.range.clone()];
            writeln!(output, "--- {place} [{}]\n{text}", passage.context)?;
        }
    }
    if !extracted.unread_pages.is_empty() {
        writeln!(output, "=== unread pages {:?}", extracted.unread_pages)?;
    }
    for warning in &extracted.warnings {
        writeln!(output, "=== {warning}")?;
    }
    Ok(())
}
