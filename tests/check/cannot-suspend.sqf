player addEventHandler ["Killed", {sleep 5}]; // error
"wf_order" addPublicVariableEventHandler {if (alive player) then {sleep 1}}; // error
pause = {sleep 1}; // error
player addEventHandler ["Fired", "call pause"];

player addEventHandler ["Hit", {_this spawn {sleep 5}}];
maybe = {if (_this) then {sleep 1}};
player addEventHandler ["Hit", {false call maybe}];
player addAction ["Rest", "rest.sqf"];
sleep 1;
//// rest.sqf
sleep 10;
