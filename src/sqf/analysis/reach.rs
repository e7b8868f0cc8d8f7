//! Which scripts the game can reach, and on which machines each routine runs.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::facts::{CallKind, Facts};
use super::machines::Machines;
use super::pattern;
use super::program::{Input, Program, Start, path_key};
use super::tree::NodeId;

/// For each script, whether the engine starts it, or a script that it reaches names its file.
/// With no script that the engine starts, the files are no mission, and all count as reached.
pub fn reached_scripts(program: &Program, input: &Input, facts: &Facts) -> Vec<bool> {
    let mut pending: Vec<usize> =
        (0..program.scripts.len()).filter(|&it| matches!(program.scripts[it].start, Start::Engine(_))).collect();
    if pending.is_empty() {
        return vec![true; program.scripts.len()];
    }
    let mut files = Files::new(program);
    let unparsed = input.unparsed.iter().flat_map(|text| paths_in(text));
    for path in unparsed.chain(input.functions.iter().map(|(_, file)| file.to_string())) {
        pending.extend(files.take(&path));
    }
    let mut loads = HashMap::<usize, Vec<&SmolStr>>::default();
    for load in &facts.loads {
        loads.entry(program.script_index(load.node)).or_default().push(&load.path);
    }
    let mut is_reached = vec![false; program.scripts.len()];
    while let Some(script) = pending.pop() {
        if std::mem::replace(&mut is_reached[script], true) {
            continue;
        }
        for path in loads.get(&script).into_iter().flatten() {
            pending.extend(files.take(path));
        }
        for node in program.tree.subtree(program.scripts[script].root) {
            let Some(text) = program.tree.text(node) else { continue };
            pending.extend(program.code_in(node).map(|root| program.script_index(root)));
            pending.extend(paths_in(text).flat_map(|path| files.take(&path)));
        }
    }
    is_reached
}

/// The parts of a text that read as a script's path.
fn paths_in(text: &str) -> impl Iterator<Item = String> {
    let is_script = |part: &&str| {
        part.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("sqf") || end.eq_ignore_ascii_case("fsm"))
    };
    text.split(['"', '\'']).filter(is_script).map(pattern::of_template)
}

struct Files<'a> {
    program: &'a Program,
    by_name: HashMap<&'a str, Vec<NodeId>>,
    taken: HashSet<SmolStr>,
}

impl<'a> Files<'a> {
    fn new(program: &'a Program) -> Files<'a> {
        let mut by_name = HashMap::<&str, Vec<NodeId>>::default();
        for (file, roots) in program.files() {
            by_name.entry(file_name(file)).or_default().extend(roots);
        }
        Files { program, by_name, taken: HashSet::default() }
    }

    /// The scripts that a path may name, the first time that it is asked for.
    fn take(&mut self, path: &str) -> Vec<usize> {
        let path = path_key(path);
        if !self.taken.insert(path.clone()) {
            return Vec::new();
        }
        let mut roots: Vec<NodeId> = self.program.files_matching(&path).flat_map(|(_, roots)| roots).copied().collect();
        if roots.is_empty() {
            // A folder may be put before it later.
            roots.extend(self.by_name.get(file_name(&path)).into_iter().flatten());
        }
        roots.into_iter().map(|root| self.program.script_index(root)).collect()
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('\\').next().unwrap_or(path)
}

/// A routine runs where its callers do. One with no known caller may run wherever it is made.
pub fn routine_machines(program: &Program, facts: &Facts) -> HashMap<NodeId, Machines> {
    let tree = &program.tree;
    let mut pending: Vec<(NodeId, Machines)> = Vec::new();
    let mut edges = HashMap::<NodeId, Vec<(NodeId, Machines)>>::default();
    let mut link = |site: NodeId, routine| {
        edges.entry(tree.routine_of(site)).or_default().push((routine, facts.nodes[site.index()].machines));
    };
    let called: HashSet<NodeId> = facts.calls.iter().map(|call| call.callee).collect();
    for call in &facts.calls {
        match call.kind {
            CallKind::Remote(machines) => pending.push((call.callee, machines)),
            _ => link(call.node, call.callee),
        }
    }
    for load in facts.loads.iter().filter(|load| !pattern::prefix(&load.path).is_empty()) {
        let roots = program.files_matching(&load.path).flat_map(|(_, roots)| roots);
        roots.filter(|root| !called.contains(root)).for_each(|&root| link(load.node, root));
    }
    for routine in facts.routines.iter().map(|routine| routine.block) {
        match program.script_of(routine).start {
            _ if tree.parent(routine).is_some() && !called.contains(&routine) => link(routine, routine),
            Start::Engine(machines) if tree.parent(routine).is_none() => pending.push((routine, machines)),
            _ => {}
        }
    }
    let mut machines = HashMap::<NodeId, Machines>::default();
    while let Some((routine, more)) = pending.pop() {
        let known = machines.entry(routine).or_default();
        let more = (more & allowed(program, routine)) - *known;
        *known |= more;
        if !more.is_empty() {
            pending.extend(edges.get(&routine).into_iter().flatten().map(|&(next, mask)| (next, more & mask)));
        }
    }
    machines
}

fn allowed(program: &Program, routine: NodeId) -> Machines {
    let script = program.script_of(routine);
    let folder = program.conventions.folders.iter().find(|(folder, _)| script.file.starts_with(folder));
    // Code in a string may be meant for other machines.
    folder.filter(|_| !matches!(script.start, Start::Text(_))).map_or(Machines::all(), |&(_, machines)| machines)
}
