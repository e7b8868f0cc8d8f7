//! What takes the place of the parts of a mission that reach beyond the world. The manual lists them.

pub struct StandIn {
    pub name: &'static str,
    /// SQF that gives its value.
    pub value: &'static str,
    pub reason: &'static str,
}

macro_rules! stand_ins {
    ($($name:literal = $value:literal, $reason:literal;)*) => {
        pub const STAND_INS: &[StandIn] = &[$(StandIn { name: $name, value: $value, reason: $reason }),*];
    };
}

stand_ins! {
    "WFBE_CO_FNC_LogContent" = "{}", "the verbose log, which release builds turn off";
    "PerformanceAudit_Record" = "{}", "measures real time";
    "SideMessage" = "{}", "speaks to players";
    "WFBE_CO_FNC_SendToClient" = "{}", "runs on another machine";
    "WFBE_CO_FNC_SendToClients" = "{}", "runs on other machines";
    "WFBE_C_LOOP_PHASE_JITTER" = "0", "a step's passes come on the scenario's clock, not after a random delay";
    "WFBE_C_ECONOMY_SUPPLY_SYSTEM" = "0", "the growth of supply is no part of a capture";
    "WFBE_GameOver" = "false", "the match goes on";
}
