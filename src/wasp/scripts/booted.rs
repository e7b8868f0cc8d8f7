//! A mission whose server has booted once, kept as the globals that single calls start from. Threads share it.

use foldhash::HashMap;
use smol_str::SmolStr;
use std::sync::{Arc, OnceLock};

use super::STAND_INS;
use super::in_match::{InMatch, MachineState, is_in_match};
use crate::engine::{Engine, GameConfig, MachineId, Snapshot};
use crate::mission::{Launch, Lobby, MissionFiles};
use crate::sqf::bytecode::{self, BlockId, Compiled, Program};
use crate::sqf::syntax::{self, Expr, ExprKind, Statement};
use crate::sqf::{Assumption, Assumptions, Code, Fault, FaultKind, Halt};
use crate::wasp::implied_classes;
use crate::wasp::world::{Preset, World};

/// How long the match runs before its globals are kept. The mission's server has finished its init by then.
const BOOT_S: f32 = 15.0;

pub struct Booted {
    pub files: Arc<MissionFiles>,
    pub launch: Launch,
    fallback: OnceLock<Result<Globals, Halt>>,
    lobby: OnceLock<Result<Globals, Halt>>,
    in_match: OnceLock<Result<InMatch, Halt>>,
}

pub struct Globals {
    /// As the boot left them, with the functions that only a client defines.
    pub own: Arc<Snapshot>,
    /// With the stand-ins in place.
    pub stubbed: Arc<Snapshot>,
    /// By the address of the compiled file, and the block.
    function_names: HashMap<(usize, BlockId), SmolStr>,
}

/// The mission with all that its own lists say of the game's classes.
pub fn launch(files: &Arc<MissionFiles>, game: &GameConfig, assumptions: Assumptions) -> Launch {
    let mut launch = Launch::read(files, assumptions);
    launch.setup.game = Arc::new(game.with_implied(implied_classes(files, &launch.setup.program)));
    launch
}

impl Booted {
    pub fn new(files: &Arc<MissionFiles>, game: &GameConfig, grammar: Assumptions) -> Booted {
        Booted {
            files: files.clone(),
            launch: launch(files, game, grammar),
            fallback: OnceLock::new(),
            lobby: OnceLock::new(),
            in_match: OnceLock::new(),
        }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.launch.setup.program
    }

    /// The first call for a preset boots the mission.
    pub fn globals(&self, preset: Preset) -> Result<&Globals, Halt> {
        let globals = match preset {
            Preset::Fallback => self.fallback.get_or_init(|| self.boot(Lobby::Absent)),
            Preset::Lobby => self.lobby.get_or_init(|| self.boot(Lobby::Defaults)),
        };
        globals.as_ref().map_err(Halt::clone)
    }

    /// Those that a call in this world starts from.
    pub fn globals_for(&self, world: &World) -> Result<&Globals, Halt> {
        match self.match_state_for(world)? {
            Some(state) => Ok(&state.globals),
            None => self.globals(world.preset()),
        }
    }

    /// `None` unless the world is one of a match. The first call for such a world plays the match.
    pub(super) fn match_state_for(&self, world: &World) -> Result<Option<&MachineState>, Halt> {
        if !is_in_match(&world.vars) {
            return Ok(None);
        }
        let played = self.in_match.get_or_init(|| InMatch::play(self)).as_ref().map_err(Halt::clone)?;
        Ok(Some(played.state_for(world)))
    }

    fn boot(&self, lobby: Lobby) -> Result<Globals, Halt> {
        let mut engine = self.engine(lobby)?;
        self.launch.start_server(&mut engine, lobby)?;
        run_boot(&mut engine)?;
        self.keep_globals(&mut engine, MachineId::SERVER)
    }

    pub(super) fn engine(&self, lobby: Lobby) -> Result<Engine, Halt> {
        if let Some(error) = self.launch.description_error.as_ref().filter(|_| lobby == Lobby::Defaults) {
            return Err(error.clone().into());
        }
        // One failed statement should not leave every later call without its constants.
        let assumptions = self.program().grammar.with(Assumption::ErrorEndsStatement);
        let mut engine = self.launch.engine(lobby, assumptions, 0);
        // With no time slices, the order of the scripts does not depend on how much work each does.
        engine.vm.set_time_slice(None);
        // An installed recorder is no part of the mission's behaviour.
        engine.provide("WASPREC_OFF", true);
        Ok(engine)
    }

    pub(super) fn keep_globals(&self, engine: &mut Engine, machine: MachineId) -> Result<Globals, Halt> {
        let mut own = engine.snapshot(machine);
        self.bind_remaining_functions(&mut own);
        let stubbed = with_stand_ins(&own, engine)?;
        Ok(Globals { function_names: function_names(&own), own: Arc::new(own), stubbed: Arc::new(stubbed) })
    }

    /// A server runs no client's init, so the functions that init files define are bound from their text.
    fn bind_remaining_functions(&self, snapshot: &mut Snapshot) {
        let mut paths: Vec<String> =
            self.files.paths().filter(|path| is_init_file(path)).map(str::to_lowercase).collect();
        let mut done = 0;
        while let Some(path) = paths.get(done).cloned() {
            done += 1;
            for included in self.bind_functions_of(&path, snapshot) {
                if !paths.contains(&included) {
                    paths.push(included);
                }
            }
        }
    }

    /// Binds each `Name = compile preprocessFile "path"` and `Name = {..}` that has not run. Gives the files that this
    /// one runs in place, since some of those register functions of their own.
    fn bind_functions_of(&self, path: &str, snapshot: &mut Snapshot) -> Vec<String> {
        let Some(Ok(file)) = self.program().file(path) else { return Vec::new() };
        let (script, _) = syntax::parse(&file.source, self.program().grammar);
        let mut included = Vec::new();
        for statement in Statement::all_in(&script) {
            let called = statement.value.operand_of("call").and_then(compiled_file);
            included.extend(called.map(str::to_lowercase));
            let is_unbound = |name: &&SmolStr| !name.starts_with('_') && snapshot.function(name).is_none();
            let Some(name) = statement.target.as_ref().filter(is_unbound) else { continue };
            let function = match (compiled_file(&statement.value), &statement.value.kind) {
                (Some(path), _) => Some((self.compiled_or_blank(path), BlockId::WHOLE_SCRIPT)),
                (None, ExprKind::Code(..)) => {
                    file.compiled().block_at(statement.value.at).map(|block| (file.compiled().clone(), block))
                }
                _ => None,
            };
            if let Some((compiled, block)) = function {
                snapshot.set_function(name, compiled, block);
            }
        }
        included
    }

    /// As in the game, a file that is missing or fails gives code that does nothing.
    fn compiled_or_blank(&self, path: &str) -> Arc<Compiled> {
        match self.program().file(path) {
            Some(Ok(file)) => file.compiled().clone(),
            _ => Arc::new(bytecode::compile(
                Arc::new(syntax::Source::plain("(compiled string)", "")),
                Assumptions::default(),
            )),
        }
    }
}

impl Globals {
    pub fn function_name(&self, code: &Code) -> Option<&str> {
        self.function_names.get(&(Arc::as_ptr(&code.module.compiled).addr(), code.block)).map(SmolStr::as_str)
    }
}

/// The whole boot has one budget, so that a script which spins cannot hold it up.
fn run_boot(engine: &mut Engine) -> Result<(), Halt> {
    let end = engine.clock.frame_at(BOOT_S);
    loop {
        engine.output.clear();
        match engine.run_next(end) {
            Ok(false) => return Ok(()),
            Err(fault) if fault.kind == FaultKind::Budget && engine.clock.time() == 0.0 => return Err(fault),
            // The match is under way, and its loops do more work than a boot needs.
            Err(fault) if fault.kind == FaultKind::Budget => return Ok(()),
            Ok(true) | Err(_) => {}
        }
    }
}

fn with_stand_ins(own: &Snapshot, engine: &mut Engine) -> Result<Snapshot, Halt> {
    let mut stubbed = own.clone();
    engine.vm.refuel();
    for stand_in in STAND_INS {
        match stand_in.value {
            Some(text) => {
                let code = engine.vm.compile_string("(stand-in)", text);
                let value = engine.run_now(engine.here, code, Vec::new())?;
                stubbed.set(stand_in.name, &value, engine);
            }
            None => stubbed.set_function(
                stand_in.name,
                Arc::new(bytecode::recorded_call(stand_in.name)),
                BlockId::WHOLE_SCRIPT,
            ),
        }
    }
    Ok(stubbed)
}

/// Of several names for the same code, the first in the alphabet.
fn function_names(snapshot: &Snapshot) -> HashMap<(usize, BlockId), SmolStr> {
    let mut names: Vec<&SmolStr> = snapshot.names().collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.to_ascii_lowercase()));
    let named = |name: &SmolStr| {
        let (compiled, block) = snapshot.function(name)?;
        Some(((Arc::as_ptr(compiled).addr(), block), name.to_ascii_lowercase().into()))
    };
    names.into_iter().filter_map(named).collect()
}

pub fn is_init_file(path: &str) -> bool {
    let name = path.rsplit('\\').next().unwrap_or_default().to_lowercase();
    name.starts_with("init") && name.ends_with(".sqf")
}

/// The path in `compile preprocessFile "path"`.
fn compiled_file(expr: &Expr) -> Option<&str> {
    let file = expr.operand_of("compile")?;
    let path = file.operand_of("preprocessFileLineNumbers").or(file.operand_of("preprocessFile"))?;
    if let ExprKind::Text(path) = &path.kind { Some(path) } else { None }
}

pub(super) fn did_not_start(failure: &Fault) -> Halt {
    Fault::unknown(format!("the mission did not start: {failure}"))
}
