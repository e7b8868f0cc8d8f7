if (weapons player find "Binocular" > 0) then {}; // warning
_index = vehicles find cursorTarget;
if (_index > 0) then {}; // warning

if (_index > -1) then {};
_place = allUnits find player;
if (_place > 0) then {diag_log (allUnits select (_place - 1))};
