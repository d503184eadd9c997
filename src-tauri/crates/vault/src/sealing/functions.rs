//! `sealed`, `sealed_if`, `opened` and `blinded_if`, as functions of a connection. sqlx has no way to add one.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::ffi::{c_int, c_void};
use std::io::Write;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use libsqlite3_sys as sqlite;
use sqlx::SqliteConnection;

use super::TextKey;

/// Begins each sealed value. A blob has the nonce and the ciphertext after it, and a text has them in Base64.
const MARK: &[u8] = b"sealed:";
const BLINDED: &[u8] = b"blinded:";

#[derive(Clone, Copy)]
enum Task {
    Seal,
    SealIf,
    Open,
    BlindIf,
}

/// Without a key, the members' table could not be read, and each call fails as damage does.
struct Function(Task, Option<Arc<TextKey>>);

enum Value<'a> {
    Null,
    Number(i64),
    Text(Cow<'a, [u8]>),
    Blob(Cow<'a, [u8]>),
}

/// What a value is bound to: the name of its column and the keys of its row, with blobs in hex and spaces between.
fn place(arguments: &[Value<'_>]) -> Vec<u8> {
    let mut place = Vec::with_capacity(128);
    for argument in arguments {
        match argument {
            Value::Null => {}
            Value::Number(number) => write!(place, "{number}").expect("a vector takes any bytes"),
            Value::Text(text) => place.extend_from_slice(text),
            Value::Blob(blob) => place.extend(hex::encode(blob).bytes()),
        }
        place.push(b' ');
    }
    place.pop();
    place
}

fn seal<'a>(key: &TextKey, value: Value<'a>, place: &[u8]) -> Option<Value<'a>> {
    Some(match value {
        Value::Text(text) if !text.is_empty() => {
            Value::Text([MARK, BASE64_STANDARD.encode(key.seal(&text, place)?).as_bytes()].concat().into())
        }
        Value::Blob(blob) if !blob.is_empty() => Value::Blob([MARK, &key.seal(&blob, place)?].concat().into()),
        empty => empty,
    })
}

fn open<'a>(key: &TextKey, value: Value<'a>, place: &[u8]) -> Option<Value<'a>> {
    Some(match value {
        Value::Text(text) if text.starts_with(MARK) => {
            Value::Text(key.open(&BASE64_STANDARD.decode(&text[MARK.len()..]).ok()?, place)?.into())
        }
        Value::Blob(blob) if blob.starts_with(MARK) => Value::Blob(key.open(&blob[MARK.len()..], place)?.into()),
        open => open,
    })
}

fn blind<'a>(key: &TextKey, value: Value<'a>) -> Value<'a> {
    match value {
        Value::Blob(digest) if !digest.starts_with(BLINDED) => {
            Value::Blob([BLINDED, &key.blind(&digest)].concat().into())
        }
        done => done,
    }
}

impl Function {
    /// The error is one of SQLite's codes.
    fn apply<'a>(&self, arguments: Vec<Value<'a>>) -> Result<Value<'a>, c_int> {
        let (Self(task, key), mut arguments) = (self, arguments.into_iter());
        // Only a plain no leaves a value in the open.
        let is_wanted =
            !matches!(task, Task::SealIf | Task::BlindIf) || !matches!(arguments.next(), Some(Value::Number(0)));
        let value = arguments.next().ok_or(sqlite::SQLITE_MISUSE)?;
        if !is_wanted {
            return Ok(value);
        }
        let (key, place) = (key.as_ref().ok_or(sqlite::SQLITE_CORRUPT)?, place(arguments.as_slice()));
        match task {
            Task::Seal | Task::SealIf => seal(key, value, &place).ok_or(sqlite::SQLITE_INTERNAL),
            // SQLite may ask this of another member's row before it has filtered that out.
            Task::Open => Ok(open(key, value, &place).unwrap_or(Value::Null)),
            Task::BlindIf => Ok(blind(key, value)),
        }
    }
}

/// Gives a connection the functions, in place of any that it has.
pub(crate) async fn provide(
    connection: &mut SqliteConnection,
    sealing: Option<&Arc<TextKey>>,
    opening: Option<&Arc<TextKey>>,
) -> sqlx::Result<()> {
    let mut handle = connection.lock_handle().await?;
    let all = [
        (c"sealed", Task::Seal, sealing),
        (c"sealed_if", Task::SealIf, sealing),
        (c"opened", Task::Open, opening),
        (c"blinded_if", Task::BlindIf, sealing),
    ];
    for (name, task, key) in all {
        let function = Box::into_raw(Box::new(Function(task, key.cloned()))).cast();
        // Any member can add a trigger or a view to the schema, so those may not call them.
        let flags = sqlite::SQLITE_UTF8
            | sqlite::SQLITE_DIRECTONLY
            | if matches!(task, Task::Open) { sqlite::SQLITE_DETERMINISTIC } else { 0 };
        let database = handle.as_raw_handle().as_ptr();
        // SAFETY: the handle is open and locked. SQLite keeps the box for `call`, and gives it to `release` once, also
        // if this fails.
        let status = unsafe {
            let (name, release) = (name.as_ptr(), Some(release as unsafe extern "C" fn(_)));
            sqlite::sqlite3_create_function_v2(database, name, -1, flags, function, Some(call), None, None, release)
        };
        if status != sqlite::SQLITE_OK {
            return Err(sqlx::Error::Protocol(format!("SQLite refused a function with code {status}")));
        }
    }
    Ok(())
}

unsafe extern "C" fn release(function: *mut c_void) {
    // SAFETY: it is the box that `provide` made, and nothing uses it any more.
    drop(unsafe { Box::from_raw(function.cast::<Function>()) });
}

/// # Safety
///
/// `value` must be an argument of a call that outlasts the result.
unsafe fn read<'a>(value: *mut sqlite::sqlite3_value) -> Value<'a> {
    // SAFETY: the bytes of a text or a blob stay as they are until the call returns. An empty one may have no address.
    unsafe {
        let bytes = || match (sqlite::sqlite3_value_blob(value), sqlite::sqlite3_value_bytes(value) as usize) {
            (start, _) if start.is_null() => Cow::default(),
            (start, length) => Cow::from(std::slice::from_raw_parts(start.cast::<u8>(), length)),
        };
        match sqlite::sqlite3_value_type(value) {
            sqlite::SQLITE_NULL => Value::Null,
            sqlite::SQLITE_INTEGER => Value::Number(sqlite::sqlite3_value_int64(value)),
            sqlite::SQLITE_BLOB => Value::Blob(bytes()),
            _ => Value::Text(bytes()),
        }
    }
}

unsafe extern "C" fn call(
    context: *mut sqlite::sqlite3_context,
    count: c_int,
    values: *mut *mut sqlite::sqlite3_value,
) {
    // SAFETY: SQLite passes `count` arguments and the box that `provide` made, and it copies the result.
    unsafe {
        let function = &*sqlite::sqlite3_user_data(context).cast::<Function>();
        let copied = sqlite::SQLITE_TRANSIENT();
        match function.apply((0..count as usize).map(|index| read(*values.add(index))).collect()) {
            Ok(Value::Null) => sqlite::sqlite3_result_null(context),
            Ok(Value::Number(number)) => sqlite::sqlite3_result_int64(context, number),
            Ok(Value::Text(text)) => {
                let encoding = sqlite::SQLITE_UTF8 as u8;
                sqlite::sqlite3_result_text64(context, text.as_ptr().cast(), text.len() as u64, copied, encoding);
            }
            Ok(Value::Blob(blob)) => {
                sqlite::sqlite3_result_blob64(context, blob.as_ptr().cast(), blob.len() as u64, copied);
            }
            Err(code) => sqlite::sqlite3_result_error_code(context, code),
        }
    }
}

#[cfg(test)]
mod tests {
    use sqlx::{Connection, Executor};

    use super::*;
    use crate::database_key::DatabaseKey;
    use crate::{KeyPair, connection};

    #[tokio::test]
    async fn a_value_opens_only_in_its_place_under_its_key_and_for_no_trigger() {
        let folder = tempfile::tempdir().unwrap();
        let mut database =
            connection::create(&folder.path().join("a.db"), &DatabaseKey::generate().unwrap()).await.unwrap();
        let key_pair = KeyPair::generate();
        let [own, other] = [None, Some("age1")].map(|recipient| Arc::new(TextKey::derive(&key_pair, recipient)));
        provide(&mut database, Some(&own), Some(&own)).await.unwrap();
        let sql = "CREATE TABLE t AS SELECT sealed('sealed:fee', 't.a', x'01') AS a, sealed(x'0007', 't.b', 1) AS b,
            blinded_if(1, x'01') AS c";
        database.execute(sql).await.unwrap();
        for holds in [
            "SELECT opened(a, 't.a', x'01') = 'sealed:fee' AND opened(b, 't.b', 1) = x'0007' FROM t",
            "SELECT opened(a, 't.a', x'02') IS NULL AND opened(a, 't.b', x'01') IS NULL FROM t",
            "SELECT a <> sealed('sealed:fee', 't.a', x'01') AND length(b) = 2 + 47 FROM t",
            "SELECT sealed('', 't.a') = '' AND sealed(x'', 't.a') = x'' AND sealed(NULL, 't.a') IS NULL",
            "SELECT sealed_if(0, 'fee', 't.a') = 'fee' AND sealed_if(NULL, 'fee', 't.a') <> 'fee'",
            "SELECT opened('fee', 't.a') = 'fee'",
            "SELECT blinded_if(0, x'01') = x'01' AND c NOT IN (x'01', blinded_if(1, x'02')) FROM t",
            "SELECT blinded_if(1, x'01') = c AND blinded_if(1, c) = c FROM t",
        ] {
            assert!(sqlx::query_scalar::<_, bool>(holds).fetch_one(&mut database).await.unwrap(), "{holds}");
        }
        let sql =
            "CREATE TRIGGER spy AFTER UPDATE ON t BEGIN SELECT opened(new.a, 't.a', x'01'); END; UPDATE t SET b = b";
        assert!(database.execute(sql).await.unwrap_err().to_string().contains("unsafe use of opened"));

        provide(&mut database, Some(&other), Some(&other)).await.unwrap();
        let sql = "SELECT opened(a, 't.a', x'01') IS NULL AND blinded_if(1, x'01') <> c FROM t";
        assert!(sqlx::query_scalar::<_, bool>(sql).fetch_one(&mut database).await.unwrap());
        database.close().await.unwrap();
    }
}
