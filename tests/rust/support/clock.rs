//! Letting time pass for a workspace, without waiting for it.

use super::*;

impl Lab {
    /// Brings the end of each rule that has one close, and gives it. A request for so near an end could come too late.
    pub async fn end_rules_soon(&self, workspace: WorkspaceId) -> Time {
        let soon = in_milliseconds(1500);
        let stored = jiff::Timestamp::from(soon).as_millisecond();
        self.tamper(workspace, &format!("UPDATE rules SET until = {stored} WHERE until > {stored}")).await;
        soon
    }

    /// Makes all that retention, the Trash and the schedule go by so many days older.
    pub async fn let_days_pass(&self, workspace: WorkspaceId, days: i64) {
        let span = days * 86_400_000;
        let older = format!(
            "updated_at = updated_at - {span}, trashed_at = trashed_at - {span}, kept_at = max(kept_at - {span}, 0), warned_at = max(warned_at - {span}, 0)"
        );
        let sql = format!(
            "UPDATE conversations SET {older}; UPDATE documents SET {older}; UPDATE audit SET time = time - {span};
             UPDATE workspace SET audit_limit_from = audit_limit_from - {span}, backup_due = backup_due - {span}"
        );
        self.tamper(workspace, &sql).await;
    }
}
