StartFunds = paramsArray select 0;
Range = 400;
Greeting = "Say ""hello""";
Sides = [west, east, Millbrook, objNull];
Convoy = [];
for "_number" from 1 to 12 do {Convoy set [count Convoy, format ["truck number %1", _number]]};
Fnc_double = {_this * 2};

QUERYUNITPRICE = 2;
missionNamespace setVariable ["Rifleman", ["", "", 150, 4, -1, 0, 0, 1, "Army", []]];
missionNamespace setVariable ["Rifle", ["", "Long rifle", 60, 1, 0, 1, ["Bullets"]]];

Weather = floor random 100;
IsStorm = random 1 < 0.001;
if (random 1 > 0.999) then {Meteor = true};
StartedAt = diag_tickTime;
Ticks = 0;
[] spawn {while {true} do {sleep 5; Ticks = Ticks + 1}};
