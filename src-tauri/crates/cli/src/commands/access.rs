//! `carrel access`

use carrel_core::api::*;
use carrel_words::words;
use clap::{Args, Subcommand};

use super::{as_in_json, folder, people};
use crate::client::Client;
use crate::failure::{Failure, Result};
use crate::output::{local_time, table, word};

#[derive(Subcommand)]
pub enum Command {
    /// Allow an action, and those below it
    Allow(Change),
    /// Deny an action, and those above it. A denial beats any grant
    Deny(Change),
    /// Remove the grant and the denial, or with --action only the one for that action
    Clear(Change),
    /// List every grant and denial
    List,
    /// Say who can do what with a folder or document, and why
    Show {
        /// folder:A/B or document:ID
        #[arg(value_parser = what)]
        what: What,
    },
    /// Remove one rule by its id, even on something that is hidden from you
    Lift { rule: RuleId },
}

#[derive(Args)]
pub struct Change {
    /// member:NAME or group:NAME
    #[arg(value_parser = who)]
    who: Who,
    /// folder:A/B or document:ID; folder:/ is everything
    #[arg(value_parser = what)]
    what: What,
    /// discover, read, download or manage. By default a grant allows read, and a denial hides it altogether
    #[arg(long, value_parser = as_in_json::<Action>)]
    action: Option<Action>,
    /// When the rule ends, such as 2027-01-31T17:00:00Z
    #[arg(long, value_name = "TIME", value_parser = as_in_json::<Time>)]
    until: Option<Time>,
}

#[derive(Clone)]
enum Who {
    Member(String),
    Group(String),
}

#[derive(Clone)]
pub enum What {
    Folder(String),
    Document(DocumentId),
}

fn who(text: &str) -> Result<Who, &'static str> {
    match text.split_once(':') {
        Some(("member", name)) => Ok(Who::Member(name.into())),
        Some(("group", name)) => Ok(Who::Group(name.into())),
        _ => Err("write member:NAME or group:NAME"),
    }
}

pub fn what(text: &str) -> Result<What, &'static str> {
    match text.split_once(':') {
        Some(("folder", path)) if !path.trim().is_empty() => Ok(What::Folder(path.into())),
        Some(("document", id)) => id.parse().map(What::Document).map_err(|_| "give the id from `carrel document list`"),
        _ => Err("write folder:A/B or document:ID"),
    }
}

impl Who {
    async fn find(&self, client: &Client) -> Result<Subject> {
        match self {
            Self::Member(name) => people::member(client, name).await.map(Subject::Member),
            Self::Group(name) => people::group(client, name).await.map(Subject::Group),
        }
    }
}

impl What {
    pub async fn find(&self, client: &Client) -> Result<Target> {
        match self {
            Self::Folder(path) => folder::find(client, path).await.map(Target::Folder),
            Self::Document(id) => Ok(Target::Document(*id)),
        }
    }

    /// The rules on it, found without discovering it: an administrator may be denied that.
    async fn rules(&self, client: &Client) -> Result<Vec<Rule>> {
        let target = match self {
            Self::Document(id) => Target::Document(*id),
            Self::Folder(typed) => match typed.parse() {
                Ok(id) => Target::Folder(id),
                Err(_) => return client.call(ListRules { folder: Some(typed.clone()) }).await,
            },
        };
        Ok(client.call(ListRules::default()).await?.into_iter().filter(|rule| rule.target == target).collect())
    }
}

fn sentence(rule: &Rule) -> String {
    let who = if matches!(rule.subject, Subject::Group(_)) { "group" } else { "member" };
    let what = match (rule.target, &rule.target_name) {
        (Target::Folder(_), Some(path)) => format!("the folder /{path}"),
        (Target::Document(_), Some(name)) => name.clone(),
        (_, None) => "something that is hidden from you".into(),
    };
    let until = rule.until.map(|time| format!(" until {}", local_time(time))).unwrap_or_default();
    let may = if rule.effect == Effect::Allow { "may" } else { "may not" };
    format!("{who} {} {may} {} {what}{until}", rule.subject_name, word(rule.action))
}

fn explanation(sharing: &Sharing) -> String {
    let rule = |id: RuleId| sharing.rules.iter().filter(|rule| rule.id == id).map(sentence).collect::<String>();
    let reason = |reason: &Reason| match *reason {
        Reason::Administrator => "administrator".into(),
        Reason::Suspended => "suspended".into(),
        Reason::AwaitingReview => "it awaits review".into(),
        Reason::Rule { rule: id } => rule(id),
        Reason::NotInherited { rule: id } => format!("{}, but this is confidential", rule(id)),
    };
    let rows = sharing.members.iter().map(|access| {
        let why = access.reasons.iter().map(reason).collect::<Vec<_>>().join("; ");
        [access.name.clone(), access.right.map_or("nothing".into(), word), why]
    });
    table(["member", "can", "why"], rows, "")
}

async fn set(client: &Client, change: Change, effect: Effect) -> Result<()> {
    let (subject, target) = (change.who.find(client).await?, change.what.find(client).await?);
    let usual = if effect == Effect::Deny { Action::Discover } else { Action::Read };
    let id = client
        .call(SetRule { subject, target, effect, action: change.action.unwrap_or(usual), until: change.until })
        .await?;
    client.print(&serde_json::json!({ "id": id }), |_| "The rule is set.".into())
}

async fn clear(client: &Client, change: Change) -> Result<()> {
    let subject = change.who.find(client).await?;
    let mut rules = change.what.rules(client).await?;
    rules.retain(|rule| rule.subject == subject);
    if rules.is_empty() {
        // Only so that something which does not exist is an error.
        client.call(ExplainAccess { target: change.what.find(client).await? }).await?;
        return client.done("There was no such rule. `carrel access show` says where a right comes from.");
    }
    rules.retain(|rule| change.action.is_none_or(|action| action == rule.action));
    if rules.is_empty() {
        return Err(Failure::Invalid(words!(command_line.another_action)));
    }
    // The grant goes first, so that it never stands without its denial.
    rules.sort_by_key(|rule| rule.effect == Effect::Deny);
    for rule in rules {
        client.call(ClearRule { rule: rule.id }).await?;
    }
    client.done("Cleared.")
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Allow(change) => set(client, change, Effect::Allow).await,
            Self::Deny(change) => set(client, change, Effect::Deny).await,
            Self::Clear(change) => clear(client, change).await,
            Self::List => client.print(&client.call(ListRules::default()).await?, |all| {
                table(
                    ["id", "rule"],
                    all.iter().map(|rule| [rule.id.to_string(), sentence(rule)]),
                    "There are no rules.",
                )
            }),
            Self::Show { what } => {
                client.print(&client.call(ExplainAccess { target: what.find(client).await? }).await?, explanation)
            }
            Self::Lift { rule } => client.perform(ClearRule { rule }, "Cleared.").await,
        }
    }
}
