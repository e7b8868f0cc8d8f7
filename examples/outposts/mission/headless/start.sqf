waitUntil {!isNil "OP_IsReady"};
"OP_Wave" addPublicVariableEventHandler {
    diag_log format ["wave %1", _this select 1];
    [east, OP_Well getVariable ["uniform", "RU_Soldier"], 1] call OP_fnc_sendWave;
};
OP_Hello = player;
publicVariableServer "OP_Hello";
