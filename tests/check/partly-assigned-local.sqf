private ["_pick", "_both", "_same", "_flagged", "_twice", "_left", "_tested", "_isFound", "_nested"];
_count = count allUnits;

if (_count > 0) then {_pick = 1};
diag_log _pick; // warning

if (_count > 0) then {if (isServer) then {_nested = 1}} else {_nested = 2};
if (time > 5) then {diag_log _nested}; // warning

if (_count > 0) then {_both = 1} else {_both = 2};
diag_log _both;

if (_count > 0) then {_same = 1};
if (_count > 0) then {diag_log _same};

_isFound = false;
if (_count > 0) then {_flagged = 1; _isFound = true};
if (_isFound) then {diag_log _flagged};

if (_count > 0) then {_twice = 1};
if (_count == 0) then {_twice = 2};
diag_log _twice;

if (_count > 0) then {_tested = 1};
if (!isNil "_tested") then {diag_log _tested};

if (_count > 0) then {_left = 1};
if (_count == 0) exitWith {};
diag_log _left;
