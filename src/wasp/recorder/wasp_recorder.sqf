// wasp-replay: the recorder. Added by "wasp-replay recorder install", and taken out by "recorder remove".
// Licensed under MIT or Apache-2.0.
//
// It writes what the camp getters and the group collector saw and did to the server's RPT, and no player's name or UID.
// Set any of these before Init_Common.sqf ends:
//   WASPREC_OFF = true;          record nothing, and wrap nothing
//   WASPREC_EVERY = 5;           record only every fifth pass of the collector
//   WASPREC_EXTRA = ["myFlag"];  also record these variables of the mission, of groups and of vehicles
//
// Called code sees its caller's variables, so every local here is private and starts with _wr.

WASPREC_before = {};
WASPREC_after = {};
if (!isNil {WASPREC_OFF} && {WASPREC_OFF}) exitWith {};
if (isNil {WASPREC_EVERY}) then {WASPREC_EVERY = 1};
if (isNil {WASPREC_EXTRA}) then {WASPREC_EXTRA = []};

// ---- What is read

// A player's machine has its own copy of these, which goes with each respawn.
WASPREC_rules = [
	"WFBE_C_RESPAWN_CAMPS_MODE", "WFBE_C_RESPAWN_CAMPS_RULE_MODE", "WFBE_C_RESPAWN_CAMPS_RANGE", "WFBE_C_RESPAWN_CAMPS_SAFE_RADIUS"
];
WASPREC_settings = WASPREC_rules + [
	"WFBE_HEADLESSCLIENTS_ID", "WFBE_C_RESPAWN_MOBILE",
	"WFBE_C_TOWNS_CAPTURE_MODE", "WFBE_C_TOWNS_CAPTURE_RANGE", "WFBE_C_TOWNS_CAPTURE_THRESHOLD_RANGE",
	"WFBE_C_TOWNS_CAPTURE_RATE", "WFBE_C_CAMPS_CAPTURE_RATE_MAX", "WFBE_C_GAMEPLAY_FAST_TRAVEL",
	"WFBE_C_GAMEPLAY_FAST_TRAVEL_RANGE", "WFBE_C_GAMEPLAY_FAST_TRAVEL_RANGE_MAX", "WFBE_C_GAMEPLAY_FAST_TRAVEL_PRICE_KM",
	"WFBE_C_BASEGC_ENABLE", "WFBE_C_BASEGC_RANGE", "WFBE_C_BASEGC_IDLE_TIMEOUT", "WFBE_C_BASEGC_IDLE_SPEED",
	"WFBE_C_BASEGC_PLAYER_GUARD", "WFBE_C_BASEGC_SCAN_TIGHTEN", "WFBE_C_BASEGC_SCAN_RADIUS_CEIL",
	"WFBE_C_AICOM_TEAMS_PC_LOW", "WFBE_C_AICOM_TEAMS_PC_MID", "WFBE_C_AICOM_TEAMS_PC_HIGH", "WFBE_C_AICOM_TEAMS_PC_FULL",
	"WFBE_C_AICOM_TEAMS_DELTA", "WFBE_C_AICOM_TEAMS_FLOOR", "WFBE_C_DISCONNECT_ZOMBIE_TIMEOUT", "WFBE_C_GUER_GROUPS_MAX",
	"WFBE_C_GROUPAUDIT_EVERY", "WFBE_C_AI_DELEGATION", "WFBE_C_UNITS_CLEAN_TIMEOUT", "WFBE_C_ARTY_WRECK_REAP_DELAY",
	"WFBE_C_HELI_WRECK_REAP_DELAY", "WFBE_C_AI_COMMANDER_FUNDS_PER_EXTRA_TEAM", "WFBE_C_AICOM_TEAM_SIZE_MAX",
	"WFBE_C_AICOM_DISBAND_SAFE_DIST", "WFBE_C_AI_COMMANDER_REINFORCE_RANGE", "WFBE_C_AICOM_FWD_REINFORCE_RANGE",
	"WFBE_C_AICOM_RETREAT_HOME_RANGE", "WFBE_C_AICOM_RETREAT_MAX_TRIES", "WFBE_C_AICOM_RETREAT_MIN_CLOSE",
	"WFBE_C_AICOM_RETREAT_MAX_ISSUES", "WFBE_C_AICOM_RETREAT_MAX_DIST", "WFBE_C_AICOM_STRANDED_MERGE",
	"WFBE_C_AICOM_STRANDED_MERGE_RANGE", "WFBE_C_AICOM_STR_LONE_ALIVE", "WFBE_C_AICOM_STR_LONE_FARHQ"
] + WASPREC_EXTRA;
WASPREC_groupFlags = [
	"wfbe_group_src", "wfbe_persistent", "wfbe_aicom_hc", "wfbe_aicom_founded", "WFBE_SidePatrol", "WFBE_TownAI_Group",
	"wfbe_basegc_at", "wfbe_basegc_dmg", "wfbe_aicom_order", "wfbe_orphaned_at", "wfbe_uid"
] + WASPREC_EXTRA;
WASPREC_hullFlags = [
	"wfbe_basegc_at", "wfbe_basegc_dmg", "WFBE_CommanderArtillery", "WFBE_CommanderAttackHeli", "wfbe_trashable",
	"wfbe_trashed", "wfbe_arty_wreck_seen", "wfbe_heli_wreck_seen"
] + WASPREC_EXTRA;

// Makes code that reads all these variables at once, which costs far less than a loop. Of a UID it only tells that there is one.
WASPREC_reader = {
	private ["_wrCode", "_wrRead"];
	_wrCode = "";
	{
		_wrRead = "_this getVariable " + str _x;
		if (_x == "wfbe_uid") then {_wrRead = "if (isNil {" + _wrRead + "}) then {nil} else {true}"};
		_wrCode = _wrCode + (if (_forEachIndex > 0) then {","} else {""}) + _wrRead;
	} forEach _this;
	compile ("[" + _wrCode + "]")
};
WASPREC_readRules = WASPREC_rules call WASPREC_reader;
WASPREC_readSettings = WASPREC_settings call WASPREC_reader;
WASPREC_readGroup = WASPREC_groupFlags call WASPREC_reader;
WASPREC_readHull = WASPREC_hullFlags call WASPREC_reader;

// ---- Ids. The engine reuses the names that it prints, so we number things ourselves. 0 is null.

WASPREC_things = [objNull, objNull, objNull, objNull];
// Three slots for each id: how its rows looked when they were last written. The first ids' slots serve the mission and the sides.
WASPREC_last = [];
WASPREC_last resize 12;

WASPREC_id = {
	private "_wrId";
	if (isNull _this) exitWith {0};
	_wrId = _this getVariable "wasprecid";
	// A player who respawns inherits the variables of the body.
	if (!isNil "_wrId" && {_wrId < count WASPREC_things} && {_this in [WASPREC_things select _wrId]}) exitWith {_wrId};
	isNil {
		_wrId = count WASPREC_things;
		WASPREC_things set [_wrId, _this];
		WASPREC_last resize (3 * _wrId + 3);
		_this setVariable ["wasprecid", _wrId]
	};
	_wrId
};

WASPREC_ids = {
	private "_wrIds";
	_wrIds = [];
	{_wrIds set [_forEachIndex, _x call WASPREC_id]} forEach _this;
	_wrIds
};

// ---- Writing

// Printable ASCII, without the double quote and the bar.
WASPREC_plain = [];
for "_wrCode" from 32 to 126 do {WASPREC_plain set [count WASPREC_plain, _wrCode]};
WASPREC_plain = WASPREC_plain - [34, 124];
WASPREC_quotable = WASPREC_plain - toArray "%'";

WASPREC_quoted = {
	private "_wrText";
	if (count (toArray _this - WASPREC_quotable) == 0) exitWith {"'" + _this + "'"};
	_wrText = "'";
	{_wrText = _wrText + (if (_x in WASPREC_quotable) then {toString [_x]} else {"%" + str _x + ";"})} forEach toArray _this;
	_wrText + "'"
};

// An array as text. The engine prints six digits, so what they lose of a number follows a tilde.
WASPREC_text = {
	private ["_wrText", "_wrRest"];
	_wrText = "[";
	{
		if (_forEachIndex > 0) then {_wrText = _wrText + ","};
		if (!isNil "_x") then {
			_wrText = _wrText + (switch (typeName _x) do {
				case "SCALAR": {_wrRest = _x - parseNumber str _x; if (_wrRest == 0) then {str _x} else {str _x + "~" + str _wrRest}};
				case "STRING": {_x call WASPREC_quoted};
				case "ARRAY": {_x call WASPREC_text};
				case "BOOL"; case "SIDE": {str _x};
				case "OBJECT"; case "GROUP": {"#" + str (_x call WASPREC_id)};
				default {(typeName _x) call WASPREC_quoted};
			});
		} else {
			if (count _this == 1) then {_wrText = _wrText + "nil"};
		};
	} forEach _this;
	_wrText + "]"
};

// Writes texts as one record, on numbered lines that stay well under the engine's limit of 1023 bytes.
WASPREC_lines = 0;
WASPREC_write = {
	private ["_wrParts", "_wrPart", "_wrLength", "_wrCodes", "_wrHead"];
	_wrParts = [];
	_wrPart = "";
	_wrLength = 0;
	{
		_wrCodes = toArray _x;
		if (_wrLength > 0 && {_wrLength + count _wrCodes > 840}) then {_wrParts set [count _wrParts, _wrPart]; _wrPart = ""; _wrLength = 0};
		while {count _wrCodes > 840} do {
			_wrHead = +_wrCodes;
			_wrHead resize 840;
			_wrParts set [count _wrParts, toString _wrHead];
			for "_wrAt" from 0 to 839 do {_wrCodes set [_wrAt, 0]};
			_wrCodes = _wrCodes - [0];
		};
		_wrPart = _wrPart + toString _wrCodes;
		_wrLength = _wrLength + count _wrCodes;
	} forEach _this;
	_wrParts set [count _wrParts, _wrPart];
	// The scheduler does not pause inside isNil, so two records never mix.
	isNil {
		{
			WASPREC_lines = WASPREC_lines + 1;
			diag_log format ["WASPREC|v1|%1|%2/%3|%4|end", WASPREC_lines, _forEachIndex + 1, count _wrParts, _x];
		} forEach _wrParts
	};
};

// [slot, row]: adds the row to the caller's _wrRows if it has changed, or if the caller writes a full state.
WASPREC_note = {
	private "_wrLook";
	_wrLook = str (_this select 1);
	if (_wrLook in [WASPREC_last select (_this select 0)] && {!_wrFull}) exitWith {false};
	WASPREC_last set [_this select 0, _wrLook];
	_wrRows set [count _wrRows, (_this select 1) call WASPREC_text];
	true
};

// [slot, start of the row, whole numbers]: the same, and much quicker, since the engine prints those in full.
WASPREC_noteWhole = {
	private "_wrText";
	_wrText = (_this select 1) + str (_this select 2) + "]";
	if (_wrText in [WASPREC_last select (_this select 0)]) exitWith {};
	WASPREC_last set [_this select 0, _wrText];
	_wrRows set [count _wrRows, _wrText];
};

// ---- Towns and camps. Heights are over the sea, because distance follows the terrain.

WASPREC_camps = {
	if (isNil {_this getVariable "camps"}) then {[]} else {_this getVariable "camps"}
};

WASPREC_held = {
	private ["_wrCamps", "_wrBunker", "_wrPos"];
	_wrCamps = [];
	{
		_wrBunker = _x getVariable "wfbe_camp_bunker";
		_wrBunker = if (isNil "_wrBunker") then {"unset"} else {
			if (alive _wrBunker) then {"alive"} else {if (isNull _wrBunker) then {"deleted"} else {"dead"}}
		};
		_wrCamps set [_forEachIndex, [_x, _x getVariable "sideID", _wrBunker]];
	} forEach (_this call WASPREC_camps);
	_wrPos = getPosASL _this;
	["held", _this, round (_wrPos select 0), round (_wrPos select 1), _this getVariable "sideID", !isNil {_this getVariable "camps"}, _wrCamps]
};

WASPREC_noteTown = {
	private ["_wrId", "_wrSpots"];
	_wrId = _this call WASPREC_id;
	if ([3 * _wrId, _this call WASPREC_held] call WASPREC_note) then {
		_wrSpots = [];
		{_wrSpots set [_forEachIndex, getPosASL _x]} forEach (_this call WASPREC_camps);
		[3 * _wrId + 1, ["town", _wrId, _this getVariable "name", getPosASL _this, _wrSpots]] call WASPREC_note;
	};
};

WASPREC_isThreeWay = {!isNil {WFBE_ISTHREEWAY} && {WFBE_ISTHREEWAY}};

// This runs often, so a town's rows are only made when a glance shows a change.
WASPREC_glances = [];
WASPREC_noteMap = {
	private ["_wrLook", "_wrBunker"];
	[0, ["settings", call WASPREC_isThreeWay, missionNamespace call WASPREC_readSettings]] call WASPREC_note;
	WASPREC_glances resize count towns;
	{
		_wrLook = [_x getVariable "sideID"];
		{
			_wrBunker = _x getVariable "wfbe_camp_bunker";
			_wrLook set [count _wrLook, [_x getVariable "sideID", if (isNil "_wrBunker") then {0} else {alive _wrBunker}]];
		} forEach (_x call WASPREC_camps);
		_wrLook = str _wrLook;
		if (_wrFull || {!(_wrLook in [WASPREC_glances select _forEachIndex])}) then {_x call WASPREC_noteTown};
		WASPREC_glances set [_forEachIndex, _wrLook];
	} forEach towns;
};

// ---- Groups, units and vehicles

WASPREC_kind = {
	private "_wrKind";
	_wrKind = "Building";
	{
		if (_this isKindOf _x) exitWith {_wrKind = _x};
	} forEach ["Man", "Wheeled_APC", "APC", "Tank", "Motorcycle", "Car", "StaticWeapon", "Helicopter", "Plane", "Ship"];
	_wrKind
};

WASPREC_setting = {
	missionNamespace getVariable [_this select 0, _this select 1]
};

// Gives [side, logic] for each side that has a logic.
WASPREC_sides = {
	private "_wrSides";
	_wrSides = [];
	{
		if (!isNull ([_x select 1, objNull] call WASPREC_setting)) then {
			_wrSides set [count _wrSides, [_x select 0, missionNamespace getVariable (_x select 1)]];
		};
	} forEach [[west, "WFBE_L_BLU"], [east, "WFBE_L_OPF"], [resistance, "WFBE_L_GUE"]];
	_wrSides
};

// Gives [groups, vehicles]: those that the collector may look at closely. The rest are only counted.
WASPREC_close = {
	private ["_wrReach", "_wrThings", "_wrHq", "_wrGroups", "_wrHulls", "_wrAddGroup"];
	_wrReach = 100 + (["WFBE_C_BASEGC_RANGE", 800] call WASPREC_setting) + (300 max (["WFBE_C_BASEGC_PLAYER_GUARD", 0] call WASPREC_setting));
	_wrThings = [];
	{
		_wrHq = (_x select 1) getVariable ["wfbe_hq", objNull];
		if (!isNil "_wrHq" && {!isNull _wrHq}) then {_wrThings = _wrThings + [_wrHq] + (_wrHq nearEntities [["AllVehicles"], _wrReach])};
	} forEach call WASPREC_sides;
	{if (!isNil {_x getVariable "wfbe_orphaned_at"}) then {{_wrThings set [count _wrThings, vehicle _x]} forEach units _x}} forEach _this;
	{if (!isNil {_x getVariable "wfbe_basegc_at"}) then {_wrThings set [count _wrThings, _x]}} forEach vehicles;
	{
		if (!isNil {_x getVariable "WFBE_CommanderArtillery"} || {!isNil {_x getVariable "WFBE_CommanderAttackHeli"}}) then {_wrThings set [count _wrThings, _x]};
	} forEach allDead;
	_wrGroups = [];
	_wrHulls = [];
	_wrAddGroup = {if !(group _x in _wrGroups) then {_wrGroups set [count _wrGroups, group _x]}};
	{
		if (_x isKindOf "Man") then {call _wrAddGroup} else {
			if !(_x in _wrHulls) then {_wrHulls set [count _wrHulls, _x]};
			_wrAddGroup forEach crew _x;
		};
	} forEach _wrThings;
	[_wrGroups, _wrHulls]
};

// [id, is close]
WASPREC_noteGroup = {
	private ["_wrGroup", "_wrId", "_wrMen", "_wrLeader", "_wrRow", "_wrMan", "_wrPos"];
	_wrId = _this select 0;
	_wrGroup = WASPREC_things select _wrId;
	if (isNull _wrGroup) exitWith {};
	_wrMen = units _wrGroup;
	_wrLeader = leader _wrGroup;
	if (_this select 1) then {
		_wrMen = ([_wrLeader] - [objNull]) + (_wrMen - [_wrLeader]);
		{
			_wrMan = _x call WASPREC_id;
			_wrSeen set [count _wrSeen, _wrMan];
			[3 * _wrMan, ["unit", _wrMan, getPosASL _x, alive _x, damage _x, isPlayer _x, _x in _wrPlayable, behaviour _x]] call WASPREC_note;
		} forEach _wrMen;
		_wrRow = ["close", _wrId, side _wrGroup, local _wrLeader, _wrMen call WASPREC_ids];
	} else {
		_wrRow = ["far", _wrId, side _wrGroup, local _wrLeader, count _wrMen, alive _wrLeader, {_x == _wrGroup} count _wrPlayers];
		if (count _wrMen > 0) then {
			// A dead leader may lie at the base while the others are far away.
			if (!alive _wrLeader) then {
				_wrRow set [7, {alive _x} count _wrMen];
				{if (alive _x) exitWith {_wrLeader = _x}} forEach _wrMen;
			};
			_wrPos = getPosASL vehicle _wrLeader;
			[3 * _wrId + 2, "['at'," + str _wrId + ",", [round (_wrPos select 0), round (_wrPos select 1), round (_wrPos select 2)]] call WASPREC_noteWhole;
		};
	};
	[3 * _wrId, _wrRow] call WASPREC_note;
};

// [group ids, vehicle ids]: notes all that the collector can change, short of deleting it.
WASPREC_noteFlags = {
	{[3 * _x + 1, ["flags", _x, (WASPREC_things select _x) call WASPREC_readGroup]] call WASPREC_note} forEach (_this select 0);
	{[3 * _x + 1, ["flags", _x, (WASPREC_things select _x) call WASPREC_readHull]] call WASPREC_note} forEach (_this select 1);
	{
		[3 + _forEachIndex, ["side", _x select 0, (_x select 1) getVariable "wfbe_hq", (_x select 1) getVariable "wfbe_teams"]] call WASPREC_note;
	} forEach call WASPREC_sides;
};

// [kind, is full]: writes the state, and gives [group ids, vehicle ids, unit ids].
WASPREC_state = {
	private ["_wrFull", "_wrRows", "_wrGroups", "_wrClose", "_wrPlayable", "_wrPlayers", "_wrSeen", "_wrIds"];
	_wrFull = _this select 1;
	_wrRows = [""];
	if (_wrFull) then {
		isNil {WASPREC_last resize 0; WASPREC_last resize (3 * count WASPREC_things)};
		_wrRows set [1, ["names", WASPREC_settings, WASPREC_groupFlags, WASPREC_hullFlags] call WASPREC_text];
	};
	_wrGroups = allGroups;
	_wrClose = _wrGroups call WASPREC_close;
	_wrPlayable = playableUnits;
	_wrPlayers = [];
	{if (isPlayer _x && {alive _x}) then {_wrPlayers set [count _wrPlayers, group _x]}} forEach _wrPlayable;
	_wrSeen = [];
	_wrIds = [(_wrGroups call WASPREC_ids) - [0], ((_wrClose select 1) call WASPREC_ids) - [0], _wrSeen];
	{[_x, (WASPREC_things select _x) in (_wrClose select 0)] call WASPREC_noteGroup} forEach (_wrIds select 0);
	{
		private "_wrHull";
		_wrHull = WASPREC_things select _x;
		[3 * _x, [
			"hull", _x, _wrHull call WASPREC_kind, getPosASL _wrHull, alive _wrHull, damage _wrHull, speed _wrHull, canMove _wrHull,
			local _wrHull, (crew _wrHull) call WASPREC_ids
		]] call WASPREC_note;
	} forEach (_wrIds select 1);
	[1, "['groups',", _wrIds select 0] call WASPREC_noteWhole;
	[2, "['hulls',", _wrIds select 1] call WASPREC_noteWhole;
	_wrIds call WASPREC_noteFlags;
	// The watcher notes towns too, so their rows must not wait to be written.
	isNil {
		call WASPREC_noteMap;
		_wrRows set [0, [_this select 0, time, _wrFull] call WASPREC_text];
		_wrRows call WASPREC_write
	};
	_wrIds
};

// ---- The collector's two hooks

WASPREC_isReady = false;
WASPREC_passes = 0;
WASPREC_pass = [];

WASPREC_before = {
	private "_wrFrame";
	WASPREC_pass = [];
	WASPREC_passes = WASPREC_passes + 1;
	if (!WASPREC_isReady || {WASPREC_passes % WASPREC_EVERY != 0}) exitWith {};
	_wrFrame = diag_frameno;
	WASPREC_pass = [_wrFrame, ["before", WASPREC_passes % (10 * WASPREC_EVERY) == 0] call WASPREC_state];
};

WASPREC_after = {
	private ["_wrFull", "_wrRows", "_wrIds"];
	if (count WASPREC_pass == 0) exitWith {};
	_wrFull = false;
	_wrRows = [""];
	_wrIds = WASPREC_pass select 1;
	_wrIds call WASPREC_noteFlags;
	_wrRows set [0, ["after", time, diag_frameno - (WASPREC_pass select 0)] call WASPREC_text];
	// A deleted object is null only in the next frame. Waiting for that here would hold up the collector.
	[_wrRows, (_wrIds select 0) + (_wrIds select 1) + (_wrIds select 2), diag_frameno] spawn {
		private "_wrGone";
		waitUntil {diag_frameno != (_this select 2)};
		_wrGone = [];
		{if (isNull (WASPREC_things select _x)) then {_wrGone set [count _wrGone, _x]}} forEach (_this select 1);
		((_this select 0) + [["gone", _wrGone] call WASPREC_text]) call WASPREC_write;
	};
};

// ---- Getter calls, on every machine

// [function, arguments]: gives the rows that hold what the call is about to see on this machine.
WASPREC_view = {
	private ["_wrSubject", "_wrRows", "_wrTowns", "_wrRange", "_wrCamps", "_wrAround"];
	_wrSubject = _this select 1;
	if (isNil "_wrSubject") exitWith {[[], []]};
	if (typeName _wrSubject == "ARRAY" && {!isNil {_wrSubject select 0}}) then {_wrSubject = _wrSubject select 0};
	_wrRows = [];
	_wrAround = [];
	_wrTowns = [_wrSubject] - ([_wrSubject] - towns);
	if (_this select 0 == "getrespawnthreeway") then {_wrTowns = towns};
	if (_this select 0 == "getrespawncamps") then {
		if (typeName _wrSubject == "OBJECT") then {_wrSubject = getPosATL _wrSubject};
		if (typeName _wrSubject != "ARRAY" || {count _wrSubject < 2}) exitWith {};
		if ({isNil "_x" || {typeName _x != "SCALAR"}} count _wrSubject > 0) exitWith {};
		_wrRows = [["spot", [_wrSubject select 0, _wrSubject select 1, ((_wrSubject + [0]) select 2) + getTerrainHeightASL _wrSubject]]];
		_wrRows set [1, ["rules", call WASPREC_isThreeWay, missionNamespace call WASPREC_readRules]];
		_wrRange = 1 + (["WFBE_C_RESPAWN_CAMPS_RANGE", 0] call WASPREC_setting);
		_wrTowns = [];
		{
			_wrCamps = _x call WASPREC_camps;
			if ({_x distance _wrSubject < _wrRange} count (_wrCamps + [_x]) > 0) then {
				_wrTowns set [count _wrTowns, _x];
				{
					_wrAround = (_wrAround - (_x call WASPREC_beside)) + (_x call WASPREC_beside);
				} forEach (_wrCamps - [objNull]);
			};
		} forEach towns;
	};
	{_wrRows set [count _wrRows, _x call WASPREC_held]} forEach _wrTowns;
	{_wrAround set [_forEachIndex, ["beside", _x call WASPREC_kind, side _x, getPosASL _x]]} forEach _wrAround;
	[_wrRows, _wrAround]
};

WASPREC_beside = {
	_this nearEntities [["AllVehicles"], 1 + (["WFBE_C_RESPAWN_CAMPS_SAFE_RADIUS", 0] call WASPREC_setting)]
};

// A call is [is open, time, frame, question, rows, bystanders]. Its answer is a row too, which a failed call lacks.
WASPREC_open = [];
WASPREC_questions = [];
WASPREC_answers = [];

// [call, answer in an array, or an empty one]. The respawn menu asks once a second, so only a change is written.
WASPREC_report = {
	private ["_wrAsked", "_wrLook", "_wrAt", "_wrText"];
	_wrAsked = _this select 0;
	_wrAsked set [0, false];
	_wrLook = str [_this select 1, _wrAsked select 4, count (_wrAsked select 5)];
	_wrAt = WASPREC_questions find str (_wrAsked select 3);
	if (_wrAt >= 0 && {_wrLook in [WASPREC_answers select _wrAt]}) exitWith {};
	if (_wrAt < 0) then {_wrAt = count WASPREC_questions; WASPREC_answers set [_wrAt, ""]};
	WASPREC_questions set [_wrAt, str (_wrAsked select 3)];
	WASPREC_answers set [_wrAt, _wrLook];
	_wrText = ["answer", diag_frameno - (_wrAsked select 2), _this select 1] call WASPREC_text;
	{_wrText = _wrText + (_x call WASPREC_text)} forEach ([_wrAsked select 3] + (_wrAsked select 4) + (_wrAsked select 5));
	if (isServer) then {[_wrText, false] call WASPREC_writeCall} else {isNil {wasprecrelay = _wrText; publicVariableServer "wasprecrelay"}};
};

WASPREC_writeCall = {
	if (WASPREC_isReady) then {[["call", time, _this select 1] call WASPREC_text, _this select 0] call WASPREC_write};
};

// Runs in place of a getter, with the getter's own _this. A call from inside another getter is only passed on.
WASPREC_ask = {
	if (!isNil "_wrCall") exitWith {call (_wrGetter select 1)};
	private ["_wrCall", "_wrAnswer"];
	_wrCall = [true, time, diag_frameno, ["ask", _wrGetter select 0, _this]] + ([_wrGetter select 0, _this] call WASPREC_view);
	isNil {WASPREC_open set [count WASPREC_open, _wrCall]};
	_wrAnswer = [call (_wrGetter select 1)];
	[_wrCall, _wrAnswer] call WASPREC_report;
	_wrAnswer select 0
};

// Names ignore case. The mission's linter would take these for class names if they had capitals.
WASPREC_getters = [];
{
	private "_wrName";
	_wrName = _x;
	{
		if (!isNil _x) then {
			WASPREC_getters set [count WASPREC_getters, [_wrName, missionNamespace getVariable _x]];
			missionNamespace setVariable [_x, compile format ["private '_wrGetter'; _wrGetter = WASPREC_getters select %1; call WASPREC_ask", count WASPREC_getters - 1]];
		};
	} forEach [_wrName, format ["WFBE_CO_FNC_%1", _wrName]];
} forEach ["getfriendlycamps", "getrespawncamps", "getrespawnthreeway", "gettotalcamps", "gettotalcampsonside"];

// Reports the calls that never came back, and keeps both lists short.
[] spawn {
	private "_wrOpen";
	while {true} do {
		sleep 5;
		isNil {
			_wrOpen = WASPREC_open;
			WASPREC_open = [];
			if (count WASPREC_questions > 500) then {WASPREC_questions = []};
			true
		};
		{
			if (_x select 0) then {
				if (time - (_x select 1) > 10) then {[_x, []] call WASPREC_report} else {isNil {WASPREC_open set [count WASPREC_open, _x]}};
			};
		} forEach _wrOpen;
	};
};

// ---- The server

if (!isServer) exitWith {};
[["start", time, worldName] call WASPREC_text] call WASPREC_write;

// What a player's machine sends is never run, and cannot start a line of its own.
"wasprecrelay" addPublicVariableEventHandler {
	private "_wrText";
	_wrText = _this select 1;
	if (typeName _wrText == "STRING" && {count toArray _wrText < 16000} && {count (toArray _wrText - WASPREC_plain) == 0}) then {
		[_wrText, true] call WASPREC_writeCall;
	};
};

WASPREC_died = {
	if (typeName _this == "ARRAY" && {count _this > 2} && {typeName (_this select 0) == "OBJECT"} && {typeName (_this select 2) == "SCALAR"}) then {
		private "_wrPos";
		_wrPos = getPosASL (_this select 0);
		[["death", time, _this select 2, round (_wrPos select 0), round (_wrPos select 1)] call WASPREC_text] call WASPREC_write;
	};
};
if (!isNil {SRVFNCRequestOnUnitKilled}) then {
	WASPREC_killed = SRVFNCRequestOnUnitKilled;
	SRVFNCRequestOnUnitKilled = {call WASPREC_died; call WASPREC_killed};
};

[] spawn {
	private ["_wrFull", "_wrRows"];
	waitUntil {!isNil "townInitServer" && {townInitServer}};
	["state", true] call WASPREC_state;
	WASPREC_isReady = true;
	if (!isNil {WASPREC_PROBE} && {WASPREC_PROBE}) then {[] execVM "wasp_probe.sqf"};
	_wrFull = false;
	while {true} do {
		sleep 10;
		isNil {
			_wrRows = [["state", time, false] call WASPREC_text];
			call WASPREC_noteMap;
			if (count _wrRows > 1) then {_wrRows call WASPREC_write};
			true
		};
	};
};
