//! Starts a mission by running its own init files, and runs one call in it.

use foldhash::HashMap;
use smol_str::SmolStr;
use std::rc::Rc;
use std::sync::Arc;

use super::{STAND_INS, log_lines};
use crate::mission::MissionFiles;
use crate::sqf::syntax::{self, Expr, ExprKind, Statement};
use crate::sqf::{Block, Fault, FaultKind, Halt, Value, Vm};
use crate::wasp::model::{Call, Function, Outcome};
use crate::wasp::world::{self, Assumptions, HEADLESS_CLIENTS, Side, THREE_WAY, World};

/// The engine runs the first of these by itself.
const ENTRY_FILES: [&str; 2] = ["init.sqf", "initJIPCompatible.sqf"];
/// The editor names of the side logics.
const LOGICS: [(Side, &str, &str); 3] = [
    (Side::West, "WFBE_L_BLU", "WFBE_WEST_PRESENT"),
    (Side::East, "WFBE_L_OPF", "WFBE_EAST_PRESENT"),
    (Side::Resistance, "WFBE_L_GUE", "WFBE_GUER_PRESENT"),
];

/// The globals through which the mission knows the world, and which a world cannot override.
pub const DERIVED: [&str; 5] = ["towns", "WFBE_PRESENTSIDES", LOGICS[0].2, LOGICS[1].2, LOGICS[2].2];

pub struct Runtime {
    pub vm: Vm,
    /// The assumptions under which its files were parsed.
    pub grammar: Assumptions,
    pub(super) files: Arc<MissionFiles>,
    /// The code that answers each function, or why there is none.
    pub(super) entries: HashMap<Function, Result<Rc<Block>, Halt>>,
    pub failure: Option<Halt>,
    /// What start-up left in each global, before any stand-in took its place.
    pub globals: Vec<(SmolStr, Value)>,
    /// What ended the last call before its time.
    pub halt: Option<Halt>,
}

impl Runtime {
    pub fn start(files: &Arc<MissionFiles>, grammar: Assumptions) -> Runtime {
        let mut vm = Vm::new(Rc::new(files.clone()), grammar);
        vm.world_name.clone_from(&files.world_name);
        let mut runtime = Runtime {
            vm,
            grammar,
            files: files.clone(),
            entries: HashMap::default(),
            failure: None,
            globals: Vec::new(),
            halt: None,
        };
        runtime.failure = runtime.run_init_files().err();
        runtime
    }

    pub fn is_logic(global: &str) -> bool {
        LOGICS.iter().any(|(_, name, _)| name.eq_ignore_ascii_case(global))
    }

    fn run_init_files(&mut self) -> Result<(), Halt> {
        // An installed recorder is no part of the mission's behaviour.
        self.vm.provide("WASPREC_OFF", true);
        self.vm.keep_globals();
        if let Some(entry) = ENTRY_FILES.into_iter().find(|entry| self.files.get(entry).is_some()) {
            let block = self.vm.compile_file(entry)?;
            self.vm.start_up(block)?;
        }
        // A server runs no client's init, and a statement can hang on something that we cannot run.
        let mut paths: Vec<String> =
            self.files.paths().filter(|path| is_init_file(path)).map(str::to_lowercase).collect();
        let mut done = 0;
        while let Some(path) = paths.get(done).cloned() {
            done += 1;
            for included in self.bind_functions_of(&path) {
                if !paths.contains(&included) {
                    paths.push(included);
                }
            }
        }
        self.vm.keep_globals();
        self.globals = self.vm.initial_globals();
        for stand_in in STAND_INS {
            match stand_in.value {
                Some(value) => {
                    let block = self.vm.compile_string("(stand-in)", &format!("{} = {value}", stand_in.name));
                    self.vm.start_up(block)?;
                }
                None => {
                    let block = self.vm.compile_act(stand_in.name);
                    self.vm.provide(stand_in.name, Value::Code(block));
                    self.vm.keep_globals();
                }
            }
        }
        Ok(())
    }

    /// Binds each `Name = compile preprocessFile "path"` and `Name = {..}` that has not run. Gives the files
    /// that this one runs in place, since some of those register functions of their own.
    fn bind_functions_of(&mut self, path: &str) -> Vec<String> {
        let Some(Ok(source)) = self.vm.source(path) else { return Vec::new() };
        let (script, mut included) = (syntax::parse(&source, self.grammar).0, Vec::new());
        for statement in Statement::all_in(&script) {
            let name = statement.target.as_ref().filter(|name| !name.starts_with('_'));
            let Some(name) = name.filter(|name| !matches!(self.vm.global_named(name), Ok(Value::Code(_)))) else {
                let called = statement.value.operand_of("call").and_then(compiled_file);
                included.extend(called.map(str::to_lowercase));
                continue;
            };
            self.vm.refuel();
            let function = match (compiled_file(&statement.value), &statement.value.kind) {
                (Some(file), _) => self.vm.compile_file(file).map_or(Value::Undetermined, Value::Code),
                (None, ExprKind::Code(..)) => self.vm.compile_code(&source, &statement.value),
                _ => continue,
            };
            self.vm.provide(name, function);
        }
        included
    }

    pub fn answer(&mut self, world: &World, call: &Call, engine: Assumptions) -> Outcome {
        if let Some(failure) = &self.failure {
            return Outcome::unknown(world, call, format!("the mission did not start: {failure}"));
        }
        self.vm.engine = engine;
        let mut outcome = Outcome::blank(world, call);
        self.halt = self.run(world, call, &mut outcome).err();
        for fault in self.faults() {
            match fault.kind {
                FaultKind::Script(kind) => {
                    outcome.errors |= kind;
                    outcome.error_places.push(fault.to_string());
                }
                FaultKind::Unknown | FaultKind::Budget => return Outcome::unknown(world, call, fault.to_string()),
            }
        }
        outcome
    }

    /// All that went wrong in the last call.
    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.vm.errors.iter().chain(self.halt.as_deref())
    }

    pub(super) fn enter(&mut self, world: &World, call: &Call) -> Result<(), Halt> {
        self.enter_world(world)?;
        (self.vm.dice, self.vm.machine) = (call.dice(), call.on);
        Ok(())
    }

    /// Begins a run on the world, with the globals through which the mission knows that world.
    pub(super) fn enter_world(&mut self, world: &World) -> Result<(), Halt> {
        let vm = &mut self.vm;
        vm.reset(world);
        let towns = vm.objects_value(|world| world.towns().map(|town| town.id.0).collect())?;
        vm.provide("towns", towns);
        for (side, logic, is_present) in LOGICS {
            let value = vm.logic_value(side);
            vm.provide(is_present, world.logic(side).is_some());
            if world.vars.stored(logic).is_none() {
                vm.provide(logic, value);
            }
        }
        vm.provide(
            "WFBE_PRESENTSIDES",
            Value::array(Side::WARRING.into_iter().filter(|&side| world.logic(side).is_some())),
        );
        vm.provide(THREE_WAY, world.is_three_way());
        for (name, default) in [
            (HEADLESS_CLIENTS, Value::array([(); 0])),
            ("WFBE_C_GUER_PLAYERSIDE", usize::from(world.is_three_way()).into()),
        ] {
            if world.vars.stored(name).is_none() {
                vm.provide(name, default);
            }
        }
        Ok(())
    }

    /// Puts what the run did into the outcome, even if an error ended it. Gives that error back.
    pub(super) fn leave(&mut self, ran: Result<(), Halt>, outcome: &mut Outcome) -> Result<(), Halt> {
        self.vm.settle()?;
        outcome.world = self.vm.world.clone();
        outcome.effects = std::mem::take(&mut self.vm.effects);
        outcome.acts = Some(std::mem::take(&mut self.vm.acts));
        // Their order is no part of an outcome.
        outcome.acts.iter_mut().for_each(|acts| acts.sort_unstable());
        outcome.log = self.vm.log.drain(..).map(|(time, text)| log_lines::read(time, &text)).collect();
        ran
    }

    pub(super) fn exported_local(&mut self, name: &str) -> Result<world::Value, Halt> {
        let value = self.vm.first_local(name).unwrap_or_default();
        self.vm.export(&value)
    }
}

fn is_init_file(path: &str) -> bool {
    let name = path.rsplit('\\').next().unwrap_or_default().to_lowercase();
    name.starts_with("init") && name.ends_with(".sqf")
}

/// The path in `compile preprocessFile "path"`.
fn compiled_file(expr: &Expr) -> Option<&str> {
    let file = expr.operand_of("compile")?;
    let path = file.operand_of("preprocessFileLineNumbers").or(file.operand_of("preprocessFile"))?;
    if let ExprKind::Text(path) = &path.kind { Some(path) } else { None }
}
