// Variables whose names are made with format, and a switch on a string.
B_Setting = {
    private ["_faction", "_name", "_value"];
    _faction = _this select 0;
    _name = _this select 1;
    _value = missionNamespace getVariable [format ["B_%1_%2", _faction, _name], -1];
    if (isNil "_value" || {_value < 0}) then {_this select 2} else {_value}
};
B_Weight = {
    private "_weight";
    _weight = switch (_this) do {
        case "light": {1};
        case "heavy": {4};
        case "air": {9};
        default {0};
    };
    _weight
};

private ["_kinds", "_total", "_faction"];
_kinds = ["light", "heavy", "air", "naval"];
{
    missionNamespace setVariable [format ["B_RED_%1", _x], 100 + _forEachIndex];
    missionNamespace setVariable [format ["B_BLUE_%1", _x], 200 + _forEachIndex];
} forEach _kinds;
_total = 0;
for "_round" from 1 to 24000 do {
    {
        _faction = _x;
        {
            _total = (_total + ([_faction, _x, 50] call B_Setting) * (_x call B_Weight)) % 100000;
        } forEach _kinds;
    } forEach ["RED", "BLUE", "GREEN"];
};
diag_log _total
