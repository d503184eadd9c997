//! The source itself keeps every query inside `access`.

use std::collections::BTreeSet;

use regex::Regex;

#[test]
fn only_the_access_module_names_a_whole_table_or_holds_a_connection() {
    let mut folders = vec![std::path::PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../core/src"))];
    let unscoped =
        Regex::new(r"\bmain\.\w|sqlx::query|SqliteConnection|\bDatabase::|vault\(\)\s*\.(unlock|create)").unwrap();
    let mut holders = BTreeSet::new();
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if unscoped.is_match(&std::fs::read_to_string(&path).unwrap()) {
                holders.insert(folder.file_name().unwrap().to_owned());
            }
        }
    }
    assert_eq!(holders, BTreeSet::from(["access".into()]));
}

/// A table that `rights.sql` does not hide is read whole by any query that names it.
#[test]
fn the_rights_hide_every_table_but_the_workspaces_own_row() {
    let names = |pattern: &str, sql: &str| -> BTreeSet<String> {
        Regex::new(pattern).unwrap().captures_iter(sql).map(|found| found[1].into()).collect()
    };
    let migrations = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../vault/migrations")).unwrap();
    let schema: String = migrations.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    let hidden = names(r"(?m)^(\w+) AS ", include_str!("../../src-tauri/crates/core/src/access/rights.sql"));
    assert_eq!(&names(r"CREATE TABLE (\w+)", &schema) - &hidden, BTreeSet::from(["workspace".into()]));
}
