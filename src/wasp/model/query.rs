//! The modelled functions, and their arguments checked once for every model.

use super::argument::{Argument, Body, Nullable, Optional, Place};
use crate::wasp::world::{GroupId, Name, Setting, Side, TownId, UnitId, Value, World};

/// The collector sleeps this long before each pass.
pub const PASS_INTERVAL_S: f32 = 60.0;
/// A day's worth.
const PASSES_MAX: usize = 1440;
/// Padding an array further than this is of no interest, and takes memory.
const INDEX_MAX: f32 = 10_000.0;

macro_rules! functions {
    ($($function:ident($($field:ident: $type:ty),*))*) => {
        /// The mission's name without its prefix, or our name for a decision inside a larger script.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(strum::EnumString)]
        #[strum(ascii_case_insensitive)]
        pub enum Function {
            $($function,)*
            /// Any other function or file of a mission. The call has its name.
            #[strum(disabled)]
            Other,
        }

        #[derive(Clone, Debug)]
        pub enum Query<'a> {
            $($function($($type),*),)*
        }

        impl std::fmt::Display for Function {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self {
                    $(Function::$function => stringify!($function),)*
                    Function::Other => "a function of the mission",
                })
            }
        }

        impl Function {
            pub const MODELLED: &[Function] = &[$(Function::$function),*];

            /// A function with one parameter takes it bare, and the others take a list.
            pub fn parameters(self) -> &'static [&'static str] {
                match self {
                    $(Function::$function => &[$(stringify!($field)),*],)*
                    Function::Other => &[],
                }
            }
        }

        fn typed<'a>(function: Function, items: &'a [Value], world: &World) -> Result<Query<'a>, &'static str> {
            let mut items = items.iter();
            Ok(match function {
                $(Function::$function => Query::$function($(
                    <$type>::read(items.next().unwrap_or(&Value::Nil), world).ok_or(stringify!($field))?
                ),*),)*
                Function::Other => return Err("the function"),
            })
        }
    };
}

functions! {
    GetTotalCamps(town: TownId)
    GetTotalCampsOnSide(town: TownId, side: Side)
    GetFriendlyCamps(town: TownId, side: Side, live_only: Optional)
    GetRespawnThreeway(side: Side)
    GetRespawnCamps(death: Place, side: Side)
    CaptureTick(town: TownId)
    CaptureRate(town: TownId, side: Side)
    DepotPurchase(town: TownId, side: Side, is_infantry: bool)
    FastTravel(unit: UnitId, funds: f32)
    PlayerRespawn(death: Place, side: Side)
    AiRespawn(group: GroupId, death: Place)

    ArrayPush(array: &'a [Value], value: &'a Value)
    ArrayRemoveIndex(array: &'a [Value], index: f32)
    ArrayShift(array: &'a [Value], indices: &'a [Value])
    ArrayShuffle(array: &'a [Value])
    ReplaceArray(array: &'a [Value], index: f32)
    FindVariableInNestedArray(arrays: Vec<&'a [Value]>, value: &'a Value)
    GetLiveUnits(objects: Vec<Nullable>)
    GetUnitsPerSide(objects: Vec<Nullable>, sides: Vec<Side>)
    GetUnitConfigGear(class: &'a str)
    GetUnitVehicle(object: Nullable)
    ChangeUnitGroup(unit: UnitId, group: GroupId, side: Side)
    RevealArea(observer: Name, range: f32, centre: Place)
    AreWaypointsComplete(group: GroupId)

    GroupGetBool(group: Option<GroupId>, name: &'a str, default: &'a Value)
    GroupGetVariable(group: Option<GroupId>, name: &'a str, default: &'a Value)
    CountTeams(side: Side)
    IsRich(side: Side, funds: f32, target: usize)
    CountFoundedTeams(side: Side)
    RetireTeam(side: Side)
    OwnStrength(side: Side)
    NeedsType(group: GroupId)
    AssignTown(group: GroupId, town: TownId)
    ExecuteOrder(group: GroupId)
    CanRefill(group: GroupId, templates: usize)
    RecallTeam(group: GroupId)
    FinishRefit(group: GroupId, men: usize, wanted: usize)
    CanUpdateTeam(group: GroupId)
    TrashObject(object: Body)

    CreateGroup(side: Side, source: &'a str)
    CapWarnings(west: usize, east: usize, resistance: usize)
    GroupsGC(passes: usize)
}

impl Function {
    /// A decision deep in a script whose surroundings the world does not hold, so only the models answer it.
    pub fn is_model_only(self) -> bool {
        use Function::*;
        matches!(
            self,
            AiRespawn
                | CountTeams
                | IsRich
                | CountFoundedTeams
                | RetireTeam
                | OwnStrength
                | NeedsType
                | AssignTown
                | ExecuteOrder
                | CanRefill
                | RecallTeam
                | FinishRefit
        )
    }
}

impl serde::Serialize for Function {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Function {
    /// With or without the mission's prefix.
    pub fn named(name: &str) -> Function {
        let is_prefix =
            |prefix: &str| ["WFBE_CO_FNC_", "WFBE_CL_FNC_"].iter().any(|it| it.eq_ignore_ascii_case(prefix));
        let bare = name.split_at_checked("WFBE_CO_FNC_".len()).filter(|(prefix, _)| is_prefix(prefix));
        bare.map_or(name, |(_, bare)| bare).parse().unwrap_or(Function::Other)
    }
}

impl<'a> Query<'a> {
    /// The error says why the models cannot answer.
    pub fn read(function: Function, args: &'a Value, world: &World) -> Result<Query<'a>, String> {
        if function == Function::Other {
            return Err("only a mission's own scripts have this function".into());
        }
        let usage = |fault: &str| match function.parameters() {
            [one] => format!("{function} takes {one}, not in a list of arguments: {fault}"),
            many => format!("{function} takes [{}]: {fault}", many.join(", ")),
        };
        let items = match function.parameters().len() {
            1 => std::slice::from_ref(args),
            count => {
                args.as_list().filter(|items| items.len() <= count).ok_or_else(|| usage("it got something else"))?
            }
        };
        if args.any(&mut |value| value.is_nil()) {
            return Err(usage("the models do not cover nil in arguments"));
        }
        let query = typed(function, items, world)
            .map_err(|name| usage(&format!("{name} is missing, deleted or of another type")))?;
        query.outside_models(world).map_or(Ok(query), |reason| Err(format!("{function}: {reason}")))
    }

    /// The scripts fall back on a default of their own where a setting is nil, and the models do not know those.
    pub fn for_model(function: Function, args: &'a Value, world: &World) -> Result<Query<'a>, String> {
        match world.vars.iter().find(|(name, value)| value.is_nil() && Setting::named(name).is_some()) {
            Some((name, _)) => Err(format!("the models do not cover a mission in which {name} is nil")),
            None => Query::read(function, args, world),
        }
    }

    fn outside_models(&self, world: &World) -> Option<&'static str> {
        let (is_outside, reason) = match *self {
            Query::GroupsGC(passes) => (passes > PASSES_MAX, "at most 1440 passes can be asked at once"),
            Query::ArrayRemoveIndex(_, index) => (index > INDEX_MAX, "an index above 10000 is not modelled"),
            Query::ChangeUnitGroup(.., side) => (side.slot().is_none(), "the side must be west, east or resistance"),
            Query::CaptureTick(_) => {
                (![0.0, 1.0, 2.0].contains(&world.setting(Setting::CaptureMode)), "the capture mode is not 0, 1 or 2")
            }
            Query::FastTravel(unit, _) => {
                let unit = world.unit(unit)?;
                let has_logic = world.logic(world.unit_side(unit)).is_some();
                let has_town = world.unit_pos(unit).nearest(world.towns(), |town| town.pos).is_some();
                (!(has_logic && has_town), "it needs a town, and a living traveller whose side is in \"sides\"")
            }
            _ => return None,
        };
        is_outside.then_some(reason)
    }
}
