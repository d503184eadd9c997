//! Jinja as chat templates expect it: Python's methods, and what the `transformers` library adds.

use std::io;

use jiff::{ZonedDateTime, fmt::strtime};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, Value, syntax::SyntaxConfig, value::Kwargs};
use serde::Serialize;
use serde_json::ser::{Formatter, PrettyFormatter, Serializer};

/// A template is a stranger's program. This is some seconds of work, and bounds its memory too.
pub(super) const MOST_FUEL: u64 = 200_000_000;

pub(super) fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    environment.set_syntax(syntax.expect("the delimiters are the usual ones"));
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    environment.add_filter("tojson", tojson);
    environment.add_function("raise_exception", |_: Value| Err::<(), _>(failed()));
    environment
        .add_function("strftime_now", |form: &str| strtime::format(form, &ZonedDateTime::now()).map_err(|_| failed()));
    environment
}

/// `generation` only marks the text that a model is trained on.
pub(super) fn without_training_marks(source: &str) -> String {
    let tags = [("generation", "if true"), ("endgeneration", "endif")];
    let spellings = ["{% ", "{%- "].into_iter().flat_map(|open| tags.map(|tag| (open, tag)));
    spellings.fold(source.into(), |source, (open, (mark, plain))| {
        source.replace(&format!("{open}{mark} "), &format!("{open}{plain} "))
    })
}

/// It has no words, as a template's own could quote the prompt.
fn failed() -> Error {
    ErrorKind::InvalidOperation.into()
}

/// Python's `json.dumps`. Jinja's own filter escapes for HTML.
fn tojson(value: &Value, options: Kwargs) -> Result<String, Error> {
    fn write(value: &Value, form: impl Formatter) -> Result<String, Error> {
        let mut json = Vec::new();
        value.serialize(&mut Serializer::with_formatter(&mut json, form)).map_err(|_| failed())?;
        String::from_utf8(json).map_err(|_| failed())
    }
    match (options.get::<Option<u8>>("indent")?, options.get::<Option<Vec<String>>>("separators")?.as_deref()) {
        (Some(indent), _) => write(value, PrettyFormatter::with_indent(&b" ".repeat(indent.into()))),
        (None, Some([items, key])) => write(value, Separators { items, key }),
        (None, _) => write(value, Separators { items: ", ", key: ": " }),
    }
}

struct Separators<'a> {
    items: &'a str,
    key: &'a str,
}

impl Formatter for Separators<'_> {
    fn begin_array_value<W: io::Write + ?Sized>(&mut self, output: &mut W, first: bool) -> io::Result<()> {
        if first { Ok(()) } else { output.write_all(self.items.as_bytes()) }
    }

    fn begin_object_key<W: io::Write + ?Sized>(&mut self, output: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(output, first)
    }

    fn begin_object_value<W: io::Write + ?Sized>(&mut self, output: &mut W) -> io::Result<()> {
        output.write_all(self.key.as_bytes())
    }
}
