//! What the analysis is given, and the table of scripts that it makes of it.

use foldhash::HashMap;
use smol_str::SmolStr;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::machines::Machines;
use super::tree::{Kind, Name, NodeId, Tree};
use super::{pattern, strings};
use crate::sqf::Assumptions;
use crate::sqf::syntax::{Source, Statement};

/// Code in a string may hold more code in strings, each time with its quotes doubled.
const STRING_DEPTH_MAX: usize = 4;

#[derive(Default)]
pub struct Input {
    pub scripts: Vec<ParsedScript>,
    /// Every file that a script may load.
    pub files: Vec<SmolStr>,
    /// Functions that the engine compiles, each with its file.
    pub functions: Vec<(SmolStr, SmolStr)>,
    /// Names that may get a value outside the scripts, such as the editor's names and the lobby's parameters.
    pub outside_names: Vec<SmolStr>,
    /// The keys of the stringtable.
    pub text_keys: Vec<SmolStr>,
    /// The text of code that does not parse. Any word in it may be a name that it sets, or a file that it runs.
    pub unparsed: Vec<String>,
    pub conventions: Conventions,
    pub engine: Assumptions,
}

pub struct ParsedScript {
    pub file: SmolStr,
    pub source: Arc<Source>,
    pub statements: Vec<Statement>,
    pub start: Start,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// It runs when a script names its file.
    File,
    /// It is a part of a state machine. All the parts of a file share their locals.
    State,
    /// The engine runs it by itself, on these machines.
    Engine(Machines),
    /// It stands in this string.
    Text(NodeId),
}

/// What a mission's makers have agreed on, and no analysis can see.
#[derive(Clone, Copy, Default)]
pub struct Conventions {
    /// The scripts under each folder run on these machines only. In lower case, ending in a backslash.
    pub folders: &'static [(&'static str, Machines)],
    /// Globals that are true on just these machines. In lower case.
    pub flags: &'static [(&'static str, Machines)],
    pub senders: &'static [Sender],
}

/// A function that spawns a script on other machines. Its argument holds the script's name, and then its argument.
pub struct Sender {
    /// In lower case.
    pub function: &'static str,
    pub name_index: usize,
    /// Where the scripts are, ending in a backslash.
    pub folder: &'static str,
    /// The file in which every name must be listed.
    pub registry: &'static str,
    pub receivers: Machines,
}

pub struct Script {
    /// As a key: see [`path_key`].
    pub file: SmolStr,
    pub source: Arc<Source>,
    pub root: NodeId,
    pub start: Start,
}

pub struct Program {
    pub tree: Tree,
    /// In the order of their nodes.
    pub scripts: Vec<Script>,
    pub conventions: Conventions,
    pub engine: Assumptions,
    /// For each file, the scripts that run when it is loaded.
    files: BTreeMap<SmolStr, Vec<NodeId>>,
    code_in_strings: HashMap<NodeId, NodeId>,
    /// For each variable, in order.
    assignments: HashMap<Name, Vec<NodeId>>,
    reads: HashMap<Name, Vec<NodeId>>,
}

/// The engine ignores case in a path.
pub fn path_key(path: &str) -> SmolStr {
    path.replace('/', "\\").to_lowercase().into()
}

impl Program {
    pub(super) fn new(scripts: Vec<ParsedScript>, input: &Input) -> Program {
        let mut program = Program {
            tree: Tree::default(),
            scripts: Vec::new(),
            conventions: input.conventions,
            engine: input.engine,
            files: input.files.iter().map(|file| (path_key(file), Vec::new())).collect(),
            code_in_strings: HashMap::default(),
            assignments: HashMap::default(),
            reads: HashMap::default(),
        };
        for script in scripts {
            let root = program.tree.add_script(&script.statements, &|offset| offset);
            let file = path_key(&script.file);
            if matches!(script.start, Start::File | Start::State) || file.ends_with(".sqf") {
                program.files.entry(file.clone()).or_default().push(root);
            }
            program.add(Script { file, source: script.source, root, start: script.start }, 0);
        }
        for node in program.tree.nodes() {
            match program.tree.kind(node) {
                Kind::Assign(name, _) => program.assignments.entry(*name).or_default().push(node),
                Kind::Variable(name) => program.reads.entry(*name).or_default().push(node),
                _ => {}
            }
        }
        program
    }

    fn add(&mut self, script: Script, depth: usize) {
        let (file, source, root) = (script.file.clone(), script.source.clone(), script.root);
        self.scripts.push(script);
        if depth == STRING_DEPTH_MAX {
            return;
        }
        for text in self.tree.subtree(root) {
            let Some(code) = strings::parse_code(&self.tree, text, self.engine) else { continue };
            let offsets = strings::Offsets::new(&source.text, self.tree.offset(text), &code.text);
            let root = self.tree.add_script(&code.statements, &|offset| offsets.in_source(offset));
            self.code_in_strings.insert(text, root);
            self.add(Script { file: file.clone(), source: source.clone(), root, start: Start::Text(text) }, depth + 1);
        }
    }

    pub fn script_index(&self, node: NodeId) -> usize {
        self.scripts.partition_point(|script| script.root < node)
    }

    pub fn script_of(&self, node: NodeId) -> &Script {
        &self.scripts[self.script_index(node)]
    }

    /// The script that a string holds.
    pub fn code_in(&self, text: NodeId) -> Option<NodeId> {
        self.code_in_strings.get(&text).copied()
    }

    /// The files that a path may name, each with its scripts. The path may have holes.
    pub fn files_matching(&self, path: &str) -> impl Iterator<Item = (&SmolStr, &[NodeId])> {
        let path = path_key(path);
        let prefix = SmolStr::new(pattern::prefix(&path));
        let candidates = self.files.range(prefix.clone()..).take_while(move |(file, _)| file.starts_with(&*prefix));
        let candidates = candidates.take(if pattern::has_holes(&path) { usize::MAX } else { 1 });
        candidates.filter(move |(file, _)| pattern::matches(&path, file)).map(|(file, roots)| (file, roots.as_slice()))
    }

    pub fn files(&self) -> impl Iterator<Item = (&SmolStr, &[NodeId])> {
        self.files.iter().map(|(file, roots)| (file, roots.as_slice()))
    }

    /// The assignments to a variable that lie inside a node, in order.
    pub fn assignments_in(&self, name: Name, node: NodeId) -> &[NodeId] {
        self.inside(self.assignments(name), node)
    }

    pub fn reads_in(&self, name: Name, node: NodeId) -> &[NodeId] {
        self.inside(self.reads.get(&name).map_or(&[], Vec::as_slice), node)
    }

    fn inside<'a>(&self, all: &'a [NodeId], node: NodeId) -> &'a [NodeId] {
        let span = self.tree.span(node);
        &all[all.partition_point(|it| it < span.start())..all.partition_point(|it| it <= span.end())]
    }

    pub fn assignments(&self, name: Name) -> &[NodeId] {
        self.assignments.get(&name).map_or(&[], Vec::as_slice)
    }
}
