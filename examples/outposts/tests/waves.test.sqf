// @set OP_WaveSeconds=120

// Each wave is sent to a headless client, which logs it.
sleep 300;
assert (("OP_Wave" call TEST_fnc_broadcasts) == [2, 3]);
assert (("wave" call TEST_fnc_logged) == ["wave 2", "wave 3"]);
