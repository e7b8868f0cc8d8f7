//! Which parts of which routines a call can lead to.

use smol_str::{SmolStr, StrExt};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{MissionIndex, RoutineId};
use crate::sqf::syntax::{Expr, ExprKind, Statement};
use crate::sqf::{Role, Token};

/// The commands that take a script's path.
pub const LOADERS: [&str; 6] = ["execvm", "execfsm", "exec", "loadfile", "preprocessfile", "preprocessfilelinenumbers"];
/// The operands of a command come within this many tokens before it.
const OPERAND_TOKENS_MAX: usize = 60;

/// A place at which one routine names another.
pub struct Mention {
    pub callee: RoutineId,
    pub offset: u32,
    /// False for the script of an action, which only a player starts, and for a name that is only tested.
    pub can_run: bool,
    /// The string that the call writes out as its first argument, in lower case.
    pub request: Option<SmolStr>,
}

/// A `case` of a routine that switches on its first argument.
pub struct Case {
    /// In lower case.
    request: SmolStr,
    span: Range<u32>,
}

/// What one call can lead to.
#[derive(Default)]
pub struct Reachable {
    /// Nearest first.
    pub routines: Vec<RoutineId>,
    /// The requests that each is called with. `None` stands for any.
    requests: BTreeMap<RoutineId, BTreeSet<Option<SmolStr>>>,
}

impl Reachable {
    pub fn contains(&self, index: &MissionIndex, id: RoutineId, offset: u32) -> bool {
        self.requests.get(&id).into_iter().flatten().any(|request| is_run_for(&index[id].cases, request, offset))
    }
}

impl MissionIndex {
    /// The calls at which `is_cut` holds, given their routine and offset, are not followed.
    pub fn reachable(&self, from: RoutineId, is_cut: impl Fn(RoutineId, u32) -> bool) -> Reachable {
        let mut reachable = Reachable::default();
        let mut calls = std::collections::VecDeque::from([(from, None)]);
        while let Some((id, request)) = calls.pop_front() {
            let known = reachable.requests.entry(id).or_default();
            if known.is_empty() {
                reachable.routines.push(id);
            }
            if known.contains(&None) || !known.insert(request.clone()) {
                continue;
            }
            for mention in self[id].mentions.iter().filter(|mention| mention.can_run) {
                if is_run_for(&self[id].cases, &request, mention.offset) && !is_cut(id, mention.offset) {
                    let is_dispatcher = !self[mention.callee].cases.is_empty();
                    calls.push_back((mention.callee, mention.request.clone().filter(|_| is_dispatcher)));
                }
            }
        }
        reachable
    }

    /// The routine and all that it can lead to, nearest first.
    pub fn closure(&self, from: RoutineId) -> Vec<RoutineId> {
        self.reachable(from, |_, _| false).routines
    }
}

fn is_run_for(cases: &[Case], request: &Option<SmolStr>, offset: u32) -> bool {
    let Some(request) = request else { return true };
    cases.iter().find(|case| case.span.contains(&offset)).is_none_or(|case| case.request == *request)
}

/// Whether the routine that the first of these tokens names can run for that. A command follows its operands.
pub(super) fn can_run(tokens: &[Token]) -> bool {
    let [name, rest @ ..] = tokens else { return false };
    let is_command = |token: &Token, names: &[&str]| token.name().is_none() && names.contains(&token.text.as_str());
    if name.role != Role::Text {
        return true;
    }
    if rest.first().is_some_and(|next| is_command(next, &["isnil", "==", "!="])) {
        return false;
    }
    let may_take_it = |token: &&Token| {
        token.role == Role::Assigned
            || is_command(token, &LOADERS)
            || is_command(token, &["addaction", "call", "spawn", "getvariable", "setvariable"])
    };
    !rest.iter().take(OPERAND_TOKENS_MAX).find(may_take_it).is_some_and(|taker| is_command(taker, &["addaction"]))
}

/// For each `["request", ..] call Name`: the request, by the offset of the name.
pub(super) fn requests_in(body: &[Statement]) -> BTreeMap<u32, SmolStr> {
    let mut requests = BTreeMap::new();
    for statement in body {
        statement.value.walk(&mut |expr| requests.extend(request_of(expr)));
    }
    requests
}

fn request_of(expr: &Expr) -> Option<(u32, SmolStr)> {
    let ExprKind::Chain(arguments, links) = &expr.kind else { return None };
    let link = links.first()?;
    let ExprKind::Array(items) = &arguments.kind else { return None };
    let ExprKind::Text(request) = &items.first()?.kind else { return None };
    let is_call = ["call", "spawn"].iter().any(|command| command.eq_ignore_ascii_case(&link.command));
    let is_by_name = matches!(link.right.kind, ExprKind::Variable(_));
    (is_call && is_by_name).then(|| (link.right.at, request.to_ascii_lowercase_smolstr()))
}

/// Empty unless the body unpacks its arguments and then switches on the first.
pub(super) fn cases_of(body: &[Statement]) -> Vec<Case> {
    let mut arguments = Arguments { whole: vec!["_this".into()], first: Vec::new() };
    for statement in body {
        if let Some((subject, block)) = as_switch(&statement.value) {
            return cases_in(block).filter(|_| arguments.is_first(subject)).unwrap_or_default();
        }
        if may_run_code(&statement.value) {
            break;
        }
        arguments.follow(statement);
    }
    Vec::new()
}

/// The locals that hold `_this`, and those that hold its first element.
struct Arguments {
    whole: Vec<SmolStr>,
    first: Vec<SmolStr>,
}

impl Arguments {
    fn follow(&mut self, statement: &Statement) {
        let Some(target) = &statement.target else {
            // Any other command may change the array in place.
            if statement.value.operand_of("private").is_none() {
                self.whole.clear();
            }
            return;
        };
        let is_whole = is_one_of(&statement.value, &self.whole);
        let is_first = self.is_first(&statement.value);
        self.whole.retain(|name| !name.eq_ignore_ascii_case(target));
        self.first.retain(|name| !name.eq_ignore_ascii_case(target));
        self.whole.extend(is_whole.then(|| target.clone()));
        self.first.extend(is_first.then(|| target.clone()));
    }

    fn is_first(&self, expr: &Expr) -> bool {
        let ExprKind::Chain(array, links) = &expr.kind else { return is_one_of(expr, &self.first) };
        let [link] = &links[..] else { return false };
        let takes_first =
            link.command.eq_ignore_ascii_case("select") && matches!(link.right.kind, ExprKind::Number(0.0));
        takes_first && is_one_of(array, &self.whole)
    }
}

fn is_one_of(expr: &Expr, locals: &[SmolStr]) -> bool {
    matches!(&expr.kind, ExprKind::Variable(name) if locals.iter().any(|local| local.eq_ignore_ascii_case(name)))
}

/// Code that runs can assign to any local.
fn may_run_code(expr: &Expr) -> bool {
    let mut runs_code = false;
    expr.walk(&mut |part| {
        runs_code |= match &part.kind {
            ExprKind::Code(..) => true,
            ExprKind::Chain(_, links) => links.iter().any(|link| link.command.eq_ignore_ascii_case("call")),
            _ => part.operand_of("call").is_some(),
        }
    });
    runs_code
}

fn as_switch(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let ExprKind::Chain(first, links) = &expr.kind else { return None };
    Some((first.operand_of("switch")?, &links.first()?.right))
}

/// `None` if some case has no string for a label, or falls through to the next.
fn cases_in(block: &Expr) -> Option<Vec<Case>> {
    let mut cases = Vec::new();
    for statement in block.statements().iter().filter(|statement| statement.value.operand_of("default").is_none()) {
        let ExprKind::Chain(label, links) = &statement.value.kind else { return None };
        let ExprKind::Text(request) = &label.operand_of("case")?.kind else { return None };
        let ExprKind::Code(_, end) = links.first()?.right.kind else { return None };
        cases.push(Case { request: request.to_ascii_lowercase_smolstr(), span: statement.at..end });
    }
    Some(cases)
}
