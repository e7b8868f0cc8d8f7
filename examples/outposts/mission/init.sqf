OP_WaveSeconds = paramsArray select 0;
OP_KillsToWin = paramsArray select 1;
OP_fnc_sendWave = compile preprocessFileLineNumbers "common\send_wave.sqf";
execVM "common\sweep.sqf";
if (isServer) then {
    execVM "server\start.sqf";
} else {
    execVM (if (hasInterface) then {"player\start.sqf"} else {"headless\start.sqf"});
};
