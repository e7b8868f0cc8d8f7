WF_RESPAWN_DELAY = 30;
diag_log (missionNamespace getVariable ["WF_RESPAWN_DEALY", 10]); // warning

WF_RANGE_WEST = 500;
diag_log (missionNamespace getVariable ["WF_RANGE_WEST", 100]);
diag_log (missionNamespace getVariable ["WF_RANGE_EAST", 100]);
diag_log (missionNamespace getVariable ["WF_TUNABLE", 1]);
