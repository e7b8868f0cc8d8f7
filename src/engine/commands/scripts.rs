//! Loading, starting and suspending scripts.

use super::operand::{Array, Operand, Text, element};
use crate::engine::library::is_game_path;
use crate::engine::{Engine, EventKind, Guess};
use crate::sqf::{self, Code, Fault, FaultCode, FrameRole, Halt, Pause, ScriptId, Value};

commands! {
    Exact "sleep" (e, seconds: f32) => pause(e, Pause::Sleep(seconds))?;
    Exact "uiSleep" (e, seconds: f32) => pause(e, Pause::UiSleep(seconds))?;
    Approximate "waitUntil" (e, condition: Code) => e.vm.enter(condition, FrameRole::WaitUntil { polls: 0 })?;
    Exact "spawn" (e, this: Value, block: Code) => Value::Script(e.spawn(block, this)?);
    Exact "execVM" (e, this: Value, path: Text) => execute_file(e, this, &path)?;
    Exact "execVM" (e, path: Text) => execute_file(e, Value::Nil, &path)?;
    Approximate "execFSM" (e, this: Value, path: Text) => e.start_state_machine(this, &path)?;
    Approximate "execFSM" (e, path: Text) => e.start_state_machine(Value::Nil, &path)?;
    Exact "completedFSM" (e, number: f32) => e.state_machine_locals(number).is_none();
    Exact "getFSMVariable" (e, number: f32, name: Text) => {
        let name = e.vm.symbol(&name)?;
        let local = e.state_machine_locals(number).and_then(|locals| locals.iter().find(|(own, _)| *own == name));
        local.map(|(_, value)| value.clone()).unwrap_or_default()
    };
    Exact "setFSMVariable" (e, number: f32, pair: Array) => {
        let name = e.vm.symbol(&*element::<Text>(&pair, 0)?)?;
        if let Some(locals) = e.state_machine_locals(number) {
            locals.retain(|(own, _)| *own != name);
            locals.push((name, element(&pair, 1)?));
        }
    };
    Approximate "exec" (e, _: Value, path: Text) => skip_sqs(e, &path)?;
    Exact "scriptDone" (e, script: ScriptId) => e.is_done(script);
    Exact "terminate" (e, script: ScriptId) => e.terminate(script);
    Exact "scriptName" (_, _: Text) => ();
    Exact "disableSerialization" (_) => ();
    Exact "compile" (e, text: Text) => e.vm.compile(&text)?;
    Exact "preprocessFile" | "preprocessFileLineNumbers" (e, path: Text) => preprocess(e, &path)?;
    Exact "loadFile" (e, path: Text) => load(e, &path)?;
}

impl Operand for ScriptId {
    fn read(value: Value) -> Result<ScriptId, Halt> {
        if let Value::Script(id) = value { Ok(id) } else { Err(Fault::mistyped(&value, "SCRIPT")) }
    }
}

fn pause(engine: &mut Engine, pause: Pause) -> Result<Value, Halt> {
    engine.vm.pause(pause)?;
    Ok(engine.vm.resume_with(Value::Nil))
}

fn preprocess(engine: &mut Engine, path: &str) -> Result<Text, Halt> {
    if is_game_path(path) && engine.vm.program.file(path).is_none() {
        engine.guess(Guess::GameFile(path.into()))?;
        return Ok(sqf::Text::new(""));
    }
    engine.vm.preprocess_file(path)
}

fn load(engine: &mut Engine, path: &str) -> Result<String, Halt> {
    let text = engine.vm.program.raw_text(path);
    match &text {
        Some(text) => engine.vm.make_room_for_text(text.len())?,
        // A mission's files of other kinds are not loaded, so this one may well be there.
        None if is_game_path(path) || !path.to_ascii_lowercase().ends_with(".sqf") => {
            engine.guess(Guess::GameFile(path.into()))?
        }
        None => engine
            .vm
            .log_error(Fault::error(FaultCode::MissingScript, format!("the script {path} does not exist")).about(path)),
    }
    Ok(text.unwrap_or_default())
}

fn execute_file(engine: &mut Engine, this: Value, path: &str) -> Result<Value, Halt> {
    let file = path.rsplit(['\\', '/']).next().unwrap_or_default();
    let code = if engine.skipped_scripts.iter().any(|skipped| skipped.eq_ignore_ascii_case(file)) {
        engine.record(EventKind::Action, "execVM", || [Some(this.clone()), Some(file.to_lowercase().into())])?;
        engine.vm.compile_string("(stand-in)", "")
    } else {
        let text = preprocess(engine, path)?;
        engine.vm.compile(&text)?
    };
    engine.spawn(code, this).map(Value::Script)
}

/// The older language is not run.
fn skip_sqs(engine: &mut Engine, path: &str) -> Result<(), Halt> {
    engine.guess(if is_game_path(path) { Guess::GameFile(path.into()) } else { Guess::MissingCommand("exec") })
}

impl Engine {
    /// The game runs an action's file as SQF only if its name says so.
    pub(in crate::engine) fn execute_any_script(&mut self, this: Value, path: &str) -> Result<(), Halt> {
        match path.trim() {
            "" => Ok(()),
            path if path.to_ascii_lowercase().ends_with(".sqf") => execute_file(self, this, path).map(drop),
            path => skip_sqs(self, path),
        }
    }
}
