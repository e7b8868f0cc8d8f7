isBot = {_name = _this select 0; _name == "HC"};
(name player) call isBot; // error
[name player] call isBot;

tax = {private ["_side", "_amount"]; _side = _this select 0; _amount = _this select 1; if (_side == west) then {_amount * 2}};
[100, west] call tax; // error
[west, 100] call tax;

player execVM "vehicle.sqf"; // error
[player] execVM "vehicle.sqf";

pick = {if (count _this > 0) then {_this select 0}};
found = {diag_log (_this == west); call pick}; // error
west call found;

either = {if (typeName _this == "ARRAY") then {_this select 0} else {getPos _this}};
player call either;
[player] call either;

byKind = {
    switch (_this select 0) do {
        case "kill": {(_this select 1) setDamage 1};
        case "wait": {sleep (_this select 1)};
        default {hint (_this select 1)};
    };
};
["kill", player] call byKind;
["wait", 5] call byKind;
["wait", player] call byKind; // error

// What one label is sent with says nothing of another's.
relay = {switch (_this select 0) do {case "say": {hint (_this select 1)}; case "move": {[_this select 1] execVM "vehicle.sqf"}}};
["say", "hello"] call relay;
["move", missionNamespace getVariable ["wf_car", nil]] call relay;

["Pay", ["all"]] call WFBE_CO_FNC_SendToServer; // error
["Pay", [5]] call WFBE_CO_FNC_SendToServer;

// Which of the two runs is decided at run time.
[player] execVM format ["kinds\%1.sqf", typeOf player];
//// vehicle.sqf
(_this select 0) setFuel 1;
//// Server\PVFunctions\Pay.sqf
diag_log (2 * (_this select 0));
//// kinds\a.sqf
(_this select 0) setFuel 1;
//// kinds\b.sqf
sleep (_this select 0);
