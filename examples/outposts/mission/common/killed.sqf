private "_man";
_man = _this select 0;
OP_Fallen = _this select 1;
if (isServer) then {OP_Fallen call OP_fnc_count} else {publicVariableServer "OP_Fallen"};
sleep 10;
deleteVehicle _man;
