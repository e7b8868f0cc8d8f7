//! Starts a mission by running its own init files, and runs one call in it.

use foldhash::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::{STAND_INS, log_lines};
use crate::mission::MissionFiles;
use crate::model::{Call, Function, Outcome};
use crate::sqf::syntax::{self, ExprKind, Statement};
use crate::sqf::{Block, FaultKind, Halt, Value, Vm};
use crate::world::{self, Assumptions, HEADLESS_CLIENTS, Side, THREE_WAY, World};

/// The engine runs the first of these by itself.
const ENTRY_FILES: [&str; 2] = ["init.sqf", "initJIPCompatible.sqf"];
/// The editor names of the side logics.
const LOGICS: [(Side, &str, &str); 3] = [
    (Side::West, "WFBE_L_BLU", "WFBE_WEST_PRESENT"),
    (Side::East, "WFBE_L_OPF", "WFBE_EAST_PRESENT"),
    (Side::Resistance, "WFBE_L_GUE", "WFBE_GUER_PRESENT"),
];

pub struct Runtime {
    pub vm: Vm,
    /// The assumptions under which its files were parsed.
    pub grammar: Assumptions,
    pub(super) files: Arc<MissionFiles>,
    /// The code that answers each function, or why there is none.
    pub(super) entries: HashMap<Function, Result<Rc<Block>, Halt>>,
    pub(super) failure: Option<Halt>,
}

impl Runtime {
    pub fn start(files: &Arc<MissionFiles>, grammar: Assumptions) -> Runtime {
        let mut vm = Vm::new(Rc::new(files.clone()), grammar);
        vm.world_name.clone_from(&files.world_name);
        let mut runtime = Runtime { vm, grammar, files: files.clone(), entries: HashMap::default(), failure: None };
        runtime.failure = runtime.run_init_files().err();
        runtime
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
        let files = self.files.clone();
        for path in files.paths().filter(|path| is_init_file(path)) {
            let Some(Ok(source)) = self.vm.source(path) else { continue };
            for (name, file) in compiled_functions(&syntax::parse(&source, self.grammar).0) {
                if !matches!(self.vm.global_named(&name), Ok(Value::Code(_))) {
                    self.vm.refuel();
                    let function = self.vm.compile_file(&file).map_or(Value::Undetermined, Value::Code);
                    self.vm.provide(&name, function);
                }
            }
        }
        self.vm.keep_globals();
        for stand_in in STAND_INS {
            let block = self.vm.compile_string("(stand-in)", &format!("{} = {}", stand_in.name, stand_in.value));
            self.vm.start_up(block)?;
        }
        Ok(())
    }

    pub fn answer(&mut self, world: &World, call: &Call, engine: Assumptions) -> Outcome {
        if let Some(failure) = &self.failure {
            return Outcome::unknown(world, call, format!("the mission did not start: {failure}"));
        }
        self.vm.engine = engine;
        let mut outcome = Outcome::blank(world, call);
        let ran = self.run(world, call, &mut outcome);
        let faults = self.vm.errors.iter().chain(ran.as_ref().err().map(|fault| &**fault));
        for fault in faults {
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
            vm.provide(logic, value);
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

/// Each `Name = compile preprocessFile "path"`, at any depth.
fn compiled_functions(statements: &[Statement]) -> Vec<(String, String)> {
    let binding = |statement: &Statement| {
        let file = statement.value.operand_of("compile")?;
        let ExprKind::Text(path) =
            &file.operand_of("preprocessFileLineNumbers").or(file.operand_of("preprocessFile"))?.kind
        else {
            return None;
        };
        Some((statement.target.as_ref().filter(|name| !name.starts_with('_'))?.to_string(), path.to_string()))
    };
    let mut found: Vec<_> = statements.iter().filter_map(binding).collect();
    statements.iter().for_each(|statement| {
        statement.value.walk(&mut |expr| found.extend(expr.statements().iter().filter_map(binding)))
    });
    found
}
