// What a trip from a unit to a place costs.
private ["_rider", "_goal", "_metres"];
_rider = _this select 0;
_goal = _this select 1;
_metres = _rider distance _goal;
if (_metres < TOY_C_RANGE) exitWith {0};
ceil (_metres / 10)
