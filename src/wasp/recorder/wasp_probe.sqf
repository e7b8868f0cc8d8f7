// wasp-replay: the probe. Added by "wasp-replay recorder install --probe", and taken out by "recorder remove".
// Licensed under MIT or Apache-2.0.
//
// It tries the engine's disputed rules once, on the server. Some trials raise a script error on purpose, so each is
// compiled and run as a script of its own. Those that need soldiers make their own, far from everybody, and delete them.

private ["_wrTrials", "_wrRows"];

// [trial's number, reading]
WASPREC_say = {WASPREC_readings set _this};

// Gives a new group with one soldier, or a null group. It is marked so that the collector leaves it alone.
WASPREC_squad = {
	private ["_wrGroup", "_wrMan"];
	_wrGroup = createGroup civilian;
	if (isNull _wrGroup) then {_wrGroup = createGroup west};
	if (isNull _wrGroup) exitWith {grpNull};
	_wrGroup setVariable ["wfbe_persistent", true];
	_wrMan = _wrGroup createUnit [["WFBE_WESTSOLDIER", "USMC_Soldier"] call WASPREC_setting, [-2000 - 100 * _this, -2000, 0], [], 0, "NONE"];
	WASPREC_made set [count WASPREC_made, [_wrGroup, _wrMan]];
	if (isNull _wrMan) then {grpNull} else {_wrGroup}
};

// Each trial is [rule, the reading if the trial says nothing, its code]. _this is the trial's number.
_wrTrials = [
	["nil", "error", "[_this, ['default', 1 + nil] select 0] call WASPREC_say"],
	["comma", "error", "call {1,; [_this, 'default'] call WASPREC_say}"],
	["parse", "default", "[_this, 'statement'] call WASPREC_say; 1 2;"],
	["commands", "fewer", "call {if (false) then {systemChat 'probe'}; [_this, 'default'] call WASPREC_say}"],
	["number-if", "default", "if (0) then {[_this, 'true'] call WASPREC_say} else {[_this, 'false'] call WASPREC_say}"],
	["error", "default", "
		_wrReading = 'function';
		call {[] select 5; _wrReading = 'statement'};
		[_this, _wrReading] call WASPREC_say"],
	["switch", "unknown", "
		_wrValue = switch (7) do {case 1: {0}};
		[_this, ['true', '7'] find str _wrValue, ['default', 'value']] call WASPREC_choose"],
	["exit", "unknown", "
		_wrValue = [call {if (false) exitWith {1}}];
		[_this, if (isNil {_wrValue select 0}) then {0} else {['', 'false'] find str (_wrValue select 0)}, ['default', 'false']] call WASPREC_choose"],
	["edge", "unknown", "
		_wrValue = str [[0, 1, 2] select 0.5, [0, 1, 2] select 1.5, round -0.5 == 0];
		[_this, ['[0,2,true]', '[0,1,false]'] find _wrValue, ['default', 'down']] call WASPREC_choose"],
	["unbind", "unknown", "
		private '_wrValue';
		_wrValue = 1;
		_wrValue = nil;
		call {_wrValue = 2};
		[_this, if (isNil '_wrValue') then {'outermost'} else {'default'}] call WASPREC_say"],
	["default", "unknown", "
		_wrGroup = _this call WASPREC_squad;
		if (isNull _wrGroup) exitWith {};
		[_this, if (isNil {_wrGroup getVariable ['neverset', 1]}) then {'default'} else {'honoured'}] call WASPREC_say"],
	["classes", "unknown", "
		_wrMan = leader (_this call WASPREC_squad);
		sleep 0.5;
		if !(_wrMan in (getPos _wrMan nearEntities ['Man', 20])) exitWith {};
		_wrMan setDamage 1;
		sleep 1;
		if (isNull _wrMan || {alive _wrMan}) exitWith {};
		[_this, if (_wrMan in (getPos _wrMan nearEntities ['Man', 20])) then {'corpses'} else {'default'}] call WASPREC_say"],
	["join", "unknown", "
		_wrOld = _this call WASPREC_squad;
		_wrNew = _this call WASPREC_squad;
		if (isNull _wrOld || {isNull _wrNew}) exitWith {};
		units _wrOld join _wrNew;
		sleep 1;
		if (count units _wrNew == 2) then {[_this, if (isNull _wrOld) then {'deletes'} else {'default'}] call WASPREC_say}"],
	["timing", "unknown", "
		_wrGroup = _this call WASPREC_squad;
		if (isNull _wrGroup) exitWith {};
		_wrMan = leader _wrGroup;
		_wrValue = [];
		isNil {deleteVehicle _wrMan; _wrValue set [0, isNull _wrMan]};
		sleep 1;
		isNil {deleteGroup _wrGroup; _wrValue set [1, isNull _wrGroup]};
		[_this, ['[false,true]', '[true,true]', '[false,false]'] find str _wrValue, ['default', 'at-once', 'deferred']] call WASPREC_choose"]
];

// [trial's number, index, readings]. An index of -1 is a behaviour that no reading describes.
WASPREC_choose = {[_this select 0, (["other"] + (_this select 2)) select ((_this select 1) + 1)] call WASPREC_say};

WASPREC_readings = [];
WASPREC_made = [];
[["probing", time] call WASPREC_text] call WASPREC_write;
{
	WASPREC_readings set [_forEachIndex, _x select 1];
	// A script that cannot even be compiled must not take this one with it.
	[_forEachIndex, _x select 2] spawn {(_this select 0) spawn compile (_this select 1)};
} forEach _wrTrials;
sleep 8;

{deleteVehicle (_x select 1)} forEach WASPREC_made;
sleep 1;
{deleteGroup (_x select 0)} forEach WASPREC_made;
_wrRows = [["probed", time] call WASPREC_text];
{_wrRows set [count _wrRows, ["rule", _x select 0, WASPREC_readings select _forEachIndex] call WASPREC_text]} forEach _wrTrials;
_wrRows call WASPREC_write;
