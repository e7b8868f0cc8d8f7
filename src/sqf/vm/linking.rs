//! Makes shared, compiled code runnable on this thread: its names become symbols, and its strings values.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexMap;
use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::fused::Fused;
use super::{Fault, FaultCode, Halt, Spot, Symbol, Text, Vm};
use crate::sqf::bytecode::{self, BlockId, Compiled, Op};
use crate::sqf::syntax::{Place, Source};

/// Scripts build code with `format`, so there is no end to the different strings.
const STRINGS_CACHED_MAX: usize = 4_096;
const CACHED_STRING_BYTES_MAX: usize = 4_096;

pub struct Module {
    pub compiled: Arc<Compiled>,
    symbols: Box<[Symbol]>,
    pub(super) texts: Box<[Rc<Text>]>,
    /// The spot of the source's first byte, or 0 for a string.
    origin: u32,
    pub(super) blocks: Box<[LinkedBlock]>,
    /// Made when the module first runs without a trace.
    pub(super) fused: OnceCell<Fused>,
    /// Whether a script has begun at its first line.
    pub was_started: Cell<bool>,
    /// The run in which its syntax error was last logged.
    reported_in: Cell<u64>,
}

pub(super) struct LinkedBlock {
    /// Its first operation, and the number of them.
    pub start: u32,
    length: u32,
    /// The most operations that any run has begun. In a straight line, that is its coverage.
    pub begun: Cell<u32>,
    /// For the block of a `then`, whether its condition has been false.
    pub was_skipped: Cell<bool>,
}

/// A block that can be run.
#[derive(Clone)]
pub struct Code {
    pub module: Rc<Module>,
    pub block: BlockId,
}

/// One operation of a script. It is cheap to keep, where a [`Place`] is not.
#[derive(Clone)]
pub struct Site {
    pub(super) module: Rc<Module>,
    pub(super) op: u32,
}

#[derive(Default)]
pub(super) struct Linked {
    /// By the address of the compiled code, which the module keeps alive.
    pub modules: IndexMap<*const Compiled, Rc<Module>, FixedState>,
    strings: HashMap<Box<str>, Rc<Module>>,
    /// The text of each file, by its path as a script spelt it.
    files: HashMap<Box<str>, Rc<Text>>,
    /// The spot of each source's first byte. The source is held so that its address stays its own.
    origins: HashMap<*const Source, (u32, Arc<Source>)>,
    spots_used: u32,
    runs_begun: u64,
}

impl Linked {
    pub fn begin_run(&mut self) {
        self.runs_begun += 1;
    }
}

impl LinkedBlock {
    fn new(ops: &Range<u32>) -> LinkedBlock {
        LinkedBlock {
            start: ops.start,
            length: ops.end - ops.start,
            begun: Cell::new(0),
            was_skipped: Cell::new(false),
        }
    }

    /// What it costs to enter.
    #[inline(always)]
    pub fn fuel(&self) -> usize {
        self.length as usize + 1
    }

    /// Notes that it has run up to that operation, and gives the number of operations.
    #[inline(always)]
    pub fn note_progress(&self, next: u32) -> u64 {
        let count = next - self.start;
        self.begun.set(self.begun.get().max(count));
        count.into()
    }
}

impl Module {
    #[inline(always)]
    pub(super) fn block(&self, id: BlockId) -> &LinkedBlock {
        &self.blocks[id.index()]
    }

    #[inline(always)]
    pub(super) fn symbol(&self, name: u32) -> Symbol {
        self.symbols[name as usize]
    }

    pub(super) fn spot(&self, op: u32) -> Spot {
        if self.origin == 0 { Spot(0) } else { Spot(self.origin.saturating_add(self.compiled.offsets[op as usize])) }
    }

    #[inline(always)]
    pub(super) fn note_skipped(&self, then: BlockId) {
        self.block(then).was_skipped.set(true);
    }

    /// For each block, the most operations that any run has begun.
    pub fn progress(&self) -> Box<[u32]> {
        self.blocks.iter().map(|block| block.begun.get()).collect()
    }
}

impl Code {
    fn whole(module: Rc<Module>) -> Code {
        Code { module, block: BlockId::WHOLE_SCRIPT }
    }

    pub fn text(&self) -> &str {
        self.module.compiled.text(self.block)
    }

    /// Where it begins.
    pub fn site(&self) -> Site {
        Site { module: self.module.clone(), op: self.module.compiled.block(self.block).ops.start }
    }
}

impl Site {
    fn offset(&self) -> u32 {
        self.module.compiled.offsets[self.op as usize]
    }

    pub fn place(&self) -> Place {
        self.module.compiled.source.place(self.offset())
    }

    /// Whether it is in a file, and not in code compiled from a string.
    pub fn is_in_file(&self) -> bool {
        self.module.origin != 0
    }

    /// Tells sites in files apart, on this thread.
    pub fn spot(&self) -> Spot {
        self.module.spot(self.op)
    }

    /// The script's own file, though the site may be in one that it includes.
    pub fn file(&self) -> &str {
        self.module.compiled.source.file_and_line(0).0
    }

    /// The text of its statement, as far as the nearest braces. Edits elsewhere leave it as it is.
    pub fn statement(&self) -> &str {
        &self.module.compiled.source.text[self.statement_span()]
    }

    /// The script's text up to its statement.
    pub fn text_before_statement(&self) -> &str {
        &self.module.compiled.source.text[..self.statement_span().start]
    }

    fn statement_span(&self) -> std::ops::Range<usize> {
        const ENDS: [char; 3] = [';', '{', '}'];
        let text = &self.module.compiled.source.text;
        let offset = text.floor_char_boundary(self.offset() as usize);
        let start = text[..offset].rfind(ENDS).map_or(0, |end| end + 1);
        start..text[offset..].find(ENDS).map_or(text.len(), |end| offset + end)
    }

    /// The operations from this one to the end of its block.
    fn rest_of_block(&self) -> impl Iterator<Item = Op> {
        self.module.compiled.ops[self.op as usize..].iter().copied().take_while(|op| !matches!(op, Op::End))
    }

    /// The global that its statement assigns to.
    pub fn assigned_global(&self) -> Option<Symbol> {
        match self
            .rest_of_block()
            .find(|op| matches!(op, Op::Pop | Op::SetLocal(_) | Op::SetOwnLocal(_) | Op::SetGlobal(_)))
        {
            Some(Op::SetGlobal(name)) => Some(self.module.symbol(name)),
            _ => None,
        }
    }
}

impl Vm {
    fn new_module(&mut self, compiled: Arc<Compiled>, origin: u32) -> Rc<Module> {
        Rc::new(Module {
            symbols: compiled.names.iter().map(|name| self.symbols.of(name)).collect(),
            texts: compiled.texts.iter().map(|text| Text::new(text.as_str())).collect(),
            origin,
            blocks: compiled.blocks.iter().map(|block| LinkedBlock::new(&block.ops)).collect(),
            fused: OnceCell::new(),
            was_started: Cell::new(false),
            reported_in: Cell::new(u64::MAX),
            compiled,
        })
    }

    /// Code that lasts as long as the VM. Its lines are traced and covered if its source is a file.
    pub fn link(&mut self, compiled: &Arc<Compiled>) -> Code {
        if let Some(module) = self.linked.modules.get(&Arc::as_ptr(compiled)) {
            return Code::whole(module.clone());
        }
        let is_file = !compiled.source.file_and_line(0).0.starts_with('(');
        let origin = if is_file { self.origin(&compiled.source).0 } else { 0 };
        let module = self.new_module(compiled.clone(), origin);
        self.linked.modules.insert(Arc::as_ptr(compiled), module.clone());
        Code::whole(module)
    }

    /// The spot of the source's first byte.
    pub fn origin(&mut self, source: &Arc<Source>) -> Spot {
        let linked = &mut self.linked;
        let (origin, _) = linked.origins.entry(Arc::as_ptr(source)).or_insert_with(|| {
            let origin = linked.spots_used.saturating_add(1);
            linked.spots_used = origin.saturating_add(source.text.len() as u32);
            (origin, source.clone())
        });
        Spot(*origin)
    }

    /// One more than the highest spot so far.
    pub fn spots(&self) -> u32 {
        self.linked.spots_used.saturating_add(1)
    }

    /// Every file and excerpt that has been linked.
    pub fn modules(&self) -> impl Iterator<Item = &Rc<Module>> {
        self.linked.modules.values().filter(|module| module.origin != 0)
    }

    /// `preprocessFile`. A file that is missing or fails gives no text, and an error in the log.
    pub fn preprocess_file(&mut self, path: &str) -> Result<Rc<Text>, Halt> {
        self.spend(100)?;
        if let Some(text) = self.linked.files.get(path) {
            return Ok(text.clone());
        }
        match self.program.file(path) {
            Some(Ok(file)) => {
                let text = Text::of_file(file);
                self.linked.files.insert(path.into(), text.clone());
                return Ok(text);
            }
            Some(Err(error)) => self.log_error(error.into()),
            None => self.log_error(
                Fault::error(FaultCode::MissingScript, format!("the script {path} does not exist")).about(path),
            ),
        }
        Ok(Text::new(""))
    }

    /// `compile`, which logs bad syntax at once.
    pub fn compile(&mut self, text: &Text) -> Result<Code, Halt> {
        let code = match &text.file {
            Some(file) => self.link(file.compiled()),
            None => {
                self.make_room(text.len() / 4)?;
                self.compile_string("(compiled string)", text)
            }
        };
        if code.module.compiled.error.is_some() {
            code.module.reported_in.set(u64::MAX);
            self.report_syntax_error_once(&code.module);
        }
        Ok(code)
    }

    pub fn compile_file(&mut self, path: &str) -> Result<Code, Halt> {
        let text = self.preprocess_file(path)?;
        self.compile(&text)
    }

    /// `label` stands for the file's name, and starts with a bracket.
    pub fn compile_string(&mut self, label: &str, text: &str) -> Code {
        if let Some(module) = self.linked.strings.get(text) {
            return Code::whole(module.clone());
        }
        let compiled = bytecode::compile(Arc::new(Source::plain(label, text)), self.program.grammar);
        let module = self.new_module(Arc::new(compiled), 0);
        if self.linked.strings.len() == STRINGS_CACHED_MAX {
            self.linked.strings.clear();
        }
        if text.len() < CACHED_STRING_BYTES_MAX {
            self.linked.strings.insert(text.into(), module.clone());
        }
        Code::whole(module)
    }

    /// Code that was compiled before this run began logs its error when it is first called.
    #[cold]
    pub(super) fn report_syntax_error_once(&mut self, module: &Module) {
        if module.reported_in.replace(self.linked.runs_begun) != self.linked.runs_begun
            && let Some(error) = &module.compiled.error
        {
            self.log_error(error.clone().into());
        }
    }
}
