//! Which statements have a shortcut.

use super::{Shortcut, Term, Variable, Work};
use crate::sqf::syntax::{Expr, ExprKind, Link, Statement};
use crate::sqf::vm::code::{Compiler, Op};

/// Bounds the depth of a term.
const OPERATIONS_MAX: usize = 48;

impl Compiler<'_> {
    /// For the statement whose operations are the last of `ops`, from `start` on.
    pub(in crate::sqf::vm) fn shortcut(&mut self, statement: &Statement, ops: &[Op], start: usize) -> Option<Shortcut> {
        let end = Some(ops.len()).filter(|end| end - start <= OPERATIONS_MAX)?;
        let last = end - 1 - usize::from(matches!(ops.last(), Some(Op::Pop)));
        let work = match (&ops[last], &statement.value.kind) {
            (&Op::SetLocal(symbol), _) => Work::Assign(Variable::Local(symbol), self.term(&statement.value)?),
            (&Op::SetGlobal(symbol), _) => Work::Assign(Variable::Global(symbol), self.term(&statement.value)?),
            (Op::SetElement, ExprKind::Chain(array, links)) => {
                let [Link { right: Expr { kind: ExprKind::Array(pair), .. }, .. }] = &links[..] else { return None };
                Work::Set(self.variable(array)?, self.term(pair.first()?)?, self.term(pair.get(1)?)?)
            }
            (Op::Branch(_), ExprKind::Chain(first, links)) if links.len() == 1 => {
                Work::Branch(self.term(first.operand_of("if")?)?, last)
            }
            _ => return None,
        };
        Some(Shortcut { work, end })
    }

    fn variable(&mut self, expr: &Expr) -> Option<Variable> {
        let ExprKind::Variable(name) = &expr.kind else { return None };
        Some(if name.starts_with('_') { Variable::Local } else { Variable::Global }(self.symbols.of(name)))
    }

    fn term(&mut self, expr: &Expr) -> Option<Term> {
        if let Some(operand) = expr.operand_of("!").or(expr.operand_of("not")) {
            return Some(Term::Not(Box::new(self.term(operand)?)));
        }
        match &expr.kind {
            ExprKind::Number(number) => Some(Term::Number(*number)),
            ExprKind::Unary(..) => self.variable(expr.operand_of("count")?).map(Term::Count),
            ExprKind::Chain(first, links) => {
                links.iter().try_fold(self.term(first)?, |left, link| self.linked(left, link))
            }
            _ => self.variable(expr).map(Term::Variable),
        }
    }

    fn linked(&mut self, left: Term, Link { command, right, .. }: &Link) -> Option<Term> {
        Some(match (left, self.term(right)?) {
            (Term::Variable(array), index) if command.eq_ignore_ascii_case("select") => {
                Term::Element(array, Box::new(index))
            }
            (wanted, Term::Variable(array)) if command.eq_ignore_ascii_case("in") => {
                Term::Among(Box::new(wanted), array)
            }
            (Term::Chain(first, mut rest), right) => {
                rest.push((command.parse().ok()?, right));
                Term::Chain(first, rest)
            }
            (left, right) => Term::Chain(Box::new(left), vec![(command.parse().ok()?, right)]),
        })
    }
}
