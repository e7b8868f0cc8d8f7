//! Reads of names that nothing writes, which two rules share.

use super::rule::grouped;
use super::spelling;
use crate::sqf::analysis::{Access, Model, NodeId, Space, pattern};
use crate::sqf::signatures;

/// The engine sets these, and the game's multiplayer framework `RE`. In lower case.
const ENGINE_NAMES: [&str; 7] = ["this", "thislist", "thistrigger", "paramsarray", "param1", "param2", "re"];
/// The game's own scripts, and the common add-ons, keep their names under these tags.
const FOREIGN_TAGS: [&str; 7] = ["bis_", "baf_", "pmc_", "ace_", "cba_", "acre_", "slx_"];

/// The reads of each such name, file by file.
pub fn unwritten_reads(model: &Model, space: Space) -> Vec<Vec<&Access>> {
    let mut groups = Vec::new();
    let mut patterns = 0;
    for ((_, key), accesses) in model.names.variables.iter().filter(|((it, _), _)| *it == space) {
        if accesses.iter().any(|access| gives_first_value(model, access)) || is_foreign(&accesses[0]) {
            continue;
        }
        let may_be_written = if pattern::has_holes(key) {
            patterns += 1;
            patterns > spelling::SEARCHES_MAX || model.names.may_match_write(space, key)
        } else {
            model.names.may_be_set_unseen(key)
        };
        if !may_be_written {
            let reads = accesses.iter().filter(|access| access.is_read() && !may_be_macro(model, access));
            groups.extend(grouped(reads, |read| model.program.script_of(read.node).file.clone()));
        }
    }
    groups
}

/// `score = score + 1` and `score = nil` leave an unset name unset.
fn gives_first_value(model: &Model, access: &Access) -> bool {
    let tree = model.tree();
    let (Some(name), Some(value)) = (tree.target(access.node), tree.assigned_value(access.node)) else {
        return access.is_write();
    };
    let is_update = |&read: &NodeId| {
        let mut outer = tree.ancestors(read).skip(1).take_while(|&it| it != access.node);
        outer.all(|it| matches!(tree.command_name(it), Some("+" | "-" | "*" | "/" | "!")))
    };
    tree.command_name(value) != Some("nil") && !model.program.reads_in(name, value).first().is_some_and(is_update)
}

fn is_foreign(access: &Access) -> bool {
    // The multiplayer framework names each remote command so: rHINT, rSPAWN.
    let is_remote_command = access.name.strip_prefix('r').is_some_and(|rest| !signatures::arities(rest).is_empty());
    is_remote_command && access.name.contains(char::is_uppercase)
        || ENGINE_NAMES.contains(&access.key.as_str())
        || FOREIGN_TAGS.iter().any(|tag| access.key.starts_with(tag))
}

/// A script that includes one of the game's files may use its macros, which are written in capitals.
fn may_be_macro(model: &Model, read: &Access) -> bool {
    !read.name.contains(char::is_lowercase) && !model.program.script_of(read.node).source.unread_includes().is_empty()
}

/// Whether the file tests the name with `isNil`, or the local that it puts the value in.
pub fn is_guarded(model: &Model, read: &Access) -> bool {
    let tree = model.tree();
    let holder = tree.parent(read.node).and_then(|parent| tree.target(parent));
    model.is_tested_near(&read.key, read.node)
        || holder.is_some_and(|holder| model.is_tested_near(tree.key(holder), read.node))
}
