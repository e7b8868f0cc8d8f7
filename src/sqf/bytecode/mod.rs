//! Compiled scripts. They are immutable, so all machines and threads share them.

mod compile;
mod program;
mod tokens;

pub use compile::{compile, compile_statements, recorded_call};
pub use program::{Program, ScriptFile};
pub use tokens::{Role, Token};

use smol_str::SmolStr;
use std::ops::Range;
use std::sync::Arc;

use super::signatures::{self, Arity, Signature};
use super::syntax::{Source, SyntaxError};

/// One file or string. Each block is a straight line of operations, and every branch is a block of its own.
pub struct Compiled {
    pub source: Arc<Source>,
    /// Why the script does nothing, or loses a statement.
    pub error: Option<SyntaxError>,
    pub(super) ops: Vec<Op>,
    /// For each operation, its place in the source.
    pub(super) offsets: Vec<u32>,
    pub(super) blocks: Vec<Block>,
    /// The variables, as they are spelt here.
    pub(super) names: Vec<SmolStr>,
    pub(super) texts: Vec<SmolStr>,
    /// The names of each `private`.
    pub(super) name_lists: Vec<Box<[u32]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub(super) u32);

#[derive(Default)]
pub(super) struct Block {
    /// Its text, without the braces.
    pub span: Range<u32>,
    /// Its operations. [`Op::End`] follows them.
    pub ops: Range<u32>,
    /// For each statement, the index after its last operation.
    pub statement_ends: Box<[u32]>,
}

/// A command with a certain number of operands: the index of its first form among the signatures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CommandId(u16);

/// A `u32` is an index into the script's names, texts or lists of names.
#[derive(Clone, Copy)]
pub(super) enum Op {
    Number(f32),
    Text(u32),
    Code(BlockId),
    /// Makes an array of that many values.
    Array(u32),
    Pop,
    Local(u32),
    Global(u32),
    SetLocal(u32),
    SetGlobal(u32),
    /// `local _name = value`.
    SetOwnLocal(u32),
    /// `private` with literal names.
    Private(u32),
    Nular(CommandId),
    Unary(CommandId),
    Binary(CommandId),
    /// A binary command that runs even with nil on its left.
    BinaryOnAny(CommandId),
    /// A binary command with a literal list of two on its right. The commonest ones need no array for it.
    BinaryOnPair(CommandId),
    /// A binary command whose work on two numbers the VM does itself.
    Arithmetic(Arithmetic, CommandId),
    /// So too `select` on an array, and `!` on a Boolean.
    Select(CommandId),
    Not(CommandId),
    /// `if` and `then` with a literal block.
    If(BlockId),
    /// The block of `else` has the next id.
    IfElse(BlockId),
    ExitWith(BlockId),
    And(BlockId),
    Or(BlockId),
    /// Tells the host of a call of the function of this name.
    RecordCall(u32),
    /// The script did not parse.
    SyntaxError,
    End,
}

#[derive(Clone, Copy, strum::EnumString)]
pub(super) enum Arithmetic {
    #[strum(serialize = "+")]
    Add,
    #[strum(serialize = "-")]
    Subtract,
    #[strum(serialize = "*")]
    Multiply,
    #[strum(serialize = "/")]
    Divide,
    #[strum(serialize = "%", serialize = "mod")]
    Remainder,
    #[strum(serialize = "<=")]
    AtMost,
    #[strum(serialize = ">=")]
    AtLeast,
    #[strum(serialize = "!=")]
    Unequal,
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = "==")]
    Equal,
}

impl BlockId {
    pub const WHOLE_SCRIPT: BlockId = BlockId(0);

    pub(super) fn next(self) -> BlockId {
        BlockId(self.0 + 1)
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl CommandId {
    /// The name may be in any case.
    pub fn of(name: &str, arity: Arity) -> Option<CommandId> {
        let first = signatures::forms(name, arity).first()?;
        signatures::all().element_offset(first).map(|index| CommandId(index as u16))
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    pub fn name(self) -> &'static str {
        signatures::all()[self.index()].name
    }

    pub fn forms(self) -> &'static [Signature] {
        let first = &signatures::all()[self.index()];
        signatures::forms(first.name, first.arity)
    }
}

impl Op {
    /// How many values it takes from the stack.
    pub(super) fn operands(self) -> u32 {
        match self {
            Op::Array(count) => count,
            Op::BinaryOnPair(_) => 3,
            Op::Binary(_) | Op::BinaryOnAny(_) | Op::Arithmetic(..) | Op::Select(_) => 2,
            Op::Pop | Op::SetLocal(_) | Op::SetGlobal(_) | Op::SetOwnLocal(_) | Op::Unary(_) | Op::Not(_) => 1,
            Op::If(_) | Op::IfElse(_) | Op::ExitWith(_) | Op::And(_) | Op::Or(_) => 1,
            Op::Number(_) | Op::Text(_) | Op::Code(_) | Op::Local(_) | Op::Global(_) | Op::Nular(_) => 0,
            Op::Private(_) | Op::RecordCall(_) | Op::SyntaxError | Op::End => 0,
        }
    }

    /// Whether it leaves a value on the stack.
    pub(super) fn has_value(self) -> bool {
        !matches!(self, Op::Pop | Op::SetLocal(_) | Op::SetGlobal(_) | Op::SetOwnLocal(_) | Op::SyntaxError | Op::End)
    }

    /// The blocks that are written directly inside this operation.
    pub(super) fn blocks(self) -> impl Iterator<Item = BlockId> {
        let blocks = match self {
            Op::Code(block) | Op::If(block) | Op::ExitWith(block) | Op::And(block) | Op::Or(block) => {
                [Some(block), None]
            }
            Op::IfElse(then) => [Some(then), Some(then.next())],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }
}

impl Compiled {
    #[inline]
    pub(super) fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }

    pub fn span(&self, block: BlockId) -> Range<u32> {
        self.block(block).span.clone()
    }

    /// The block as it is written, without its braces.
    pub fn text(&self, block: BlockId) -> &str {
        let span = &self.block(block).span;
        &self.source.text[span.start as usize..span.end as usize]
    }

    /// The block whose opening brace is at that offset.
    pub fn block_at(&self, offset: u32) -> Option<BlockId> {
        let index = self.blocks.iter().skip(1).position(|block| block.span.start == offset + 1)?;
        Some(BlockId(index as u32 + 1))
    }
}

#[cfg(test)]
#[test]
fn an_operation_fits_one_word() {
    assert_eq!(size_of::<Op>(), 8);
}
