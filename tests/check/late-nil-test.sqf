_record = player getVariable "wf_record";
_best = _record select 0; // warning
if (!isNil "_record") then {diag_log _best};

_first = player getVariable "wf_first";
if (isNil "_first") exitWith {};
diag_log _first;
if (!isNil "_first") then {diag_log _first};

_second = player getVariable ["wf_second", 0];
diag_log _second;
if (isNil "_second") then {};
