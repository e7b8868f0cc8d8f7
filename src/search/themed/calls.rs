//! Arguments for each function, from the things that the world holds.

use super::ScenarioGenerator;
use crate::wasp::model::{Call, Function, flags};
use crate::wasp::world::{GroupId, Machine, Patch, Side, TownId, UnitId, Value};

impl ScenarioGenerator<'_> {
    pub(super) fn any_town(&mut self) -> Option<TownId> {
        self.choices.among(&self.spec.towns).map(|town| town.id)
    }

    /// The crowd comes last, and is never asked about.
    pub(super) fn any_group(&mut self) -> Option<GroupId> {
        let cast = &self.spec.groups[..self.spec.groups.len().min(self.theme.groups[1])];
        self.choices.among(cast).map(|group| group.id)
    }

    pub(super) fn any_unit(&mut self) -> Option<UnitId> {
        self.choices.among(&self.spec.units).map(|unit| unit.id)
    }

    fn any_object(&mut self) -> Value {
        match self.choices.below(6) {
            4 => Value::or_null(self.any_vehicle()),
            5 => Value::Null,
            _ => Value::or_null(self.any_unit()),
        }
    }

    fn warring_side(&mut self) -> Value {
        Some(self.side()).filter(|&side| side != Side::Civilian).unwrap_or(self.home).into()
    }

    fn list(&mut self, most: usize, item: fn(&mut Self) -> Value) -> Value {
        Value::list((0..self.choices.below(most + 1)).map(|_| item(self)))
    }

    /// From a small pool, so that elements collide.
    fn element(&mut self) -> Value {
        match self.choices.below(12) {
            number @ 0..4 => number.into(),
            4 | 5 => "a".into(),
            6 => "A".into(),
            7 => true.into(),
            8 => Value::list([1.0]),
            9 => Side::West.into(),
            10 if self.is_wild => "wfbe_nil".into(),
            _ => Value::Null,
        }
    }

    fn index(&mut self) -> Value {
        (if self.breaks(2) {
            self.choices.pick([-1.0, 0.5, 1.5, -0.5, 6.0, 0.7])
        } else {
            self.choices.below(4) as f32
        })
        .into()
    }

    fn group_count(&mut self) -> Value {
        self.choices.pick([0_usize, 71, 72, 129, 130, 131, 143, 144]).into()
    }

    /// `None` where the world lacks what the function needs.
    pub(super) fn call(&mut self, function: Function) -> Option<Call> {
        use Function::*;
        let args: Vec<Value> = match function {
            GetTotalCamps | CaptureTick => vec![self.any_town()?.into()],
            GetTotalCampsOnSide | CaptureRate => vec![self.any_town()?.into(), self.warring_side()],
            GetFriendlyCamps => {
                let args = [self.any_town()?.into(), self.warring_side(), (!self.choices.one_in(3)).into()];
                args[..self.choices.pick([3, 3, 2])].to_vec()
            }
            DepotPurchase => vec![self.any_town()?.into(), self.warring_side(), (!self.choices.one_in(4)).into()],
            GetRespawnThreeway | CountTeams | CountFoundedTeams | RetireTeam | OwnStrength => vec![self.warring_side()],
            GetRespawnCamps | PlayerRespawn => {
                let victim = self.any_unit().filter(|_| self.choices.one_in(8));
                let side = if self.breaks(4) { Side::Civilian.into() } else { self.warring_side() };
                vec![victim.map_or_else(|| self.place().into(), Value::from), side]
            }
            FastTravel => {
                vec![self.any_unit()?.into(), self.choices.pick([1000.0, 0.0, 215.0, 214.0, 38.0, 753.0]).into()]
            }
            AiRespawn => vec![self.any_group()?.into(), self.place().into()],
            ArrayPush => vec![self.list(3, Self::element), self.element()],
            ArrayRemoveIndex | ReplaceArray => vec![self.list(4, Self::element), self.index()],
            ArrayShift => vec![self.list(4, Self::element), self.list(3, Self::index)],
            ArrayShuffle => vec![self.list(5, Self::element)],
            FindVariableInNestedArray => {
                vec![self.list(3, |generator| generator.list(2, Self::element)), self.element()]
            }
            GetLiveUnits => vec![self.list(4, Self::any_object)],
            GetUnitsPerSide => vec![self.list(4, Self::any_object), self.list(3, |generator| generator.side().into())],
            GetUnitConfigGear => vec![self.choices.pick(["Soldier", "SOLDIER", "Unknown"]).into()],
            GetUnitVehicle => vec![self.any_object()],
            ChangeUnitGroup => vec![self.any_unit()?.into(), self.any_group()?.into(), self.warring_side()],
            RevealArea => vec![self.any_group()?.into(), 100.0.into(), self.place().into()],
            AreWaypointsComplete | NeedsType | ExecuteOrder | RecallTeam | CanUpdateTeam => {
                vec![self.any_group()?.into()]
            }
            GroupGetBool | GroupGetVariable => vec![
                Value::or_null(self.any_group().filter(|_| !self.choices.one_in(8))),
                self.choices.pick([flags::DRIVEN, flags::PERSISTENT, "WFBE_AICOM_HC", flags::TEAM_TYPE]).into(),
                self.choices.pick([false.into(), true.into(), Value::from(-1.0)]),
            ],
            IsRich => vec![self.warring_side(), self.choices.around(30_000.0).into(), self.choices.below(3).into()],
            AssignTown => vec![self.any_group()?.into(), self.any_town()?.into()],
            CanRefill => vec![self.any_group()?.into(), self.choices.between([0, 2]).into()],
            FinishRefit => vec![self.any_group()?.into(), self.choices.between([3, 5]).into(), 4.0.into()],
            TrashObject => vec![Some(self.any_object()).filter(|object| *object != Value::Null)?],
            CreateGroup => vec![self.warring_side(), "town-ai".into()],
            CapWarnings => vec![self.group_count(), self.group_count(), self.group_count()],
            Other => return None,
            GroupsGC => vec![self.choices.between([1, 6]).into()],
        };
        let args = match <[Value; 1]>::try_from(args) {
            Ok([only]) => only,
            Err(several) => Value::List(several),
        };
        Some(self.with_circumstances(Call::new(function, args)))
    }

    fn with_circumstances(&mut self, mut call: Call) -> Call {
        if matches!(call.function, Function::ArrayShuffle | Function::AiRespawn) {
            call.seed = self.choices.below(256) as u32;
            if self.breaks(3) {
                call.rolls = self.choices.pick([&[1.0][..], &[0.0, 1.0], &[0.999]]).to_vec();
            }
        }
        match call.function {
            Function::AiRespawn if self.choices.one_in(2) => {
                let camp = self.choices.among(&self.spec.camps).map(|camp| camp.id);
                call.meanwhile.extend(camp.map(|camp| Patch { owner: Some(self.owner()), ..Patch::of(camp) }));
            }
            Function::GetUnitsPerSide | Function::ChangeUnitGroup if self.breaks(2) => {
                call.locals.set(self.choices.pick(["_return", "_find", "_units", "_other"]), "mine");
            }
            Function::GroupGetBool | Function::GroupGetVariable if self.choices.one_in(3) => {
                call.on = Machine::Headless
            }
            _ => {}
        }
        call
    }
}
