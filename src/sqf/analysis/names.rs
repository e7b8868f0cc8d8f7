//! Where each global and each variable of an entity is used, and which names may get a value in ways that are not seen.

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, StrExt};
use std::collections::{BTreeMap, BTreeSet};

use super::facts::{Access, AccessKind, Space};
use super::pattern::{self, HOLE};
use super::program::{Input, Program};
use super::tree::{NodeId, Tree};

/// No pattern is looked for under a longer start than this.
const PREFIX_BYTES_MAX: usize = 200;

pub struct Names {
    /// By space and key. Each list is in the order of the code.
    pub variables: BTreeMap<(Space, SmolStr), Vec<Access>>,
    /// Strings and outside names that a script may make a name of, in lower case.
    words: HashSet<SmolStr>,
    /// Names with holes that are, or may be, written or broadcast, by the text before their first hole.
    patterns: HashMap<SmolStr, BTreeSet<SmolStr>>,
    /// For each name under an `isNil`, the files that test it.
    tests: HashMap<SmolStr, HashSet<SmolStr>>,
}

impl Access {
    pub fn is_read(&self) -> bool {
        matches!(self.kind, AccessKind::Read | AccessKind::ReadWithDefault)
    }

    pub fn is_write(&self) -> bool {
        matches!(self.kind, AccessKind::Write { .. })
    }
}

impl Names {
    pub(super) fn new(program: &Program, input: &Input, accesses: Vec<Access>) -> Names {
        let outside = input.outside_names.iter().chain(input.functions.iter().map(|(name, _)| name));
        let mut names = Names {
            variables: BTreeMap::new(),
            words: outside.map(|name| name.to_ascii_lowercase_smolstr()).collect(),
            patterns: HashMap::default(),
            tests: HashMap::default(),
        };
        for access in accesses {
            if !access.is_read() && pattern::has_holes(&access.key) {
                names.add_word(&access.key);
            }
            names.variables.entry((access.space, access.key.clone())).or_default().push(access);
        }
        for accesses in names.variables.values_mut() {
            accesses.sort_by_key(|access| access.node);
        }
        for word in input.unparsed.iter().flat_map(|text| text.split(|c| !is_in_name(c))) {
            names.add_word(word);
        }
        for node in program.tree.nodes() {
            names.visit(program, node);
        }
        names
    }

    fn visit(&mut self, program: &Program, node: NodeId) {
        let tree = &program.tree;
        if let Some(operand) = tree.operand_of(node, "isNil") {
            let name = |inner| tree.text(inner).or_else(|| Some(tree.key(tree.variable(inner)?)));
            for name in tree.subtree(operand).filter_map(name) {
                let key = pattern::of_template(name).to_ascii_lowercase_smolstr();
                self.tests.entry(key).or_default().insert(program.script_of(node).file.clone());
            }
        }
        let Some(text) = tree.text(node) else { return };
        if text.chars().all(is_in_name) {
            if may_become_name(tree, node) {
                self.add_word(text);
            }
        } else if program.code_in(node).is_none() && (text.contains(" = ") || text.contains(';')) {
            // It may be a piece of code that is put together with `+`.
            for (at, _) in text.match_indices('=') {
                self.add_word(text[..at].trim_end().rsplit(|c| !is_in_name(c)).next().unwrap_or_default());
            }
        }
    }

    fn add_word(&mut self, word: &str) {
        let word = pattern::of_template(word).to_ascii_lowercase_smolstr();
        if !pattern::has_holes(&word) {
            self.words.insert(word);
        } else if word.contains(|c| c != HOLE && c != '_') {
            self.patterns.entry(pattern::prefix(&word).into()).or_default().insert(word);
        }
    }

    /// Whether the name may be written or broadcast through a string, or from outside the scripts.
    pub fn may_be_set_unseen(&self, key: &str) -> bool {
        // A hole stands for one word, unless some string spells a longer filling out.
        let fits = |filling: &str| !filling.contains('_') || self.words.contains(filling);
        let prefixes = (0..=key.len().min(PREFIX_BYTES_MAX)).filter_map(|length| key.get(..length));
        let mut patterns = prefixes.filter_map(|prefix| self.patterns.get(prefix)).flatten();
        self.words.contains(key) || patterns.any(|pattern| pattern::matches_with(pattern, key, &fits))
    }

    /// Whether some name that a pattern stands for may be written.
    pub fn may_match_write(&self, space: Space, read: &str) -> bool {
        let start = (space, SmolStr::new(pattern::prefix(read)));
        let near =
            self.variables.range(&start..).take_while(|((it, key), _)| *it == space && key.starts_with(&*start.1));
        let mut written = near.filter(|(_, accesses)| accesses.iter().any(Access::is_write)).map(|((_, key), _)| key);
        written.any(|key| pattern::matches(read, key))
            || self.patterns.values().flatten().any(|pattern| pattern::overlap(pattern, read))
            || self.words.iter().any(|word| pattern::matches(read, word))
    }

    /// Whether that file, or with `None` any file, asks `isNil` of the name.
    pub fn is_tested(&self, key: &str, file: Option<&str>) -> bool {
        self.tests.get(key).is_some_and(|files| file.is_none_or(|file| files.contains(file)))
    }

    /// In no particular order.
    pub fn tested(&self) -> impl Iterator<Item = &str> {
        self.tests.keys().map(SmolStr::as_str)
    }

    /// The first write of each name.
    pub fn written(&self, space: Space) -> impl Iterator<Item = &Access> {
        let in_space = self.variables.iter().filter(move |((it, _), _)| *it == space);
        in_space.filter_map(|(_, accesses)| accesses.iter().find(|access| access.is_write()))
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '%' | HOLE)
}

/// False where the string's use is in plain sight, as the name of a variable that is read, written or tested.
fn may_become_name(tree: &Tree, text: NodeId) -> bool {
    let outer_command = |node| tree.command_name(tree.parent(node)?);
    if let Some(format) = tree.format_of(text) {
        // Other built names are followed to their use, but not into a function.
        return tree.parent(format).is_some_and(|array| matches!(outer_command(array), Some("call" | "spawn")));
    }
    let consumer = tree.consumer(text).and_then(|(consumer, index)| Some((tree.command_name(consumer)?, index)));
    match consumer {
        Some(("getVariable", None | Some(0)) | ("isNil" | "private", _)) => false,
        Some(("publicVariable" | "publicVariableServer" | "publicVariableClient", _)) => false,
        Some(("setVariable", Some(0))) => !is_plain_write(tree, text),
        _ => outer_command(text) != Some("addPublicVariableEventHandler"),
    }
}

/// False for `uiNamespace` and its like, whose variables are globals inside `with`.
fn is_plain_write(tree: &Tree, name: NodeId) -> bool {
    let holder = tree.consumer(name).and_then(|(write, _)| tree.command(write)?.left);
    !matches!(
        holder.and_then(|it| tree.command_name(it)),
        Some("uiNamespace" | "parsingNamespace" | "profileNamespace")
    )
}
