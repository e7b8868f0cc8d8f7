if (isServer) then {
    if (isNull player) exitWith {diag_log "refused"};
    if (!alive player) exitWith {diag_log "refused"}; // warning
};
isAllowed = {
    if (isServer) then {
        if (time < 5) exitWith {false}; // warning
        diag_log "late";
    };
    true
};
{
    if (alive _x) then {if (isPlayer _x) exitWith {first = _x}}; // warning
} forEach allUnits;
switch (playerSide) do {
    case west: {if (time < 5) exitWith {}}; // warning
};

// It skips the rest of its branch.
if (isServer) then {
    if (time < 5) exitWith {};
    diag_log "late";
};
// It sets a flag for the code below.
_isRefused = false;
if (isServer) then {if (time < 5) exitWith {_isRefused = true}};
// The branch's value is taken.
_size = if (isServer) then {if (time < 5) exitWith {1}; 2} else {3};
{if (isPlayer _x) exitWith {}} forEach allUnits;
// Nothing follows.
if (isServer) then {if (time < 5) exitWith {diag_log "early"}};
