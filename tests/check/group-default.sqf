_team = group player;
diag_log (_team getVariable ["wf_type", -1]); // warning
{diag_log (_x getVariable ["wf_kills", 0])} forEach allGroups; // warning
byName = {_team = _this select 0; _team getVariable ["wf_goal", []]}; // warning
_team setVariable ["wf_order", 1];
byVariable = {(_this select 0) getVariable ["wf_order", 0]}; // warning

diag_log (player getVariable ["wf_type", -1]);
diag_log (_team getVariable "wf_type");
_funds = _team getVariable ["wf_funds", 0];
if (isNil "_funds") then {_funds = 0};
unknown = {(_this select 0) getVariable ["wf_other", 0]};
