_isRich = score player > 5;
diag_log (_isRich != (player getVariable ["wf_rich", false])); // error
diag_log ({alive _x} select allUnits); // error
diag_log (missionName find "night"); // error
diag_log (allUnits select [0, 2]); // error
diag_log ("count: " + count allUnits); // error
diag_log local group player; // error
if (alive player) exitWith {} else {}; // error
_first = player getVariable "wf_first";
diag_log (_first select 0);
diag_log alive _first; // error
if (count allUnits) then {}; // warning
{diag_log _x} forEach (player getVariable ["wf_name", ""]); // warning
wf_limit = 5;
diag_log count wf_limit; // warning
names = {"a"};
diag_log (1 + call names); // warning

_either = if (isServer) then {0} else {[]};
diag_log count _either;
_any = player getVariable ["wf_any", 0];
if (typeName _any == "ARRAY") then {diag_log count _any};
_last = 0;
{if (_forEachIndex > 0) then {diag_log alive _last}; _last = _x} forEach allUnits;
wf_team = objNull;
wf_team = player getVariable "wf_team";
diag_log (wf_team == group player);
_pair = [0, 0];
_pair set [1, player];
diag_log alive (_pair select 1);
_result = 0;
fill = {_result = []};
call fill;
diag_log count _result;
wf_switch = (wf_switch == 1);
diag_log (!locked vehicle player);
