//! Compiled code. A block is a straight line of operations: every branch is a block of its own.

use smol_str::SmolStr;
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::shortcuts::{Plain, Shortcut};
use super::variables::{Symbol, Symbols};
use super::{Fault, Value};
use crate::sqf::commands::{self, Binary, Nular, Unary};
use crate::sqf::syntax::{Expr, ExprKind, Link, Source, Statement, SyntaxError};

pub struct Block {
    pub source: Rc<Source>,
    pub span: Range<u32>,
    /// The spot of the source's first byte, or 0 for a string.
    pub(super) origin: u32,
    pub(super) ops: Vec<Op>,
    /// For each operation, its place in the source.
    pub(super) offsets: Vec<u32>,
    /// For each operation that starts a statement, the quick way through that, if it has one.
    pub(super) shortcuts: Vec<Option<Box<Shortcut>>>,
    /// For each statement, the index after its last operation.
    pub(super) statement_ends: Vec<u32>,
    /// The most operations that any run has begun. In a straight line, that is the block's coverage.
    pub(super) reached: Cell<u32>,
    pub(super) reached_at_start_up: Cell<u32>,
}

pub enum Op {
    Push(Value),
    Pop,
    Array(u32),
    Local(Symbol),
    Global(Symbol),
    SetLocal(Symbol),
    SetGlobal(Symbol),
    /// `private` with literal names.
    Private(Box<[Symbol]>),
    Nular(Nular),
    Unary(Unary),
    Binary(Binary),
    /// A binary command whose work on two numbers the machine does itself.
    Arithmetic(Arithmetic, Binary),
    /// `set` with a literal list of two, which need not be made.
    SetElement,
    /// A binary command that runs even with nil on its left.
    BinaryOnAny(Binary),
    /// `if`, `then` and perhaps `else`, with literal blocks.
    Branch(Box<Branch>),
    /// A command of the engine that we cannot run, and how many operands it takes.
    Unknown(Box<SmolStr>, u8),
    /// Records a call of the function of this name, in place of running it.
    Act(Box<SmolStr>),
    /// The file did not parse.
    Report(Box<Fault>),
}

#[derive(Clone, Copy, strum::EnumString)]
pub enum Arithmetic {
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

impl Arithmetic {
    /// `None` where the command has more to do.
    #[inline(always)]
    pub fn of(self, left: f32, right: f32) -> Option<Plain> {
        let is_natural = |number: f32| (1.0..2e9).contains(&number) && number as i32 as f32 == number;
        Some(match self {
            Arithmetic::Add => Plain::Number(left + right),
            Arithmetic::Subtract => Plain::Number(left - right),
            Arithmetic::Multiply => Plain::Number(left * right),
            Arithmetic::Divide if right != 0.0 => Plain::Number(left / right),
            Arithmetic::Remainder if is_natural(left) && is_natural(right) => {
                Plain::Number((left as i32 % right as i32) as f32)
            }
            Arithmetic::Divide | Arithmetic::Remainder => return None,
            Arithmetic::AtMost => Plain::Bool(left <= right),
            Arithmetic::AtLeast => Plain::Bool(left >= right),
            Arithmetic::Less => Plain::Bool(left < right),
            Arithmetic::Greater => Plain::Bool(left > right),
            Arithmetic::Equal => Plain::Bool(left == right),
            Arithmetic::Unequal => Plain::Bool(left != right),
        })
    }
}

pub struct Branch {
    pub then: Rc<Block>,
    pub otherwise: Option<Rc<Block>>,
    pub was_false: Cell<bool>,
}

impl Block {
    pub fn text(&self) -> &str {
        &self.source.text[self.span.start as usize..self.span.end as usize]
    }

    #[inline]
    pub(super) fn note_coverage(&self, begun: usize) {
        self.reached.set(self.reached.get().max(begun as u32));
    }

    /// The blocks that are written directly inside these operations.
    pub(super) fn children(ops: &[Op]) -> impl Iterator<Item = &Rc<Block>> {
        ops.iter()
            .flat_map(|op| match op {
                Op::Push(Value::Code(block)) => [Some(block), None],
                Op::Branch(branch) => [Some(&branch.then), branch.otherwise.as_ref()],
                _ => [None, None],
            })
            .flatten()
    }
}

pub struct Compiler<'a> {
    pub source: &'a Rc<Source>,
    pub origin: u32,
    pub symbols: &'a mut Symbols,
}

impl Compiler<'_> {
    /// A whole script, or statements cut out of one.
    pub fn script(&mut self, statements: &[Statement], error: Option<SyntaxError>) -> Rc<Block> {
        self.block(statements, 0..self.source.text.len() as u32, error)
    }

    /// A stand-in for a function that only acts.
    pub fn act(&mut self, name: &str) -> Rc<Block> {
        let (ops, offsets, statement_ends) = (vec![Op::Act(Box::new(name.into()))], vec![0], vec![1]);
        Rc::new(Block {
            source: self.source.clone(),
            span: 0..0,
            origin: 0,
            shortcuts: Vec::new(),
            ops,
            offsets,
            statement_ends,
            reached: 0.into(),
            reached_at_start_up: 0.into(),
        })
    }

    fn block(&mut self, statements: &[Statement], span: Range<u32>, error: Option<SyntaxError>) -> Rc<Block> {
        let (ops, offsets, statement_ends, reached, reached_at_start_up) = Default::default();
        let mut block = Block {
            source: self.source.clone(),
            span,
            origin: self.origin,
            shortcuts: Vec::new(),
            ops,
            offsets,
            statement_ends,
            reached,
            reached_at_start_up,
        };
        if let Some(error) = error {
            emit(&mut block, Op::Report(Box::new(error.into())), 0);
        }
        for (number, statement @ Statement { target, value, at, .. }) in (1..).zip(statements) {
            let start = block.ops.len();
            self.expression(&mut block, value);
            match target.as_ref().map(|name| (name.starts_with('_'), self.symbols.of(name))) {
                Some((true, symbol)) => emit(&mut block, Op::SetLocal(symbol), *at),
                Some((false, symbol)) => emit(&mut block, Op::SetGlobal(symbol), *at),
                None if number < statements.len() => emit(&mut block, Op::Pop, *at),
                None => {}
            }
            block.statement_ends.push(block.ops.len() as u32);
            if let Some(shortcut) = self.shortcut(statement, &block.ops, start) {
                block.shortcuts.resize_with(start, || None);
                block.shortcuts.push(Some(Box::new(shortcut)));
            }
        }
        Rc::new(block)
    }

    pub fn code(&mut self, expr: &Expr) -> Option<Rc<Block>> {
        let ExprKind::Code(statements, end) = &expr.kind else { return None };
        Some(self.block(statements, expr.at + 1..*end, None))
    }

    fn expression(&mut self, block: &mut Block, expr: &Expr) {
        let op = match &expr.kind {
            ExprKind::Number(number) => Op::Push(Value::Number(*number)),
            ExprKind::Text(text) => Op::Push(text.as_str().into()),
            ExprKind::Code(..) => Op::Push(self.code(expr).map_or(Value::Nil, Value::Code)),
            ExprKind::Variable(name) if name.starts_with('_') => Op::Local(self.symbols.of(name)),
            ExprKind::Variable(name) => Op::Global(self.symbols.of(name)),
            ExprKind::Array(items) => {
                items.iter().for_each(|item| self.expression(block, item));
                Op::Array(items.len() as u32)
            }
            ExprKind::Nular(name) => {
                commands::nular(name).map_or_else(|| Op::Unknown(Box::new(name.clone()), 0), Op::Nular)
            }
            ExprKind::Unary(name, operand) => self.private(expr).unwrap_or_else(|| {
                self.expression(block, operand);
                commands::unary(name).map_or_else(|| Op::Unknown(Box::new(name.clone()), 1), Op::Unary)
            }),
            ExprKind::Chain(first, links) => return self.chain(block, first, links),
        };
        emit(block, op, expr.at);
    }

    fn private(&mut self, expr: &Expr) -> Option<Op> {
        let operand = expr.operand_of("private")?;
        let names = if let ExprKind::Array(items) = &operand.kind { items } else { std::slice::from_ref(operand) };
        let symbol = |name: &Expr| match &name.kind {
            ExprKind::Text(name) if name.starts_with('_') => Some(self.symbols.of(name)),
            _ => None,
        };
        names.iter().map(symbol).collect::<Option<_>>().map(Op::Private)
    }

    fn chain(&mut self, block: &mut Block, first: &Expr, mut links: &[Link]) {
        match first.operand_of("if").and_then(|condition| Some((condition, self.branch(&links[0])?))) {
            Some((condition, branch)) => {
                self.expression(block, condition);
                emit(block, Op::Branch(Box::new(branch)), first.at);
                links = &links[1..];
            }
            None => self.expression(block, first),
        }
        for Link { command, at, right } in links {
            if let ExprKind::Array(pair) = &right.kind
                && pair.len() == 2
                && command.eq_ignore_ascii_case("set")
            {
                pair.iter().for_each(|item| self.expression(block, item));
                emit(block, Op::SetElement, *at);
                continue;
            }
            self.expression(block, right);
            let op = match commands::binary(command) {
                Some(run) if commands::takes_nil(command) => Op::BinaryOnAny(run),
                Some(run) => command.parse().map_or(Op::Binary(run), |arithmetic| Op::Arithmetic(arithmetic, run)),
                None => Op::Unknown(Box::new(command.clone()), 2),
            };
            emit(block, op, *at);
        }
    }

    fn branch(&mut self, link: &Link) -> Option<Branch> {
        let is_code = |expr: &Expr| matches!(expr.kind, ExprKind::Code(..));
        let (then, otherwise) = match &link.right.kind {
            _ if !link.command.eq_ignore_ascii_case("then") => return None,
            ExprKind::Chain(then, links) => match &links[..] {
                [only] if only.command.eq_ignore_ascii_case("else") && is_code(&only.right) => {
                    (&**then, Some(&only.right))
                }
                _ => return None,
            },
            _ => (&link.right, None),
        };
        Some(Branch {
            then: self.code(then)?,
            otherwise: otherwise.and_then(|block| self.code(block)),
            was_false: Cell::new(false),
        })
    }
}

fn emit(block: &mut Block, op: Op, at: u32) {
    block.ops.push(op);
    block.offsets.push(at);
}
