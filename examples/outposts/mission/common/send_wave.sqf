// [side, class, -1 or 1]: two men walk to the well from the west or the east.
private ["_group", "_start", "_man"];
_group = createGroup (_this select 0);
_start = getPos OP_Well;
_start set [0, (_start select 0) + (_this select 2) * (OP_Well getVariable "spread")];
for "_number" from 1 to 2 do {
    _man = _group createUnit [_this select 1, _start, [], 0, "NONE"];
    _man addEventHandler ["Killed", {[_this select 0, side group (_this select 0)] execVM "common\killed.sqf"}];
};
_group addWaypoint [getPos OP_Well, 0];
_group spawn {sleep 100; {deleteVehicle _x} forEach units _this};
