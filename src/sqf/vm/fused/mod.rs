//! A quicker form of a script's operations, for runs that are not traced.
//!
//! An instruction stands for an operation together with the locals and constants that it is given. A branch that is
//! written as a literal block is entered without a frame, and gets one only when something needs it.
//!
//! An instruction either does exactly what its operations would, with the same fuel, counts and coverage, or it
//! declines before it has done anything. Its operations then run one by one. So all that is rare, such as nil, errors
//! and the end of a time slice, is handled in `execute` alone.

mod arithmetic;
mod branches;
mod run;
mod translate;

pub(super) use run::run;
pub(super) use translate::translate;

use std::rc::Rc;

use super::{Input, Symbol, Text};
use crate::sqf::bytecode::{Arithmetic, BlockId, CommandId};

const NO_ENTRY: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Fused {
    instructions: Vec<Instruction>,
    /// For each instruction, its first operation.
    first_ops: Vec<u32>,
    /// For each operation, the instruction that begins with it, or [`NO_ENTRY`].
    entries: Vec<u32>,
    /// For each operation, its block.
    blocks: Vec<BlockId>,
    /// For each block that can be entered without a frame, what its frame would hold.
    branches: Vec<Option<Branch>>,
    /// How deep such blocks nest.
    nesting: usize,
}

#[derive(Clone, Copy)]
struct Branch {
    outer: BlockId,
    /// The operation with which the outer block goes on.
    caller_next: u32,
    /// How many values the outer block has on the stack meanwhile.
    outer_values: u32,
    is_lazy: bool,
}

/// `next` is the operation after the instruction's last, and `skip` and `resume` are instructions.
#[repr(u8)]
enum Instruction {
    Push(Input),
    Global(Symbol),
    Code(BlockId),
    /// Its first elements are on the stack.
    Array {
        stacked: u32,
        rest: Box<[Input]>,
    },
    Pop,
    SetLocal {
        name: Symbol,
        next: u32,
        value: Input,
    },
    Private {
        next: u32,
        names: Box<[Symbol]>,
    },
    /// `isNil` with the name of a local.
    IsNil(Rc<Text>),
    Nular {
        command: CommandId,
        next: u32,
    },
    Unary {
        command: CommandId,
        next: u32,
        input: Input,
    },
    Binary {
        command: CommandId,
        next: u32,
        inputs: [Input; 2],
    },
    /// The left operand, then the elements of the literal list on the right.
    OnList {
        command: CommandId,
        next: u32,
        inputs: Box<[Input]>,
    },
    /// As `Binary`, unless both operands are numbers.
    Arithmetic {
        arithmetic: Arithmetic,
        command: CommandId,
        next: u32,
        inputs: [Input; 2],
    },
    /// As `Binary`, unless it names an element of an array by a whole number.
    Select {
        command: CommandId,
        next: u32,
        inputs: [Input; 2],
    },
    /// As `Unary`, for a `case` with a constant label. The next two instructions are its literal body and its `:`.
    Case {
        command: CommandId,
        next: u32,
        label: Input,
    },
    Not,
    /// The instructions of `then` follow it, and those of `else` are at `skip`.
    If {
        then: BlockId,
        fuel: u32,
        else_fuel: Option<u32>,
        skip: u32,
    },
    /// `&&` or `||`. The instructions of its block follow it.
    Lazy {
        deciding: bool,
        fuel: u32,
        skip: u32,
    },
    ExitWith,
    End(End),
    /// Always declines.
    Rare,
}

#[derive(Clone, Copy)]
struct End {
    block: BlockId,
    /// The index of its own operation.
    op: u32,
    /// The number of the block's other operations.
    length: u32,
    resume: u32,
    has_value: bool,
    is_lazy: bool,
}
