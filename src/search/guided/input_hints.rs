//! What the missions say about one function: the shapes of its inputs, its literals, and what is plausible.

use smol_str::SmolStr;
use std::collections::BTreeSet;
use std::mem::discriminant;

use super::Input;
use super::in_match::Habitat;
use crate::mission::MAP_FILE;
use crate::search::index::{BROKEN, RARE, RETUNED, Shape, hinted};
use crate::search::{MissionIndex, Reach, RoutineId, Settings, reach_of};
use crate::sqf::{Role, Token};
use crate::wasp::model::{Call, Function};
use crate::wasp::scripts::{OPEN_DIALOG, Runtime};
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
    /// Given if inputs may start from a match that is under way.
    pub(super) habitat: Option<Habitat>,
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
            habitat: None,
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

    /// Lets inputs start from a match, if the mission has a map to play one on.
    pub fn allow_matches(&mut self, routine: RoutineId) {
        let index = self.indexes[0];
        if self.call.function == Function::Other && self.indexes.iter().all(|it| it.files.get(MAP_FILE).is_some()) {
            self.habitat = Some(Habitat::of(&index[routine], index));
        }
    }

    /// Whether the input runs a player's code without all that his machine would hold.
    pub fn lacks_player(&self, input: &Input) -> bool {
        self.is_players_only() && !input.is_on_players_machine()
    }

    pub(super) fn is_players_only(&self) -> bool {
        self.habitat.as_ref().is_some_and(Habitat::is_players_only)
    }

    pub(super) fn keys(&self) -> &'a [SmolStr] {
        &self.indexes[0].keys
    }

    /// Whether the call's arguments are the routine's, and so may be changed.
    pub(super) fn has_free_arguments(&self, call: &Call) -> bool {
        !self.is_view && call.script.as_deref() != Some(OPEN_DIALOG)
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
        let calls = input.calls().filter(|call| self.has_free_arguments(call));
        let of_arguments: u32 = calls.map(|call| self.arguments.implausibility(&call.args, world)).sum();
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
