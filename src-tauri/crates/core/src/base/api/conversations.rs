//! Conversations, their messages and their citations.

use carrel_access::data;

use super::{
    Attachment, ConversationId, DocumentId, Excerpt, Memory, MessageId, Sources, Span, Standing, Time, ToolUse,
};

data! {
    /// A conversation in the history.
    #[derive(sqlx::FromRow)]
    pub struct ConversationEntry {
        pub id: ConversationId,
        /// Empty until something is asked in it.
        pub title: String,
        pub updated_at: Time,
        pub pinned: bool,
        pub archived: bool,
    }

    /// Lists the member's own conversations, newest first. Temporary ones are left out, as are empty ones.
    #[derive(Default)]
    pub struct ListConversations {
        /// Only the archived ones, or only the others. By default, both.
        pub archived: Option<bool>,
        /// Only this many of the newest, and the pinned ones.
        pub limit: Option<u32>,
    }

    /// Makes an empty conversation, so that it can get attachments or a choice of sources before its first question.
    pub struct CreateConversation {
        /// Its text stays in this session's memory and is never written. It takes no attachment, keeps no draft, and
        /// goes when the session ends.
        pub temporary: bool,
    }

    /// Reads a conversation as the member may see it now.
    pub struct ShowConversation {
        pub conversation: ConversationId,
        /// Only this many of the newest messages. By default, all.
        pub limit: Option<u32>,
        /// Goes past `limit` if that is needed to reach this message.
        pub through: Option<MessageId>,
    }

    /// The current branch of a conversation.
    pub struct Conversation {
        pub id: ConversationId,
        pub title: String,
        pub messages: Vec<Message>,
        /// The branch has messages before these.
        pub earlier: bool,
        /// This session is writing an answer; see `follow_answer`. Otherwise a last message from the user
        /// has no answer; see `retry_answer`.
        pub answering: bool,
        pub pinned: bool,
        pub archived: bool,
        pub temporary: bool,
        pub sources: Sources,
        pub attachments: Vec<Attachment>,
        /// Its older turns have a summary; see `read_summary`.
        pub summarised: bool,
        /// Memories that were proposed from its messages, and await the member's word.
        pub proposals: Vec<Memory>,
    }

    /// Makes the current branch one that holds this message: the newest, unless the current one does.
    pub struct SwitchBranch {
        pub conversation: ConversationId,
        pub message: MessageId,
    }

    /// Keeps what the member has typed and not sent. An empty text removes it, as does asking. It leaves no
    /// audit entry.
    pub struct SaveDraft {
        /// `null` for the conversation that is not started yet.
        pub conversation: Option<ConversationId>,
        pub text: String,
    }

    /// Gives what `save_draft` kept, or an empty text.
    pub struct ReadDraft {
        pub conversation: Option<ConversationId>,
    }

    /// Finds messages by their words, in every branch of the member's own conversations.
    pub struct SearchHistory {
        pub query: String,
        /// 20 by default, and at most 1,000.
        pub limit: Option<u32>,
    }

    /// What a search of history found, best first.
    pub struct HistoryResults {
        pub results: Vec<HistoryResult>,
    }

    /// A message that a search found. To jump there, use `switch_branch` and then `through`.
    #[derive(sqlx::FromRow)]
    pub struct HistoryResult {
        pub conversation_id: ConversationId,
        pub title: String,
        pub message_id: MessageId,
        pub role: Role,
        pub created_at: Time,
        /// The part of the message that matches best.
        pub text: String,
    }

    /// Who wrote a message.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum Role {
        User,
        Assistant,
    }

    /// How an answer relates to the documents.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum Grounding {
        /// The cited passages answer the question, and back every sentence of the answer.
        Grounded,
        /// Passages answer the question, but not all of the answer keeps to them.
        Unbacked,
        /// The citations are the closest passages, which may not answer.
        Unsure,
        /// The documents that the question names do not answer it, or are not here. No model was asked.
        NotFound,
        /// No passage that the member may read bears on the question.
        Unrelated,
        /// The documents are beside the point: nothing was asked, or the conversation has no sources.
        General,
    }

    /// How an answer came to its end.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum Ending {
        Complete,
        /// The member stopped it.
        Stopped,
        /// It reached the longest answer that the model is allowed.
        Length,
        /// No model was asked. The text is plain, and lists the quotes of the citations.
        Passages,
    }

    /// A question or an answer.
    pub struct Message {
        pub id: MessageId,
        pub role: Role,
        /// Plain text from the user, Markdown from the model.
        pub text: String,
        pub created_at: Time,
        /// The same as a `standing` of `withheld`.
        pub withheld: bool,
        pub standing: Standing,
        /// Like `ending`, this is `null` for a question, and for an answer that is withheld or erased.
        pub grounding: Option<Grounding>,
        pub ending: Option<Ending>,
        pub citations: Vec<Citation>,
        /// Where the text holds a marker, `[1]`, of one of its citations.
        pub markers: Vec<Span>,
        /// The sentences that no passage backs, in an answer that draws on passages.
        pub unverified: Vec<Span>,
        /// Those of them that a passage contradicts.
        pub corrections: Vec<Correction>,
        /// The documents to which its question was confined, less those that the member may no longer read.
        pub searched: Vec<Searched>,
        /// It says what has changed from the first of `searched` to the second; see `compare_documents`.
        pub is_comparison: bool,
        /// What the model thought before it answered, as Markdown. It reaches no prompt, title or search.
        pub reasoning: String,
        /// The tools that the model called, in order.
        pub tools: Vec<ToolUse>,
        /// Passages, memories or turns did not fit the model's context; `explain_answer` says which.
        pub left_out: bool,
        /// This question asked to read all of this document.
        pub read_all: Option<DocumentId>,
        /// This message and its edits or regenerations, oldest first; empty if there are none. See `switch_branch`.
        pub alternatives: Vec<MessageId>,
    }

    /// A sentence of an answer, and the number of the citation that says otherwise.
    #[derive(Copy, PartialEq, Eq)]
    pub struct Correction {
        pub span: Span,
        pub citation: u32,
    }

    /// A document of a question's scope.
    pub struct Searched {
        pub document_id: DocumentId,
        pub name: String,
        /// Whether it answers. `null` if it was not judged by itself.
        pub found: Option<bool>,
        pub unread_pages: Vec<u32>,
        /// Something in it was left out when it was read.
        pub incomplete: bool,
    }

    /// Gives the documents to which a question would be confined: those that it names, or those of the turn before.
    pub struct UnderstandQuestion {
        pub question: String,
        pub conversation: Option<ConversationId>,
    }

    /// A document that a question names.
    pub struct NamedDocument {
        pub id: DocumentId,
        pub name: String,
    }

    /// The span of a passage that backs a sentence. Carrel computes it; the model does not.
    #[derive(sqlx::FromRow)]
    pub struct Citation {
        pub number: u32,
        pub document_id: DocumentId,
        pub name: String,
        pub page: Option<u32>,
        /// Such as `cl. 11.3 Assignment`.
        #[serde(default)]
        pub place: Option<String>,
        pub quote: String,
        pub standing: Standing,
        /// It came with an imported or moved conversation. Its document is not here, so only the quote can be shown.
        #[sqlx(default)]
        pub imported: bool,
    }

    /// Stores a question and answers it, with `asked`, `summarising`, `reading`, `evidence` and `answer` progress.
    #[derive(Default)]
    pub struct Ask {
        pub question: String,
        /// By default, a new conversation.
        pub conversation: Option<ConversationId>,
        /// An earlier question, of which this is an edit. It starts a branch beside that one.
        pub replaces: Option<MessageId>,
        /// Has the model read the whole of this document or attachment, piece by piece, instead of a few passages.
        pub read_all: Option<DocumentId>,
        /// Its scope, in place of the one that `understand_question` gives. An empty list is all documents.
        pub documents: Option<Vec<DocumentId>>,
        /// The words that it is about. Their document is its scope.
        #[serde(default)]
        pub selection: Option<Excerpt>,
    }

    /// Answers a question again, on a branch beside its other answers, with the progress of `ask`.
    pub struct RetryAnswer {
        pub conversation: ConversationId,
        /// The question, or one of its answers. By default, the last question.
        pub message: Option<MessageId>,
    }

    /// An answer, as it was stored.
    pub struct Answer {
        pub conversation_id: ConversationId,
        /// The same as a `grounding` of `grounded`.
        pub grounded: bool,
        #[serde(flatten)]
        pub message: Message,
    }

    /// Runs the jobs that a conversation's questions have caused: its title, its summary and proposed memories. A
    /// window's session runs them in the background.
    pub struct FinishTurn {
        pub conversation: ConversationId,
    }

    /// Gives `answer` progress for the answer that this session is writing, and returns when it has ended.
    pub struct FollowAnswer {
        pub conversation: ConversationId,
    }

    /// Stops the answer that this session is writing. What it has so far is kept; with nothing, `ask` fails
    /// with `cancelled`.
    pub struct StopAnswer {
        pub conversation: ConversationId,
    }

    /// Reads the page around a citation.
    pub struct OpenCitation {
        pub conversation: ConversationId,
        pub message: MessageId,
        pub number: u32,
    }

    /// Draws the cited page of a PDF, in the revision that was quoted.
    pub struct DrawCitation {
        pub conversation: ConversationId,
        pub message: MessageId,
        pub number: u32,
        /// In pixels, from 200 to 2,400.
        pub width: u32,
    }

    /// Changes what is given.
    pub struct UpdateConversation {
        pub conversation: ConversationId,
        /// No automatic title replaces it.
        pub title: Option<String>,
        pub pinned: Option<bool>,
        /// Asking in it takes it out of the archive again.
        pub archived: Option<bool>,
        /// A document that is not among them reaches no later prompt, through earlier answers either.
        pub sources: Option<Sources>,
    }

    /// Erases a conversation for good, with its attachments.
    pub struct DeleteConversation {
        pub conversation: ConversationId,
    }
}

impl Message {
    /// What a reader must know of this message besides its text, in English.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        let standing = match self.standing {
            Standing::Current => None,
            Standing::Changed => Some("A source has changed since this answer."),
            Standing::Removed => Some("A source of this answer has been removed."),
            Standing::Withheld => Some("This answer is not available to you."),
            Standing::Erased => Some("This answer was erased with one of its sources."),
        };
        let grounding = match self.grounding {
            Some(Grounding::Unrelated) => Some("The documents that you can read do not seem to bear on this question."),
            Some(Grounding::Unbacked) => Some("This answer does not keep to the passages that were found. Check it."),
            Some(Grounding::Unsure) => Some("These are the closest passages, and they may not answer the question."),
            Some(Grounding::NotFound) if self.searched.is_empty() => {
                Some("Not found: no document that you can read has that name.")
            }
            Some(Grounding::Grounded) if !self.unverified.is_empty() => {
                Some("Part of this answer is unverified: no passage backs it.")
            }
            _ => None,
        };
        let ending =
            matches!(self.ending, Some(Ending::Stopped | Ending::Length)).then_some("This answer was cut short.");
        let left_out =
            self.left_out.then_some("Not everything that bears on this question fitted into the model's context.");
        let missing =
            self.searched.iter().filter(|one| one.found == Some(false)).map(|one| match &one.unread_pages[..] {
                [] => format!("Not found in {}.", one.name),
                pages => format!(
                    "Not found in {}, of which these pages were not read: {}.",
                    one.name,
                    Vec::from_iter(pages.iter().map(u32::to_string)).join(", ")
                ),
            });
        let units: Vec<u16> = if self.unverified.is_empty() { Vec::new() } else { self.text.encode_utf16().collect() };
        let doubts = self.unverified.iter().map(move |span| {
            let sentence =
                String::from_utf16_lossy(units.get(span.start as usize..span.end as usize).unwrap_or_default());
            match self.corrections.iter().find(|one| one.span == *span) {
                Some(Correction { citation, .. }) => format!("Source {citation} contradicts: “{sentence}”"),
                None => format!("No passage backs: “{sentence}”"),
            }
        });
        [standing, grounding, ending, left_out].into_iter().flatten().map(String::from).chain(missing).chain(doubts)
    }
}
