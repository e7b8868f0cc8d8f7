//! Control structures, calls and scripts.

use std::rc::Rc;

use super::operand::{Array, Code, Operand, Text, element, mistyped};
use crate::sqf::vm::frames::{Role, Switch};
use crate::sqf::vm::value::{self, ForHeader};
use crate::sqf::vm::variables::{EXCEPTION, FOR_EACH_INDEX, THIS, X};
use crate::sqf::vm::{Fault, Halt, Value, Vm};
use crate::wasp::world::Assumption;

/// Unit creation starts it, and it reaches the client's interface.
pub const SKIPPED_SCRIPT: &str = "Init_Unit.sqf";

commands! {
    "if" (vm, condition: Value) => Value::If(vm.condition(&condition)?);
    "else" (_, then: Code, otherwise: Code) => Value::array([Value::Code(then), Value::Code(otherwise)]);
    "then" (vm, header: Value, blocks: Value) => match (is_taken(&header)?, blocks) {
        (is_taken, Value::Array(blocks)) => vm.enter(element(&blocks, usize::from(!is_taken))?, Role::Plain)?,
        (true, block) => vm.enter(Code::read(block)?, Role::Plain)?,
        (false, block) => Code::read(block).map(|_| Value::Nil)?,
    };
    "exitWith" (vm, header: Value, block: Code) => match is_taken(&header)? {
        true => vm.enter(block, Role::Exit)?,
        false if vm.engine.has(Assumption::ExitWithYieldsFalse) => false.into(),
        false => Value::Nil,
    };
    "&&" | "and" (vm, left: bool, right: Value) => lazily(vm, left, right, false)?;
    "||" | "or" (vm, left: bool, right: Value) => lazily(vm, left, right, true)?;
    "!" | "not" (_, flag: bool) => !flag;

    "call" (vm, block: Code) => vm.enter(block, Role::Call)?;
    "call" (vm, this: Value, block: Code) => vm.enter_with(block, Role::Call, THIS, this)?;
    "private" (vm, names: Value) => make_private(vm, names)?;
    "isNil" (vm, subject: Value) => is_nil(vm, subject)?;

    "forEach" (vm, body: Code, array: Array) => match array.get(0) {
        Some(first) => {
            vm.enter_with(body, Role::ForEach { array, index: 0 }, X, first)?;
            vm.bind(FOR_EACH_INDEX, 0.0.into());
            Value::Pending
        }
        None => Value::Nil,
    };
    "count" (vm, test: Code, array: Array) => match array.get(0) {
        Some(first) => vm.enter_with(test, Role::Count { array, index: 0, total: 0 }, X, first)?,
        None => 0.0.into(),
    };
    "for" (vm, header: Value) => Value::For(Rc::new(match header {
        Value::Array(blocks) => ForHeader::Blocks([element(&blocks, 0)?, element(&blocks, 1)?, element(&blocks, 2)?]),
        name => ForHeader::Counted { variable: Text::read(name).and_then(|name| vm.symbol(&name))?, from: 0.0, to: 0.0, step: 1.0 },
    }));
    "from" (_, header: Value, number: f32) => counted(header, |from, _, _| *from = number)?;
    "to" (_, header: Value, number: f32) => counted(header, |_, to, _| *to = number)?;
    "step" (_, header: Value, number: f32) => counted(header, |_, _, step| *step = number)?;
    "while" (_, condition: Code) => Value::While(condition);
    "with" (_, namespace: Value) => match namespace {
        Value::MissionNamespace => Value::With,
        other => return Err(mistyped(&other, "NAMESPACE")),
    };
    "do" (vm, header: Value, body: Code) => match header {
        Value::For(header) => vm.enter_for(&header, body)?,
        Value::While(condition) => vm.enter_while(condition, body)?,
        Value::With => vm.enter(body, Role::Plain)?,
        Value::Switch(held) => {
            let switch = Switch { value: held.get(0).unwrap_or_default(), is_falling: false, chosen: None, default: None };
            vm.enter(body, Role::Switch(Box::new(switch)))?
        }
        other => return Err(mistyped(&other, "FOR, WHILE, SWITCH or WITH")),
    };

    "switch" (_, value: Value) => Value::Switch(value::Array::new(vec![value]));
    "case" (vm, label: Value) => {
        let switched = switch(vm)?.value.clone();
        vm.note_compared(&switched, &label);
        let matches = vm.matches(&switched, &label);
        let switch = switch(vm)?;
        switch.is_falling |= matches;
        Value::Case(switch.is_falling && switch.chosen.is_none())
    };
    ":" (vm, case: Value, body: Code) => match case {
        Value::Case(true) => choose(vm, body)?,
        Value::Case(false) => Value::Nil,
        other => return Err(mistyped(&other, "a case")),
    };
    "default" (vm, body: Code) => switch(vm)?.default = Some(body);

    "scopeName" (vm, name: Text) => vm.script.frames.last_mut().into_iter().for_each(|frame| frame.name = Some(name.clone()));
    "breakOut" (vm, name: Text) => {
        vm.unwind_to(scope(vm, &name)? + 1);
        vm.finish(Value::Nil).map(|()| Value::Pending)?
    };
    "breakTo" (vm, name: Text) => {
        vm.unwind_to(scope(vm, &name)? + 1);
        resume_with(vm, Value::Nil)
    };
    "try" (vm, block: Code) => vm.enter(block, Role::Try)?;
    "catch" (vm, tried: Value, handler: Code) => match tried {
        Value::Tried(thrown) => thrown.get(0).map_or(Ok(Value::Nil), |it| vm.enter_with(handler, Role::Plain, EXCEPTION, it))?,
        other => return Err(mistyped(&other, "EXCEPTION")),
    };
    "throw" (vm, thrown: Value) => {
        let catcher = vm.script.frames.iter().rposition(|frame| matches!(frame.role, Role::Try));
        vm.unwind_to(catcher.ok_or_else(|| Fault::of_type("an exception is thrown, and nothing catches it"))?);
        resume_with(vm, Value::Tried(value::Array::new(vec![thrown])))
    };

    "sleep" | "uiSleep" (vm, seconds: f32) => sleep(vm, seconds)?;
    "waitUntil" (vm, condition: Code) => vm.enter(condition, Role::WaitUntil { polls: 0 })?;
    "spawn" (vm, this: Value, block: Code) => spawn(vm, this, block)?;
    "execVM" (vm, this: Value, path: Text) => execute_file(vm, this, &path)?;
    "execVM" (vm, path: Text) => execute_file(vm, Value::Nil, &path)?;
    "scriptDone" (vm, script: Value) => match script {
        Value::Script(id) => vm.is_done(id),
        other => return Err(mistyped(&other, "SCRIPT")),
    };
    "terminate" (vm, script: Value) => match script {
        Value::Script(id) => vm.terminate(id),
        other => return Err(mistyped(&other, "SCRIPT")),
    };
    "compile" (vm, text: Text) => Value::Code(vm.compile(&text)?);
    "preprocessFile" | "preprocessFileLineNumbers" (vm, path: Text) => Value::Text(vm.preprocess_file(&path)?);
}

fn is_taken(header: &Value) -> Result<bool, Halt> {
    if let Value::If(is_taken) = header { Ok(*is_taken) } else { Err(mistyped(header, "IF")) }
}

fn lazily(vm: &mut Vm, left: bool, right: Value, deciding: bool) -> Result<Value, Halt> {
    match right {
        Value::Code(block) if left != deciding => vm.enter(block, Role::Lazy),
        Value::Code(_) => Ok(left.into()),
        right => bool::read(right).map(|right| if left == deciding { left } else { right }.into()),
    }
}

fn make_private(vm: &mut Vm, names: Value) -> Result<(), Halt> {
    let names = if let Value::Array(names) = names { names.items().to_vec() } else { vec![names] };
    vm.spend(names.len())?;
    for name in names {
        let name = Text::read(name)?;
        if !name.starts_with('_') {
            return Err(Fault::of_type(format!("{:?} is no name of a local variable", &**name)));
        }
        let symbol = vm.symbol(&name)?;
        vm.make_private(symbol);
    }
    Ok(())
}

fn is_nil(vm: &mut Vm, subject: Value) -> Result<Value, Halt> {
    if let Value::Code(block) = subject {
        vm.enter(block, Role::IsNil { was_scheduled: vm.script.is_scheduled })?;
        vm.script.is_scheduled = false;
        return Ok(Value::Pending);
    }
    let name = Text::read(subject)?;
    let symbol = vm.symbol(&name)?;
    Ok(match vm.local(symbol) {
        _ if !name.starts_with('_') => vm.global(symbol)?.is_nil(),
        Value::Undetermined => return Err(vm.undetermined(symbol)),
        local => local.is_nil(),
    }
    .into())
}

fn counted(mut header: Value, change: impl FnOnce(&mut f32, &mut f32, &mut f32)) -> Result<Value, Halt> {
    if let Value::For(inner) = &mut header
        && let ForHeader::Counted { from, to, step, .. } = Rc::make_mut(inner)
    {
        change(from, to, step);
        return Ok(header);
    }
    Err(mistyped(&header, "FOR"))
}

fn switch(vm: &mut Vm) -> Result<&mut Switch, Halt> {
    let mut frames = vm.script.frames.iter_mut().rev();
    let switch =
        frames.find_map(|frame| if let Role::Switch(switch) = &mut frame.role { Some(&mut **switch) } else { None });
    switch.ok_or_else(|| Fault::of_type("case and default belong in a switch"))
}

/// The rest of the switch's block does not run.
fn choose(vm: &mut Vm, body: Code) -> Result<Value, Halt> {
    switch(vm)?.chosen = Some(body);
    vm.unwind_to(
        vm.script.frames.iter().rposition(|frame| matches!(frame.role, Role::Switch(_))).map_or(0, |at| at + 1),
    );
    vm.end_block_early().map(|()| Value::Pending)
}

fn scope(vm: &Vm, name: &str) -> Result<usize, Halt> {
    let depth = vm
        .script
        .frames
        .iter()
        .rposition(|frame| frame.name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name)));
    depth.ok_or_else(|| Fault::of_type(format!("no scope is named {name:?}")))
}

/// Gives a value to the command that the innermost block was waiting on.
fn resume_with(vm: &mut Vm, value: Value) -> Value {
    vm.script.values.push(value);
    Value::Pending
}

fn sleep(vm: &mut Vm, seconds: f32) -> Result<Value, Halt> {
    if vm.is_starting_up {
        // A loop that sleeps waits for another script, or works on through the match. Neither is start-up.
        let Some(depth) = vm.script.frames.iter().rposition(|frame| matches!(frame.role, Role::Loop(_))) else {
            return Ok(Value::Nil);
        };
        vm.unwind_to(depth);
    } else {
        vm.suspend(seconds)?;
    }
    Ok(resume_with(vm, Value::Nil))
}

fn spawn(vm: &mut Vm, this: Value, block: Code) -> Result<Value, Halt> {
    if vm.is_starting_up { Ok(Value::Nil) } else { vm.start(block, this, Vec::new(), true).map(Value::Script) }
}

fn execute_file(vm: &mut Vm, this: Value, path: &str) -> Result<Value, Halt> {
    let file = path.rsplit(['\\', '/']).next().unwrap_or_default();
    if file.eq_ignore_ascii_case(SKIPPED_SCRIPT)
        || (vm.is_starting_up && !file.to_ascii_lowercase().starts_with("init"))
    {
        let nothing = vm.compile_string("", "");
        return spawn(vm, this, nothing);
    }
    let block = vm.compile_file(path)?;
    if vm.is_starting_up { vm.enter_with(block, Role::Call, THIS, this) } else { spawn(vm, this, block) }
}
