//! Cuts a JSON file into conversations, of which one at a time is in memory.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufReader, Read};
use std::sync::LazyLock;

use encoding_rs_io::DecodeReaderBytesBuilder;
use regex::{Captures, Regex};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::tree::Draft;
use super::{Halt, MAX_CONVERSATION_BYTES, Sink, carrel, chatgpt, claude, fields, open_webui};
use crate::{Conversation, Error, JSON_FORMAT, JSON_VERSION, Source};

/// A file that begins with this many records of no known kind is no export.
const MAX_UNKNOWN_RECORDS: usize = 1000;

/// Reads a list of conversations, an object with such a list, or one conversation; or several of these in a row.
pub(super) fn read(bytes: &mut dyn Read, sink: &mut Sink) -> Result<(), Halt> {
    let used = Cell::new(0);
    let mut json = serde_json::Deserializer::from_reader(decoded(bytes, &used));
    let mut records =
        Records { sink, used: &used, count: 0, source: None, unknown: Vec::new(), is_json: false, halt: None };
    loop {
        match (Level { records: &mut records, is_top: true }).deserialize(&mut json).map(|()| json.end()) {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(more)) if more.is_syntax() => {}
            Err(error) if !records.is_json && !error.is_io() => return Ok(()),
            Err(error) if error.is_data() && records.halt.is_none() && records.source.is_none() => return Ok(()),
            Err(error) | Ok(Err(error)) => {
                return match records.halt {
                    Some(Halt::Failed(Error::NotAnExport)) => Ok(()),
                    halt => Err(halt.unwrap_or_else(|| error.into())),
                };
            }
        }
    }
}

/// The values in a file that belongs to one conversation.
pub(super) fn values(bytes: &mut dyn Read) -> Result<Vec<Value>, Error> {
    let used = Cell::new(0);
    let values = serde_json::Deserializer::from_reader(decoded(bytes, &used)).into_iter::<Box<RawValue>>();
    values.map(|raw| parse(&raw?).ok_or(Error::DamagedConversation(1))).collect()
}

fn decoded<'a>(bytes: &'a mut dyn Read, used: &'a Cell<usize>) -> BufReader<Metered<'a, impl Read + 'a>> {
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    BufReader::new(Metered { text, used })
}

/// Fails once more has been read than a conversation may hold, before that much is in memory.
struct Metered<'a, R> {
    text: R,
    used: &'a Cell<usize>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        self.used.set(self.used.get() + count);
        if self.used.get() > MAX_CONVERSATION_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(count) }
    }
}

/// JavaScript and Python write half of a surrogate pair where a text was cut within an emoji. It becomes U+FFFD.
fn parse(raw: &RawValue) -> Option<Value> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        fields::pattern(r"(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})|\\\\")
    });
    let mend = |escape: &Captures| if escape.get(1).is_some() { r"\ufffd".to_owned() } else { escape[0].to_owned() };
    serde_json::from_str(raw.get()).or_else(|_| serde_json::from_str(&ESCAPE.replace_all(raw.get(), mend))).ok()
}

/// What is known of the file so far.
struct Records<'a, 'b> {
    sink: &'a mut Sink<'b>,
    used: &'a Cell<usize>,
    count: usize,
    source: Option<Source>,
    /// Records without messages. They are empty conversations if another record shows that the file is an export.
    unknown: Vec<Conversation>,
    is_json: bool,
    /// The true reason behind an error that was given to serde.
    halt: Option<Halt>,
}

impl Records<'_, '_> {
    fn take(&mut self, record: Option<Value>) -> Result<(), Halt> {
        self.used.set(0);
        self.count += 1;
        let damaged = Error::DamagedConversation(self.count);
        let record = record.ok_or(damaged.clone())?;
        if record["data_files"].is_array() {
            self.sink.parts.extend(claude::parts(&record));
            return Ok(());
        }
        let (source, conversation) = if self.source == Some(Source::Carrel) || carrel::wrote(&record) {
            (Source::Carrel, carrel::conversation(record).ok_or(damaged)??)
        } else if let Some(draft) = chatgpt::draft(&record) {
            (Source::ChatGpt, draft.finish()?)
        } else if let Some(draft) = claude::draft(&record) {
            (Source::Claude, draft.finish()?)
        } else if let Some(draft) = open_webui::draft(&record) {
            (Source::OpenWebUi, draft.finish()?)
        } else {
            let id = fields::id(&record, &["uuid", "conversation_id", "id"]).unwrap_or_default();
            let title = fields::text(&record, &["title", "name"]).to_owned();
            let empty = Draft { id, title, ..Draft::default() }.finish()?;
            match self.source {
                Some(_) if !record.is_object() => return Ok(()),
                Some(source) => (source, empty),
                None if self.count > MAX_UNKNOWN_RECORDS => return Err(Error::NotAnExport.into()),
                None => {
                    self.unknown.extend(record.is_object().then_some(empty));
                    return Ok(());
                }
            }
        };
        self.source = Some(source);
        self.unknown.drain(..).chain([conversation]).try_for_each(|conversation| self.sink.send(source, conversation))
    }

    fn check_header(&mut self, header: &Map<String, Value>) -> Result<(), Halt> {
        if header.get("format").is_some_and(|format| format == JSON_FORMAT) {
            self.source = Some(Source::Carrel);
            if let Some(version) = header.get("version").and_then(Value::as_u64).filter(|&found| found > JSON_VERSION) {
                return Err(Error::NewerVersion(version).into());
            }
        }
        Ok(())
    }

    fn pass_on<E: de::Error>(&mut self, step: impl FnOnce(&mut Self) -> Result<(), Halt>) -> Result<(), E> {
        step(self).map_err(|halt| {
            self.halt = Some(halt);
            E::custom("halted")
        })
    }
}

/// The top of the file, or the list of conversations in it.
struct Level<'a, 'b, 'c> {
    records: &'a mut Records<'b, 'c>,
    is_top: bool,
}

impl<'de> DeserializeSeed<'de> for Level<'_, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        if self.is_top { json.deserialize_any(self) } else { json.deserialize_seq(self) }
    }
}

impl<'de> Visitor<'de> for Level<'_, '_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("conversations")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        self.records.is_json = true;
        while let Some(record) = list.next_element::<Box<RawValue>>()?.map(|raw| parse(&raw)) {
            self.records.pass_on(|records| records.take(record))?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        self.records.is_json = true;
        let (mut members, mut is_whole, mut has_list) = (Map::new(), true, false);
        while let Some(key) = object.next_key::<String>()? {
            if key == "conversations" {
                object.next_value_seed(Level { records: self.records, is_top: false })?;
                has_list = true;
            } else {
                let value = parse(&object.next_value::<Box<RawValue>>()?);
                is_whole &= value.is_some();
                members.insert(key, value.unwrap_or_default());
                self.records.pass_on(|records| records.check_header(&members))?;
            }
        }
        if has_list { Ok(()) } else { self.records.pass_on(|records| records.take(is_whole.then(|| members.into()))) }
    }
}
