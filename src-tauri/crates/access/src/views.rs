//! Picks the views of `rights.sql` that a statement names, and those that they name. SQLite would parse all the others
//! for each statement and connection, which takes longer than most statements do.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use crate::terms::with_numbers;

const START: &str = "WITH RECURSIVE\n";

struct View {
    name: String,
    definition: String,
}

/// A definition begins at the start of a line, with its name. The first takes the asker's values.
static VIEWS: LazyLock<Vec<View>> = LazyLock::new(|| {
    let (mut views, all) = (Vec::<View>::new(), with_numbers(include_str!("rights.sql")));
    let lines = all.lines().skip_while(|line| *line != START.trim_end()).skip(1);
    for line in lines.filter(|line| !line.trim_start().starts_with("--")) {
        if line.starts_with(is_of_word) {
            views.extend(words(line).next().map(|name| View { name: name.into(), definition: String::new() }));
        }
        views.last_mut().into_iter().for_each(|view| view.definition.extend([line.trim_start(), "\n"]));
    }
    views
});

fn is_of_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// SQL has no escapes in names, so each is among these, however it is quoted.
fn words(sql: &str) -> impl Iterator<Item = &str> {
    sql.split(|letter| !is_of_word(letter)).filter(|word| !word.is_empty())
}

fn include(sql: &str, needed: &mut [bool]) {
    let mut before = "";
    for word in words(sql) {
        // After `main` stands a real table. Only this crate's statements can have that word.
        let is_real = std::mem::replace(&mut before, word) == "main";
        if let Some(at) = VIEWS.iter().position(|view| !is_real && view.name.eq_ignore_ascii_case(word))
            && !std::mem::replace(&mut needed[at], true)
        {
            include(&VIEWS[at].definition, needed);
        }
    }
}

/// The statement with its views before it.
pub(crate) fn before(statement: &'static str) -> Arc<str> {
    static MADE: LazyLock<Mutex<HashMap<&str, Arc<str>>>> = LazyLock::new(Mutex::default);
    let make = || {
        let mut needed = vec![false; VIEWS.len()];
        needed[0] = true;
        include(statement, &mut needed);
        let views = VIEWS.iter().zip(needed).filter(|(_, is_needed)| *is_needed);
        let definitions = Vec::from_iter(views.map(|(view, _)| view.definition.trim_end().trim_end_matches(',')));
        [START, &definitions.join(",\n"), "\n", &with_numbers(statement)].concat().into()
    };
    MADE.lock().unwrap_or_else(PoisonError::into_inner).entry(statement).or_insert_with(make).clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_hidden_however_it_is_named_and_so_is_all_that_its_view_reads() {
        for sql in
            ["SELECT 1 FROM pages", "SELECT 1 FROM\"PAGES\"", "SELECT 1 FROM [Pages]", "SELECT 1 WHERE 1 IN'pages'"]
        {
            let whole = before(sql);
            let has = |name: &str| whole.contains(&format!("\n{name} AS "));
            assert!(["pages", "parts", "readable", "documents", "_rated", "me"].map(has) == [true; 6], "{sql}");
            assert!(!has("audit") && whole.ends_with(sql), "{sql}");
        }
    }

    #[test]
    fn each_definition_is_one_view() {
        for View { name, definition } in VIEWS.iter() {
            assert_eq!(definition.matches('(').count(), definition.matches(')').count(), "{name}");
            assert!(definition.trim_end().trim_end_matches(',').ends_with(')'), "{name}");
        }
    }
}
