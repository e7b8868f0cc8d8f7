// The server sets the uniform, and the headless client needs it.
"hc-1" call TEST_fnc_switchTo;
assert (OP_Well getVariable "uniform" == "RU_Soldier");
