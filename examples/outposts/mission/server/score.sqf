while {true} do {
    sleep 60;
    diag_log format ["minute %1: west lost %2, east lost %3", round (time / 60), OP_Losses select 0, OP_Losses select 1];
    if ({_x >= OP_KillsToWin} count OP_Losses > 0) then {endMission "END1"};
};
