//! One log that is being followed, and which of its findings are new.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::PathBuf;

use super::bookmark::Bookmark;
use crate::cli::{Failure, files};
use crate::diagnostic::Diagnostic;
use crate::log::{GrowingLog, LogError};
use crate::replay::{ErrorCode, Labels, MatchVerdict, Session, Settings};

pub struct Tail<'a> {
    pub path: PathBuf,
    pub bookmark: Bookmark,
    /// `None` while the file is empty.
    log: Option<GrowingLog>,
    session: Session<'a>,
    news: News<'a>,
    was_growing: bool,
}

#[derive(PartialEq)]
pub enum Look {
    Grew,
    Unchanged,
    /// The file was emptied, or another has taken its name.
    Replaced,
}

struct News<'a> {
    log_name: String,
    names: [&'a str; 2],
    /// The number of the running match, and what has been told of it.
    told_of_match: (u64, BTreeSet<String>),
    told_of_log: BTreeSet<String>,
    untold: Vec<Diagnostic>,
    /// Matches that were over before the following began are not told.
    is_catching_up: bool,
    skipped_matches: u64,
}

/// One piece of code can fail on two lines of a file.
fn key(diagnostic: &Diagnostic) -> String {
    let is_error = diagnostic.code == ErrorCode::ScriptError.to_string();
    format!("{}:{}", diagnostic.id, if is_error { diagnostic.location.line } else { 0 })
}

impl News<'_> {
    fn take_match(&mut self, verdict: &MatchVerdict) {
        let (number, told) = &mut self.told_of_match;
        if std::mem::replace(number, verdict.number) != verdict.number {
            told.clear();
        }
        let diagnostics = verdict.diagnostics(Labels { log: &self.log_name, names: self.names });
        self.untold.extend(diagnostics.into_iter().filter(|diagnostic| told.insert(key(diagnostic))));
    }

    fn take_ended_match(&mut self, verdict: &MatchVerdict) {
        if self.is_catching_up { self.skipped_matches += 1 } else { self.take_match(verdict) }
    }

    fn take_session(&mut self, session: &Session<'_>) {
        let log = session.log_so_far();
        let labels = Labels { log: &self.log_name, names: self.names };
        let mut outside = log.diagnostics(labels);
        outside.retain(|diagnostic| self.told_of_log.insert(key(diagnostic)));
        self.untold.extend(if self.is_catching_up { log.last_load_failures().diagnostics(labels) } else { outside });
        if let Some(verdict) = session.match_so_far() {
            self.take_match(&verdict);
        }
    }
}

impl<'a> Tail<'a> {
    pub fn new(path: PathBuf, settings: Settings<'a>, is_catching_up: bool) -> Tail<'a> {
        let news = News {
            log_name: files::label(&path),
            names: [settings.reference.name(), settings.variant.name()],
            told_of_match: Default::default(),
            told_of_log: BTreeSet::new(),
            untold: Vec::new(),
            is_catching_up,
            skipped_matches: 0,
        };
        Tail {
            path,
            bookmark: Bookmark::default(),
            log: None,
            session: Session::new(settings, 0),
            news,
            was_growing: false,
        }
    }

    /// Reads all that the file has gained.
    pub fn look(&mut self) -> Result<Look, Failure> {
        let mut look = Look::Unchanged;
        loop {
            let (gained, is_replaced) = match self.bookmark.read_on(&self.path) {
                Ok(Some(bytes)) => (Some(bytes), false),
                Ok(None) => (self.bookmark.read_on_renamed(&self.path), true),
                Err(error) if error.kind() == ErrorKind::NotFound => (self.bookmark.read_on_renamed(&self.path), false),
                // A backup or a virus scanner can hold the file for a moment.
                Err(_) => (None, false),
            };
            match gained.filter(|bytes| !bytes.is_empty()) {
                Some(bytes) => self.log.get_or_insert_with(|| GrowingLog::new(&bytes)).append(&bytes),
                None if is_replaced => return self.end().map(|()| Look::Replaced),
                None => break,
            }
            self.play()?;
            look = Look::Grew;
        }
        self.settle(look == Look::Grew)?;
        Ok(look)
    }

    fn settle(&mut self, is_growing: bool) -> Result<(), Failure> {
        let was_growing = std::mem::replace(&mut self.was_growing, is_growing);
        if let Some(log) = self.log.as_mut().filter(|_| was_growing && !is_growing) {
            log.pause();
            self.play()?;
        }
        if is_growing || was_growing {
            self.news.take_session(&self.session);
        }
        self.news.is_catching_up = false;
        Ok(())
    }

    fn end(&mut self) -> Result<(), Failure> {
        if let Some(log) = &mut self.log {
            log.end();
        }
        self.play()?;
        self.session.end_match(&mut |verdict| self.news.take_ended_match(&verdict));
        self.news.take_session(&self.session);
        Ok(())
    }

    fn play(&mut self) -> Result<(), Failure> {
        let Some(log) = &mut self.log else { return Ok(()) };
        let failed = |error: LogError| Failure::in_file(self.path.display(), error);
        while let Some(record) = log.next_record().map_err(failed)? {
            self.session.take(&record, &mut |verdict| self.news.take_ended_match(&verdict)).map_err(failed)?;
        }
        Ok(())
    }

    pub fn take_news(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.news.untold)
    }

    pub fn skipped_matches(&self) -> u64 {
        self.news.skipped_matches
    }
}
