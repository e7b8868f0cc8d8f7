//! The starting world of a generated scenario.

use serde_json::json;

use super::themes::Crowd;
use super::variables::Variable;
use super::{Feature, ScenarioGenerator, Target};
use crate::wasp::model::{Function, flags};
use crate::wasp::world::{
    Behaviour, Bunker, Camp, CampId, Group, GroupId, HEADLESS_CLIENTS, Kind, Name, Owner, Pos, Preset, Side, SideLogic,
    THREE_WAY, Town, TownId, Unit, UnitId, Value, Vehicle, VehicleId,
};

/// Out of every range.
const FAR_AWAY: Pos = Pos::flat(30_000.0, 30_000.0);

impl ScenarioGenerator<'_> {
    pub(super) fn make_world(&mut self) {
        self.make_settings();
        for _ in 0..self.choices.between(self.theme.towns) {
            self.make_town();
        }
        if self.theme.has_bases {
            self.make_bases();
        }
        for _ in 0..self.choices.between(self.theme.vehicles) {
            let kind = self.choices.among(self.theme.kinds).copied().unwrap_or_default();
            self.make_vehicle(kind);
        }
        for _ in 0..self.choices.between(self.theme.groups) {
            self.make_group();
        }
        match self.theme.crowd {
            Crowd::Players if self.features.contains(Feature::Players) => self.make_players(),
            Crowd::Groups => self.fill_side(),
            _ => {}
        }
        if self.theme.functions.contains(&Function::GetUnitConfigGear) {
            self.make_config();
        }
    }

    fn make_settings(&mut self) {
        if !self.theme.settings.is_empty() && self.has(Feature::Lobby, 4) {
            self.spec.defaults = Preset::Lobby;
        }
        for &(setting, values) in self.theme.settings {
            if self.choices.one_in(if self.features.contains(Feature::Settings) { 2 } else { 4 }) {
                self.spec.vars.set(setting.name(), self.choices.among(values).copied());
            }
        }
        self.theme.pinned.iter().for_each(|&(setting, value)| self.spec.vars.set(setting.name(), value));
        if self.theme.target == Target::Getters && self.choices.one_in(3) {
            self.spec.vars.set(THREE_WAY, self.spec.defaults == Preset::Fallback);
        }
        if matches!(self.theme.target, Target::Collector | Target::Matches) {
            self.spec.time = self.choices.pick([600.0, 0.0, 540.0, 1140.0, 1141.0, 3000.0]);
            let slot = self.home.slot().unwrap_or(0);
            for timer in [flags::AUDITED_AT, flags::WARNED_NEAR_CAP[slot], flags::WARNED_AT_CAP[slot]] {
                if self.choices.one_in(4) {
                    let last = self.stamp(300.0);
                    self.spec.vars.set(timer, last);
                }
            }
            if self.choices.one_in(8) {
                self.spec.collector.set(flags::AUDIT_WINDOWS, self.choices.pick([4.0, 3.0]));
            }
        }
    }

    pub(super) fn owner(&mut self) -> Option<Owner> {
        match self.side() {
            _ if self.breaks(8) => self.choices.pick([None, None, Some(Owner::Civilian)]),
            Side::Civilian => Some(Owner::Neutral),
            side => side.as_owner(),
        }
    }

    pub(super) fn bunker(&mut self) -> Bunker {
        match self.choices.below(8) {
            _ if self.breaks(6) => Bunker::Unset,
            6 => Bunker::Dead,
            7 => Bunker::Deleted,
            _ => Bunker::Alive,
        }
    }

    fn make_town(&mut self) {
        let mut town = Town::new(TownId(Name::numbered("town", self.spec.towns.len() + 1)), self.place());
        town.owner = self.owner();
        town.camps_listed = !self.breaks(8);
        if self.theme.functions.contains(&Function::CaptureTick) {
            town.supply =
                Some(self.choices.pick([10.0, 11.0, 1.0, 2.0, 5.4, 9.8, 21.0, 10.5])).filter(|_| !self.breaks(8));
        }
        if self.theme.target == Target::Collector && self.choices.one_in(4) {
            town.vars.set(flags::CONTESTED, self.choices.pick([true, false]));
        }
        for _ in 0..self.choices.between(self.theme.camps_per_town) {
            let mut camp = Camp::new(CampId(Name::numbered("camp", self.spec.camps.len() + 1)), town.id, self.place());
            (camp.owner, camp.bunker, camp.deleted) = (self.owner(), self.bunker(), self.breaks(8));
            self.spec.camps.push(camp);
        }
        self.spec.towns.push(town);
    }

    /// One HQ or several: the home side mostly has one, and each other side at times.
    fn make_bases(&mut self) {
        for side in Side::WARRING {
            if self.choices.one_in(if side == self.home { 16 } else { 3 }) == (side == self.home) {
                continue;
            }
            let mut logic = SideLogic {
                hq_deployed: !self.choices.one_in(4),
                fast_travel: !self.choices.one_in(8),
                ..SideLogic::default()
            };
            if !self.choices.one_in(8) {
                let kind = self.choices.pick([Kind::Building, Kind::Building, Kind::Apc, Kind::WheeledApc]);
                logic.hq = Some(self.make_vehicle(kind));
            }
            if [Function::FastTravel, Function::AiRespawn]
                .iter()
                .any(|function| self.theme.functions.contains(function))
            {
                for _ in 0..self.choices.below(3) * usize::from(side == self.home) {
                    let kind = self.choices.pick([Kind::CommandCentre, Kind::CommandCentre, Kind::Building]);
                    logic.structures.push(self.make_vehicle(kind));
                }
            }
            if self.theme.target == Target::Collector && self.breaks(4) {
                logic.vars.set("wfbe_teams", Value::Nil);
            }
            self.spec.sides.insert(side, logic);
        }
    }

    fn make_vehicle(&mut self, kind: Kind) -> VehicleId {
        let stem = if kind.is(crate::wasp::world::Class::Building) { "building" } else { "hull" };
        let mut vehicle =
            Vehicle::new(VehicleId(Name::numbered(stem, self.spec.vehicles.len() + 1)), kind, self.place());
        (vehicle.alive, vehicle.local) = (!self.has(Feature::Deaths, 6), !self.has(Feature::Remote, 4));
        if stem == "hull" {
            (vehicle.speed, vehicle.can_move) = (self.speed(), !self.choices.one_in(6));
            vehicle.damage = self.has(Feature::Combat, 3).then_some(0.25);
            if self.theme.variables.contains(&Variable::IdleSince) {
                vehicle.vars = self.variables(&[Variable::IdleSince, Variable::LastDamage]);
            }
        }
        self.spec.vehicles.push(vehicle);
        self.spec.vehicles[self.spec.vehicles.len() - 1].id
    }

    pub(super) fn speed(&mut self) -> f32 {
        self.choices.pick([0.0, 0.0, 0.0, 0.0, 4.0, 5.0, -5.0, 30.0])
    }

    pub(super) fn any_vehicle(&mut self) -> Option<VehicleId> {
        self.choices.among(&self.spec.vehicles).map(|vehicle| vehicle.id)
    }

    /// The last made, which is no HQ, more often than the others.
    pub(super) fn seat(&mut self) -> Option<VehicleId> {
        let vehicle =
            if self.choices.one_in(3) { self.choices.among(&self.spec.vehicles) } else { self.spec.vehicles.last() };
        vehicle.filter(|vehicle| !vehicle.kind.is(crate::wasp::world::Class::Building)).map(|vehicle| vehicle.id)
    }

    fn make_group(&mut self) {
        let is_anyone = self.theme.is_contested && (self.theme.target == Target::Getters || self.choices.one_in(2));
        let side = if is_anyone {
            self.choices.pick([Side::West, Side::East, Side::Resistance, Side::Civilian])
        } else {
            self.side()
        };
        let mut group = Group::new(GroupId(Name::numbered("group", self.spec.groups.len() + 1)), side);
        (group.local, group.vars) = (!self.has(Feature::Remote, 3), self.variables(self.theme.variables));
        if self.theme.functions.contains(&Function::GroupGetBool) && self.choices.one_in(3) {
            group.headless_vars = self.variables(self.theme.variables);
        }
        if self.theme.functions.contains(&Function::AreWaypointsComplete) {
            (group.waypoints, group.current_waypoint) =
                (self.choices.between([1, 2]) as u16, self.choices.between([1, 3]) as u16);
        }
        let (is_listed, is_commanding) =
            (self.choices.one_in(4) != (self.theme.target == Target::Flags), self.choices.one_in(4));
        let has_null = self.choices.one_in(8);
        if let Some(logic) = self.spec.sides.get_mut(&group.side) {
            logic.teams.extend(has_null.then_some(None).into_iter().chain(is_listed.then_some(Some(group.id))));
            logic.commander = logic.commander.or(is_commanding.then_some(group.id));
        }
        let pos = self.place();
        for _ in 0..self.choices.between(self.theme.units_per_group) {
            let unit = self.unit(group.id, pos);
            self.spec.units.push(unit);
        }
        self.spec.groups.push(group);
    }

    fn unit(&mut self, group: GroupId, group_pos: Pos) -> Unit {
        let mut unit = Unit::new(UnitId(Name::numbered("unit", self.spec.units.len() + 1)), group, group_pos);
        if self.choices.one_in(if self.theme.vehicles[0] > 0 { 3 } else { 2 }) == (self.theme.vehicles[0] == 0) {
            unit.vehicle = self.seat();
        }
        if self.choices.one_in(4) {
            unit.pos = Pos { z: self.choices.pick([0.0, 0.0, 0.0, 10.0, 9.0]), ..self.place() };
        }
        (unit.alive, unit.player) = (!self.has(Feature::Deaths, 4), self.has(Feature::Players, 5));
        unit.playable = self.has(Feature::Players, 6);
        unit.damage = self.has(Feature::Combat, 4).then_some(0.25);
        if self.has(Feature::Combat, 5) {
            unit.behaviour = Behaviour::Combat;
        }
        unit
    }

    /// On both sides of each bucket of the commander's cap, with or without headless clients.
    fn make_players(&mut self) {
        let (humans, headless) = (self.choices.pick([0, 1, 2, 3, 5, 6, 9, 10]), self.choices.below(3));
        let mut clients = Vec::new();
        for number in 0..=headless {
            let group = GroupId(if number == 0 { Name::cut("lobby") } else { Name::numbered("client", number) });
            self.spec.groups.push(Group { local: false, ..Group::new(group, Side::Civilian) });
            for _ in 0..if number == 0 { humans } else { 1 } {
                let body = Unit::new(UnitId(Name::numbered("player", self.spec.units.len() + 1)), group, FAR_AWAY);
                let alive = !self.has(Feature::Deaths, 8);
                self.spec.units.push(Unit { player: true, alive, ..body });
            }
            clients.extend((number > 0).then_some(Value::from(group)));
        }
        clients.extend(self.choices.one_in(8).then_some(Value::Null));
        self.spec.vars.set(HEADLESS_CLIENTS, clients);
    }

    /// Brings the home side to a count at one of its limits, with empty groups that no sweep removes.
    fn fill_side(&mut self) {
        let wanted = self.choices.pick([144, 143, 140, 139, 130, 129]);
        let mut filler = Group::new(GroupId(Name::cut("spare")), self.home);
        filler.vars.set(flags::PERSISTENT, true);
        for number in self.spec.groups.iter().filter(|group| group.side == self.home).count()..wanted {
            self.spec.groups.push(Group { id: GroupId(Name::numbered("spare", number + 1)), ..filler.clone() });
        }
    }

    fn make_config(&mut self) {
        let weapons: Vec<&str> =
            (0..self.choices.below(4)).map(|_| self.choices.pick(["Rifle", "Throw", "Put", "put"])).collect();
        let config = json!({ "CfgVehicles": {
            "Soldier": { "weapons": weapons, "magazines": ["Clip"], "backpack": self.choices.pick(["Pack", "", "Unknown"]) },
            "Pack": {
                "TransportWeapons": { "first": { "weapon": "Pistol", "count": 1 } },
                "TransportMagazines": { "first": { "magazine": "Rocket", "count": 2 }, "second": { "magazine": "Pistol", "count": 3 } },
            },
        }});
        self.spec.config = serde_json::from_value(config).unwrap_or_default();
        for buyable in ["Pistol", "Mag_Rocket", "Mag_Pistol"] {
            if self.choices.one_in(2) {
                self.spec.vars.set(buyable, 1.0);
            }
        }
    }
}
