//! What parses in Arma 2 OA and still only works in a later game.

use foldhash::HashSet;
use serde::Serialize;

use super::{Expr, ExprKind, Place, Source, Statement, SyntaxError, parse};
use crate::sqf::Assumptions;
use crate::sqf::signatures::{self, LaterCommand};

const LATER_SIDES: [&str; 4] = ["blufor", "opfor", "independent", "sideEmpty"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug, Serialize)]
pub struct Problem {
    pub severity: Severity,
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

/// Gathers over many files, since a name that one file reads can be set in another.
#[derive(Default)]
pub struct Lint {
    problems: Vec<Problem>,
    assigned: HashSet<String>,
    /// Reads of a name that is a later game's command.
    suspects: Vec<(String, Problem)>,
}

impl Lint {
    pub fn check(&mut self, source: Result<Source, SyntaxError>, engine: Assumptions) {
        let error = source.map_or_else(Some, |source| {
            let (statements, error) = parse(&source, engine);
            self.note_targets(&statements);
            statements.iter().for_each(|statement| statement.value.walk(&mut |expr| self.visit(expr, &source)));
            error
        });
        self.problems.extend(error.map(|SyntaxError { place, message, .. }| Problem {
            severity: Severity::Error,
            place,
            message,
        }));
    }

    fn note_targets(&mut self, statements: &[Statement]) {
        self.assigned
            .extend(statements.iter().filter_map(|statement| Some(statement.target.as_ref()?.to_ascii_lowercase())));
    }

    fn visit(&mut self, expr: &Expr, source: &Source) {
        self.note_targets(expr.statements());
        let problem = |severity, at, message| Problem { severity, place: source.place(at), message };
        let mut check = |command: &str, at, left: Option<&Expr>, right: &Expr| {
            let (command, is_text) =
                (command.to_ascii_lowercase(), |expr: &Expr| matches!(expr.kind, ExprKind::Text(_)));
            let form = match (command.as_str(), &right.kind) {
                ("select", ExprKind::Array(_)) => "select with a range",
                ("select", ExprKind::Code(..)) => "select with a block",
                ("select" | "find", _) if left.is_some_and(is_text) => "select or find on a string",
                ("count" | "in", ExprKind::Text(_)) => "count or in on a string",
                (name, _) if signatures::is_disputed(name) => {
                    let message =
                        format!("sources differ on whether 1.64 has {command} (--assume commands=fewer rejects it)");
                    return self.problems.push(problem(Severity::Warning, at, message));
                }
                _ => return,
            };
            self.problems.push(problem(Severity::Error, at, format!("{form} is Arma 3 only")));
        };
        match &expr.kind {
            ExprKind::Unary(command, operand) => check(command, expr.at, None, operand),
            ExprKind::Chain(first, links) => {
                links
                    .iter()
                    .enumerate()
                    .for_each(|(at, link)| check(&link.command, link.at, (at == 0).then_some(first), &link.right));
            }
            ExprKind::Variable(name) if signatures::later_command(name) == Some(LaterCommand::WithoutOperands) => {
                let message =
                    format!("{name} is no command in Arma 2 OA 1.64, and no script sets a variable of that name");
                // The sides of later games are plain undefined variables here, which the engine lets pass.
                let is_side = LATER_SIDES.iter().any(|side| side.eq_ignore_ascii_case(name));
                let severity = if is_side { Severity::Warning } else { Severity::Error };
                self.suspects.push((name.to_ascii_lowercase(), problem(severity, expr.at, message)));
            }
            _ => {}
        }
    }

    /// Errors first, then by file and line.
    pub fn problems(mut self) -> Vec<Problem> {
        self.problems.extend(
            self.suspects.into_iter().filter(|(name, _)| !self.assigned.contains(name)).map(|(_, problem)| problem),
        );
        self.problems
            .sort_by(|a, b| (a.severity, &a.place.file, a.place.line).cmp(&(b.severity, &b.place.file, b.place.line)));
        self.problems
    }
}
