//! Tells changed code that a pinned variable keeps from running from code that a search merely missed.

use smol_str::{SmolStr, StrExt};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::changes::{Changes, Pair, Site};
use super::{Version, Versions};
use crate::search::{Executor, Routine, RoutineId};
use crate::sqf::syntax::{self, Expr, ExprKind, Statement};
use crate::sqf::{Answer, Role, Spot};
use crate::wasp::world::Vars;

/// The parts of each routine that the pins keep from running.
#[derive(Default)]
pub struct DeadCode(BTreeMap<(Version, RoutineId), Vec<Range<u32>>>);

/// The changes that a function can lead to.
pub struct ReachableSites {
    pub live: BTreeSet<Site>,
    pub switched_off: BTreeSet<Site>,
}

impl DeadCode {
    /// Goes by what the conditions gave in the search that the executors have just made.
    pub fn find(pair: Pair, changes: &Changes<'_>, executors: &mut Versions<Executor>, pins: &Vars) -> DeadCode {
        let mut dead = DeadCode::default();
        for version in Version::BOTH {
            let index = changes.indexes[version];
            for id in index.closure(pair[version]) {
                if pins.iter().any(|(name, _)| index[id].mentions(name)) {
                    dead.0.insert((version, id), dead_ranges(&index[id], &mut executors[version], pins));
                }
            }
        }
        dead
    }

    pub fn extend(&mut self, other: &DeadCode) {
        for (routine, ranges) in &other.0 {
            let own = self.0.entry(*routine).or_default();
            for range in ranges {
                if !own.contains(range) {
                    own.push(range.clone());
                }
            }
        }
    }

    fn covers(&self, version: Version, routine: RoutineId, offset: u32) -> bool {
        self.0.get(&(version, routine)).is_some_and(|ranges| ranges.iter().any(|range| range.contains(&offset)))
    }

    pub fn sort_out(&self, pair: Pair, changes: &Changes<'_>) -> ReachableSites {
        let mut all = BTreeSet::new();
        let mut live = BTreeSet::new();
        for version in Version::BOTH {
            all.extend(changes.sites_from(version, pair[version], |_, _| false));
            live.extend(changes.sites_from(version, pair[version], |id, offset| self.covers(version, id, offset)));
        }
        ReachableSites { switched_off: &all - &live, live }
    }
}

fn dead_ranges(routine: &Routine, executor: &mut Executor, pins: &Vars) -> Vec<Range<u32>> {
    let origin = executor.origin(routine);
    let script = syntax::parse(&routine.source, executor.engine).0;
    let fixed = pins.iter().map(|(name, _)| name.clone()).collect();
    let mut finder = DeadCodeFinder { executor, origin, fixed, dead: Vec::new() };
    for statement in Statement::all_in(&script) {
        let Some(name) =
            statement.target.as_ref().filter(|name| name.starts_with('_')).map(|it| it.to_ascii_lowercase_smolstr())
        else {
            continue;
        };
        let assignments = routine.tokens.iter().filter(|token| token.role == Role::Assigned && token.text == name);
        if finder.is_fixed(&statement.value) && assignments.count() == 1 {
            finder.fixed.insert(name);
        }
    }
    finder.block(&script, routine.source.text.len() as u32);
    finder.dead
}

struct DeadCodeFinder<'a> {
    executor: &'a Executor,
    origin: u32,
    /// The pins, and the locals that are worked out from them alone.
    fixed: BTreeSet<SmolStr>,
    dead: Vec<Range<u32>>,
}

fn span(block: &Expr) -> Option<Range<u32>> {
    if let ExprKind::Code(_, end) = block.kind { Some(block.at + 1..end) } else { None }
}

impl DeadCodeFinder<'_> {
    /// Whether it reads a pin, and nothing that is not pinned.
    fn is_fixed(&self, expr: &Expr) -> bool {
        let mut has_pin = false;
        let mut has_other = false;
        expr.walk(&mut |part| match &part.kind {
            ExprKind::Variable(name) | ExprKind::Text(name)
                if self.fixed.contains(&name.to_ascii_lowercase_smolstr()) =>
            {
                has_pin = true
            }
            ExprKind::Variable(_) => has_other = true,
            ExprKind::Text(name) => has_other |= name.contains('_'),
            ExprKind::Nular(name) => {
                has_other |= !["missionNamespace", "true", "false"].iter().any(|it| it.eq_ignore_ascii_case(name))
            }
            ExprKind::Unary(name, _) => has_other |= name.eq_ignore_ascii_case("random"),
            _ => {}
        });
        has_pin && !has_other
    }

    /// What the condition always is, if the pins decide it. Notes the lazy blocks that they cut off.
    fn decided(&mut self, condition: &Expr) -> Option<bool> {
        let decider = |command: &str| match command.to_ascii_lowercase().as_str() {
            "&&" | "and" => Some(false),
            "||" | "or" => Some(true),
            _ => None,
        };
        match &condition.kind {
            ExprKind::Code(statements, _) => self.decided(&statements.last()?.value),
            ExprKind::Unary(command, operand) if command == "!" || command.eq_ignore_ascii_case("not") => {
                self.decided(operand).map(|it| !it)
            }
            ExprKind::Chain(first, links) if links.iter().all(|link| decider(&link.command).is_some()) => {
                let first = self.decided(first);
                links.iter().fold(first, |left, link| match decider(&link.command) {
                    deciding if left == deciding => {
                        self.dead.extend(span(&link.right));
                        left
                    }
                    deciding => self.decided(&link.right).filter(|&right| Some(right) == deciding || left.is_some()),
                })
            }
            kind if self.is_fixed(condition) => {
                let at = if let ExprKind::Chain(_, links) = kind { links.last()?.at } else { condition.at };
                let answers = self.executor.answers(Spot(self.origin + at));
                (answers == Answer::True || answers == Answer::False).then_some(answers == Answer::True)
            }
            _ => None,
        }
    }

    fn block(&mut self, statements: &[Statement], end: u32) {
        for (number, statement) in statements.iter().enumerate() {
            let rest = statements.get(number + 1).map_or(end, |next| next.at)..end;
            self.expression(&statement.value, &rest);
        }
    }

    fn expression(&mut self, expr: &Expr, rest: &Range<u32>) {
        let ExprKind::Chain(first, links) = &expr.kind else {
            return match &expr.kind {
                ExprKind::Code(statements, end) => self.block(statements, *end),
                _ => expr.children().for_each(|child| self.expression(child, rest)),
            };
        };
        let (then, otherwise) = match &links[0].right.kind {
            ExprKind::Chain(then, links) => (&**then, Some(&links[0].right)),
            _ => (&links[0].right, None),
        };
        match first.operand_of("if").map(|condition| self.decided(condition)) {
            Some(Some(false)) => self.dead.extend(span(then)),
            Some(Some(true)) if links[0].command.eq_ignore_ascii_case("exitWith") => self.dead.push(rest.clone()),
            Some(Some(true)) => self.dead.extend(otherwise.and_then(span)),
            Some(None) => {}
            None => _ = self.decided(expr),
        }
        expr.children().for_each(|child| self.expression(child, rest));
    }
}
