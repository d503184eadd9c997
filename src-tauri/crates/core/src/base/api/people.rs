//! Members, groups and their rights. All of this is for administrators.

use carrel_access::data;

use super::{Action, GroupId, MemberId, RuleId, Secret, Target, Time};

data! {
    /// Lists the members and groups.
    pub struct ListPeople {}

    /// The members and groups, each by name.
    pub struct People {
        pub members: Vec<Member>,
        pub groups: Vec<Group>,
    }

    /// Someone who can unlock the workspace.
    #[derive(sqlx::FromRow)]
    pub struct Member {
        pub id: MemberId,
        pub name: String,
        pub is_admin: bool,
        pub suspended: bool,
        pub holds_recovery_key: bool,
    }

    /// Members who are given rights together.
    pub struct Group {
        pub id: GroupId,
        pub name: String,
        pub members: Vec<MemberId>,
    }

    /// Adds a member, who can see nothing until allowed.
    pub struct AddMember {
        pub name: String,
        /// The window has them replace it at their first unlock.
        pub passphrase: Secret,
    }

    /// Changes what is given. Suspension ends the member's sessions. If the holder of the recovery key is
    /// suspended or stops being an administrator, the key is replaced.
    pub struct UpdateMember {
        pub member: MemberId,
        /// The name that they unlock with.
        pub name: Option<String>,
        pub is_admin: Option<bool>,
        pub suspended: Option<bool>,
    }

    /// Gives another member a new passphrase, and erases their conversations and memories. A recovery key that they
    /// hold is replaced.
    pub struct ResetMember {
        pub member: MemberId,
        pub passphrase: Secret,
    }

    /// Removes another member with their conversations and rights; documents that they added stay. A recovery
    /// key that they hold is replaced.
    pub struct RemoveMember {
        pub member: MemberId,
    }

    /// Makes an empty group, or gives the one that has this name.
    pub struct CreateGroup {
        pub name: String,
    }

    /// Puts a member into a group, or takes them out.
    pub struct SetGroupMember {
        pub group: GroupId,
        pub member: MemberId,
        pub belongs: bool,
    }

    /// Removes a group with its grants and denials.
    pub struct DeleteGroup {
        pub group: GroupId,
    }

    /// Whether a rule gives or takes. A denial beats any grant.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum Effect {
        Allow,
        Deny,
    }

    /// Whom a rule is about.
    #[derive(Copy, PartialEq, Eq)]
    #[serde(tag = "kind", content = "id")]
    pub enum Subject {
        Member(MemberId),
        Group(GroupId),
    }

    /// A grant or a denial that has not expired.
    pub struct Rule {
        pub id: RuleId,
        pub subject: Subject,
        pub subject_name: String,
        pub target: Target,
        /// A folder's path or a document's name; `null` if this administrator may not discover it.
        pub target_name: Option<String>,
        pub effect: Effect,
        pub action: Action,
        pub until: Option<Time>,
    }

    /// Sets a rule. A grant replaces the subject's others on the target, except that a lesser one outlasts a greater
    /// one that has an end. A denial never weakens another: clear that one.
    pub struct SetRule {
        pub subject: Subject,
        pub target: Target,
        pub effect: Effect,
        pub action: Action,
        pub until: Option<Time>,
    }

    /// Removes a grant or lifts a denial, even on what this administrator may not discover.
    pub struct ClearRule {
        pub rule: RuleId,
    }

    /// Lists the rules of the workspace.
    #[derive(Default)]
    pub struct ListRules {
        /// Only those on the folder with this path. It works for a folder that this administrator may not
        /// discover, so that they can lift that denial by name.
        pub folder: Option<String>,
    }

    /// Asks who can do what with a folder or document, and why.
    pub struct ExplainAccess {
        pub target: Target,
    }

    /// Who can do what with a folder or document.
    pub struct Sharing {
        /// The rules on the target, and those on the folders above it.
        pub rules: Vec<Rule>,
        pub members: Vec<MemberAccess>,
    }

    /// What one member can do.
    pub struct MemberAccess {
        pub member: MemberId,
        pub name: String,
        /// `null` for no access.
        pub right: Option<Action>,
        pub reasons: Vec<Reason>,
    }

    /// Something that decides a member's right.
    #[derive(Copy, PartialEq, Eq)]
    #[serde(tag = "kind")]
    pub enum Reason {
        Administrator,
        Suspended,
        /// One of the listed rules applies to them.
        Rule { rule: RuleId },
        /// The document is confidential, so this grant on a folder does not reach it.
        NotInherited { rule: RuleId },
        /// The document awaits review, and they do not manage it.
        AwaitingReview,
    }
}
