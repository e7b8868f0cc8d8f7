WF_INCOME_FACTOR = 8;
diag_log WF_INCOME_FACTRO; // error
[] call WF_FNC_Absent; // error
diag_log (missionNamespace getVariable "WF_ABSENT"); // error
diag_log allPlayers; // error
player setVariable ["WF_ON_OBJECT", 1];
diag_log WF_ON_OBJECT; // error
publicVariable "WF_ONLY_SENT";
diag_log WF_ONLY_SENT; // error
WF_TICKS = WF_TICKS + 1; // error
diag_log WF_TESTED_ELSEWHERE; // warning
diag_log (missionNamespace getVariable format ["WF_LIMIT_%1_LOW", playerSide]); // warning

diag_log wf_income_factor;
missionNamespace setVariable ["WF_STORED", 1];
{missionNamespace setVariable [format ["WF_FUNDS_%1", _x], 0]} forEach [west, east];
{call compile format ["%1Stock = 5", _x]} forEach [west, east];
{missionNamespace setVariable [_x, 0]} forEach ["WF_LISTED"];
missionNamespace setVariable ["WF_JOINED_" + str playerSide, 1];
player setVehicleInit "WF_BY_INIT = this";
diag_log [WF_STORED, WF_FUNDS_WEST, EASTStock, WF_LISTED, WF_JOINED_GUER, WF_BY_INIT];
diag_log (missionNamespace getVariable format ["WF_FUNDS_%1", playerSide]);
diag_log WF_FUNDS_START_LATE; // error

diag_log (missionNamespace getVariable ["WF_TUNABLE", 5]);
if (!isNil "WF_OPTIONAL") then {diag_log WF_OPTIONAL};
_maybe = missionNamespace getVariable "WF_MAYBE";
if (isNil "_maybe") then {_maybe = 0};
diag_log [BIS_fnc_init, paramsArray, RE, rHINT, uiNamespace getVariable "wf_display"];
if (!isNil "mod_version") then {diag_log mod_range};
if (worldName == "Takistan") then {diag_log Rasman};
diag_log [wf_fnc_double, wf_weather, wf_flag];
execVM "other.sqf";
//// other.sqf
diag_log isNil "WF_TESTED_ELSEWHERE";
//// double.sqf
2 * _this
//// description.ext
class CfgFunctions { class wf { class money { class double { file = "double.sqf"; }; }; }; };
class Params { class wf_weather { title = "Weather"; values[] = {0, 1}; texts[] = {"Dry", "Wet"}; default = 0; }; };
//// mission.sqm
class Mission { class Vehicles { items = 1; class Item0 { position[] = {0, 0, 0}; id = 0; side = "EMPTY"; vehicle = "FlagCarrier"; text = "wf_flag"; }; }; };
