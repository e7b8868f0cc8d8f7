execVM "gone.sqf"; // error
gone = compile preprocessFileLineNumbers "lib\Gone.sqf"; // error
_folder = "lib\";
execFSM (_folder + "gone.fsm"); // error
player addAction ["Go", "actions\go.sqf"]; // error
execVM format ["sides\%1.sqf", playerSide]; // error

execVM "LIB\Here.SQF";
execVM format ["lib\%1.sqf", playerSide];
execVM "\ca\modules\functions\init.sqf";
execVM "ca\modules\functions\init.sqf";
scriptName "old\name.sqf";
//// lib\here.sqf
diag_log 1;
