//! A job is leased to a session. The lease is void once that session has gone, whatever the clock says.

use std::sync::PoisonError;

use uuid::Uuid;

use crate::gate::ended;
use crate::{Gate, Result, Scope};

impl Gate {
    /// Lets other processes see that this session lives.
    pub(crate) fn appear(&self) -> Result<()> {
        let mut presence = self.presence.lock().unwrap_or_else(PoisonError::into_inner);
        if presence.is_none() {
            *presence = self.database.appear(self.session)?;
        }
        Ok(())
    }

    /// Frees the jobs of sessions that have gone, and those that `is_stuck` picks by their id and number of attempts.
    pub async fn free_leases(&self, mut is_stuck: impl FnMut(i64, u32) -> bool) -> Result<()> {
        let sql = unscoped!("SELECT id, attempts, leased_by FROM jobs WHERE leased_by IS NOT NULL");
        let mut leases: Vec<(i64, u32, Uuid)> = sql.on(&mut *self.database.read().await.map_err(ended)?).all().await?;
        leases.retain(|&(job, attempts, session)| is_stuck(job, attempts) || !self.database.is_present(session));
        if leases.is_empty() {
            return Ok(());
        }
        let Some(mut transaction) = self.database.write_if_free().await.map_err(ended)? else { return Ok(()) };
        for (job, attempts, _) in leases {
            let sql = unscoped!("UPDATE jobs SET leased_by = NULL WHERE id = ? AND attempts = ?");
            sql.on(&mut transaction).bind(job).bind(attempts).run().await?;
        }
        Ok(transaction.commit().await?)
    }
}

impl Scope<'_> {
    /// Gives a job to this session, or keeps it there.
    pub async fn lease(&mut self, job: i64) -> Result<()> {
        self.gate.appear()?;
        let (sql, session) =
            (unscoped!("UPDATE jobs SET leased_by = ?, attempts = attempts + 1 WHERE id = ?"), self.gate.session);
        self.query(sql).bind(session).bind(job).run().await.map(drop)
    }
}
