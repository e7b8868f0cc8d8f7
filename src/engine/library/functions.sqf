BIS_fnc_returnConfigEntry = {
    private "_entry";
    _entry = (_this select 0) >> (_this select 1);
    switch (true) do {
        case (isNumber _entry): {getNumber _entry};
        case (isText _entry): {getText _entry};
        case (isArray _entry): {getArray _entry};
        default {nil};
    }
};
BIS_fnc_listPlayers = {
    private "_players";
    _players = [];
    {if (isPlayer _x) then {_players set [count _players, _x]}} forEach playableUnits;
    _players
};
BIS_fnc_selectRandom = {_this select floor random count _this};
BIS_fnc_taskPatrol = {
    private ["_centre", "_waypoint"];
    _centre = _this select 1;
    {
        _waypoint = (_this select 0) addWaypoint [[
            (_centre select 0) + (_this select 2) * sin _x,
            (_centre select 1) + (_this select 2) * cos _x
        ], 0];
    } forEach [0, 120, 240, 360];
    _waypoint setWaypointType "CYCLE";
    true
};
BIS_fnc_init = true;
