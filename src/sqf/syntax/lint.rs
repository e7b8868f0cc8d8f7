//! What parses in Arma 2 OA and still only works in a later game, as far as the text alone shows it.

use super::{Expr, ExprKind, Source, Statement};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::signatures::{self, LaterCommand};

/// These are plain undefined variables here, which the engine lets pass.
const LATER_SIDES: [&str; 4] = ["blufor", "opfor", "independent", "sideEmpty"];

/// A parsed script.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub source: &'a Source,
    pub statements: &'a [Statement],
}

/// Takes all scripts together, since a name that one reads can be set in another. `is_set_elsewhere` knows the
/// variables that no script need set, such as the editor's names.
pub fn lint(scripts: &[Script<'_>], is_set_elsewhere: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut later_names = Vec::new();
    for script in scripts {
        for statement in script.statements {
            statement.value.walk(&mut |expr| match &expr.kind {
                ExprKind::Unary(command, right) => {
                    diagnostics.extend(check_command(script.source, expr.at, command, None, right));
                }
                ExprKind::Chain(first, links) => {
                    for (index, link) in links.iter().enumerate() {
                        let left = (index == 0).then_some(&**first);
                        diagnostics.extend(check_command(script.source, link.at, &link.command, left, &link.right));
                    }
                }
                ExprKind::Variable(name) if is_later_name(name) => later_names.push((name, script.source, expr.at)),
                _ => {}
            });
        }
    }
    later_names.sort_by_cached_key(|(name, ..)| name.to_ascii_lowercase());
    for reads in later_names.chunk_by(|a, b| a.0.eq_ignore_ascii_case(b.0)) {
        let name = reads[0].0;
        if !is_set_elsewhere(name) && !scripts.iter().any(|script| may_set(script.statements, name)) {
            diagnostics.extend(reads.iter().map(|&(name, source, at)| later_name(source, at, name)));
        }
    }
    diagnostics
}

fn check_command(source: &Source, at: u32, command: &str, left: Option<&Expr>, right: &Expr) -> Option<Diagnostic> {
    if signatures::is_disputed(command) {
        let name = command.to_ascii_lowercase();
        let message = format!("sources differ on whether 1.64 has {name} (--assume commands=fewer rejects it)");
        return Some(Diagnostic::new(Severity::Warning, "disputed-command", source.location(at), command, message));
    }
    let is = |name: &str| command.eq_ignore_ascii_case(name);
    let is_text = |expr: &Expr| matches!(expr.kind, ExprKind::Text(_));
    let form = match right.kind {
        ExprKind::Array(_) if is("select") => "select with a range",
        ExprKind::Code(..) if is("select") => "select with a block",
        ExprKind::Text(_) if is("count") || is("in") => "count or in on a string",
        _ if left.is_some_and(is_text) && (is("select") || is("find")) => "select or find on a string",
        _ => return None,
    };
    Some(Diagnostic::new(Severity::Error, "later-form", source.location(at), command, format!("{form} is Arma 3 only")))
}

fn is_later_name(name: &str) -> bool {
    !name.starts_with('_') && signatures::later_command(name) == Some(LaterCommand::WithoutOperands)
}

fn later_name(source: &Source, at: u32, name: &str) -> Diagnostic {
    let is_side = LATER_SIDES.iter().any(|side| side.eq_ignore_ascii_case(name));
    let severity = if is_side { Severity::Warning } else { Severity::Error };
    let message = format!("{name} is no command in Arma 2 OA 1.64, and no script sets a variable of that name");
    Diagnostic::new(severity, "later-command", source.location(at), name, message)
}

/// By an assignment, or by a string: the name itself, as `setVariable` and `isNil` take it, or code that assigns it.
fn may_set(statements: &[Statement], name: &str) -> bool {
    let is_target = |statement: &Statement| statement.target.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name));
    let mut found = statements.iter().any(is_target);
    for statement in statements {
        statement.value.walk(&mut |expr| {
            found |= match &expr.kind {
                ExprKind::Text(text) => text.eq_ignore_ascii_case(name) || assigns(text, name),
                _ => expr.statements().iter().any(is_target),
            };
        });
    }
    found
}

fn assigns(code: &str, name: &str) -> bool {
    code.split([';', '{'])
        .filter_map(|statement| statement.split_once('='))
        .any(|(target, value)| target.trim().eq_ignore_ascii_case(name) && !value.starts_with('='))
}
