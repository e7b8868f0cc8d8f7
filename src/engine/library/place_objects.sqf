// [centre, direction, [[class, offset, direction], ...]]: makes each object around the centre, and returns them all.
private ["_centre", "_turn", "_made"];
_centre = _this select 0;
_turn = _this select 1;
_made = [];
{
    private ["_east", "_north", "_object"];
    _east = (_x select 1) select 0;
    _north = (_x select 1) select 1;
    _object = (_x select 0) createVehicle [
        (_centre select 0) + _east * cos _turn + _north * sin _turn,
        (_centre select 1) - _east * sin _turn + _north * cos _turn,
        0
    ];
    _object setDir (_turn + (_x select 2));
    _made set [count _made, _object];
} forEach (_this select 2);
_made
