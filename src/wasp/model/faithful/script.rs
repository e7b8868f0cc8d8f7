//! A running script: its world, its quirk switches, and the engine's ways of failing.
//!
//! Throughout this model, `None` stands for SQF's nil.

use enumset::EnumSet;
use std::cell::{Cell, RefCell};

use crate::wasp::model::{ErrorKind, Outcome, Quirk, Quirks, Rule};
use crate::wasp::world::{Assumption, Assumptions, Name, Value, World};

/// An error of this kind ends the call.
pub type Step<T> = Result<T, ErrorKind>;

/// Notes sit in cells, so that reading the world and noting an error need no exclusive borrow.
pub struct Script {
    pub out: Outcome,
    pub engine: Assumptions,
    switched_on: Quirks,
    consulted: Cell<Quirks>,
    errors: Cell<EnumSet<ErrorKind>>,
    rules: RefCell<Vec<(Rule, Name)>>,
}

impl Script {
    pub fn new(out: Outcome, engine: Assumptions, switched_on: Quirks) -> Script {
        Script {
            out,
            engine,
            switched_on,
            consulted: Cell::default(),
            errors: Cell::default(),
            rules: RefCell::default(),
        }
    }

    pub fn finish(self, value: Step<Value>) -> Outcome {
        let value = value.unwrap_or_else(|kind| {
            self.log_error(kind);
            Value::Nil
        });
        let consulted = self.consulted.get();
        let fired = consulted & self.switched_on;
        Outcome { value, errors: self.errors.get(), consulted, fired, rules: self.rules.take(), ..self.out }
    }

    pub fn world(&self) -> &World {
        &self.out.world
    }

    /// Whether the quirk is on. Ask only where it can matter, since asking marks it as fired.
    pub fn quirk(&self, quirk: Quirk) -> bool {
        self.consulted.set(self.consulted.get() | quirk);
        self.switched_on.contains(quirk)
    }

    pub fn rule(&self, rule: Rule, about: impl Into<Name>) {
        self.rules.borrow_mut().push((rule, about.into()));
    }

    /// Notes the rule if it applies, and says whether it does.
    pub fn rule_if(&self, applies: bool, rule: Rule, about: impl Into<Name>) -> bool {
        if applies {
            self.rule(rule, about);
        }
        applies
    }

    pub fn log_error(&self, kind: ErrorKind) {
        self.errors.set(self.errors.get().union(kind.into()));
    }

    /// A command is given nil.
    pub fn pass_nil(&self) -> Step<()> {
        if self.engine.has(Assumption::NilIsError) { Err(ErrorKind::Type) } else { Ok(()) }
    }

    /// A variable that holds nil is read, and given to a command.
    pub fn use_undefined(&self) -> Step<()> {
        self.log_error(ErrorKind::Undefined);
        self.pass_nil()
    }

    /// Assigns to a local that the script did not declare private.
    pub fn leak(&mut self, name: &str, value: impl Into<Value>) {
        if self.out.locals.stored(name).is_some() && self.quirk(Quirk::LeakedLocals) {
            self.out.locals.set(name, value);
        }
    }
}
