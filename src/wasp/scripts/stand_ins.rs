//! What takes the place, in a single call, of the parts of a mission that reach beyond the world. A soak has none.

pub struct StandIn {
    pub name: &'static str,
    /// SQF that gives its value. `None` is a function whose calls are recorded as acts.
    pub value: Option<&'static str>,
    pub reason: &'static str,
}

macro_rules! stand_ins {
    ($($name:literal = $value:expr, $reason:literal;)*) => {
        pub const STAND_INS: &[StandIn] = &[$(StandIn { name: $name, value: $value, reason: $reason }),*];
    };
}

stand_ins! {
    "WFBE_CO_FNC_LogContent" = Some("{}"), "the verbose log, which release builds turn off";
    "PerformanceAudit_Record" = Some("{}"), "measures real time";
    "SideMessage" = None, "speaks to players";
    "WFBE_CO_FNC_SendToClient" = None, "runs on another machine";
    "WFBE_CO_FNC_SendToClients" = None, "runs on other machines";
    "WFBE_C_LOOP_PHASE_JITTER" = Some("0"), "a step's passes come on the scenario's clock, not after a random delay";
    "WFBE_C_ECONOMY_SUPPLY_SYSTEM" = Some("0"), "the growth of supply is no part of a capture";
    "WFBE_GameOver" = Some("false"), "the match goes on";
}

/// Unit creation starts it, and it reaches the client's interface. A single call only records that.
pub const SKIPPED_SCRIPTS: [&str; 1] = ["Init_Unit.sqf"];
