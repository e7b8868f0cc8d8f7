//! The rules by which the mission decides. The faithful model notes each one that it applies, which
//! answers a user's "why not?" and shows what a generator never reaches.

macro_rules! rules {
    ($($rule:ident: $says:literal;)*) => {
        #[derive(Debug, enumset::EnumSetType, strum::Display)]
        #[strum(serialize_all = "kebab-case")]
        pub enum Rule {
            $($rule),*
        }

        impl Rule {
            /// Completes a sentence about the camp, town, group or vehicle concerned.
            pub fn says(self) -> &'static str {
                match self {
                    $(Rule::$rule => $says),*
                }
            }
        }
    };
}

rules! {
    TownOutOfRange: "is the nearest town, and lies outside the respawn range";
    CampNotOwn: "does not belong to the side";
    CampTownNotOwn: "belongs to a town that the side does not hold, which respawn mode 3 requires";
    CampBunkerDown: "has no living bunker";
    CampUnsafe: "has hostiles inside the safe radius, and the death was inside it too";
    CampOffered: "is offered";
    CaptureNobody: "has nobody inside the capture range";
    CaptureProtected: "is protected by its owner's troops";
    CaptureStandoff: "has two sides inside the range, which stops capture mode 0";
    CaptureTie: "has no strictly largest force inside the range";
    CaptureNeedsCamps: "cannot be drained: capture mode 2 requires the attacker to hold all its camps";
    CaptureRateFloor: "drains at the lowest rate, since the attacker holds too few camps";
    CaptureDrains: "loses supply";
    CaptureFalls: "falls";
    CaptureRecovers: "regains supply";
    DepotNeedsCamps: "sells no infantry, since the side does not hold all its camps";
    TravelFromHq: "is the HQ, where fast travel starts";
    TravelFromTown: "is a fully held town, where fast travel starts";
    TravelFromCentre: "is a command centre, where fast travel starts";
    TravelTooDear: "costs more than the traveller has";
    RespawnDrawn: "respawns at a camp or ambulance drawn at random";
    RespawnChosen: "respawns at its chosen point";
    RespawnAtBase: "respawns at base";
    PlaceholderMade: "gets a placeholder unit";
    TeamRetired: "is marked to retire";
    OrderPublished: "gets a published order";
    WaypointGiven: "gets a waypoint";
    SurvivorRetreats: "has one survivor, who is ordered home";
    SurvivorMerges: "has one survivor, who joins another team";
    SurvivorCulled: "has one survivor, who is deleted";
    RefillTooFar: "is too far from base and from own towns to be refilled";
    RefillForward: "can be refilled near an own town";
    EmptyReaped: "is empty, so its deletion is tried";
    EmptyPersistent: "is empty but persistent";
    BaseProtected: "is spared by a flag";
    BaseInCombat: "is in combat";
    BaseEnemyNear: "has an enemy within 300 m";
    BaseHit: "took damage";
    BasePlayerNear: "has a player inside the guard radius";
    BaseStamped: "starts its idle time";
    BaseWaiting: "has not been idle for long enough";
    BaseAdopted: "is adopted by the commander";
    BaseRetasked: "is sent to the front, without adoption";
    HullDeleted: "is deleted with its crew";
    OrphanReclaimed: "has a player again";
    OrphanReaped: "has been orphaned for too long";
    WarnNearCap: "is warned at 130 groups";
    WarnAtCap: "is warned at 144 groups";
    Audit: "is audited";
    EmergencySweep: "is swept at 140 groups";
    CreationFails: "gets no group, since it has 144";
}
