//! Control structures and calls. The compiler has its own operations for their commonest forms.

use std::rc::Rc;

use super::operand::{Array, Operand, Text, element, one_or_many};
use crate::engine::Engine;
use crate::sqf::{self, Code, Fault, ForHeader, FrameRole, GlobalSlot, Halt, Switch, Symbol, Value, Vm};

commands! {
    Exact "if" (e, condition: Value) => Value::If(e.vm.condition(&condition)?);
    Exact "else" (_, then: Code, otherwise: Code) => Value::array([then, otherwise]);
    Exact "then" (e, header: Value, blocks: Value) => match (is_taken(&header)?, blocks) {
        (is_taken, Value::Array(blocks)) => e.vm.enter(element(&blocks, usize::from(!is_taken))?, FrameRole::Plain)?,
        (true, block) => e.vm.enter(Code::read(block)?, FrameRole::Plain)?,
        (false, block) => Code::read(block).map(|_| Value::Nil)?,
    };
    Exact "exitWith" (e, header: Value, block: Code) => {
        if is_taken(&header)? { e.vm.enter(block, FrameRole::Exit)? } else { e.vm.untaken_exit() }
    };
    Exact "&&" | "and" (e, left: bool, right: Condition) => short_circuit(&mut e.vm, left, right, false)?;
    Exact "||" | "or" (e, left: bool, right: Condition) => short_circuit(&mut e.vm, left, right, true)?;
    Exact "!" | "not" (_, flag: bool) => !flag;

    Exact "call" (e, block: Code) => e.vm.enter(block, FrameRole::Call)?;
    Exact "call" (e, this: &Value, block: &Value) => e.vm.enter_with(Code::peek(block)?, FrameRole::Call, Symbol::THIS, this)?;
    Exact "private" (e, names: Value) => make_private(&mut e.vm, &names)?;
    Exact "isNil" (e, subject: &Value) => is_nil(e, subject)?;

    Exact "forEach" (e, body: Code, array: Array) => e.vm.enter_for_each(body, array)?;
    Exact "count" (e, test: Code, array: Array) => e.vm.enter_count(test, array)?;
    Exact "for" (e, header: Value) => Value::For(Rc::new(match header {
        Value::Array(blocks) => ForHeader::Blocks([element(&blocks, 0)?, element(&blocks, 1)?, element(&blocks, 2)?]),
        name => ForHeader::Counted { variable: e.vm.symbol(&*Text::read(name)?)?, from: 0.0, to: 0.0, step: 1.0 },
    }));
    Exact "from" (_, header: Value, number: f32) => counted(header, |from, _, _| *from = number)?;
    Exact "to" (_, header: Value, number: f32) => counted(header, |_, to, _| *to = number)?;
    Exact "step" (_, header: Value, number: f32) => counted(header, |_, _, step| *step = number)?;
    Exact "while" (_, condition: Code) => Value::While(condition.module, condition.block);
    Exact "with" (_, namespace: Value) => match namespace {
        Value::Namespace(id) => Value::With(id),
        other => return Err(Fault::mistyped(&other, "NAMESPACE")),
    };
    Exact "do" (e, header: &Value, body: &Value) => run_body(&mut e.vm, header, Code::peek(body)?)?;

    Exact "switch" (_, value: &Value) => Value::Switch(sqf::Array::filled(1, |held| held[0].copy_from(value)));
    Exact "case" (e, label: &Value) => {
        let held = e.vm.innermost_switch()?.held.clone();
        let switched = &held.items()[0];
        e.vm.observe_comparison(switched, label);
        let matches = e.matches(switched, label);
        let switch = e.vm.innermost_switch()?;
        switch.is_falling |= matches;
        Value::Case(switch.is_falling && switch.chosen.is_none())
    };
    Exact ":" (e, case: &Value, body: &Value) => match (case, Code::peek(body)?) {
        (Value::Case(true), body) => e.vm.choose_case(body).map(|()| Value::Pending)?,
        (Value::Case(false), _) => Value::Nil,
        (other, _) => return Err(Fault::mistyped(other, "a case")),
    };
    Exact "default" (e, body: Code) => e.vm.innermost_switch()?.default = Some(body);

    Exact "scopeName" (e, name: Text) => e.vm.name_scope(name);
    Exact "breakOut" (e, name: Text) => {
        e.vm.unwind_to(e.vm.scope_named(&name)? + 1);
        e.vm.finish(&Value::Nil).map(|()| Value::Pending)?
    };
    Exact "breakTo" (e, name: Text) => {
        e.vm.unwind_to(e.vm.scope_named(&name)? + 1);
        e.vm.resume_with(Value::Nil)
    };
    Exact "try" (e, block: Code) => e.vm.enter(block, FrameRole::Try)?;
    Exact "catch" (e, tried: Value, handler: Code) => match tried {
        Value::Tried(thrown) => match thrown.get(0) {
            Some(exception) => e.vm.enter_with(handler, FrameRole::Plain, Symbol::EXCEPTION, &exception)?,
            None => Value::Nil,
        },
        other => return Err(Fault::mistyped(&other, "EXCEPTION")),
    };
    Exact "throw" (e, thrown: Value) => throw(&mut e.vm, thrown)?;
    Exact "throw" (e, header: Value, thrown: Value) => if is_taken(&header)? { throw(&mut e.vm, thrown)? } else { Value::Nil };
}

fn is_taken(header: &Value) -> Result<bool, Halt> {
    if let Value::If(is_taken) = header { Ok(*is_taken) } else { Err(Fault::mistyped(header, "IF")) }
}

/// The right side of `&&` or `||`.
enum Condition {
    Known(bool),
    Lazy(Code),
}

impl Operand for Condition {
    fn read(value: Value) -> Result<Condition, Halt> {
        Condition::peek(&value)
    }

    #[inline(always)]
    fn peek(value: &Value) -> Result<Condition, Halt> {
        match value {
            Value::Code(..) => Code::peek(value).map(Condition::Lazy),
            _ => bool::peek(value).map(Condition::Known),
        }
    }
}

#[inline(always)]
fn short_circuit(vm: &mut Vm, left: bool, right: Condition, deciding: bool) -> Result<Value, Halt> {
    match right {
        _ if left == deciding => Ok(left.into()),
        Condition::Known(right) => Ok(right.into()),
        Condition::Lazy(block) => vm.enter(block, FrameRole::Lazy),
    }
}

fn make_private(vm: &mut Vm, names: &Value) -> Result<(), Halt> {
    for name in one_or_many::<Text>(names)? {
        vm.spend(1)?;
        if !name.starts_with('_') {
            return Err(Fault::of_type(format!("{:?} is no name of a local variable", &**name)));
        }
        let symbol = vm.symbol(&name)?;
        vm.make_private([symbol]);
    }
    Ok(())
}

#[inline(always)]
fn is_nil(engine: &mut Engine, subject: &Value) -> Result<Value, Halt> {
    let vm = &mut engine.vm;
    if let Value::Code(..) = subject {
        vm.enter(Code::peek(subject)?, FrameRole::IsNil { was_scheduled: vm.script.is_scheduled })?.discard();
        vm.script.is_scheduled = false;
        return Ok(Value::Pending);
    }
    let name = Text::peek(subject)?;
    let symbol = vm.symbol(&name)?;
    if name.starts_with('_') {
        return Ok(vm.local(symbol).is_nil().into());
    }
    let slot = GlobalSlot { namespace: vm.script.namespace, name: symbol };
    Ok(engine.read_global(slot, &Value::Nil)?.is_nil().into())
}

fn counted(mut header: Value, change: impl FnOnce(&mut f32, &mut f32, &mut f32)) -> Result<Value, Halt> {
    if let Value::For(inner) = &mut header
        && let ForHeader::Counted { from, to, step, .. } = Rc::make_mut(inner)
    {
        change(from, to, step);
        return Ok(header);
    }
    Err(Fault::mistyped(&header, "FOR"))
}

#[inline(always)]
fn run_body(vm: &mut Vm, header: &Value, body: Code) -> Result<Value, Halt> {
    match header {
        Value::For(header) => vm.enter_for(header, body),
        Value::While(module, block) => vm.enter_while(Code { module: module.clone(), block: *block }, body),
        Value::With(namespace) => {
            vm.enter(body, FrameRole::With { outer: vm.script.namespace })?;
            vm.script.namespace = *namespace;
            Ok(Value::Pending)
        }
        Value::Switch(held) => {
            let switch = Switch { held: held.clone(), is_falling: false, chosen: None, default: None };
            vm.enter(body, FrameRole::Switch(Box::new(switch)))
        }
        other => Err(Fault::mistyped(other, "FOR, WHILE, SWITCH or WITH")),
    }
}

fn throw(vm: &mut Vm, thrown: Value) -> Result<Value, Halt> {
    let catcher = vm.innermost(|role| matches!(role, FrameRole::Try));
    vm.unwind_to(catcher.ok_or_else(|| Fault::of_type("an exception is thrown, and nothing catches it"))?);
    Ok(vm.resume_with(Value::Tried(sqf::Array::new(vec![thrown]))))
}
