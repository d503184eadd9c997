//! The paths that the user has picked, dropped or typed. A request names them by a ticket, and never by a path.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use carrel_access::NewFile;
use carrel_words::words;

use crate::base::api::Ticket;
use crate::base::error::{Fault, Result};
use crate::base::locked;

const NO_TICKET: Fault = Fault::Invalid(words!(general.pick_again));

pub(crate) struct Files {
    /// The folder of workspaces.
    own: PathBuf,
    tickets: Mutex<HashMap<Ticket, Vec<PathBuf>>>,
    /// Those that the user has allowed to replace a file.
    replacing: Mutex<HashSet<Ticket>>,
}

impl Files {
    pub(super) fn new(own: PathBuf) -> Self {
        Self { own, tickets: Mutex::default(), replacing: Mutex::default() }
    }

    /// Lets one call use these paths.
    pub(crate) fn offer(&self, paths: Vec<PathBuf>) -> Ticket {
        let ticket = Ticket::random();
        locked(&self.tickets).insert(ticket, paths);
        ticket
    }

    pub(crate) fn offer_to_replace(&self, path: PathBuf) -> Ticket {
        let ticket = self.offer(vec![path]);
        locked(&self.replacing).insert(ticket);
        ticket
    }

    pub(crate) fn redeem(&self, ticket: Ticket) -> Result<Vec<PathBuf>> {
        locked(&self.tickets).remove(&ticket).ok_or(NO_TICKET)
    }

    pub(crate) fn redeem_one(&self, ticket: Ticket) -> Result<PathBuf> {
        only(self.redeem(ticket)?)
    }

    /// The paths of a ticket, which stays good.
    pub(crate) fn peek(&self, ticket: Ticket) -> Result<Vec<PathBuf>> {
        locked(&self.tickets).get(&ticket).cloned().ok_or(NO_TICKET)
    }

    pub(crate) fn peek_one(&self, ticket: Ticket) -> Result<PathBuf> {
        only(self.peek(ticket)?)
    }

    pub(super) fn forget(&self) {
        locked(&self.tickets).clear();
        locked(&self.replacing).clear();
    }

    /// Begins a file at a place that the user chose.
    pub(crate) fn create(&self, ticket: Ticket) -> Result<NewFile> {
        let may_replace = locked(&self.replacing).remove(&ticket);
        self.create_at(&self.redeem_one(ticket)?, may_replace)
    }

    /// Among the workspaces it could replace a key file, or be erased.
    pub(crate) fn create_at(&self, path: &Path, may_replace: bool) -> Result<NewFile> {
        let file = NewFile::create(path).map_err(Fault::Write)?;
        if self.own.canonicalize().is_ok_and(|own| file.path().starts_with(own)) {
            return Err(Fault::Invalid(words!(general.inside_home)));
        }
        match may_replace {
            true => Ok(file),
            false if file.path().exists() => Err(Fault::Invalid(words!(general.file_exists))),
            false => Ok(file.never_replacing()),
        }
    }
}

fn only(paths: Vec<PathBuf>) -> Result<PathBuf> {
    let [path] = paths.try_into().map_err(|_| Fault::Invalid(words!(general.pick_one_file)))?;
    Ok(path)
}
