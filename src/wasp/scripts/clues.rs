//! What a run depended on, in the world's terms, for a search that changes its inputs accordingly.

use smol_str::{SmolStr, format_smolstr};
use std::rc::Rc;

use super::mirror::{Mirror, Thing};
use crate::engine::EntityRef;
use crate::engine::commands::{self, Usual};
use crate::sqf::bytecode::CommandId;
use crate::sqf::signatures::{Arity, Type};
use crate::sqf::{Observation, Value};
use crate::wasp::world::{self, Name};

/// A clue leaves out an array that has more elements than this.
const ELEMENTS_MAX: usize = 200;

#[derive(Clone, Debug)]
pub enum Clue {
    /// With the value that it had, or else the script's default. The holder `None` is the mission.
    Read {
        holder: Option<Thing>,
        name: SmolStr,
        value: world::Value,
    },
    /// A local that the script used without having it.
    Local(SmolStr),
    /// No sort means a class.
    Config(Rc<Vec<String>>, Option<Sort>),
    Compared(world::Value, world::Value),
    KindOf(Name, SmolStr),
    Random,
}

/// What a script expects a value to be. Beyond the engine's types it tells what is usual.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Sort {
    Number,
    Bool,
    #[strum(serialize = "string")]
    Text,
    Side,
    Position,
    Array,
    Group,
    Unit,
    Vehicle,
    Town,
    Camp,
    Logic,
    Object,
}

impl From<Usual> for Sort {
    fn from(usual: Usual) -> Sort {
        match usual {
            Usual::Number => Sort::Number,
            Usual::Bool => Sort::Bool,
            Usual::Text => Sort::Text,
            Usual::Side => Sort::Side,
            Usual::Position => Sort::Position,
            Usual::Array => Sort::Array,
            Usual::Group => Sort::Group,
            Usual::Unit => Sort::Unit,
            Usual::Vehicle => Sort::Vehicle,
            Usual::Object => Sort::Object,
        }
    }
}

/// What the form with one or two operands asks of each, left to right.
pub fn operand_sorts(name: &str, operands: usize) -> Option<Vec<Option<Sort>>> {
    let command = CommandId::of(name, if operands == 1 { Arity::Unary } else { Arity::Binary })?;
    let usual = commands::usual_operands(command).into_iter().skip(2 - operands.min(2));
    Some(usual.map(|usual| usual.map(Sort::from)).collect())
}

impl Mirror {
    /// `None` if no input could change it.
    pub(super) fn clue(&mut self, observation: Observation) -> Option<Clue> {
        Some(match observation {
            Observation::Variable { holder, name, value } => self.read(&holder, name, &value)?,
            Observation::Property { holder: Value::Group(_), .. } => return None,
            Observation::Property { holder, name, value } => self.read(&holder, format_smolstr!("@{name}"), &value)?,
            Observation::UnboundLocal(name) => Clue::Local(name),
            Observation::Config(entry, wanted) => {
                let sort = wanted.map(|wanted| match wanted {
                    Type::Number => Sort::Number,
                    Type::Array => Sort::Array,
                    _ => Sort::Text,
                });
                Clue::Config(Rc::new(entry.path().iter().map(SmolStr::to_string).collect()), sort)
            }
            Observation::Compared(left, right) => Clue::Compared(self.glimpse(&left), self.glimpse(&right)),
            Observation::KindOf(object, class) => Clue::KindOf(self.thing(object.into())?.name(), class),
            Observation::Random => Clue::Random,
        })
    }

    fn read(&mut self, holder: &Value, name: SmolStr, value: &Value) -> Option<Clue> {
        let holder = match EntityRef::of(holder) {
            Some(entity) => Some(self.thing(entity)?),
            None => None,
        };
        Some(Clue::Read { holder, name, value: self.glimpse(value) })
    }

    /// Nil if it is too large. What the run went on to delete still has its name.
    fn glimpse(&mut self, value: &Value) -> world::Value {
        let mut elements_left = ELEMENTS_MAX;
        self.glimpse_within(value, &mut elements_left).unwrap_or_default()
    }

    fn glimpse_within(&mut self, value: &Value, elements_left: &mut usize) -> Option<world::Value> {
        if let Value::Array(array) = value {
            *elements_left = elements_left.checked_sub(array.len().max(1))?;
            let items: Option<_> = array.items().iter().map(|item| self.glimpse_within(item, elements_left)).collect();
            return items.map(world::Value::List);
        }
        match EntityRef::of(value).and_then(|entity| self.thing(entity)) {
            Some(thing) => Some(thing.name().into()),
            None => self.export(value).ok(),
        }
    }
}
