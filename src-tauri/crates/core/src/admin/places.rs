//! Where each member was in the window, kept in their workspace.

use carrel_access::sql;
use carrel_words::words;

use crate::base::api::{ReadPlace, SavePlace};
use crate::base::error::Result;
use crate::base::names;
use crate::session::Call;

const LONGEST_PLACE: usize = 1000;

pub(crate) async fn save(call: &Call, request: SavePlace) -> Result<()> {
    call.leave_unaudited();
    names::at_most(words!(noun.place), &request.place, LONGEST_PLACE)?;
    let mut scope = call.write().await?;
    scope.query(sql!("REPLACE INTO places SELECT person, ? FROM me")).bind(request.place).run().await?;
    Ok(scope.commit().await?)
}

pub(crate) async fn read(call: &Call, _: ReadPlace) -> Result<String> {
    call.leave_unaudited();
    Ok(call
        .read()
        .await?
        .query(sql!("SELECT place FROM places"))
        .optional()
        .await?
        .map(|(place,)| place)
        .unwrap_or_default())
}
