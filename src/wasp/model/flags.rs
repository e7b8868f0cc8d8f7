//! The names of the variables that the modelled scripts keep on groups, vehicles and towns.

pub const PERSISTENT: &str = "wfbe_persistent";
/// The team is run by the team driver, on a headless client or on the server.
pub const DRIVEN: &str = "wfbe_aicom_hc";
pub const FOUNDED: &str = "wfbe_aicom_founded";
pub const REFIT: &str = "wfbe_aicom_refit";
pub const PATROL: &str = "wfbe_sidepatrol";
pub const ORDER: &str = "wfbe_aicom_order";
pub const DISBAND: &str = "wfbe_aicom_disband";
pub const STRIKES: &str = "wfbe_aicom_stuckstrikes";
pub const RETREAT_TRIES: &str = "wfbe_aicom_retreat_tries";
pub const RETREAT_ORDERS: &str = "wfbe_aicom_retreat_issues";
pub const RETREAT_DISTANCE: &str = "wfbe_aicom_retreat_lastdist";
pub const TEAM_SIDE: &str = "wfbe_side";
pub const TEAM_MODE: &str = "wfbe_teammode";
pub const TEAM_TYPE: &str = "wfbe_teamtype";
pub const TEAM_GOAL: &str = "wfbe_teamgoto";
pub const LAST_EXECUTED: &str = "wfbe_exec_sig";
pub const QUEUE: &str = "wfbe_queue";
pub const RESPAWN: &str = "wfbe_respawn";
pub const SOURCE: &str = "wfbe_group_src";
pub const ORPHANED_AT: &str = "wfbe_orphaned_at";
pub const PLAYER_ID: &str = "wfbe_uid";
pub const IDLE_SINCE: &str = "wfbe_basegc_at";
pub const LAST_DAMAGE: &str = "wfbe_basegc_dmg";
pub const CONTESTED: &str = "wfbe_contested";

/// Mission variables, one for each of [`crate::wasp::world::Side::WARRING`].
pub const GROUP_COUNTS: [&str; 3] = ["wfbe_grpcnt_west", "wfbe_grpcnt_east", "wfbe_grpcnt_guer"];
pub const UNIT_COUNTS: [&str; 3] = ["wfbe_units_west", "wfbe_units_east", "wfbe_units_guer"];
pub const WARNED_NEAR_CAP: [&str; 3] =
    ["wfbe_groupcap_warn_west130", "wfbe_groupcap_warn_east130", "wfbe_groupcap_warn_guer130"];
pub const WARNED_AT_CAP: [&str; 3] =
    ["wfbe_groupcap_warn_west144", "wfbe_groupcap_warn_east144", "wfbe_groupcap_warn_guer144"];
/// Only the fixed variant has this one.
pub const WARNED_SOFT_CAP: &str = "wfbe_groupcap_warn_guersoft";
pub const COUNTED_AT: &str = "wfbe_grpcnt_t";
pub const AUDITED_AT: &str = "wfbe_groupaudit_last";
/// A local of the collector: the audit windows so far.
pub const AUDIT_WINDOWS: &str = "_auditn";
