// The travel menu starts on the well, and takes the player there.
"player-1" call TEST_fnc_switchTo;
assert (player distance OP_Well > 50);
execVM "player\open_menu.sqf";
sleep 1;
assert (lbText [101, lbCurSel 101] == "The well");
execVM "player\travel.sqf";
sleep 1;
assert (player distance OP_Well < 5);
