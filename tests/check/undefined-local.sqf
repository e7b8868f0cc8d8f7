if (time > 1) then {_inner = 1} else {_inner = 2};
diag_log _inner; // error

while {time < 5} do {private "_body"; _body = player};
diag_log _body; // error

diag_log _early; // error
_early = time;

private "_declared";
diag_log _declared; // error

_range = 500;
[] spawn {diag_log _range}; // error
player addEventHandler ["Killed", {diag_log _range}]; // error
player addEventHandler ["Hit", "diag_log _range"]; // error
diag_log _rnage; // error
diag_log _x; // error

// A callee sees its callers' locals, however far up.
inner = {diag_log _range};
outer = {call inner};
call outer;
call compile preprocessFileLineNumbers "part.sqf";
call compile format ["range_%1 = _range", playerSide];
_nearby = {diag_log _range};
_search = {call _nearby};
call _search;

// One caller has it, and one has not.
shared = {diag_log _early}; // warning
call shared;
[] spawn shared;

// A callee may assign the caller's private local.
private "_answer";
fill = {_answer = 42};
call fill;
diag_log _answer;

// Tested first.
if (isNil "_optional") then {_optional = 1} else {diag_log _optional};
if (isNil "_fallback") then {_fallback = 1};
diag_log _fallback; // error
if (!isNil {_other}) then {diag_log _other};

// An earlier turn has assigned it.
private "_previous";
for "_i" from 0 to 3 do {
    if (_i > 0) then {diag_log _previous};
    _previous = _i;
};

// Loops and the engine make these.
{diag_log [_x, _forEachIndex]} forEach [1, 2];
for [{_n = 0}, {_n < 3}, {_n = _n + 1}] do {diag_log _n};
try {throw 1} catch {diag_log _exception};
onMapSingleClick "diag_log [_pos, _shift]";
onPlayerConnected {diag_log [_uid, _name]};
player addAction ["Go", "action.sqf", [], 1, true, true, "", "alive _target"];
[] spawn {diag_log [_this, _thisScript]};
//// part.sqf
diag_log _range;
diag_log _absent; // error
//// action.sqf
diag_log _range; // error
//// unused.sqf
if (true) then {_lost = 1};
diag_log _lost;
