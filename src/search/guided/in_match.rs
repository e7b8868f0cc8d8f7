//! Inputs that start from a match that is under way, on the server or on a player's machine.

use smol_str::SmolStr;

use super::Input;
use super::generator::InputGenerator;
use crate::search::{MissionIndex, Routine};
use crate::sqf::Role;
use crate::sqf::config::Config;
use crate::wasp::model::Call;
use crate::wasp::scripts::{IN_MATCH, MEANWHILE, OPEN_DIALOG, PLAYER_SIDE, PLAYER_UID};
use crate::wasp::world::{
    Camp, CampId, Group, GroupId, Kind, PLAYER, Pos, Side, SideLogic, Town, TownId, Unit, UnitId, Value, Vehicle,
    VehicleId,
};

/// Between the sides' bases, and from each base to its town.
const BASES_APART_M: f32 = 4_000.0;
const TOWN_AWAY_M: f32 = 1_000.0;
const CAMP_AWAY_M: f32 = 100.0;
const MEANWHILE_MAX: usize = 3;

/// Where in a match a routine runs, as far as its text tells.
#[derive(Clone)]
pub struct Habitat {
    /// Of eight fresh inputs, this many are on a player's machine, and this many on the server of a match.
    player_eighths: usize,
    server_eighths: usize,
    /// The dialogs that start it when they open.
    dialogs: Vec<SmolStr>,
    /// The globals that it assigns, in lower case. An input's own value of one may not last until it is read.
    assigned: Vec<SmolStr>,
}

impl Habitat {
    pub fn of(routine: &Routine, index: &MissionIndex) -> Habitat {
        let path = routine.file.to_lowercase();
        let dialogs = dialogs_starting(&path, &index.booted.launch.description.config);
        let asks_for_player = routine.tokens.iter().any(|token| token.role == Role::Other && token.text == "player");
        let (player_eighths, server_eighths) = match path.split('\\').next() {
            Some("server") => (0, 5),
            Some("client") => (7, 0),
            _ if !dialogs.is_empty() => (7, 0),
            _ if asks_for_player => (5, 1),
            _ => (1, 3),
        };
        let assigned = routine.tokens.iter().filter(|token| token.role == Role::Assigned);
        let assigned = assigned.filter(|token| !token.text.starts_with('_')).map(|token| token.text.clone()).collect();
        Habitat { player_eighths, server_eighths, dialogs, assigned }
    }

    pub fn is_players_only(&self) -> bool {
        self.server_eighths == 0
    }

    pub(super) fn assigns(&self, global: &str) -> bool {
        self.assigned.iter().any(|name| name == global)
    }
}

fn dialogs_starting(path: &str, config: &Config) -> Vec<SmolStr> {
    let starts_it = |&class: &_| config.text(class, "onLoad").is_some_and(|code| code.to_lowercase().contains(path));
    config.classes(Config::ROOT).filter(starts_it).map(|class| config.name(class).into()).collect()
}

impl InputGenerator<'_> {
    /// Moves some of the fresh inputs into a match. They have no entity yet.
    pub(super) fn maybe_enter_match(&mut self, input: &mut Input) {
        let Some(habitat) = &self.hints.habitat else { return };
        let draw = self.choices.below(8);
        if draw >= habitat.player_eighths + habitat.server_eighths {
            return;
        }
        input.world.vars.set(IN_MATCH, true);
        for (number, side) in Side::WARRING.into_iter().enumerate() {
            self.add_base(side, Pos::flat(number as f32 * BASES_APART_M, 0.0), input);
        }
        let player = add_player(input);
        if draw < habitat.player_eighths {
            input.world.vars.set(PLAYER, player);
        }
    }

    /// A menu's script is started by its dialog, as in the game.
    pub(super) fn maybe_open_dialog(&mut self, input: &mut Input) {
        let Some(habitat) = self.hints.habitat.as_ref().filter(|_| input.is_on_players_machine()) else { return };
        if let Some(dialog) = self.choices.among(&habitat.dialogs) {
            input.call = Call { seed: input.call.seed, ..Call::named(OPEN_DIALOG, dialog.clone()) };
        }
    }

    /// An HQ, and mostly a town with a camp.
    fn add_base(&mut self, side: Side, at: Pos, input: &mut Input) {
        let hq = VehicleId(input.unused_name("vehicle"));
        input.world.vehicles.push(Vehicle::new(hq, Kind::default(), at));
        let logic = SideLogic { hq: Some(hq), hq_deployed: self.choices.one_in(2), ..SideLogic::default() };
        input.world.sides.insert(side, logic);
        if self.choices.one_in(4) {
            return;
        }
        let owner = side.as_owner();
        let town = TownId(input.unused_name("town"));
        input.world.towns.push(Town { owner, ..Town::new(town, Pos::flat(at.x, TOWN_AWAY_M)) });
        let camp = Camp::new(CampId(input.unused_name("camp")), town, Pos::flat(at.x, TOWN_AWAY_M + CAMP_AWAY_M));
        input.world.camps.push(Camp { owner, ..camp });
    }

    /// Puts him into a vehicle or elsewhere, makes him the commander, or kills him.
    pub(super) fn change_player(&mut self, input: &mut Input) {
        let Some(at) = input.world.units.iter().position(|unit| unit.player) else { return };
        match self.choices.below(6) {
            0 | 1 => input.world.units[at].vehicle = Some(self.vehicle(input)),
            2 | 3 => input.world.units[at].pos = self.position(input),
            4 => input.world.sides.entry(PLAYER_SIDE).or_default().commander = Some(input.world.units[at].group),
            _ => input.world.units[at].alive ^= true,
        }
    }

    /// Has the global set while the call sleeps, as a button of a menu does.
    pub(super) fn set_meanwhile(&mut self, name: &str, value: Value, input: &mut Input) {
        let earlier = input.world.vars.get(MEANWHILE).and_then(Value::as_list).unwrap_or_default();
        let is_other = |pair: &&Value| pair.as_list().and_then(|pair| pair.first()?.as_text()) != Some(name);
        let mut pairs: Vec<Value> = earlier.iter().filter(is_other).take(MEANWHILE_MAX - 1).cloned().collect();
        pairs.push(Value::List(vec![name.into(), value]));
        input.world.vars.set(MEANWHILE, Value::List(pairs));
    }
}

/// He stands at his side's HQ, and leads a team of that side.
fn add_player(input: &mut Input) -> UnitId {
    let group = GroupId(input.unused_name("group"));
    input.world.groups.push(Group::new(group, PLAYER_SIDE));
    let logic = input.world.sides.entry(PLAYER_SIDE).or_default();
    logic.teams.push(Some(group));
    let hq = input.world.vehicles.iter().find(|vehicle| Some(vehicle.id) == logic.hq);
    let position = hq.map(|hq| hq.pos).unwrap_or_default();
    let id = UnitId(input.unused_name("unit"));
    let mut unit = Unit { player: true, playable: true, ..Unit::new(id, group, position) };
    unit.vars.set("@uid", PLAYER_UID);
    input.world.units.push(unit);
    id
}
