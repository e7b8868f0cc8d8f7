near = compile preprocessFileLineNumbers "lib/near.sqf"; // error
execVM format ["lib/%1.sqf", "near"]; // error

near = compile preprocessFileLineNumbers "lib\near.sqf";
diag_log "see lib/near.sqf";
//// lib\near.sqf
diag_log 1;
