private ["_west", "_east"];
while {true} do {
    sleep 60;
    _west = OP_Losses select 0;
    _east = OP_Losses select 1;
    OP_Funds set [0, (OP_Funds select 0) + ([_west, _east] call OP_fnc_bounty)];
    OP_Funds set [1, (OP_Funds select 1) + ([_east, _west] call OP_fnc_bounty)];
};
