player setVariable ["wf_active", true];
diag_log (player getVariable ["wf_contact_time", 0]); // warning
diag_log (player getVariable "wf_activ"); // warning
wf_global = 1;
diag_log (player getVariable "wf_global"); // warning

diag_log (player getVariable "WF_Active");
player setVariable [format ["wf_seen_%1", playerSide], time];
diag_log (player getVariable "wf_seen_WEST");
store = {(_this select 0) setVariable [_this select 1, _this select 2]};
[player, "wf_by_helper", 1] call store;
diag_log (player getVariable "wf_by_helper");
if (isNil {player getVariable "wf_optional"}) then {diag_log 1};
diag_log (player getVariable "BIS_noCoreConversations");
diag_log (profileNamespace getVariable "wf_saved");
