OP_Losses = [0, 0];
OP_fnc_count = {
    private "_index";
    _index = [west, east] find _this;
    OP_Losses set [_index, (OP_Losses select _index) + 1];
};
"OP_Fallen" addPublicVariableEventHandler {(_this select 1) call OP_fnc_count};
"OP_Hello" addPublicVariableEventHandler {OP_Client = _this select 1};
OP_Well setVariable ["uniform", "RU_Soldier", true];
OP_Banner = "FlagCarrier" createVehicle getPos OP_Well;
OP_IsReady = true;
publicVariable "OP_IsReady";
execVM "server\waves.sqf";
execVM "server\score.sqf";
