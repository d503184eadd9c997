//! "What is the total?" is answered by adding up a table, and by no model.

mod request;

use std::collections::BTreeMap;
use std::sync::Arc;

use carrel_access::PassageKey;
use carrel_extract::Row;

use self::request::{Phrase, Request};
use super::evidence::{Evidence, Totals, Weighed};
use super::words::{BESIDE_A_TOTAL, Language, TOTAL};
use crate::base::error::Result;
use crate::chat::conversations::{Question, messages};
use crate::library::records::query;
use crate::library::records::sheets::{self, Rows};
use crate::library::search::papers::Paper;
use crate::library::search::{self, Projection, Reach};
use crate::session::Call;

/// A question that more tables could answer has not said which it means.
const MOST_TABLES: usize = 4;
/// In bytes. A longer question asks for more than a sum.
const LONGEST: usize = 300;

/// `None` unless `query` asks for a total, and is wholly understood as one of a table in `reach`.
pub(super) async fn evidence(call: &Call, reach: &Reach, question: &Question, query: &str) -> Result<Option<Evidence>> {
    if query.len() > LONGEST || !TOTAL.is_in(query) {
        return Ok(None);
    }
    let all = sheets::all(call, question.conversation).await?;
    let mut papers = call.session.hold::<Projection>().await.papers(call, reach).await?;
    let is_alone = papers.len() == 1;
    papers.retain(|paper| all.iter().any(|sheet| sheet.id == paper.id));
    let papers = if is_alone { papers } else { meant(call, reach, question, query, papers).await? };

    let (mut totals, mut firsts) = (Totals { texts: Vec::new(), behind: Vec::new(), is_comparison: false }, Vec::new());
    for paper in papers.iter().filter(|_| papers.len() <= MOST_TABLES) {
        let Some(sheet) = all.iter().find(|sheet| sheet.id == paper.id) else { continue };
        let Some(table) = sheet.rows(call, question.conversation, &paper.parts).await? else { continue };
        let Some(request) = Request::of(query, &paper.words, &table) else { continue };
        let (keys, rows): (Vec<_>, Vec<&Row>) =
            table.rows.iter().filter(|(_, row)| request.counts(row)).map(|(key, row)| (*key, row)).unzip();
        let first = &keys[..keys.len().min(1)];
        let passage = search::read_passages(&mut call.read_in(question.conversation).await?, first).await?.pop();
        if let Some((passage, text)) = passage.zip(text(language(query), &paper.name, &table, &request, &rows)) {
            firsts.push(Weighed::bearing(passage));
            totals.texts.push(text);
            totals.behind.extend(paper.parts.iter().copied().map(PassageKey::whole));
        }
    }
    Ok((!firsts.is_empty()).then(|| Evidence::of(firsts).adding_up(totals)))
}

/// The tables that hold the question's own words. With none of those, it means what the last answer cited.
async fn meant(
    call: &Call,
    reach: &Reach,
    question: &Question,
    query: &str,
    mut papers: Vec<Arc<Paper>>,
) -> Result<Vec<Arc<Paper>>> {
    let asked = Phrase::of(&request::without_date(query).0);
    if let Some(parent) = question.parent.filter(|_| asked.clone().own(&[]).words().next().is_none()) {
        let cited = messages::one(&mut call.read_in(question.conversation).await?, parent).await?.citations;
        papers.retain(|paper| cited.is_empty() || cited.iter().any(|citation| citation.document_id == paper.id));
    }
    let projection = call.session.hold::<Projection>().await;
    let view = projection.view(reach);
    papers.retain(|paper| {
        let is_held = |word: &str| {
            let holders = view.holders(word);
            word.contains(char::is_numeric) || paper.parts.iter().any(|part| holders.contains_key(part))
        };
        asked.clone().own(&paper.words).words().all(is_held)
    });
    Ok(papers)
}

fn language(query: &str) -> Language {
    let asked = Phrase::of(query);
    let held = |language: &Language| {
        TOTAL.of(*language).chain(BESIDE_A_TOTAL.of(*language)).filter(|word| asked.holds(&Phrase::of(word))).count()
    };
    Language::all().rev().max_by_key(held).expect("there are some")
}

/// It says which rows it has counted, so that a reader sees how the question was understood. `None` if a column has no
/// amount in them.
fn text(language: Language, name: &str, table: &Rows, request: &Request, rows: &[&Row]) -> Option<String> {
    let say = |line: &str, values: &[(&str, &str)]| language.say(line, values);
    let mut sentences = Vec::new();
    for &at in &request.summed {
        let mut by_currency = BTreeMap::<String, Vec<f64>>::new();
        for row in rows {
            let currency = row.currencies[at].clone().unwrap_or_default();
            row.numbers[at]
                .into_iter()
                .for_each(|number| by_currency.entry(currency.clone()).or_default().push(number));
        }
        by_currency.first_key_value()?;
        let (sum, mut sums) = query::sums(by_currency.into_iter().map(|(currency, all)| (currency, all.iter().sum())));
        if sums.is_empty() {
            sums.insert(String::new(), sum?);
        }
        let sums =
            sums.iter().map(|(currency, sum)| format!("{} {currency}", written(*sum, language)).trim().to_owned());
        let sum = Vec::from_iter(sums).join(" + ");
        sentences.push(say("says total", &[("column", &table.columns[at]), ("table", name), ("sum", &sum)]));
        let left_out = rows.iter().filter(|row| row.numbers[at].is_none() && !row.cells[at].is_empty()).count();
        sentences.extend((left_out > 0).then(|| say("says left out", &[("rows", &left_out.to_string())])));
    }
    let cells = request.cells.iter().map(|(at, cells)| (*at, Vec::from_iter(cells.iter().cloned()).join(" / ")));
    let conditions = cells.chain(request.period.clone()).map(|(at, value)| format!("{} = {value}", table.columns[at]));
    let conditions = Vec::from_iter(conditions).join(", ");
    let line = if conditions.is_empty() { "says rows" } else { "says some rows" };
    sentences.push(say(line, &[("rows", &rows.len().to_string()), ("conditions", &conditions)]));
    Some(carrel_exchange::as_markdown(&sentences.join(" ")))
}

/// With no decimals or at least two, and without the dust that adding floats leaves.
fn written(sum: f64, language: Language) -> String {
    let marks: Vec<char> = language.lines("writes numbers")[0].chars().filter(|mark| !mark.is_numeric()).collect();
    let plain = format!("{:.6}", sum.abs());
    let plain = if sum.abs() < 1e6 { &plain } else { &format!("{:.3}", sum.abs()) };
    let (whole, decimals) = plain.split_once('.').unwrap_or((plain, ""));
    let groups = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    let sign = if sum < 0.0 && plain.contains(|digit| ('1'..='9').contains(&digit)) { "-" } else { "" };
    let whole = sign.to_owned() + &Vec::from_iter(groups).join(&marks[0].to_string());
    match decimals.trim_end_matches('0') {
        "" => whole,
        decimals => format!("{whole}{}{decimals:0<2}", marks[1]),
    }
}
