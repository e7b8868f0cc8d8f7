// A test starts on the server, once the mission has booted.
OP_Losses = [0, 0];
east call OP_fnc_count;
assert (OP_Losses == [0, 1]);
