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
BIS_fnc_arrayPush = {
    (_this select 0) set [count (_this select 0), _this select 1];
    _this select 0
};
BIS_fnc_areEqual = {str (_this select 0) == str (_this select 1)};
BIS_fnc_arrayCompare = BIS_fnc_areEqual;
BIS_fnc_cutDecimals = {round ((_this select 0) * 10 ^ (_this select 1)) / 10 ^ (_this select 1)};
BIS_fnc_distance2D = {
    private "_ends";
    _ends = [];
    {
        private "_place";
        _place = if (typeName _x == "OBJECT") then {getPos _x} else {_x};
        _ends set [count _ends, [_place select 0, _place select 1, 0]];
    } forEach _this;
    (_ends select 0) distance (_ends select 1)
};
BIS_fnc_relPos = {
    private "_from";
    _from = _this select 0;
    if (typeName _from == "OBJECT") then {_from = getPos _from};
    [
        (_from select 0) + (_this select 1) * sin (_this select 2),
        (_from select 1) + (_this select 1) * cos (_this select 2),
        0
    ]
};
BIS_fnc_timeToString = {format ["%1:%2", floor (_this select 0), floor ((_this select 0) % 1 * 60)]};
BIS_fnc_setPitchBank = {};
BIS_fnc_createMenu = {
    private ["_items", "_labels", "_switches", "_menu"];
    _items = _this select 2;
    _labels = _items;
    _switches = [];
    if ({typeName _x == "ARRAY"} count _items > 0) then {
        if (count _items > 2) then {_switches = _items select 2};
        _labels = _items select 1;
        _items = _items select 0;
    };
    _menu = [_this select 0];
    {
        _menu set [count _menu, [
            _labels select _forEachIndex,
            [0],
            format [_this select 3, _x],
            -5,
            [["expression", format [_this select 4, _x, _forEachIndex, _this select 5]]],
            "1",
            if (_forEachIndex < count _switches) then {str (_switches select _forEachIndex)} else {"1"}
        ]];
    } forEach _items;
    missionNamespace setVariable [(_this select 1) + "_0", _menu];
};
BIS_fnc_dynamicText = {};
BIS_fnc_infoText = {};
BIS_fnc_playVideo = {};
BIS_fnc_init = true;
