//! The quirks of the mission: where each is, what it does, and what the fixed variant does instead.

use enumset::{EnumSet, EnumSetType};

pub type Quirks = EnumSet<Quirk>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Fault,
    /// A fault under some readings of the engine's rules, which are named.
    Engine(&'static str),
    /// Surprising, but meant: the fixed variant decides the same.
    Deliberate,
}

pub struct Entry {
    pub name: &'static str,
    pub grade: Grade,
    /// Files and lines at [`super::REVISION`].
    pub place: &'static str,
    /// Words, of which the first that one of those files uses marks the place in a later revision.
    pub landmark: &'static str,
    pub mission: &'static str,
    pub remedy: &'static str,
    pub effect: &'static str,
    /// A text replay.
    pub example: &'static str,
}

macro_rules! quirks {
    ($($quirk:ident $name:literal $grade:expr, $place:literal $(near $landmark:literal)?, $mission:literal, $remedy:literal, $effect:literal;)*) => {
        #[derive(Debug, PartialOrd, Ord, EnumSetType)]
        pub enum Quirk {
            $($quirk),*
        }

        impl Quirk {
            pub fn entry(self) -> Entry {
                use Grade::*;
                match self {
                    $(Quirk::$quirk => Entry {
                        name: $name,
                        grade: $grade,
                        place: $place,
                        landmark: concat!("", $($landmark)?),
                        mission: $mission,
                        remedy: $remedy,
                        effect: $effect,
                        example: include_str!(concat!("../../../replays/quirks/", $name, ".jsonl")),
                    }),*
                }
            }
        }
    };
}

quirks! {
    CamplessCountsOne "campless-counts-one" Fault,
        "Common_GetTotalCamps.sqf:10, Common_GetTotalCampsOnSide.sqf:16" near "==",
        "A town without camps is said to have one, and every side is said to hold it.",
        "Count 0 in both getters, and let the capture rate use a share of 1. Changing only some of the three divides by zero or locks the town.",
        "The gates decide correctly, but the counts are wrong.";
    CampListUnset "camp-list-unset" Fault,
        "Common_GetTotalCamps.sqf:9, Common_GetTotalCampsOnSide.sqf:15, Common_GetFriendlyCamps.sqf:16" near "camps",
        "Before a town has its list of camps, the counts raise an error and the total is nil. A drain then wipes its supply.",
        "Read a missing list as empty, and a missing supply as the starting value.",
        "A town that is attacked that early cannot fall.";
    NullCampCounts "null-camp-counts" Fault,
        "Common_GetTotalCamps.sqf:12, GUI_Menu_Tactical.sqf:164" near "count",
        "A deleted camp stays in its town's list and in the total, though no side can hold it.",
        "Leave null entries out.",
        "Nobody holds all camps of that town again.";
    OwnerUnset "owner-unset" Engine("nil"),
        "Common_GetTotalCampsOnSide.sqf:20, Common_GetRespawnCamps.sqf:70, server_town.sqf:45, server_groupsGC.sqf:96, 548" near "sideID",
        "A town or camp without sideID raises errors or is skipped. It is never the front, yet TOWNSTAT counts it as resistance.",
        "Treat it as belonging to nobody.",
        "Groups go to the wrong front, and fast travel offers the town.";
    BunkerUnsetCountsAlive "bunker-unset-counts-alive" Engine("nil"),
        "Common_GetFriendlyCamps.sqf:13" near "wfbe_camp_bunker",
        "The filter for living bunkers keeps a camp whose bunker is not built yet.",
        "Count a missing bunker as not alive.",
        "Respawn mode 1 offers a camp that modes 2 and 3 refuse.";
    DeadBunkerStillCounts "dead-bunker-still-counts" Deliberate,
        "Common_GetTotalCamps.sqf:12, Common_GetTotalCampsOnSide.sqf:20",
        "A camp with a destroyed bunker stays in both counts.",
        "None.",
        "In capture mode 2 the attacker must repair and take it first.";
    StrayComma "stray-comma" Engine("comma"),
        "Common_GetRespawnCamps.sqf:1",
        "The first line ends in a comma and a semicolon. If the engine refuses that, the function does nothing.",
        "Remove the comma.",
        "None by default. Under comma=error, nobody gets any respawn point.";
    ClassicChecksOneCamp "classic-checks-one-camp" Fault,
        "Common_GetRespawnCamps.sqf:20-28" near "WFBE_CO_FNC_GetClosestEntity",
        "Respawn mode 1 looks for hostiles only at the camp nearest the death.",
        "Look at every camp inside the safe radius.",
        "A player respawns in an overrun camp.";
    FarCampNeverUnsafe "far-camp-never-unsafe" Deliberate,
        "Common_GetRespawnCamps.sqf:28, 43, 72",
        "Hostiles block a camp only for a death inside its safe radius.",
        "None.",
        "A player who died further off can respawn in an overrun camp.";
    ResistanceFearsItself "resistance-fears-itself" Fault,
        "Common_GetRespawnCamps.sqf:24-25, 47-48, 76-77" near "_enemySide",
        "In a two-way game, the enemies of resistance are west and, under rule 2, resistance itself.",
        "Make them west and east.",
        "Friends block a camp, and east does not.";
    HostilesMissGunsAndBoats "hostiles-miss-guns-and-boats" Engine("classes"),
        "Common_GetHostilesInArea.sqf:6" near "nearEntities",
        "The scan for hostiles leaves out static weapons and ships.",
        "Add both classes.",
        "A camp under an enemy gun is offered.";
    ThreewayTownListedTwice "threeway-town-listed-twice" Fault,
        "Client_GetRespawnAvailable.sqf:92, 107-113" near "GetRespawnThreeway",
        "A resistance player is offered the fully held towns, and then all of them again among the free towns.",
        "Add only the towns that are not listed yet.",
        "The menu holds duplicates.";
    AiRespawnStaleCamps "ai-respawn-stale-camps" Fault,
        "AI_AdvancedRespawn.sqf:39, 108, AI_SquadRespawn.sqf:38, 94",
        "An AI leader's respawn points are listed before the respawn delay, and used after it.",
        "List them after the delay.",
        "The leader appears in a camp that the enemy has just taken.";
    AiRespawnUpperBound "ai-respawn-upper-bound" Engine("edge"),
        "AI_AdvancedRespawn.sqf:108",
        "When random yields its bound, the drawn respawn point is nil.",
        "Limit the index to the last point.",
        "Very rarely, a leader stays at the holding marker.";
    CaptureTieHasNoAttacker "capture-tie-has-no-attacker" Engine("nil"),
        "server_town.sqf:144, 186, 202-213" near "_westDominion",
        "In capture modes 1 and 2, a tie goes on to the drain with no attacker, which rounds the supply.",
        "Skip the drain on a tie.",
        "Supply changes in a fight that nobody leads.";
    CaptureRateFloor "capture-rate-floor" Deliberate,
        "server_town.sqf:205",
        "The capture rate is never under 1.",
        "None.",
        "In capture modes 0 and 1, a town can fall to a side that holds none of its camps.";
    CivilianTownStopsCapture "civilian-town-stops-capture" Engine("switch"),
        "server_town.sqf:57-61, 78" near "_activeEnemies",
        "The count of enemies has no case for a civilian owner, and comparing what the switch yields is a type error.",
        "Treat a civilian town like one without an owner.",
        "None today, since no script gives a town to civilians. It would end the loop that captures all towns.";
    TravelFeeTownsOnly "travel-fee-towns-only" Fault,
        "GUI_Menu_Tactical.sqf:194-197, 215, 403" near "GetPlayerFunds",
        "The fee is worked out and checked only for towns. The HQ and command centres show the last town's fee.",
        "Work it out and check it for every destination.",
        "A player is charged more than the map showed, and more than they have.";
    RemoveIndexSentinel "remove-index-sentinel" Fault,
        "Common_ArrayRemoveIndex.sqf:13-14" near "set",
        "Every element that equals the marker text wfbe_nil is removed as well.",
        "Copy all positions but one.",
        "None today.";
    RemoveIndexOutOfRange "remove-index-out-of-range" Engine("edge"),
        "Common_ArrayRemoveIndex.sqf:13" near "set",
        "A negative index is an error, and one past the end pads the result with nil.",
        "Return an equal copy.",
        "None today: the only caller passes 0.";
    ShuffleUpperBound "shuffle-upper-bound" Engine("edge"),
        "Common_ArrayShuffle.sqf:14-17" near "random",
        "When random yields its bound, the result gains a nil and loses an element.",
        "Limit the index to the last element.",
        "Very rarely, a town lacks one of its groups.";
    NestedFindNoMatch "nested-find-no-match" Engine("exit"),
        "Client_FindVariableInNestedArray.sqf:6-11" near "_index",
        "The result -1 depends on a loop without a match yielding nil.",
        "Start from -1, and assign the index on a match.",
        "None by default. Under exit=false, the buy menu gets false for an index.";
    WaypointsCompleteByEquality "waypoints-complete-by-equality" Fault,
        "Common_AreWaypointsComplete.sqf:7" near "==",
        "A group whose current waypoint is beyond its count is not complete.",
        "Test for at least the count.",
        "None: nothing calls it.";
    LeakedLocals "leaked-locals" Fault,
        "Common_GetUnitsPerSide.sqf:13, 17, Common_ChangeUnitGroup.sqf:7" near "_return _units",
        "_return, _find and _units are not private, so a caller's variables of those names are overwritten.",
        "Declare them private.",
        "None with today's callers.";
    PlaceholderUnassigned "placeholder-unassigned" Fault,
        "Common_ChangeUnitGroup.sqf:11" near "deleteVehicle",
        "When no placeholder was needed, its variable is read without ever having been set.",
        "Start it as a null object.",
        "Most changes of group log a script error.";
    PlaceholderFailureIgnored "placeholder-failure-ignored" Fault,
        "Common_ChangeUnitGroup.sqf:9-10, Common_CreateUnit.sqf:35-45" near "WFBE_CO_FNC_CreateUnit",
        "When the old group cannot take a placeholder, as when its leader is remote, the last member leaves anyway.",
        "Make no placeholder there, and refuse to move the last member. An exitWith inside a then block leaves only that block.",
        "A stray group appears, and a player's slot group can be lost. Later versions log that the join is aborted, and still join.";
    RevealSkipsCrew "reveal-skips-crew" Fault,
        "Common_RevealArea.sqf:17" near "crew",
        "Crews are added only for an entity inside a vehicle, which the scan never returns.",
        "Add the crew of each vehicle found.",
        "Defenders learn of a vehicle, but not of who is in it.";
    FlagNotTypeChecked "flag-not-type-checked" Deliberate,
        "Common_GroupGetBool.sqf:18-19",
        "GroupGetBool returns whatever is stored, of any type.",
        "None: orders, which are arrays, are read through it.",
        "None by itself; see mistyped-flag-stops-reader.";
    MistypedFlagStopsReader "mistyped-flag-stops-reader" Fault,
        "server_groupsGC.sqf:31, 123, 154, 275, AI_Commander.sqf:305" near "wfbe_persistent",
        "A group variable of the wrong type raises a type error in the loop that reads it.",
        "Treat a value of the wrong type as unset.",
        "None today. One bad write would stop the collector or a commander.";
    RawGroupDefault "raw-group-default" Engine("default, nil"),
        "AI_Commander_Teams.sqf:42-43, 145, AI_Commander_AssignTypes.sqf:61-63, AI_Commander_AssignTowns.sqf:350, AI_Commander_Execute.sqf:27-41, AI_Commander_Produce.sqf:60, 72, 173",
        "These reads give getVariable a default, which a group ignores, so an unset variable is nil.",
        "Read through GroupGetBool.",
        "Teams get no type, waypoint or order number, and none is retired.";
    PersistentFalseCountsAsSet "persistent-false-counts-as-set" Fault,
        "Server_CanUpdateTeam.sqf:14, Common_TrashObject.sqf:31" near "wfbe_persistent",
        "These two ask whether wfbe_persistent is set, while the collector asks whether it is true.",
        "Ask whether it is true.",
        "A released group is still kept.";
    RetireFearsCivilians "retire-fears-civilians" Fault,
        "AI_Commander_Teams.sqf:149",
        "Any unit of another side nearby counts as combat, a civilian too.",
        "Leave civilians out, as the collector does.",
        "A team near a civilian is never retired.";
    OrderHasNoReader "order-has-no-reader" Fault,
        "server_groupsGC.sqf:155, AI_Commander_Produce.sqf:175" near "wfbe_aicom_order",
        "A server team is given a published order, but only the driver of wfbe_aicom_hc teams reads those.",
        "Give the group a waypoint too.",
        "A re-tasked group stays at base, and a survivor does not retreat.";
    OtherSideClearsHullStamp "other-side-clears-hull-stamp" Fault,
        "server_groupsGC.sqf:214, 246-248" near "_baseVside",
        "When the collector looks for idle vehicles at one side's base, it clears the idle timers of the other sides' vehicles.",
        "Skip a vehicle that belongs to another side.",
        "With two HQs, no idle vehicle is ever deleted.";
    HullIgnoresPatrolFlag "hull-ignores-patrol-flag" Fault,
        "server_groupsGC.sqf:209" near "_baseVowned",
        "WFBE_SidePatrol protects a group at base, but not the vehicle that it sits in.",
        "Test the flag for vehicles too.",
        "A patrol is deleted with its vehicle.";
    HullJudgedByFirstCrew "hull-judged-by-first-crew" Fault,
        "server_groupsGC.sqf:203, 208, 239" near "_baseVside",
        "The first crew member alone gives a vehicle its side and its protection, even when dead.",
        "Take the side from the first living member, and let any protected member shield the vehicle.",
        "Passengers from a commander's team are deleted, and a corpse keeps a vehicle for good.";
    HullPassTakesHq "hull-pass-takes-hq" Fault,
        "server_groupsGC.sqf:200-214" near "Tank",
        "A tracked mobile HQ with an AI driver is an idle vehicle at distance 0 from itself.",
        "Spare every HQ.",
        "The side's HQ is deleted.";
    EmptyHullKeepsStamp "empty-hull-keeps-stamp" Fault,
        "server_groupsGC.sqf:200-202" near "_baseVcrew",
        "A vehicle that is empty or remote keeps its idle timer.",
        "Clear the timer of every vehicle that a pass does not judge.",
        "A vehicle is deleted just after a crew boards it again.";
    WheeledCarriersMissed "wheeled-carriers-missed" Engine("classes"),
        "server_groupsGC.sqf:200" near "Tank",
        "The pass asks for the class APC, which wheeled carriers do not descend from.",
        "Ask for Wheeled_APC.",
        "Idle wheeled carriers pile up at base.";
    ExemptGroupKeepsStamp "exempt-group-keeps-stamp" Fault,
        "server_groupsGC.sqf:109-111, 123" near "_baseG",
        "A group keeps its idle timer while a flag, its leader or its locality exempts it.",
        "Clear the timer of every group that a pass does not judge.",
        "The group is adopted as soon as the exemption ends.";
    MovingGroupCountsIdle "moving-group-counts-idle" Deliberate,
        "server_groupsGC.sqf:113-152",
        "A group counts as idle wherever it moves inside the base radius.",
        "None.",
        "A busy group can be adopted.";
    AdoptsVehicleCrews "adopts-vehicle-crews" Fault,
        "server_groupsGC.sqf:109-168" near "_baseG",
        "The crew of an idle tank or aircraft is adopted as an infantry team, which then shields its vehicle.",
        "Do not adopt a group whose leader sits in such a vehicle.",
        "Aircraft crews are refilled with riflemen.";
    ReapedCountsAttempts "reaped-counts-attempts" Engine("remote"),
        "server_groupsGC.sqf:32-33, 288-289, Common_CreateGroup.sqf:44-45" near "deleteGroup",
        "A deletion is counted even when it does nothing, because another machine owns the group or unit.",
        "Count what is null afterwards.",
        "GCSTAT reports reaping while groups leak toward the cap.";
    CorpseGroupNotEmpty "corpse-group-not-empty" Deliberate,
        "server_groupsGC.sqf:25",
        "A group with only dead members is not empty.",
        "None: the engine cannot delete it yet.",
        "It holds one of the 144 places until the bodies go.";
    OrphanTakesSharedVehicle "orphan-takes-shared-vehicle" Fault,
        "server_groupsGC.sqf:283-288, Common_GetTeamVehicles.sqf:20-27" near "GetTeamVehicles",
        "An orphan's vehicle is deleted even with another group's AI, or the group's own player, aboard.",
        "Delete it only when nobody is left in it.",
        "Others are left on foot.";
    OrphanTakesForeignHq "orphan-takes-foreign-hq" Fault,
        "server_groupsGC.sqf:281-284" near "_zombieHQ",
        "The orphan pass spares only the HQ of the orphan's own side.",
        "Spare every HQ.",
        "An orphan who sits in another side's mobile HQ takes it along.";
    SoftCapNeverWarns "soft-cap-never-warns" Fault,
        "server_groupsGC.sqf:356" near "_guerSoftThreshold",
        "The threshold for warning that resistance nears its own group limit is computed and never used.",
        "Warn from 90% of the limit, at most every 300 s.",
        "Garrisons stop appearing, and the log does not say so.";
    PlayersCountAsDelegated "players-count-as-delegated" Fault,
        "server_groupsGC.sqf:442, 534-538" near "_delegLocal",
        "The bodies of players and headless clients count as AI on other machines.",
        "Count AI only.",
        "The warning that delegation is dead cannot appear while anyone is connected.";
}

impl Quirk {
    /// The quirks in which the fixed variant differs.
    pub fn faults() -> Quirks {
        Quirks::all().iter().filter(|quirk| quirk.entry().grade != Grade::Deliberate).collect()
    }
}

impl std::fmt::Display for Quirk {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.entry().name)
    }
}

impl std::str::FromStr for Quirk {
    type Err = String;

    fn from_str(name: &str) -> Result<Quirk, String> {
        let found = Quirks::all().iter().find(|quirk| quirk.entry().name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| format!("{name:?} is no quirk; `wasp-replay quirks` lists them"))
    }
}
