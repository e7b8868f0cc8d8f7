if (isServer) then {execVM "server.sqf"} else {execVM "client.sqf"};
wf_everywhere = 1;
//// server.sqf
wf_secret = 1;
wf_serverOnly = {1};
wf_sent = 2;
publicVariable "wf_sent";
wf_built = 3;
{publicVariable _x} forEach ["wf_built"];
{_x setVariable ["wf_range", 2000]; _x setVariable ["wf_owner", west, true]} forEach vehicles;
diag_log [wf_secret, wf_everywhere];
//// client.sqf
diag_log wf_secret; // warning
call wf_serverOnly; // warning
diag_log (cursorTarget getVariable ["wf_range", 0]); // warning
diag_log [wf_sent, wf_built, wf_everywhere, cursorTarget getVariable "wf_owner"];
