//! What a world must hold for each family of rules to decide something, and where its edges lie.

use super::Target;
use super::variables::Variable::{self, *};
use crate::wasp::model::Function::{self, *};
use crate::wasp::world::Kind::{self, *};
use crate::wasp::world::Setting::{self, *};

pub struct Theme {
    pub target: Target,
    /// Its share of the inputs. Cheap themes get more.
    pub weight: usize,
    pub functions: &'static [Function],
    /// Each size is the least and the most.
    pub towns: [usize; 2],
    pub camps_per_town: [usize; 2],
    pub groups: [usize; 2],
    pub units_per_group: [usize; 2],
    pub vehicles: [usize; 2],
    pub steps: [usize; 2],
    pub has_bases: bool,
    /// Groups are of any side alike, whoever holds the towns.
    pub is_contested: bool,
    pub crowd: Crowd,
    pub kinds: &'static [Kind],
    pub ranges_m: &'static [f32],
    pub settings: &'static [(Setting, &'static [f32])],
    /// Set always, where the others are set at times.
    pub pinned: &'static [(Setting, f32)],
    pub variables: &'static [Variable],
}

/// What is added in numbers, to reach the limits that count heads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Crowd {
    Nobody,
    Players,
    Groups,
}

const PLAIN: Theme = Theme {
    target: Target::Getters,
    weight: 0,
    functions: &[],
    towns: [0, 0],
    camps_per_town: [0, 0],
    groups: [0, 0],
    units_per_group: [0, 0],
    vehicles: [0, 0],
    steps: [1, 2],
    has_bases: false,
    is_contested: false,
    crowd: Crowd::Nobody,
    pinned: &[],
    kinds: &[Car, Tank, StaticWeapon, Ship, Helicopter, Motorcycle, Ambulance, Building],
    ranges_m: &[100.0],
    settings: &[],
    variables: &[],
};

const RESPAWN_SETTINGS: &[(Setting, &[f32])] = &[
    (RespawnMode, &[1.0, 2.0, 3.0, 1.0, 0.0]),
    (RespawnRule, &[1.0, 2.0, 0.0]),
    (RespawnRange, &[400.0]),
    (RespawnMobile, &[0.0, 1.0]),
];
const CAPTURE_SETTINGS: &[(Setting, &[f32])] =
    &[(CaptureMode, &[1.0, 2.0]), (Setting::CaptureRate, &[0.4, 0.1]), (CaptureRateMax, &[25.0, 5.0])];
const BASE_SETTINGS: &[(Setting, &[f32])] = &[
    (BaseEnable, &[1.0, 1.0, 1.0, 0.0]),
    (BaseIdleTimeout, &[60.0, 120.0, 0.0]),
    (BasePlayerGuard, &[300.0, 0.0]),
    (TeamsLow, &[1.0, 0.0, 2.0]),
    (TeamsHigh, &[3.0, 1.0]),
    (OrphanTimeout, &[600.0, 60.0, 0.0]),
];
const HULLS: &[Kind] = &[Tank, Apc, WheeledApc, Helicopter, Plane, Car, StaticWeapon, Ship];
const BASE_VARIABLES: &[Variable] = &[Persistent, Driven, Founded, Patrol, IdleSince, LastDamage, Order];

/// Camps and intruders, all within a safe radius or two.
const OVERRUN: Theme = Theme {
    functions: &[GetRespawnCamps],
    towns: [1, 1],
    camps_per_town: [1, 2],
    groups: [1, 2],
    units_per_group: [1, 1],
    vehicles: [0, 1],
    is_contested: true,
    kinds: &[StaticWeapon, Ship, Car, Helicopter],
    ranges_m: &[50.0, 20.0],
    settings: RESPAWN_SETTINGS,
    ..PLAIN
};

const COLLECTOR: Theme = Theme {
    target: Target::Collector,
    functions: &[GroupsGC],
    towns: [0, 2],
    groups: [1, 3],
    units_per_group: [0, 2],
    has_bases: true,
    kinds: HULLS,
    ranges_m: &[800.0, 300.0],
    settings: BASE_SETTINGS,
    variables: BASE_VARIABLES,
    ..PLAIN
};

pub const THEMES: &[Theme] = &[
    Theme {
        weight: 24,
        functions: &[
            GetTotalCamps,
            GetTotalCampsOnSide,
            GetFriendlyCamps,
            GetRespawnThreeway,
            DepotPurchase,
            Function::CaptureRate,
        ],
        towns: [1, 2],
        camps_per_town: [0, 3],
        settings: CAPTURE_SETTINGS,
        ..PLAIN
    },
    Theme {
        weight: 14,
        functions: &[GetRespawnCamps, GetRespawnCamps, PlayerRespawn],
        towns: [1, 2],
        camps_per_town: [0, 3],
        groups: [0, 2],
        units_per_group: [1, 1],
        vehicles: [0, 1],
        ranges_m: &[50.0, 50.0, 400.0, 550.0],
        settings: RESPAWN_SETTINGS,
        ..PLAIN
    },
    Theme { weight: 8, pinned: &[(RespawnMode, 1.0)], camps_per_town: [2, 3], ..OVERRUN },
    Theme { weight: 8, ..OVERRUN },
    Theme {
        weight: 8,
        functions: &[AiRespawn],
        towns: [0, 1],
        camps_per_town: [0, 2],
        groups: [1, 1],
        vehicles: [0, 2],
        has_bases: true,
        kinds: &[Ambulance, Car],
        ranges_m: &[250.0, 550.0],
        settings: RESPAWN_SETTINGS,
        variables: &[RespawnChoice],
        ..PLAIN
    },
    Theme {
        weight: 14,
        functions: &[CaptureTick],
        towns: [1, 1],
        camps_per_town: [0, 2],
        groups: [1, 3],
        units_per_group: [1, 2],
        vehicles: [0, 1],
        has_bases: true,
        is_contested: true,
        ranges_m: &[40.0, 10.0, 10.0, 10.0, 140.0],
        settings: CAPTURE_SETTINGS,
        ..PLAIN
    },
    Theme {
        weight: 10,
        functions: &[FastTravel],
        towns: [1, 3],
        camps_per_town: [0, 1],
        groups: [1, 1],
        units_per_group: [1, 1],
        vehicles: [0, 1],
        has_bases: true,
        ranges_m: &[175.0, 1000.0, 3500.0],
        settings: &[(TravelMode, &[2.0, 2.0, 0.0])],
        ..PLAIN
    },
    Theme {
        target: Target::Collections,
        weight: 54,
        functions: &[ArrayPush, ArrayRemoveIndex, ArrayShift, ArrayShuffle, ReplaceArray, FindVariableInNestedArray],
        ..PLAIN
    },
    Theme { target: Target::Collections, weight: 3, functions: &[GetUnitConfigGear], ..PLAIN },
    Theme {
        target: Target::Collections,
        weight: 20,
        functions: &[GetLiveUnits, GetUnitsPerSide, GetUnitVehicle, ChangeUnitGroup, RevealArea, AreWaypointsComplete],
        groups: [1, 2],
        units_per_group: [1, 3],
        vehicles: [0, 1],
        ..PLAIN
    },
    Theme {
        target: Target::Flags,
        weight: 18,
        functions: &[GroupGetBool, GroupGetVariable, CanUpdateTeam, TrashObject, FinishRefit, NeedsType, CanRefill],
        groups: [1, 1],
        units_per_group: [0, 2],
        vehicles: [0, 1],
        has_bases: true,
        variables: &[Persistent, Driven, Refit, TeamType, Queue],
        ..PLAIN
    },
    Theme {
        target: Target::Flags,
        weight: 12,
        functions: &[CountTeams, IsRich, CountFoundedTeams, RetireTeam, OwnStrength],
        groups: [1, 3],
        units_per_group: [0, 3],
        has_bases: true,
        ranges_m: &[1200.0, 1500.0],
        settings: &[(LoneDistance, &[1500.0, 0.0]), (LoneAlive, &[2.0, 3.0])],
        variables: &[Driven, Founded, Refit, Disband],
        ..PLAIN
    },
    Theme {
        target: Target::Flags,
        weight: 6,
        functions: &[RetireTeam],
        groups: [2, 4],
        units_per_group: [1, 2],
        has_bases: true,
        is_contested: true,
        ranges_m: &[1200.0],
        variables: &[Driven, Driven, Disband],
        ..PLAIN
    },
    Theme {
        target: Target::Flags,
        weight: 5,
        functions: &[RecallTeam],
        groups: [2, 3],
        units_per_group: [1, 3],
        has_bases: true,
        ranges_m: &[1200.0, 900.0],
        settings: &[(TeamSizeMax, &[3.0, 4.0])],
        pinned: &[(RetreatOrdersMax, 0.0), (HomeRange, 10.0)],
        variables: &[Driven],
        ..PLAIN
    },
    Theme {
        target: Target::Flags,
        weight: 8,
        functions: &[AssignTown, ExecuteOrder, ExecuteOrder],
        towns: [1, 1],
        groups: [1, 1],
        units_per_group: [0, 2],
        steps: [1, 3],
        variables: &[Driven, Order, Strikes, Mode, Goal, LastExecuted],
        ..PLAIN
    },
    Theme {
        target: Target::Flags,
        weight: 12,
        functions: &[RecallTeam],
        towns: [0, 2],
        groups: [1, 3],
        units_per_group: [1, 3],
        has_bases: true,
        ranges_m: &[800.0, 900.0, 1200.0, 1200.0, 6000.0],
        settings: &[
            (MergeEnable, &[1.0, 1.0, 0.0]),
            (TeamSizeMax, &[3.0, 4.0]),
            (ReinforceRange, &[100.0]),
            (RetreatOrdersMax, &[0.0]),
        ],
        variables: &[Driven, Refit, Order, RetreatTries, RetreatOrders, RetreatDistance],
        ..PLAIN
    },
    Theme { weight: 5, crowd: Crowd::Players, steps: [1, 3], ..COLLECTOR },
    Theme { weight: 7, vehicles: [1, 2], units_per_group: [1, 2], steps: [1, 4], ..COLLECTOR },
    Theme {
        weight: 3,
        towns: [0, 0],
        groups: [1, 2],
        vehicles: [1, 1],
        units_per_group: [1, 2],
        kinds: &[Tank, Plane, WheeledApc],
        ranges_m: &[300.0],
        pinned: &[(BaseIdleTimeout, 60.0)],
        variables: &[Patrol, Founded, IdleSince, LastDamage],
        ..COLLECTOR
    },
    Theme {
        weight: 4,
        towns: [0, 0],
        vehicles: [0, 2],
        variables: &[Persistent, OrphanedAt, OrphanedAt, PlayerId],
        ..COLLECTOR
    },
    Theme {
        weight: 2,
        vehicles: [0, 2],
        settings: &[
            (AuditEvery, &[1.0, 1.0, 0.0, 2.0]),
            (Delegation, &[2.0]),
            (ResistanceGroupsMax, &[1.0, 2.0, 0.0]),
            (ActiveTowns, &[3.0]),
        ],
        variables: &[Persistent, Source],
        ..COLLECTOR
    },
    Theme {
        target: Target::Collector,
        weight: 4,
        functions: &[CapWarnings, CapWarnings, CreateGroup],
        steps: [1, 3],
        ..PLAIN
    },
    Theme {
        weight: 1,
        functions: &[CreateGroup, CreateGroup, ChangeUnitGroup, GroupsGC],
        towns: [0, 0],
        crowd: Crowd::Groups,
        variables: &[Persistent],
        ..COLLECTOR
    },
    Theme {
        target: Target::Matches,
        weight: 2,
        functions: &[
            GroupsGC,
            GroupsGC,
            GroupsGC,
            GroupsGC,
            GroupsGC,
            CaptureTick,
            CaptureTick,
            PlayerRespawn,
            AiRespawn,
            FastTravel,
            RecallTeam,
            AssignTown,
            TrashObject,
            ChangeUnitGroup,
            CountTeams,
            RetireTeam,
            CreateGroup,
        ],
        towns: [1, 3],
        camps_per_town: [0, 2],
        groups: [2, 4],
        units_per_group: [1, 3],
        vehicles: [0, 2],
        steps: [4, 14],
        crowd: Crowd::Players,
        ranges_m: &[40.0, 300.0, 800.0, 1200.0],
        variables: &[Persistent, Driven, Founded, Patrol, Refit, Order, OrphanedAt, PlayerId],
        ..COLLECTOR
    },
];
