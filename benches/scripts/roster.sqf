// Small functions called from forEach, with private, lazy && and arrays grown by +.
B_IsFit = {
    private ["_soldier", "_limit"];
    _soldier = _this select 0;
    _limit = _this select 1;
    if (count _soldier < 3) exitWith {false};
    (_soldier select 1) > _limit && {(_soldier select 2) != "wounded"} && {!((_soldier select 0) in [13, 27])}
};
B_Pay = {
    private ["_soldier", "_pay"];
    _soldier = _this select 0;
    _pay = 10 + (_soldier select 1) * 2;
    if ((_soldier select 2) == "officer") then {_pay = _pay * 2};
    _pay
};

private ["_roster", "_total", "_fit"];
_roster = [];
for "_id" from 1 to 40 do {
    _roster = _roster + [[_id, _id % 7, ["rifleman", "officer", "wounded", "medic"] select (_id % 4)]];
};
_total = 0;
for "_round" from 1 to 9000 do {
    _fit = [];
    {
        if ([_x, _round % 5] call B_IsFit) then {_fit = _fit + [_x]};
    } forEach _roster;
    {_total = (_total + ([_x] call B_Pay)) % 100000} forEach _fit;
};
diag_log _total
