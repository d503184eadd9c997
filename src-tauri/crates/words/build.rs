//! Turns the English catalogue into Rust, so that the compiler refuses an unknown key and a wrong parameter.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

const CATALOGUE: &str = "../../../ui/src/locales/en/errors.json";

type Texts = BTreeMap<String, String>;

fn main() {
    println!("cargo::rerun-if-changed={CATALOGUE}");
    let json = fs::read_to_string(CATALOGUE).expect("the English catalogue can be read");
    let groups: BTreeMap<String, Texts> = serde_json::from_str(&json).expect("the catalogue holds groups of texts");

    let (mut keys, mut english) = (String::new(), String::new());
    for (group, texts) in &groups {
        let items: String = parameters(texts).iter().map(|(name, parameters)| item(group, name, parameters)).collect();
        keys += &format!("pub mod r#{group} {{\n{items}}}\n");
        english.extend(texts.iter().map(|(name, text)| format!("(\"{group}.{name}\", {text:?}),\n")));
    }
    let out = env::var_os("OUT_DIR").expect("cargo names a folder");
    for (file, code) in [("keys.rs", keys), ("english.rs", format!("&[{english}]"))] {
        fs::write(Path::new(&out).join(file), code).expect("cargo's folder can be written");
    }
}

/// The parameters of each key. Plural forms share one key, which takes a `count`.
fn parameters(texts: &Texts) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut keys = BTreeMap::<_, BTreeSet<_>>::new();
    for (name, text) in texts {
        let plural = name.strip_suffix("_one").or(name.strip_suffix("_other"));
        let placeholders = text.split("{{").skip(1).filter_map(|rest| rest.split([',', '}']).next());
        keys.entry(plural.unwrap_or(name)).or_default().extend(placeholders.chain(plural.map(|_| "count")));
    }
    keys
}

/// A constant for a key without parameters, and otherwise a struct with a field for each.
fn item(group: &str, name: &str, parameters: &BTreeSet<&str>) -> String {
    let key = format!("\"{group}.{name}\"");
    if parameters.is_empty() {
        return format!("pub const r#{name}: crate::Words = crate::Words::bare({key});\n");
    }
    let fields: String = parameters.iter().map(|field| format!("pub r#{field}: crate::Parameter, ")).collect();
    let pairs: String = parameters.iter().map(|field| format!("({field:?}, self.r#{field}), ")).collect();
    format!(
        "pub struct r#{name} {{ {fields}}}
         impl r#{name} {{ pub fn words(self) -> crate::Words {{ crate::Words::with({key}, [{pairs}]) }} }}\n"
    )
}
