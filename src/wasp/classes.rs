//! What the mission's price lists suggest about the game's classes.

use smol_str::SmolStr;

use crate::mission::MissionFiles;
use crate::sqf::bytecode::Program;
use crate::sqf::syntax::{self, Expr, ExprKind, Statement};

const PRICE_LISTS: &str = "common\\config\\core\\";
/// Where a row of prices names the factory or the kind of defence.
const FACTORY_INDEX: usize = 6;

/// Each priced class, with the parent that its factory suggests. A list adds a class and then its row.
pub fn implied_classes(files: &MissionFiles, program: &Program) -> Vec<(SmolStr, SmolStr)> {
    let mut classes = Vec::new();
    for path in files.paths().filter(|path| path.to_ascii_lowercase().starts_with(PRICE_LISTS)) {
        let Some(Ok(file)) = program.file(path) else { continue };
        let (script, _) = syntax::parse(&file.source, program.grammar);
        let added: Vec<&Expr> = Statement::all_in(&script).into_iter().filter_map(added_item).collect();
        for pair in added.windows(2) {
            if let (ExprKind::Text(class), ExprKind::Array(row)) = (&pair[0].kind, &pair[1].kind)
                && let Some(parent) = row.get(FACTORY_INDEX).and_then(likely_parent)
            {
                classes.push((class.clone(), parent.into()));
            }
        }
    }
    classes
}

/// The item of `list = list + [item]`.
fn added_item(statement: &Statement) -> Option<&Expr> {
    let ExprKind::Chain(_, links) = &statement.value.kind else { return None };
    let [link] = &links[..] else { return None };
    let ExprKind::Array(items) = &link.right.kind else { return None };
    items.first().filter(|_| link.command == "+" && items.len() == 1)
}

fn likely_parent(factory: &Expr) -> Option<&'static str> {
    match &factory.kind {
        ExprKind::Number(number) => ["CAManBase", "Car", "Tank", "Helicopter"].get(*number as usize).copied(),
        ExprKind::Text(kind) if kind.eq_ignore_ascii_case("Defense") => Some("StaticWeapon"),
        ExprKind::Text(_) => Some("Building"),
        _ => None,
    }
}
