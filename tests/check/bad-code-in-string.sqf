player addEventHandler ["Fired", "hint str (1 +)"]; // error
call compile "_list pushBack 1"; // error
call compile format ["%1 pushBack 1", "list"]; // error
player addAction ["Go", "init.sqf", [], 1, true, true, "", "alive _target &&"]; // error

player addEventHandler ["Fired", "hint str (1 + 1)"];
call compile format ["1 %1 2", "+"];
onMapSingleClick "";
hint "call me (maybe";
