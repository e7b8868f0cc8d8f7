//! Which files of a mission are included, and which are run by name.

use std::collections::BTreeSet;

use super::MissionCode;
use crate::encoding::{decode_text, utf16_of};
use crate::mission::files::{File, FileType, path_key};
use crate::mission::{DESCRIPTION_FILE, Description, MAP_FILE, MissionFiles};
use crate::sqf::syntax::{self, Expr, ExprKind};

/// The game reads these from the mission's folder, whether or not a script names them.
const READ_BY_THE_GAME: [&str; 4] = ["init.sqf", "initJIPCompatible.sqf", DESCRIPTION_FILE, MAP_FILE];

pub fn event_scripts(files: &MissionFiles) -> impl Iterator<Item = &File> {
    READ_BY_THE_GAME.into_iter().filter_map(|path| files.get(path))
}

/// Every file that an `#include` names, even in a branch that is switched off, by [`path_key`].
pub fn included_files(files: &MissionFiles) -> BTreeSet<String> {
    let finder = memchr::memmem::Finder::new("include");
    let may_include = |file: &&File| finder.find(&file.bytes).is_some() || utf16_of(&file.bytes).is_some();
    let includes = |file: &File| syntax::included_paths(&file.path, &decode_text(&file.bytes));
    files.code_files().filter(may_include).flat_map(includes).map(|path| path_key(&path)).collect()
}

/// The `.sqf` files that a string names, and the files of any name that are compiled or started.
pub fn scripts_run_by<'a>(code: &MissionCode, files: &'a MissionFiles) -> Vec<&'a File> {
    let mut scripts = Vec::new();
    for statement in code.pieces.iter().flat_map(|piece| &piece.statements) {
        statement.value.walk(&mut |expr| match &expr.kind {
            ExprKind::Text(path) if FileType::of(path) == FileType::Script => scripts.extend(files.get(path)),
            ExprKind::Unary(command, operand) => scripts.extend(run_file(command, operand, files)),
            ExprKind::Chain(_, links) => {
                scripts.extend(links.iter().filter_map(|link| run_file(&link.command, &link.right, files)));
            }
            _ => {}
        });
    }
    scripts.extend(
        code.description.iter().flat_map(Description::functions).filter_map(|function| files.get(&function.path)),
    );
    scripts
}

fn run_file<'a>(command: &str, operand: &Expr, files: &'a MissionFiles) -> Option<&'a File> {
    let path = if command.eq_ignore_ascii_case("execVM") {
        operand
    } else if command.eq_ignore_ascii_case("compile") {
        operand.operand_of("preprocessFile").or_else(|| operand.operand_of("preprocessFileLineNumbers"))?
    } else {
        return None;
    };
    if let ExprKind::Text(path) = &path.kind { files.get(path) } else { None }
}
