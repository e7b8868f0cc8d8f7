//! Files and strings become code here, each only once.

use foldhash::HashMap;
use std::rc::Rc;

use super::code::Compiler;
use super::value::Text;
use super::{Block, Fault, Halt, Spot, Value, Vm};
use crate::sqf::syntax::{self, Expr, Files, Source, Statement, SyntaxError};
use crate::wasp::model::ErrorKind;

/// Scripts build code with `format`, so there is no end to the different strings.
const STRINGS_CACHED_MAX: usize = 4_096;

pub struct Library {
    files: Rc<dyn Files>,
    sources: HashMap<String, Result<Rc<Source>, SyntaxError>>,
    /// By the address of the source, which `sources` keeps alive.
    pub(super) scripts: HashMap<*const Source, Rc<Block>>,
    strings: HashMap<String, Rc<Block>>,
    /// Each file with the spot of its first byte, in rising order.
    origins: Vec<(u32, Rc<Source>)>,
    /// Parts of files that the host runs by themselves.
    pub(super) excerpts: Vec<Rc<Block>>,
}

impl Library {
    pub fn new(files: Rc<dyn Files>) -> Library {
        let (sources, scripts, strings, origins, excerpts) = Default::default();
        Library { files, sources, scripts, strings, origins, excerpts }
    }
}

impl Vm {
    /// `None` if there is no such file.
    pub fn source(&mut self, path: &str) -> Option<Result<Rc<Source>, SyntaxError>> {
        let key = path.trim_start_matches('\\').replace('/', "\\").to_lowercase();
        if !self.library.sources.contains_key(&key) {
            let (spelt, text) = self.library.files.read(&key)?;
            let source = syntax::preprocess(&*self.library.files, &spelt, &text).map(Rc::new);
            let origin = self.spots();
            self.library.origins.extend(source.iter().map(|source| (origin, source.clone())));
            self.library.sources.insert(key.clone(), source);
        }
        self.library.sources.get(&key).cloned()
    }

    /// One more than the highest spot so far.
    pub fn spots(&self) -> u32 {
        self.library.origins.last().map_or(1, |(origin, source)| origin.saturating_add(source.text.len() as u32 + 1))
    }

    /// The spot of the file's first byte.
    pub fn origin(&self, source: &Rc<Source>) -> Spot {
        Spot(self.library.origins.iter().rfind(|(_, known)| Rc::ptr_eq(known, source)).map_or(0, |(origin, _)| *origin))
    }

    /// `preprocessFile`. A file that is missing or fails gives no text, and an error in the log.
    pub fn preprocess_file(&mut self, path: &str) -> Result<Rc<Text>, Halt> {
        self.spend(100)?;
        match self.source(path) {
            Some(Ok(source)) => return Ok(Text::new("", Some(source))),
            Some(Err(error)) if self.is_starting_up => return Err(Box::new(error.into())),
            Some(Err(error)) => self.keep_error(error.into()),
            None if path.starts_with('\\') || path.to_lowercase().starts_with("ca\\") => {
                return Err(Fault::unknown(format!("{path} is a file of the game, not of the mission")));
            }
            None => self.log_error(ErrorKind::Parse, format!("the script {path} does not exist")),
        }
        Ok(Text::new("", None))
    }

    /// A file that does not parse reports that each time it is called, and does nothing else.
    pub fn compile(&mut self, text: &Text) -> Result<Rc<Block>, Halt> {
        if let Some(source) = &text.source {
            if let Some(block) = self.library.scripts.get(&Rc::as_ptr(source)) {
                return Ok(block.clone());
            }
            let block = self.compile_source(source);
            self.library.scripts.insert(Rc::as_ptr(source), block.clone());
            return Ok(block);
        }
        self.make_room(text.len() * 4)?;
        Ok(self.compile_string("(compiled string)", text))
    }

    pub fn compile_string(&mut self, name: &str, text: &str) -> Rc<Block> {
        if let Some(block) = self.library.strings.get(text) {
            return block.clone();
        }
        let block = self.compile_source(&Rc::new(Source::plain(name, text)));
        if self.library.strings.len() < STRINGS_CACHED_MAX && text.len() < 4_096 {
            self.library.strings.insert(text.into(), block.clone());
        }
        block
    }

    pub fn compile_file(&mut self, path: &str) -> Result<Rc<Block>, Halt> {
        let text = self.preprocess_file(path)?;
        self.compile(&text)
    }

    pub fn compile_source(&mut self, source: &Rc<Source>) -> Rc<Block> {
        let (statements, error) = syntax::parse(source, self.engine);
        Compiler { source, origin: self.origin(source).0, symbols: &mut self.symbols }.script(&statements, error)
    }

    /// Nil unless the expression is a block.
    pub fn compile_code(&mut self, source: &Rc<Source>, code: &Expr) -> Value {
        let mut compiler = Compiler { source, origin: self.origin(source).0, symbols: &mut self.symbols };
        compiler.code(code).map_or(Value::Nil, Value::Code)
    }

    /// Code that records its call as an act, and does nothing else.
    pub fn compile_act(&mut self, name: &str) -> Rc<Block> {
        Compiler { source: &Rc::new(Source::plain("(stand-in)", "")), origin: 0, symbols: &mut self.symbols }.act(name)
    }

    pub fn compile_excerpt(&mut self, source: &Rc<Source>, statements: &[Statement]) -> Rc<Block> {
        let block =
            Compiler { source, origin: self.origin(source).0, symbols: &mut self.symbols }.script(statements, None);
        self.library.excerpts.push(block.clone());
        block
    }
}
