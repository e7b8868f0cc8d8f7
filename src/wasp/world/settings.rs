//! The mission variables that the models read, with their values at `f8a76de3`.

use serde::{Deserialize, Serialize};

/// Whether resistance is a playable side. Start-up derives it from a lobby parameter.
pub const THREE_WAY: &str = "WFBE_ISTHREEWAY";
/// The groups of the connected headless clients.
pub const HEADLESS_CLIENTS: &str = "WFBE_HEADLESSCLIENTS_ID";
/// How far an ambulance serves as a respawn point, before any upgrade.
pub const AMBULANCE_RANGE_M: f32 = 250.0;

/// Which value a setting has when the world does not give it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// What the scripts fall back on when no lobby set the variable; a two-way game.
    #[default]
    Fallback,
    /// What a dedicated server gets from the lobby's defaults; a three-way game.
    Lobby,
}

macro_rules! settings {
    ($($setting:ident: $name:literal = $fallback:literal $(, lobby $lobby:literal)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
        pub enum Setting {
            $($setting),*
        }

        impl Setting {
            pub fn name(self) -> &'static str {
                match self {
                    $(Setting::$setting => $name),*
                }
            }

            /// In any case.
            pub fn named(name: &str) -> Option<Setting> {
                $(if name.eq_ignore_ascii_case($name) {
                    return Some(Setting::$setting);
                })*
                None
            }

            pub fn fallback(self) -> f32 {
                match self {
                    $(Setting::$setting => $fallback),*
                }
            }

            /// The lobby's default, where it differs from the fallback.
            pub fn lobby(self) -> Option<f32> {
                match self {
                    $($(Setting::$setting => Some($lobby),)?)*
                    _ => None,
                }
            }
        }
    };
}

settings! {
    RespawnMode: "WFBE_C_RESPAWN_CAMPS_MODE" = 2.0, lobby 1.0;
    RespawnRule: "WFBE_C_RESPAWN_CAMPS_RULE_MODE" = 2.0, lobby 1.0;
    RespawnRange: "WFBE_C_RESPAWN_CAMPS_RANGE" = 550.0, lobby 400.0;
    RespawnSafeRadius: "WFBE_C_RESPAWN_CAMPS_SAFE_RADIUS" = 50.0;
    RespawnMobile: "WFBE_C_RESPAWN_MOBILE" = 2.0, lobby 1.0;
    CaptureMode: "WFBE_C_TOWNS_CAPTURE_MODE" = 0.0, lobby 2.0;
    CaptureRange: "WFBE_C_TOWNS_CAPTURE_RANGE" = 40.0;
    CaptureThresholdRange: "WFBE_C_TOWNS_CAPTURE_THRESHOLD_RANGE" = 140.0;
    CaptureRate: "WFBE_C_TOWNS_CAPTURE_RATE" = 0.4;
    CaptureRateMax: "WFBE_C_CAMPS_CAPTURE_RATE_MAX" = 25.0;
    TravelMode: "WFBE_C_GAMEPLAY_FAST_TRAVEL" = 1.0, lobby 2.0;
    TravelRange: "WFBE_C_GAMEPLAY_FAST_TRAVEL_RANGE" = 175.0;
    TravelRangeMax: "WFBE_C_GAMEPLAY_FAST_TRAVEL_RANGE_MAX" = 3500.0;
    TravelPriceKm: "WFBE_C_GAMEPLAY_FAST_TRAVEL_PRICE_KM" = 215.0;
    BaseEnable: "WFBE_C_BASEGC_ENABLE" = 1.0;
    BaseRange: "WFBE_C_BASEGC_RANGE" = 800.0;
    BaseIdleTimeout: "WFBE_C_BASEGC_IDLE_TIMEOUT" = 300.0;
    BaseIdleSpeed: "WFBE_C_BASEGC_IDLE_SPEED" = 5.0;
    BasePlayerGuard: "WFBE_C_BASEGC_PLAYER_GUARD" = 0.0;
    TeamsLow: "WFBE_C_AICOM_TEAMS_PC_LOW" = 15.0;
    TeamsMid: "WFBE_C_AICOM_TEAMS_PC_MID" = 5.0;
    TeamsHigh: "WFBE_C_AICOM_TEAMS_PC_HIGH" = 3.0;
    TeamsFull: "WFBE_C_AICOM_TEAMS_PC_FULL" = 2.0;
    OrphanTimeout: "WFBE_C_DISCONNECT_ZOMBIE_TIMEOUT" = 600.0;
    ResistanceGroupsMax: "WFBE_C_GUER_GROUPS_MAX" = 80.0;
    AuditEvery: "WFBE_C_GROUPAUDIT_EVERY" = 5.0;
    Delegation: "WFBE_C_AI_DELEGATION" = 0.0, lobby 2.0;
    ActiveTowns: "wfbe_active_town_count" = 0.0;
    TeamPrice: "WFBE_C_AI_COMMANDER_FUNDS_PER_EXTRA_TEAM" = 15000.0;
    TeamSizeMax: "WFBE_C_AICOM_TEAM_SIZE_MAX" = 12.0;
    RetireSafeDistance: "WFBE_C_AICOM_DISBAND_SAFE_DIST" = 1200.0;
    ReinforceRange: "WFBE_C_AI_COMMANDER_REINFORCE_RANGE" = 1200.0;
    ForwardReinforceRange: "WFBE_C_AICOM_FWD_REINFORCE_RANGE" = 900.0;
    HomeRange: "WFBE_C_AICOM_RETREAT_HOME_RANGE" = 800.0;
    RetreatTriesMax: "WFBE_C_AICOM_RETREAT_MAX_TRIES" = 4.0;
    RetreatProgressMin: "WFBE_C_AICOM_RETREAT_MIN_CLOSE" = 50.0;
    RetreatOrdersMax: "WFBE_C_AICOM_RETREAT_MAX_ISSUES" = 8.0;
    RetreatDistanceMax: "WFBE_C_AICOM_RETREAT_MAX_DIST" = 6000.0;
    MergeEnable: "WFBE_C_AICOM_STRANDED_MERGE" = 1.0;
    MergeRange: "WFBE_C_AICOM_STRANDED_MERGE_RANGE" = 1200.0;
    LoneAlive: "WFBE_C_AICOM_STR_LONE_ALIVE" = 2.0;
    LoneDistance: "WFBE_C_AICOM_STR_LONE_FARHQ" = 1500.0;
}

/// The mission variable that names the unit on whose machine scripts run.
pub const PLAYER: &str = "@player";
