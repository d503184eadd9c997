//! Every statement of `core` and `access`, against the schema.

use carrel_access::listing;
use sqlx::{AssertSqlSafe, Executor, SqlSafeStr, SqliteConnection, Statement};

use crate::support::*;

/// What is wrong with a statement that is run with so many values.
async fn fault(connection: &mut SqliteConnection, text: String, values: usize) -> Option<String> {
    match connection.prepare(AssertSqlSafe(text).into_sql_str()).await {
        Ok(prepared) => {
            let taken = prepared.parameters().unwrap().right().unwrap();
            (taken != values).then(|| format!("it takes {taken} values, and gets {values}"))
        }
        Err(error) => Some(error.to_string()),
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_statement_fits_the_schema_and_gets_the_values_that_it_takes() {
    let lab = Lab::new().await;
    let database = lab.database(lab.workspace("acme").await.workspace).await;
    let (mut transaction, mut faults) = (database.read().await.unwrap(), Vec::new());
    for listed in listing::all() {
        let found = fault(&mut transaction, listed.text(), listed.values).await;
        faults.extend(found.map(|found| format!("{}: {found}", listed.place)));
    }
    assert_eq!(faults, Vec::<String>::new());
    for (source, least) in [("core", 200), ("access", 80)] {
        let count = listing::all().filter(|listed| listed.place.contains(source)).count();
        assert!(count > least, "{source} lists only {count}");
    }
    println!("{} statements", listing::all().count());

    for (text, values) in [("SELECT title FROM documents", 0), ("SELECT name FROM documents WHERE id = :id", 0)] {
        assert!(fault(&mut transaction, text.into(), values).await.is_some(), "the control: {text}");
    }
}
