waitUntil {!isNil "OP_Client"};
OP_Wave = 0;
while {true} do {
    OP_Wave = OP_Wave + 1;
    [west, "USMC_Soldier", -1] call OP_fnc_sendWave;
    (owner OP_Client) publicVariableClient "OP_Wave";
    sleep OP_WaveSeconds;
};
