//! What the missions say about one function: the shapes of its inputs, its literals, and what is plausible.

use smol_str::SmolStr;
use std::collections::BTreeSet;
use std::mem::discriminant;

use super::inference::hinted;
use super::shape::{BROKEN, RARE, RETUNED, Shape};
use super::{Input, RoutineId, Settings, Survey};
use crate::hunt::{self, Reach};
use crate::sqf::Role;
use crate::wasp::model::{Call, Function};
use crate::wasp::scripts::Runtime;
use crate::wasp::world::{Value, Vars, WorldSpec};

const LITERALS_MAX: usize = 400;

#[derive(Clone)]
pub struct Lore<'a> {
    /// The call, without its arguments.
    pub(super) call: Call,
    /// The call is a model's view of a larger script, so its arguments are not the script's.
    pub(super) is_view: bool,
    /// It can sleep, or start something that does.
    pub(super) can_wait: bool,
    /// Constants that are changed more often than the runs' clues alone would have it.
    pub(super) focus: Vec<SmolStr>,
    pub(super) arguments: Shape,
    surveys: Vec<&'a Survey>,
    pub(super) numbers: Vec<f32>,
    pub(super) texts: Vec<SmolStr>,
    /// The function's locals that a caller has too, and that dynamic scope can therefore share.
    pub(super) shared_locals: BTreeSet<SmolStr>,
    pub pins: &'a Vars,
}

impl<'a> Lore<'a> {
    /// `name` is what the call says, and `versions` the routine that answers it in each mission.
    pub fn new(name: &str, versions: &[(&'a Survey, RoutineId)], settings: &'a Settings) -> Lore<'a> {
        let (survey, id) = versions[versions.len() - 1];
        let mut lore = Lore {
            call: Call::named(name, Value::Nil),
            is_view: Runtime::host_file(Function::named(name)).is_some(),
            can_wait: false,
            focus: Vec::new(),
            arguments: Shape::default(),
            surveys: versions.iter().rev().map(|&(survey, _)| survey).collect(),
            numbers: Vec::new(),
            texts: Vec::new(),
            shared_locals: BTreeSet::new(),
            pins: &settings.pins,
        };
        if lore.call.function.is_model_only() {
            lore.call = Call::named(&survey[id].file, Value::Nil);
        }
        for &(survey, id) in versions {
            lore.arguments.merge(&survey[id].arguments, 0);
            survey.closure(id).into_iter().take(8).flat_map(|id| &survey[id].tokens).for_each(|token| {
                match token.role {
                    Role::Number => add_once(&mut lore.numbers, token.text.parse().unwrap_or(0.0)),
                    Role::Text if token.text.len() < 48 && !token.text.starts_with('_') => {
                        add_once(&mut lore.texts, token.text.clone())
                    }
                    Role::Other => lore.can_wait |= ["sleep", "uisleep", "waituntil"].contains(&token.text.as_str()),
                    _ => {}
                }
            });
        }
        let locals: BTreeSet<&str> =
            survey[id].tokens.iter().filter_map(|it| it.name()).filter(|it| it.starts_with('_')).collect();
        let is_shared = |name: &&str| {
            !["_this", "_x", "_foreachindex"].contains(name)
                && versions.iter().all(|&(survey, id)| survey[id].mentions(name))
                && survey.callers(id).take(20).any(|caller| caller.mentions(name))
        };
        lore.shared_locals = locals.into_iter().filter(is_shared).map(SmolStr::new).collect();
        if let Some((_, stated)) = settings.arguments.iter().find(|(name, _)| survey.look_up(name) == Some(id)) {
            lore.arguments = stated.clone();
        }
        lore
    }

    pub(super) fn constant(&self, name: &str) -> Option<&Value> {
        self.surveys.iter().find_map(|survey| survey.constants.get(name))
    }

    fn has_heard_of(&self, name: &str) -> bool {
        self.constant(name).is_some() || self.surveys.iter().any(|survey| survey.variables.contains_key(name))
    }

    /// The name is in lower case.
    pub(super) fn variable(&self, name: &str, world: &WorldSpec) -> Shape {
        let mut shape = self.surveys.iter().find_map(|survey| survey.variables.get(name)).cloned().unwrap_or_default();
        if let Some(value) = self.constant(name) {
            shape.merge_example(&Shape::like(value, world));
        }
        if shape.is_blank() { hinted(name) } else { shape }
    }

    /// How far the input is from anything that the scripts lead one to expect. 0 is plausible.
    pub fn oddity(&self, input: &Input) -> u32 {
        let (world, call) = (&input.world, &input.call);
        let of_variable = |(name, value): (&SmolStr, &Value)| match value {
            _ if self.pins.stored(name).is_some() || name.starts_with('@') => 0,
            _ => match self.variable(name, world) {
                shape if shape.is_blank() || !self.has_heard_of(name) => RARE.max(shape.oddity(value, world)),
                shape => shape.oddity(value, world) + RETUNED * u32::from(self.constant(name).is_some()),
            },
        };
        let of_arguments = if self.is_view { 0 } else { self.arguments.oddity(&call.args, world) };
        let of_state = match hunt::reach_of(&input.scenario(Default::default())).0 {
            Reach::Live => 0,
            Reach::StartUp => RETUNED,
            Reach::Injected => BROKEN,
        };
        of_arguments + input.variables().flat_map(Vars::iter).map(of_variable).sum::<u32>() + of_state
    }

    /// Takes those of the names, in lower case, that are constants.
    pub fn focus_on(&mut self, names: impl IntoIterator<Item = SmolStr>) {
        self.focus = names.into_iter().filter(|name| self.constant(name).is_some()).collect();
    }

    /// A constant of the mission may take another value or none, but no other type.
    pub(super) fn allows(&self, name: &str, value: &Value) -> bool {
        let is_logic = Runtime::is_logic(name);
        value.is_nil()
            || !is_logic
                && self.constant(name).is_none_or(|own| discriminant(own) == discriminant(value) || *own == Value::Null)
    }

    pub fn keeps_pins(&self, input: &Input) -> bool {
        self.pins.iter().all(|(name, value)| input.world.vars.stored(name) == Some(value))
    }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.len() < LITERALS_MAX && !list.contains(&item) {
        list.push(item);
    }
}
