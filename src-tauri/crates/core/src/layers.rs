//! Reads this crate's source, and fails on an import that points upwards or closes a cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

const LAYERS: [&str; 9] = ["base", "session", "model", "library", "chat", "answer", "desk", "admin", "runtime"];
/// Only these may reach other sessions and workspaces than a call's own.
const WITH_THE_HOST: [&str; 3] = ["session", "admin", "runtime"];

/// Each file's code, by its path below `src`.
type Source = BTreeMap<String, String>;

fn source() -> Source {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).min_depth(2).into_iter().map(|entry| entry.unwrap().into_path());
    let name = |path: &Path| path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
    files.filter(|path| path.is_file()).map(|path| (name(&path), std::fs::read_to_string(path).unwrap())).collect()
}

/// Every path that a `use` tree or an expression names, from the front of `tokens`.
fn paths<'a>(mut path: Vec<&'a str>, tokens: &mut &[&'a str]) -> Vec<Vec<&'a str>> {
    while let [token, rest @ ..] = *tokens {
        *tokens = rest;
        if *token == "{" {
            let mut all = Vec::new();
            while tokens[0] != "}" {
                all.extend(paths(path.clone(), tokens));
                let end = tokens.iter().position(|token| [",", "}"].contains(token)).unwrap();
                *tokens = &tokens[end + usize::from(tokens[end] == ",")..];
            }
            *tokens = &tokens[1..];
            return all;
        }
        match *token {
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            "self" => {}
            name => path.push(name),
        }
        let ["::", rest @ ..] = *tokens else { break };
        *tokens = rest;
    }
    vec![path]
}

/// The module of a file, and all that the file names in this crate.
fn imports<'a>(file: &'a str, code: &'a str, token: &Regex) -> (Vec<&'a str>, Vec<Vec<&'a str>>) {
    let module: Vec<&str> = file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
    let found = token.find_iter(code).map(|token| token.as_str());
    let tokens: Vec<&str> = found.filter(|token| !token.starts_with("//") && !token.starts_with('"')).collect();
    let (mut rest, mut here, mut named) = (&tokens[..], module.clone(), Vec::new());
    loop {
        match rest {
            [] => return (module, named),
            ["crate" | "super" | "self", "::", ..] => named.extend(paths(here.clone(), &mut rest)),
            ["mod", "tests", "{", after @ ..] => (here, rest) = ([&module[..], &["tests"]].concat(), after),
            [_, after @ ..] => rest = after,
        }
    }
}

fn faults(source: &Source) -> Vec<String> {
    let token = Regex::new(r#"//.*|'\\?.'|"(?:[^"\\]|\\(?s:.))*"|\w+|::|\S"#).unwrap();
    // A feature is a module of a layer, with all below it.
    let feature = |path: &[&str]| {
        let whole = path[..path.len().min(2)].join("/");
        let is_module = [".rs", "/mod.rs"].iter().any(|end| source.contains_key(&format!("{whole}{end}")));
        if is_module { whole } else { path[0].into() }
    };
    let height = |path: &[&str]| LAYERS.iter().position(|layer| path.first() == Some(layer));
    let (mut faults, mut uses) = (Vec::new(), BTreeMap::<String, BTreeSet<String>>::new());
    for (file, code) in source {
        let (module, named) = imports(file, code, &token);
        for path in named {
            // The root's own names stand above every layer.
            if height(&path).is_none() || height(&path) > height(&module) {
                faults.push(format!("{file} uses {}, which is above it", path.join("::")));
            } else if feature(&path) != feature(&module) {
                uses.entry(feature(&module)).or_default().insert(feature(&path));
            }
        }
        if code.contains(".host()") && !WITH_THE_HOST.contains(&module[0]) {
            faults.push(format!("{file} reaches past its own session"));
        }
    }
    // What uses nothing that is left, or is used by nothing that is, lies on no cycle.
    while let Some(free) = (uses.iter())
        .find(|(name, used)| {
            !used.iter().any(|used| uses.contains_key(used)) || !uses.values().any(|by| by.contains(*name))
        })
        .map(|(name, _)| name.clone())
    {
        uses.remove(&free);
    }
    faults.extend((!uses.is_empty()).then(|| format!("a cycle: {}", Vec::from_iter(uses.into_keys()).join(", "))));
    faults
}

#[test]
fn no_import_points_upwards_or_closes_a_cycle() {
    assert_eq!(faults(&source()), Vec::<String>::new());
}

#[test]
fn a_planted_import_is_found_however_it_is_written() {
    for (file, planted, fault) in [
        ("session/call.rs", "use crate::library::search;", "session/call.rs uses library::search, which is above it"),
        ("base/names.rs", "use crate::{base::{api, error as e}, chat::{memory}};", "uses chat::memory, which is above"),
        ("model/choice.rs", "fn f() { crate::admin::people::list() }", "uses admin::people::list, which is above"),
        ("library/search/mod.rs", "use super::super::answer::*;", "uses answer::*, which is above"),
        ("chat/wording.rs", "use crate::App;", "uses App, which is above"),
        ("library/search/stored.rs", "use crate::library::imports;", "a cycle: library/imports, library/search"),
        ("answer/whole.rs", "fn f(call: &Call) { call.host(); }", "answer/whole.rs reaches past its own session"),
    ] {
        let mut source = source();
        source.get_mut(file).unwrap().insert_str(0, planted);
        let found = faults(&source);
        assert!(matches!(&found[..], [one] if one.contains(fault)), "{planted}: {found:?}");
    }
}

#[test]
fn only_the_access_crate_can_name_the_database() {
    let manifest =
        |name| std::fs::read_to_string(format!("{}/../{name}/Cargo.toml", env!("CARGO_MANIFEST_DIR"))).unwrap();
    assert!(manifest("access").contains("carrel-vault") && !manifest("core").contains("carrel-vault"));
}
