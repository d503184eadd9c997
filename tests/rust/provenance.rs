//! Answers follow their sources, as the table in `docs/security.md` says.

use crate::support::*;

struct Story {
    lab: Lab,
    owner: Person,
    ana: Person,
    secret: String,
    document: DocumentId,
    rule: RuleId,
    conversation: ConversationId,
}

/// Ana asks about a document, and then follows up twice. Those two know it through history alone.
async fn story() -> Story {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    let (ana, document) = (owner.invite("ana").await, owner.add("", "safe.txt", &note(&secret)).await);
    let rule = owner.share(&ana, document).await;
    let conversation = ana.ask(QUESTION).await.conversation_id;
    for _ in 0..2 {
        assert!(ana.follow_up(conversation, "Repeat your earlier reply.").await.message.text.contains(&secret));
        assert!(!lab.echo.prompts().pop().unwrap().pop().unwrap().contains(&secret));
    }
    Story { lab, owner, ana, secret, document, rule, conversation }
}

impl Story {
    async fn standings(&self) -> Vec<Standing> {
        let messages = self.ana.messages(self.conversation).await;
        assert_eq!(messages[0].text, QUESTION);
        messages
            .iter()
            .filter(|message| message.role == Role::Assistant)
            .take(3)
            .map(|message| message.standing)
            .collect()
    }

    async fn citation(&self) -> Result<CitedPage, Code> {
        let message = self.ana.messages(self.conversation).await[1].id;
        self.ana
            .call(OpenCitation { conversation: self.conversation, message, number: 1 })
            .await
            .map_err(|error| error.code())
    }

    /// Whether history, the citation and both exports show the secret. They must agree.
    async fn is_shown(&self) -> bool {
        let views = [
            dump(self.ana.messages(self.conversation).await),
            dump(self.citation().await),
            self.ana.export(self.conversation, ExportFormat::Json).await,
            self.ana.export(self.conversation, ExportFormat::Markdown).await,
        ];
        let shown = views[0].contains(&self.secret);
        assert!(
            views.iter().all(|view| view.contains(&self.secret) == shown && view.contains("safe.txt") == shown),
            "{views:#?}"
        );
        shown
    }

    async fn is_prompted(&self) -> bool {
        self.ana.follow_up(self.conversation, QUESTION).await;
        self.lab.echo.last_prompt().contains(&self.secret)
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lost_right_withholds_every_answer_that_came_from_the_source_until_it_returns() {
    let story = story().await;
    story.owner.ok(ClearRule { rule: story.rule }).await;
    assert_eq!(story.standings().await, [Standing::Withheld; 3]);
    assert!(!story.is_shown().await && !story.is_prompted().await);
    story.owner.share(&story.ana, story.document).await;
    assert_eq!(story.standings().await, [Standing::Current; 3]);
    assert!(story.is_shown().await && story.is_prompted().await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_revision_marks_answers_only_if_it_changes_their_passage() {
    let story = story().await;
    story.owner.revise(story.document, &format!("\n{}\n", note(&story.secret))).await;
    assert_eq!(story.standings().await, [Standing::Current; 3]);

    let replacement = marker();
    story.owner.revise(story.document, &note(&replacement)).await;
    assert_eq!(story.standings().await, [Standing::Changed; 3]);
    assert!(story.is_shown().await && !story.is_prompted().await);
    assert!(story.lab.echo.last_prompt().contains(&replacement));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deleted_source_leaves_a_tombstone_that_can_still_be_denied_and_erased() {
    let story = story().await;
    let Story { lab, owner, ana, secret, document, .. } = &story;
    owner.ok(DeleteDocument { document: *document, erase_derived: false }).await;
    assert_eq!(story.standings().await, [Standing::Removed; 3]);
    assert!(story.is_shown().await && !story.is_prompted().await);
    assert_eq!(lab.tables_holding(owner.workspace, secret).await, ["citations", "messages"]);
    assert_eq!(owner.refused(ReadDocument { document: *document, revision: None }).await, Code::NotFound);
    assert_eq!(ana.refused(DeleteDocument { document: *document, erase_derived: true }).await, Code::NotFound);

    let denial = owner.rule(Effect::Deny, ana, Action::Read, Target::Document(*document)).await;
    assert_eq!(story.standings().await, [Standing::Withheld; 3]);
    owner.ok(ClearRule { rule: denial }).await;

    owner.ok(DeleteDocument { document: *document, erase_derived: true }).await;
    assert_eq!(story.standings().await, [Standing::Erased; 3]);
    assert!(!story.is_shown().await && owner.ok(ListDocuments { deleted: true }).await.is_empty());
    for text in [secret.as_str(), "safe.txt"] {
        assert_eq!(lab.tables_holding(owner.workspace, text).await, [""; 0]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tombstone_keeps_its_readers_expiry() {
    let story = story().await;
    let (until, target) = (in_milliseconds(3_600_000), Target::Document(story.document));
    let subject = Subject::Member(story.ana.id);
    story.owner.ok(SetRule { subject, target, effect: Effect::Allow, action: Action::Read, until: Some(until) }).await;
    story.owner.ok(DeleteDocument { document: story.document, erase_derived: false }).await;
    assert_eq!(story.standings().await, [Standing::Removed; 3]);
    until_past(story.lab.end_rules_soon(story.owner.workspace).await).await;
    assert_eq!(story.standings().await, [Standing::Withheld; 3]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_purge_that_was_accepted_hides_at_once_and_finishes_at_anyones_next_unlock() {
    let story = story().await;
    let Story { lab, owner, secret, document, .. } = &story;
    lab.tamper(
        owner.workspace,
        "CREATE TRIGGER fault BEFORE DELETE ON pages BEGIN SELECT raise(ABORT, 'no room'); END",
    )
    .await;
    owner.ok(DeleteDocument { document: *document, erase_derived: true }).await;
    assert!(lab.tables_holding(owner.workspace, secret).await.contains(&"messages".into()));
    assert!(!story.is_shown().await && !story.is_prompted().await && !owner.finds(secret).await);

    lab.tamper(owner.workspace, "DROP TRIGGER fault; UPDATE jobs SET created_at = created_at - 600000").await;
    assert_eq!(owner.ok(DescribeAudit {}).await.warnings[0].kind, WarningKind::PurgeLag);
    lab.unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
    assert_eq!(lab.tables_holding(owner.workspace, secret).await, [""; 0]);
    assert!(owner.ok(DescribeAudit {}).await.warnings.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_right_that_ends_while_the_model_is_writing_stops_the_answer() {
    let Story { owner, ana, secret, rule, .. } = story().await;
    let slow = ana.ask_slowly(QUESTION).await;
    let conversation = slow.conversation;
    assert!(slow.shown.contains(&secret));
    owner.ok(ClearRule { rule }).await;
    let (result, shown) = slow.end().await;
    assert_eq!((result.err(), shown.as_str()), (Some(Code::Withdrawn), ""));
    assert_eq!(
        ana.messages(conversation).await.iter().map(|message| message.text.as_str()).collect::<Vec<_>>(),
        [QUESTION]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_administrator_who_is_demoted_loses_their_old_answers_at_once() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, secret) = (owner.invite("ana").await, marker());
    owner.add("", "safe.txt", &note(&secret)).await;
    owner.send("update_member", json!({ "member": ana.id, "is_admin": true })).await.unwrap();
    let conversation = ana.ask(QUESTION).await.conversation_id;
    assert!(dump(ana.messages(conversation).await).contains(&secret));
    owner.send("update_member", json!({ "member": ana.id, "is_admin": false })).await.unwrap();
    assert!(ana.messages(conversation).await[1].withheld && !ana.finds(&secret).await);
}
