//! What the missions say about one function: the shapes of its inputs, its literals, and what is plausible.

use smol_str::SmolStr;
use std::collections::BTreeSet;
use std::mem::discriminant;

use super::Input;
use crate::search::index::{BROKEN, RARE, RETUNED, Shape, hinted};
use crate::search::{MissionIndex, Reach, RoutineId, Settings, reach_of};
use crate::sqf::{Role, Token};
use crate::wasp::model::{Call, Function};
use crate::wasp::scripts::Runtime;
use crate::wasp::world::{Preset, Value, Vars, WorldSpec};

const LITERALS_MAX: usize = 400;
/// Literals are taken from the function and its nearest callees.
const ROUTINES_READ_MAX: usize = 8;

#[derive(Clone)]
pub struct InputHints<'a> {
    /// The call, without its arguments.
    pub(super) call: Call,
    /// The call is a model's view of a larger script, so its arguments are not the script's.
    pub(super) is_view: bool,
    /// It can sleep, or start something that does.
    pub(super) can_wait: bool,
    /// Of eight fresh inputs, this many start from the lobby's defaults.
    pub(super) lobby_eighths: usize,
    /// It asks for the type of some value.
    pub(super) tests_types: bool,
    /// Constants that are changed more often than the runs' clues alone would have it.
    pub(super) focus: Vec<SmolStr>,
    pub(super) arguments: Shape,
    indexes: Vec<&'a MissionIndex>,
    pub(super) numbers: Vec<f32>,
    pub(super) texts: Vec<SmolStr>,
    /// The function's locals that a caller has too, and that dynamic scope can therefore share.
    pub(super) shared_locals: BTreeSet<SmolStr>,
    pub pins: &'a Vars,
}

impl<'a> InputHints<'a> {
    /// `name` is what the call says, and `versions` the routine that answers it in each mission.
    pub fn new(name: &str, versions: &[(&'a MissionIndex, RoutineId)], settings: &'a Settings) -> InputHints<'a> {
        let (index, id) = versions[versions.len() - 1];
        let mut hints = InputHints {
            call: Call::named(name, Value::Nil),
            is_view: Runtime::host_file(Function::named(name)).is_some(),
            can_wait: false,
            lobby_eighths: usize::from(versions.iter().any(|(index, _)| !index.lobby_defaults().is_empty())),
            tests_types: false,
            focus: Vec::new(),
            arguments: Shape::default(),
            indexes: versions.iter().rev().map(|&(index, _)| index).collect(),
            numbers: Vec::new(),
            texts: Vec::new(),
            shared_locals: BTreeSet::new(),
            pins: &settings.pins,
        };
        if hints.call.function.is_model_only() {
            hints.call = Call::named(&index[id].file, Value::Nil);
        }
        for &(index, id) in versions {
            hints.arguments.merge(&index[id].arguments, 0);
            for token in index.closure(id).into_iter().take(ROUTINES_READ_MAX).flat_map(|id| &index[id].tokens) {
                hints.read_token(token);
            }
        }
        hints.shared_locals = shared_locals(versions);
        if let Some((_, stated)) = settings.arguments.iter().find(|(name, _)| index.look_up(name) == Some(id)) {
            hints.arguments = stated.clone();
        }
        hints
    }

    fn read_token(&mut self, token: &Token) {
        match (token.role, token.text.as_str()) {
            (Role::Number, text) => add_once(&mut self.numbers, text.parse().unwrap_or(0.0)),
            (Role::Text, text) if text.len() < 48 && !text.starts_with('_') => add_once(&mut self.texts, text.into()),
            (Role::Other, "sleep" | "uisleep" | "waituntil") => self.can_wait = true,
            (Role::Other, "typename") => self.tests_types = true,
            _ => {}
        }
    }

    pub(super) fn constant(&self, name: &str) -> Option<&Value> {
        self.indexes.iter().find_map(|index| index.constants.get(name))
    }

    fn has_heard_of(&self, name: &str) -> bool {
        self.constant(name).is_some() || self.indexes.iter().any(|index| index.variables.contains_key(name))
    }

    /// The name is in lower case.
    pub(super) fn variable(&self, name: &str, world: &WorldSpec) -> Shape {
        let mut shape = self.indexes.iter().find_map(|index| index.variables.get(name)).cloned().unwrap_or_default();
        if let Some(value) = self.constant(name) {
            shape.merge_example(&Shape::like(value, world));
        }
        if shape.is_blank() { hinted(name) } else { shape }
    }

    /// How far the input is from anything that the scripts lead one to expect. 0 is plausible.
    pub fn implausibility(&self, input: &Input) -> u32 {
        let world = &input.world;
        let of_variable = |(name, value): (&SmolStr, &Value)| match value {
            _ if self.pins.stored(name).is_some() || name.starts_with('@') => 0,
            _ => match self.variable(name, world) {
                shape if shape.is_blank() || !self.has_heard_of(name) => RARE.max(shape.implausibility(value, world)),
                shape => shape.implausibility(value, world) + RETUNED * u32::from(self.constant(name).is_some()),
            },
        };
        let of_call = |call: &Call| if self.is_view { 0 } else { self.arguments.implausibility(&call.args, world) };
        let of_arguments: u32 = input.calls().map(of_call).sum();
        let of_state = match reach_of(&input.scenario(Default::default())).0 {
            Reach::Live => 0,
            Reach::StartUp => RETUNED,
            Reach::Injected => BROKEN,
        };
        of_arguments + input.variables().flat_map(Vars::iter).map(of_variable).sum::<u32>() + of_state
    }

    /// The constant differs between the missions under these defaults, so its values are likely limits.
    pub fn note_changed_constant(&mut self, name: &str, defaults: Preset) {
        if defaults == Preset::Lobby {
            self.lobby_eighths = 7;
        }
        let values = self.indexes.iter().filter_map(|index| index.constants_with(defaults).get(name)?.as_number());
        self.numbers.extend(values);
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

fn shared_locals(versions: &[(&MissionIndex, RoutineId)]) -> BTreeSet<SmolStr> {
    let (index, id) = versions[versions.len() - 1];
    let names = index[id].tokens.iter().filter_map(Token::name);
    let locals: BTreeSet<&str> = names.filter(|name| name.starts_with('_')).collect();
    let is_shared = |name: &&str| {
        !["_this", "_x", "_foreachindex"].contains(name)
            && versions.iter().all(|&(index, id)| index[id].mentions(name))
            && index.callers(id).take(20).any(|caller| caller.mentions(name))
    };
    locals.into_iter().filter(is_shared).map(SmolStr::new).collect()
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.len() < LITERALS_MAX && !list.contains(&item) {
        list.push(item);
    }
}
