private "_crate";
while {true} do {
    _crate = "USBasicAmmunitionBox" createVehicle getPos OP_Well;
    sleep 60;
};
