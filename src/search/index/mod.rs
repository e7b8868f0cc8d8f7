//! All that is known of a started mission without running any more of it. Threads share it.

mod calls;
mod command_reach;
mod inference;
mod shape;

pub use calls::LOADERS;
pub use command_reach::CommandReach;
pub use inference::hinted;
pub use shape::{BROKEN, DEPTH_MAX, PLAUSIBLE, RARE, RETUNED, Shape, sort_of};

use foldhash::HashMap;
use smol_str::{SmolStr, StrExt};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::engine::{Snapshot, commands};
use crate::mission::{MissionError, MissionFiles};
use crate::sqf::bytecode::{BlockId, Compiled};
use crate::sqf::syntax::{self, ExprKind, Place, Source, Statement, SyntaxError};
use crate::sqf::{Role, Token};
use crate::wasp::Scripts;
use crate::wasp::model::Function;
use crate::wasp::scripts::{Booted, Runtime, SKIPPED_SCRIPTS, STAND_INS, is_init_file};
use crate::wasp::world::{Assumptions, Preset, Value};
use calls::{Case, Mention};
use inference::infer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoutineId(usize);

/// A function, or a script file that is none.
pub struct Routine {
    /// The global that holds it, or else its path.
    pub name: SmolStr,
    pub file: SmolStr,
    pub source: Arc<Source>,
    pub span: Range<u32>,
    /// Without those of the functions that it defines.
    pub tokens: Vec<Token>,
    pub mentions: Vec<Mention>,
    cases: Vec<Case>,
    /// A file that has run by the time any function is called.
    pub is_start_up: bool,
    pub(super) arguments: Shape,
}

pub struct MissionIndex {
    pub files: Arc<MissionFiles>,
    pub booted: Arc<Booted>,
    pub engine: Assumptions,
    routines: Vec<Routine>,
    /// By each name and path in lower case.
    by_name: HashMap<SmolStr, RoutineId>,
    /// What start-up leaves in each global that is no function, by its name in lower case.
    pub constants: BTreeMap<SmolStr, Value>,
    /// The same after a boot with the lobby's defaults, which is made only if it is asked for.
    lobby_constants: OnceLock<BTreeMap<SmolStr, Value>>,
    /// The files that cannot be preprocessed, and why.
    pub unreadable: BTreeMap<SmolStr, SyntaxError>,
    /// The files that can be preprocessed and do not parse, and why.
    pub unparsed: BTreeMap<SmolStr, SyntaxError>,
    pub(super) variables: HashMap<SmolStr, Shape>,
    /// The strings in the constants' lists that name a constant themselves, as the classes that can be bought do.
    pub(super) keys: Vec<SmolStr>,
}

impl Routine {
    pub fn place(&self, offset: u32) -> Place {
        self.source.place(offset)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.tokens.iter().any(|token| token.name().is_some_and(|own| own.eq_ignore_ascii_case(name)))
    }
}

fn key(name: &str) -> SmolStr {
    name.trim_start_matches('\\').replace_smolstr("/", "\\").to_lowercase_smolstr()
}

fn keys_in(constants: &BTreeMap<SmolStr, Value>) -> Vec<SmolStr> {
    let texts = constants.values().filter_map(Value::as_list).flatten().filter_map(Value::as_text);
    let keys: BTreeSet<&str> = texts.filter(|text| constants.contains_key(&key(text))).collect();
    keys.into_iter().map(SmolStr::new).collect()
}

impl std::ops::Index<RoutineId> for MissionIndex {
    type Output = Routine;

    fn index(&self, id: RoutineId) -> &Routine {
        &self.routines[id.0]
    }
}

impl MissionIndex {
    pub fn of(scripts: &Scripts, engine: Assumptions) -> Result<MissionIndex, MissionError> {
        let files = &scripts.files;
        let booted = scripts.booted(engine);
        let did_not_start =
            |failure| MissionError::new(&files.label, format_args!("the mission does not start: {failure}"));
        let snapshot = &booted.globals(Preset::Fallback).map_err(did_not_start)?.own;
        let constants = Runtime::new(&booted).constants(Preset::Fallback).map_err(did_not_start)?;
        let mut index = MissionIndex {
            files: files.clone(),
            booted: booted.clone(),
            engine,
            routines: Vec::new(),
            by_name: HashMap::default(),
            constants: constants.into_iter().map(|(name, value)| (key(&name), value)).collect(),
            lobby_constants: OnceLock::new(),
            unreadable: BTreeMap::new(),
            unparsed: BTreeMap::new(),
            variables: HashMap::default(),
            keys: Vec::new(),
        };
        index.keys = keys_in(&index.constants);
        let mut functions = HashMap::<*const Compiled, Vec<(&str, BlockId)>>::default();
        for (name, (compiled, block)) in snapshot.names().filter_map(|name| Some((name, snapshot.function(name)?))) {
            functions.entry(Arc::as_ptr(compiled)).or_default().push((name, block));
        }
        for path in files.paths().filter(|path| path.to_ascii_lowercase().ends_with(".sqf")) {
            match booted.program().file(path) {
                Some(Ok(file)) => {
                    let defined = functions.remove(&Arc::as_ptr(file.compiled())).unwrap_or_default();
                    index.add_file(snapshot, path, file.compiled(), &defined);
                }
                Some(Err(error)) => _ = index.unreadable.insert(path.into(), error),
                None => {}
            }
        }
        index.read_bodies();
        Ok(index)
    }

    fn add_file(&mut self, boot: &Snapshot, path: &str, file: &Arc<Compiled>, functions: &[(&str, BlockId)]) {
        let mut bodies = BTreeMap::<_, (BlockId, Vec<&str>)>::new();
        for &(name, block) in functions.iter().chain(&[(path, BlockId::WHOLE_SCRIPT)]) {
            let span = file.span(block);
            bodies.entry((span.start, span.end)).or_insert((block, Vec::new())).1.push(name);
        }
        for (block, names) in bodies.values() {
            let span = file.span(*block);
            let inner: Vec<_> = bodies.keys().filter(|&&(start, end)| start > span.start && end <= span.end).collect();
            let mut tokens = file.tokens(*block, boot.progress(file), commands::can_run);
            tokens.retain(|token| !inner.iter().any(|&&(start, end)| (start..end).contains(&token.offset)));
            // The boot also starts the match's loops, and scripts that take arguments. Those are called like functions.
            // A script unpacks its arguments before any block, whose `_this` may be a handler's.
            let mut opening = tokens.iter().take_while(|token| token.role != Role::Other || token.text != "{");
            let takes_arguments = opening.any(|token| token.name() == Some("_this"));
            let is_part_of_init = !boot.was_started(file) || (is_init_file(path) && !takes_arguments);
            // The newer naming style is the longer one.
            let name =
                names.iter().filter(|&&name| name != path).max_by_key(|&&name| (name.len(), name)).unwrap_or(&path);
            self.by_name.extend(names.iter().map(|name| (key(name), RoutineId(self.routines.len()))));
            self.routines.push(Routine {
                name: (*name).into(),
                file: path.into(),
                source: file.source.clone(),
                span,
                is_start_up: *name == path
                    && is_part_of_init
                    && tokens.first().is_some_and(|token| token.ran_at_start_up),
                tokens,
                mentions: Vec::new(),
                cases: Vec::new(),
                arguments: Shape::default(),
            });
        }
    }

    fn mentions_in(&self, id: RoutineId, body: &[Statement]) -> Vec<Mention> {
        let tokens = &self[id].tokens;
        let requests = calls::requests_in(body);
        // Only with another request can a call of itself lead to more.
        let has_cases = !calls::cases_of(body).is_empty();
        let mut mentions = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            if let Some(callee) = self.named_by(token).filter(|&callee| callee != id || has_cases) {
                let request = requests.get(&token.offset).cloned();
                mentions.push(Mention {
                    callee,
                    offset: token.offset,
                    can_run: calls::can_run(&tokens[at..]),
                    request,
                });
            }
        }
        mentions
    }

    /// A stand-in runs in place of its function, so nothing calls that.
    fn named_by(&self, token: &Token) -> Option<RoutineId> {
        let name = token.name().filter(|name| !name.starts_with('_') && token.role != Role::Assigned)?;
        // A string names a script, or a function of the newer style. Any other is just a word.
        let name = Some(name).filter(|name| token.role != Role::Text || name.contains(['\\', '.', '_']))?;
        let is_run = || {
            !STAND_INS.iter().any(|it| it.name.eq_ignore_ascii_case(name))
                && !SKIPPED_SCRIPTS.iter().any(|skipped| key(name).ends_with(key(skipped).as_str()))
        };
        self.find(name).filter(|_| is_run())
    }

    /// Fills in what takes a syntax tree: the calls and the shapes.
    fn read_bodies(&mut self) {
        let mut scripts = HashMap::<&str, Vec<Statement>>::default();
        for routine in &self.routines {
            scripts.entry(&routine.file).or_insert_with(|| {
                let (script, error) = syntax::parse(&routine.source, self.engine);
                self.unparsed.extend(error.map(|error| (routine.file.clone(), error)));
                script
            });
        }
        let body = |routine: &Routine| {
            let script = &scripts[routine.file.as_str()][..];
            let is_own =
                |it: &&Statement| matches!(it.value.kind, ExprKind::Code(..)) && it.value.at + 1 == routine.span.start;
            match routine.span.start {
                0 => script,
                _ => Statement::all_in(script).into_iter().find(is_own).map_or(&[][..], |it| it.value.statements()),
            }
        };
        let bodies: Vec<&[Statement]> = self.routines.iter().map(body).collect();
        let (arguments, variables) = infer(&bodies, &|name| self.find(name).map(|id| id.0));
        let read = |(id, body): (RoutineId, &&[Statement])| (self.mentions_in(id, body), calls::cases_of(body));
        let calls: Vec<_> = self.ids().zip(&bodies).map(read).collect();
        for ((routine, shape), (mentions, cases)) in self.routines.iter_mut().zip(arguments).zip(calls) {
            routine.arguments = shape;
            routine.mentions = mentions;
            routine.cases = cases;
        }
        self.variables = variables;
    }

    /// Empty if the mission does not start with these defaults.
    pub fn constants_with(&self, defaults: Preset) -> &BTreeMap<SmolStr, Value> {
        match defaults {
            Preset::Fallback => &self.constants,
            Preset::Lobby => self.lobby_constants.get_or_init(|| {
                let constants = Runtime::new(&self.booted).constants(Preset::Lobby).unwrap_or_default();
                constants.into_iter().map(|(name, value)| (key(&name), value)).collect()
            }),
        }
    }

    /// The name and default of each lobby setting, in order.
    pub fn lobby_defaults(&self) -> Vec<(&str, f32)> {
        self.booted.launch.description.parameters().iter().map(|setting| (setting.name, setting.default)).collect()
    }

    pub fn ids(&self) -> impl Iterator<Item = RoutineId> + use<> {
        (0..self.routines.len()).map(RoutineId)
    }

    /// By its exact name or path.
    pub fn find(&self, name: &str) -> Option<RoutineId> {
        self.by_name.get(&key(name)).copied()
    }

    /// By any name that a user would give: also without the prefix, as a file's name, or as a modelled function.
    pub fn look_up(&self, name: &str) -> Option<RoutineId> {
        let prefixed = ["", "WFBE_CO_FNC_", "WFBE_CL_FNC_", "WFBE_SE_FNC_"].map(|prefix| format!("{prefix}{name}"));
        let host = Runtime::host_file(Function::named(name)).unwrap_or(name);
        let endings = [format!("\\{host}"), format!("\\{host}.sqf"), format!("_{host}.sqf")]
            .map(|ending| key(&format!("x{ending}")));
        let in_file = |ending: &SmolStr| {
            self.ids()
                .find(|&id| self[id].span.start == 0 && format!("\\{}", key(&self[id].file)).ends_with(&ending[1..]))
        };
        prefixed.iter().find_map(|name| self.find(name)).or_else(|| endings.iter().find_map(in_file))
    }

    fn caller_ids(&self, of: RoutineId) -> impl Iterator<Item = RoutineId> {
        self.ids().filter(move |&id| self[id].mentions.iter().any(|mention| mention.callee == of))
    }

    pub fn callers(&self, of: RoutineId) -> impl Iterator<Item = &Routine> {
        self.caller_ids(of).map(|id| &self[id])
    }

    /// Whether a caller, or a caller's, has a local of that name for the routine to see.
    pub fn has_caller_with(&self, id: RoutineId, local: &str) -> bool {
        let has = |id: RoutineId| {
            self[id]
                .tokens
                .iter()
                .any(|it| it.role != Role::Variable && it.name().is_some_and(|it| it.eq_ignore_ascii_case(local)))
        };
        let is_enclosing = |other: RoutineId| other != id && self[other].file == self[id].file;
        let callers = self.caller_ids(id).flat_map(|caller| self.caller_ids(caller).chain([caller]));
        callers.chain(self.ids().filter(|&other| is_enclosing(other))).any(has)
    }

    /// Whether another file includes it. Such a fragment need not make sense by itself.
    pub fn is_fragment(&self, file: &str) -> bool {
        self.routines.iter().any(|routine| routine.file != file && routine.source.includes(file))
    }

    /// Whether some script names the file.
    pub fn names_file(&self, file: &str) -> bool {
        let wanted = key(file);
        let mut texts = self.routines.iter().flat_map(|routine| &routine.tokens).filter(|it| it.role == Role::Text);
        texts.any(|token| token.text.len() >= wanted.len() && key(&token.text).contains(wanted.as_str()))
    }

    /// Whether it is a function, or a script that some other names. A mission keeps many files that nothing runs.
    pub fn is_used(&self, id: RoutineId) -> bool {
        self[id].name != self[id].file || self.caller_ids(id).next().is_some()
    }
}
