//! Turns a test's assertions and its calls of our functions into requests, so that a failure can show its values.

use std::collections::BTreeSet;

use super::request::Request;
use super::source_text::source_text;
use crate::mission::TestKind;
use crate::sqf::syntax::{Expr, ExprKind, Link, Source, Statement};

const COMPARISONS: [&str; 7] = ["==", "!=", "<", ">", "<=", ">=", "in"];
const CONNECTIVES: [&str; 4] = ["&&", "||", "and", "or"];
const NEGATIONS: [&str; 2] = ["!", "not"];

struct Rewriter<'a> {
    source: &'a Source,
    functions: BTreeSet<Request>,
    assertion_offsets: BTreeSet<u32>,
}

pub struct Rewritten {
    pub statements: Vec<Statement>,
    /// Those of ours that the script calls.
    pub functions: BTreeSet<Request>,
    pub assertion_offsets: BTreeSet<u32>,
}

pub fn script(source: &Source, mut statements: Vec<Statement>, kind: TestKind) -> Rewritten {
    // An invariant may be just its condition.
    if kind == TestKind::Invariant
        && let Some(last) = statements.last_mut()
        && last.target.is_none()
        && is_condition(&last.value)
        && !starts_with_assert(&last.value)
    {
        last.value = assert_of(last.value.clone(), last.value.at);
    }
    let mut rewriter = Rewriter { source, functions: BTreeSet::new(), assertion_offsets: BTreeSet::new() };
    let statements = rewriter.statements(statements);
    Rewritten { statements, functions: rewriter.functions, assertion_offsets: rewriter.assertion_offsets }
}

impl Rewriter<'_> {
    fn statements(&mut self, statements: Vec<Statement>) -> Vec<Statement> {
        let rewritten = |statement: Statement| Statement { value: self.expr(statement.value), ..statement };
        statements.into_iter().map(rewritten).collect()
    }

    fn expr(&mut self, expr: Expr) -> Expr {
        let at = expr.at;
        if starts_with_assert(&expr) {
            return self.assertion(without_assert(expr), at);
        }
        let kind = match expr.kind {
            ExprKind::Variable(name) => match Request::of_function(&name) {
                Some(request) => self.function(request, at, name.len()),
                None => ExprKind::Variable(name),
            },
            ExprKind::Array(items) => ExprKind::Array(items.into_iter().map(|item| self.expr(item)).collect()),
            ExprKind::Code(statements, end) => ExprKind::Code(self.statements(statements), end),
            ExprKind::Unary(command, operand) => ExprKind::Unary(command, Box::new(self.expr(*operand))),
            ExprKind::Chain(first, links) => {
                let first = Box::new(self.expr(*first));
                let links = links.into_iter().map(|link| Link { right: self.expr(link.right), ..link });
                ExprKind::Chain(first, links.collect())
            }
            kind @ (ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Nular(_)) => kind,
        };
        Expr { kind, at }
    }

    /// A block that makes the request, in the place of the function's name.
    fn function(&mut self, request: Request, at: u32, name_length: usize) -> ExprKind {
        self.functions.insert(request);
        let this = Expr { kind: ExprKind::Variable("_this".into()), at };
        let value = request_of(request, vec![this], at);
        ExprKind::Code(vec![Statement { target: None, is_private: false, value, at }], at + name_length as u32)
    }

    /// The operand is a condition, a block that gives one, or an array of a condition and a message.
    fn assertion(&mut self, operand: Expr, at: u32) -> Expr {
        self.assertion_offsets.insert(at);
        let mut operands: Vec<Expr> = match operand.kind {
            ExprKind::Array(items) if matches!(items.len(), 1 | 2) => {
                let mut items = items.into_iter();
                let condition = items.next().map(|condition| self.condition(condition, true));
                let message = items.next().map(|message| self.expr(message));
                condition.into_iter().chain(message).collect()
            }
            ExprKind::Code(..) => {
                let block = Box::new(self.block_of_condition(operand, true));
                vec![Expr { kind: ExprKind::Unary("call".into(), block), at }]
            }
            _ => vec![self.condition(operand, true)],
        };
        operands.insert(0, Expr { kind: ExprKind::Number(at as f32), at });
        request_of(Request::Assert, operands, at)
    }

    /// `wanted` is the value with which this part helps the assertion to hold.
    fn condition(&mut self, expr: Expr, wanted: bool) -> Expr {
        let at = expr.at;
        match expr.kind {
            ExprKind::Unary(command, operand) if is_one_of(&command, &NEGATIONS) => {
                Expr { kind: ExprKind::Unary(command, Box::new(self.condition(*operand, !wanted))), at }
            }
            ExprKind::Chain(first, links) if ends_with(&links, &CONNECTIVES) => self.connected(*first, links, wanted),
            ExprKind::Chain(first, mut links) if ends_with(&links, &COMPARISONS) => {
                let last = links.remove(links.len() - 1);
                self.comparison(chain(*first, links), last, wanted)
            }
            _ => {
                let code = self.code_of(&expr);
                request_of(Request::Flag, vec![flag(wanted, at), self.expr(expr), code], at)
            }
        }
    }

    fn connected(&mut self, first: Expr, mut links: Vec<Link>, wanted: bool) -> Expr {
        let last_other = links.iter().rposition(|link| !is_one_of(&link.command, &CONNECTIVES));
        let connectives = links.split_off(last_other.map_or(0, |index| index + 1));
        let head = self.condition(chain(first, links), wanted);
        let rewritten = |link: Link| match link.right.kind {
            ExprKind::Code(..) => Link { right: self.block_of_condition(link.right, wanted), ..link },
            _ => Link { right: self.condition(link.right, wanted), ..link },
        };
        chain(head, connectives.into_iter().map(rewritten).collect())
    }

    fn block_of_condition(&mut self, block: Expr, wanted: bool) -> Expr {
        let ExprKind::Code(mut statements, end) = block.kind else { return block };
        let last = statements.pop_if(|last| last.target.is_none() && !starts_with_assert(&last.value));
        let mut statements = self.statements(statements);
        statements.extend(last.map(|last| Statement { value: self.condition(last.value, wanted), ..last }));
        Expr { kind: ExprKind::Code(statements, end), at: block.at }
    }

    fn comparison(&mut self, left: Expr, link: Link, wanted: bool) -> Expr {
        let command = Expr { kind: ExprKind::Text(link.command), at: link.at };
        let left_code = self.code_of(&left);
        let right_code = self.code_of(&link.right);
        let left = self.expr(left);
        let right = self.expr(link.right);
        request_of(Request::Compare, vec![flag(wanted, link.at), command, left, right, left_code, right_code], link.at)
    }

    /// The expression's code, as a string.
    fn code_of(&self, expr: &Expr) -> Expr {
        Expr { kind: ExprKind::Text(source_text(self.source, expr).into()), at: expr.at }
    }
}

fn is_one_of(command: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(command))
}

fn ends_with(links: &[Link], commands: &[&str]) -> bool {
    links.last().is_some_and(|link| is_one_of(&link.command, commands))
}

fn is_condition(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Unary(command, _) => is_one_of(command, &NEGATIONS),
        ExprKind::Chain(_, links) => ends_with(links, &COMPARISONS) || ends_with(links, &CONNECTIVES),
        _ => false,
    }
}

/// The game would read `assert (a) && (b)` as `(assert a) && b`, which checks half of what was meant. So an
/// assertion takes all that follows it.
fn starts_with_assert(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Chain(first, _) => starts_with_assert(first),
        _ => expr.operand_of("assert").is_some(),
    }
}

fn without_assert(expr: Expr) -> Expr {
    match expr.kind {
        ExprKind::Chain(first, links) => chain(without_assert(*first), links),
        ExprKind::Unary(_, operand) => *operand,
        _ => expr,
    }
}

fn chain(first: Expr, links: Vec<Link>) -> Expr {
    if links.is_empty() { first } else { Expr { at: first.at, kind: ExprKind::Chain(Box::new(first), links) } }
}

fn flag(value: bool, at: u32) -> Expr {
    Expr { kind: ExprKind::Nular(value.to_string().into()), at }
}

fn assert_of(operand: Expr, at: u32) -> Expr {
    Expr { kind: ExprKind::Unary("assert".into(), Box::new(operand)), at }
}

fn request_of(request: Request, mut operands: Vec<Expr>, at: u32) -> Expr {
    operands.insert(0, Expr { kind: ExprKind::Number(f32::from(request as u8)), at });
    assert_of(Expr { kind: ExprKind::Array(operands), at }, at)
}
