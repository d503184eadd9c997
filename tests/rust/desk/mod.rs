//! The desk: reviews, notes and chronologies, and reading, counting and comparing documents.

mod chronologies;
mod comparing;
mod keeping;
mod notes;
mod reading;
mod reviews;

use crate::support::*;

const NOTICE: &str = "How much notice is needed to terminate the agreement?";

fn contract(days: u32) -> String {
    format!(
        "1. Services\n\nThe Supplier shall clean the offices of the Customer on each working day.\n\n\
         2. Termination\n\nEither party may terminate this agreement by giving {days} days' written notice.\n\n\
         3. Governing law\n\nThis agreement is governed by the laws of Scotland.\n"
    )
}

/// An item goes to the Trash, and is erased, under this id.
fn as_conversation(item: DeskId) -> ConversationId {
    item.to_string().parse().unwrap()
}

fn mail(date: &str, body: &str) -> String {
    format!("From: Ana <ana@example.org>\r\nTo: ben@example.org\r\nSubject: Keys\r\nDate: {date}\r\n\r\n{body}\r\n")
}

/// Makes it as if the second page of every document had not been read.
async fn lose_a_page(owner: &Person) {
    owner.lab.tamper(owner.workspace, "UPDATE revisions SET unread_pages = '[2]', page_count = 2").await;
}
