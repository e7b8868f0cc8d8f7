//! From a syntax tree to operations.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use smol_str::SmolStr;
use std::ops::Range;
use std::sync::Arc;

use super::{Block, BlockId, CommandId, Compiled, Op};
use crate::sqf::Assumptions;
use crate::sqf::signatures::Arity;
use crate::sqf::syntax::{self, Expr, ExprKind, Link, Source, Statement, SyntaxError};

/// These pass their left operand on without looking at it.
const TAKE_NIL: [&str; 3] = ["call", "spawn", "execVM"];

pub fn compile(source: Arc<Source>, grammar: Assumptions) -> Compiled {
    let (statements, error) = syntax::parse(&source, grammar);
    compile_script(source, &statements, error)
}

/// Statements that were cut out of the source, as a script of their own.
pub fn compile_statements(source: Arc<Source>, statements: &[Statement]) -> Compiled {
    compile_script(source, statements, None)
}

/// A stub for a function: it tells the host that it was called, and does nothing else.
pub fn recorded_call(function: &str) -> Compiled {
    let mut compiler = Compiler::default();
    let id = compiler.reserve_block();
    let mut line = Line::default();
    line.push(Op::RecordCall(compiler.text(&function.into())), 0);
    line.end_statement();
    compiler.store_block(id, line, 0..0);
    compiler.finish(Arc::new(Source::plain("(stand-in)", "")), None)
}

fn compile_script(source: Arc<Source>, statements: &[Statement], error: Option<SyntaxError>) -> Compiled {
    let mut compiler = Compiler::default();
    let id = compiler.reserve_block();
    let mut line = Line::default();
    if error.is_some() {
        line.push(Op::SyntaxError, 0);
    }
    compiler.statements(&mut line, statements);
    compiler.store_block(id, line, 0..source.text.len() as u32);
    compiler.finish(source, error)
}

/// The operations of the block that is being compiled.
#[derive(Default)]
struct Line {
    ops: Vec<Op>,
    offsets: Vec<u32>,
    statement_ends: Vec<u32>,
}

impl Line {
    fn push(&mut self, op: Op, offset: u32) {
        self.ops.push(op);
        self.offsets.push(offset);
    }

    fn end_statement(&mut self) {
        self.statement_ends.push(self.ops.len() as u32);
    }
}

#[derive(Default)]
struct Compiler {
    ops: Vec<Op>,
    offsets: Vec<u32>,
    blocks: Vec<Block>,
    names: IndexSet<SmolStr, FixedState>,
    texts: IndexSet<SmolStr, FixedState>,
    name_lists: Vec<Box<[u32]>>,
}

impl Compiler {
    fn finish(mut self, source: Arc<Source>, error: Option<SyntaxError>) -> Compiled {
        self.ops.shrink_to_fit();
        self.offsets.shrink_to_fit();
        Compiled {
            source,
            error,
            ops: self.ops,
            offsets: self.offsets,
            blocks: self.blocks,
            names: self.names.into_iter().collect(),
            texts: self.texts.into_iter().collect(),
            name_lists: self.name_lists,
        }
    }

    fn name(&mut self, name: &SmolStr) -> u32 {
        self.names.insert_full(name.clone()).0 as u32
    }

    fn text(&mut self, text: &SmolStr) -> u32 {
        self.texts.insert_full(text.clone()).0 as u32
    }

    fn reserve_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    fn store_block(&mut self, id: BlockId, mut line: Line, span: Range<u32>) {
        let start = self.ops.len() as u32;
        let ops = start..start + line.ops.len() as u32;
        let statement_ends = line.statement_ends.iter().map(|end| start + end).collect();
        line.push(Op::End, span.end);
        self.ops.append(&mut line.ops);
        self.offsets.append(&mut line.offsets);
        self.blocks[id.index()] = Block { span, ops, statement_ends };
    }

    /// `code` must be a block.
    fn fill_block(&mut self, id: BlockId, code: &Expr) {
        let ExprKind::Code(statements, end) = &code.kind else { return };
        let mut line = Line::default();
        self.statements(&mut line, statements);
        self.store_block(id, line, code.at + 1..*end);
    }

    fn block(&mut self, code: &Expr) -> BlockId {
        let id = self.reserve_block();
        self.fill_block(id, code);
        id
    }

    fn statements(&mut self, line: &mut Line, statements: &[Statement]) {
        for (index, statement) in statements.iter().enumerate() {
            self.expression(line, &statement.value);
            let is_last = index + 1 == statements.len();
            match &statement.target {
                Some(name) if statement.is_private => line.push(Op::SetOwnLocal(self.name(name)), statement.at),
                Some(name) if name.starts_with('_') => line.push(Op::SetLocal(self.name(name)), statement.at),
                Some(name) => line.push(Op::SetGlobal(self.name(name)), statement.at),
                None if is_last => {}
                None => line.push(Op::Pop, statement.at),
            }
            line.end_statement();
        }
    }

    fn expression(&mut self, line: &mut Line, expr: &Expr) {
        let op = match &expr.kind {
            ExprKind::Number(number) => Op::Number(*number),
            ExprKind::Text(text) => Op::Text(self.text(text)),
            ExprKind::Code(..) => Op::Code(self.block(expr)),
            ExprKind::Variable(name) if name.starts_with('_') => Op::Local(self.name(name)),
            ExprKind::Variable(name) => Op::Global(self.name(name)),
            ExprKind::Array(items) => {
                for item in items {
                    self.expression(line, item);
                }
                Op::Array(items.len() as u32)
            }
            ExprKind::Nular(name) => Op::Nular(command(name, Arity::Nular)),
            ExprKind::Unary(name, operand) => self.private(expr).unwrap_or_else(|| {
                self.expression(line, operand);
                let id = command(name, Arity::Unary);
                if matches!(id.name(), "!" | "not") { Op::Not(id) } else { Op::Unary(id) }
            }),
            ExprKind::Chain(first, links) => return self.chain(line, first, links),
        };
        line.push(op, expr.at);
    }

    fn private(&mut self, expr: &Expr) -> Option<Op> {
        let operand = expr.operand_of("private")?;
        let items = if let ExprKind::Array(items) = &operand.kind { items } else { std::slice::from_ref(operand) };
        let name = |item: &Expr| match &item.kind {
            ExprKind::Text(name) if name.starts_with('_') => Some(self.name(name)),
            _ => None,
        };
        let names = items.iter().map(name).collect::<Option<_>>()?;
        self.name_lists.push(names);
        Some(Op::Private(self.name_lists.len() as u32 - 1))
    }

    fn chain(&mut self, line: &mut Line, first: &Expr, links: &[Link]) {
        let rest = if self.branch(line, first, &links[0]) {
            &links[1..]
        } else {
            self.expression(line, first);
            links
        };
        for link in rest {
            let op = self.link(line, link);
            line.push(op, link.at);
        }
    }

    fn link(&mut self, line: &mut Line, link: &Link) -> Op {
        let is_any = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(&link.command));
        let id = command(&link.command, Arity::Binary);
        match &link.right.kind {
            ExprKind::Code(..) if is_any(&["&&", "and"]) => return Op::And(self.block(&link.right)),
            ExprKind::Code(..) if is_any(&["||", "or"]) => return Op::Or(self.block(&link.right)),
            ExprKind::Array(pair) if pair.len() == 2 && !is_any(&TAKE_NIL) => {
                self.expression(line, &pair[0]);
                self.expression(line, &pair[1]);
                return Op::BinaryOnPair(id);
            }
            _ => self.expression(line, &link.right),
        }
        match link.command.parse() {
            Ok(arithmetic) => Op::Arithmetic(arithmetic, id),
            Err(_) if id.name() == "select" => Op::Select(id),
            Err(_) if is_any(&TAKE_NIL) => Op::BinaryOnAny(id),
            Err(_) => Op::Binary(id),
        }
    }

    /// Compiles `if … then {…} else {…}` or `if … exitWith {…}` to one operation. Says whether it was that.
    fn branch(&mut self, line: &mut Line, first: &Expr, link: &Link) -> bool {
        let Some(condition) = first.operand_of("if") else { return false };
        let is_then = link.command.eq_ignore_ascii_case("then");
        if is_block(&link.right) && (is_then || link.command.eq_ignore_ascii_case("exitWith")) {
            self.expression(line, condition);
            let block = self.block(&link.right);
            if is_then {
                line.push(Op::If(block), first.at)
            } else {
                line.push(Op::ExitWith(block), link.at)
            }
            return true;
        }
        let Some([then, otherwise]) = both_branches(&link.right).filter(|_| is_then) else { return false };
        self.expression(line, condition);
        let then_id = self.reserve_block();
        let otherwise_id = self.reserve_block();
        self.fill_block(then_id, then);
        self.fill_block(otherwise_id, otherwise);
        line.push(Op::IfElse(then_id), first.at);
        true
    }
}

fn command(name: &str, arity: Arity) -> CommandId {
    CommandId::of(name, arity).expect("the parser takes its commands from the same table")
}

fn is_block(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Code(..))
}

/// The blocks of `{…} else {…}`.
fn both_branches(expr: &Expr) -> Option<[&Expr; 2]> {
    let ExprKind::Chain(then, links) = &expr.kind else { return None };
    let [link] = &links[..] else { return None };
    let is_plain = link.command.eq_ignore_ascii_case("else") && is_block(then) && is_block(&link.right);
    is_plain.then_some([then, &link.right])
}
