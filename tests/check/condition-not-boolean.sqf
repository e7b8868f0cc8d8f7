while {count allUnits} do {}; // error
while {_done = true} do {}; // error
waitUntil {time}; // error
diag_log ({damage _x} count allUnits); // error
diag_log (alive player && {name player}); // error

while {sleep 1; alive player} do {};
waitUntil {player getVariable "wf_ready"};
{deleteVehicle _x} count allDead;
