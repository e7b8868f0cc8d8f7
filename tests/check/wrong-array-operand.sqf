missionNamespace setVariable ["wf_price", 1, true]; // error
player addAction ["Go", {hint "Go"}]; // error
player setVariable ["wf_price"]; // error
player setVariable [1, "wf_price"]; // error
_name = 1;
private [_name]; // error

player setVariable ["wf_price", 1, true];
missionNamespace setVariable ["wf_price", 1];
player addAction ["Go", "init.sqf", [], 1];
private ["_a", "_b"];
