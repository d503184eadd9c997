//! Groups of members.

use carrel_access::{Scope, name_key, sql};
use carrel_words::words;

use crate::base::api::{CreateGroup, DeleteGroup, Group, GroupId, MemberId, SetGroupMember};
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::session::Call;

pub(super) async fn list(scope: &mut Scope<'_>) -> Result<Vec<Group>> {
    let groups: Vec<(GroupId, String)> =
        scope.query(sql!("SELECT id, name FROM groups ORDER BY name_key")).all().await?;
    let sql = sql!("SELECT group_id, member_id FROM group_members JOIN members ON id = member_id ORDER BY name_key");
    let places: Vec<(GroupId, MemberId)> = scope.query(sql).all().await?;
    let members = |id| places.iter().filter(|(group, _)| *group == id).map(|(_, member)| *member).collect();
    Ok(groups.into_iter().map(|(id, name)| Group { id, name, members: members(id) }).collect())
}

pub(super) async fn require(call: &Call, scope: &mut Scope<'_>, id: GroupId) -> Result<()> {
    scope.require_admin()?;
    let is_there = scope.query(sql!("SELECT 1 FROM groups WHERE id = ?")).bind(id).exists().await?;
    is_there.then(|| call.note_subject(id)).ok_or(Fault::missing(words!(noun.group)))
}

pub(crate) async fn create(call: &Call, request: CreateGroup) -> Result<GroupId> {
    let mut scope = call.write().await?;
    scope.require_admin()?;
    let name = names::name(words!(noun.group_name), &request.name)?;
    let sql = sql!("INSERT INTO groups (id, name, name_key) VALUES (?, ?, ?) ON CONFLICT DO NOTHING");
    scope.query(sql).bind(GroupId::random()).bind(&name).bind(name_key(&name)).run().await?;
    let sql = sql!("SELECT id FROM groups WHERE name_key = ?");
    let (id,): (GroupId,) = scope.query(sql).bind(name_key(&name)).one().await?;
    call.note_subject(id);
    scope.commit().await?;
    Ok(id)
}

pub(crate) async fn set_member(call: &Call, request: SetGroupMember) -> Result<()> {
    let mut scope = call.write().await?;
    require(call, &mut scope, request.group).await?;
    super::member(call, &mut scope, request.member).await?;
    let sql = match request.belongs {
        true => sql!("INSERT OR IGNORE INTO group_members (group_id, member_id) VALUES (?, ?)"),
        false => sql!("DELETE FROM group_members WHERE group_id = ? AND member_id = ?"),
    };
    let changed = scope.query(sql).bind(request.group).bind(request.member).run().await? > 0;
    let lifts = changed && !request.belongs && has_denial(&mut scope, request.group).await?;
    super::rules::commit(call, scope, lifts.then_some(request.group)).await
}

pub(crate) async fn delete(call: &Call, request: DeleteGroup) -> Result<()> {
    let mut scope = call.write().await?;
    require(call, &mut scope, request.group).await?;
    let lifts = has_denial(&mut scope, request.group).await?;
    scope.query(sql!("DELETE FROM groups WHERE id = ?")).bind(request.group).run().await?;
    super::rules::commit(call, scope, lifts.then_some(request.group)).await
}

async fn has_denial(scope: &mut Scope<'_>, group: GroupId) -> Result<bool> {
    let sql = sql!("SELECT EXISTS (SELECT 1 FROM rules WHERE group_id = ? AND effect = 'deny')");
    Ok(scope.query(sql).bind(group).one::<(bool,)>().await?.0)
}
