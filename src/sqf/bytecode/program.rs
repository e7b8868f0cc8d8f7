//! A mission's scripts, each preprocessed and compiled once, when a machine first asks for it.

use foldhash::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Compiled, compile};
use crate::sqf::Assumptions;
use crate::sqf::syntax::{self, Files, Source, SyntaxError};

/// `None` if there is no such file.
type Loaded = Option<Result<Arc<ScriptFile>, SyntaxError>>;

pub struct Program {
    files: Box<dyn Files + Send + Sync>,
    /// The assumptions under which its files are parsed.
    pub grammar: Assumptions,
    /// The lock is held only to find the cell, so that threads preprocess different files side by side.
    loaded: Mutex<HashMap<String, Arc<OnceLock<Loaded>>>>,
}

/// A file that has been through the preprocessor.
pub struct ScriptFile {
    pub source: Arc<Source>,
    grammar: Assumptions,
    compiled: OnceLock<Arc<Compiled>>,
}

impl Program {
    pub fn new(files: impl Files + Send + Sync + 'static, assumptions: Assumptions) -> Arc<Program> {
        Arc::new(Program { files: Box::new(files), grammar: assumptions.of_syntax(), loaded: Mutex::default() })
    }

    /// `None` if there is no such file.
    pub fn file(&self, path: &str) -> Loaded {
        let key = path.trim_start_matches('\\').replace('/', "\\").to_lowercase();
        let cell = self.loaded.lock().unwrap_or_else(PoisonError::into_inner).entry(key.clone()).or_default().clone();
        cell.get_or_init(|| self.preprocess(&key)).clone()
    }

    pub fn files(&self) -> &dyn Files {
        &*self.files
    }

    /// The file as it is written.
    pub fn raw_text(&self, path: &str) -> Option<String> {
        self.files.read(path.trim_start_matches('\\')).map(|(_, text)| text)
    }

    fn preprocess(&self, path: &str) -> Loaded {
        let (spelt, text) = self.files.read(path)?;
        let source = syntax::preprocess(&*self.files, &spelt, &text);
        Some(source.map(|source| {
            Arc::new(ScriptFile { source: Arc::new(source), grammar: self.grammar, compiled: OnceLock::new() })
        }))
    }
}

impl ScriptFile {
    pub fn compiled(&self) -> &Arc<Compiled> {
        self.compiled.get_or_init(|| Arc::new(compile(self.source.clone(), self.grammar)))
    }
}
