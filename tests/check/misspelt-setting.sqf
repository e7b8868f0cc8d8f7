WF_RESPAWN_DELAY = 30;
diag_log (missionNamespace getVariable ["WF_RESPAWN_DEALY", 10]); // warning

WF_RANGE_WEST = 500;
diag_log (missionNamespace getVariable ["WF_RANGE_WEST", 100]);
diag_log (missionNamespace getVariable ["WF_RANGE_EAST", 100]);
diag_log (missionNamespace getVariable ["WF_TUNABLE", 1]);

WF_ARTILLERY = 1;
WF_TIER_1 = 10;
diag_log [WF_ARTILLERY, WF_TIER_1];
diag_log (missionNamespace getVariable ["WF_ARTILERY", 0]); // warning
diag_log (missionNamespace getVariable ["WF_TIER_2", 0]);
