wf_open = true;
wf_round = 0;
wf_own = 0;
wf_servers = 0;
if (isServer) then {execVM "server.sqf"; execVM "later.sqf"} else {execVM "client.sqf"};
//// server.sqf
wf_round = 1;
publicVariable "wf_round";
wf_own = 1;
wf_servers = 1;
{_x setVariable ["wf_owner", west, true]} forEach vehicles;
diag_log wf_servers;
//// later.sqf
sleep 600;
wf_open = false; // warning
wf_round = 2; // warning
{_x setVariable ["wf_owner", east]} forEach vehicles; // warning
//// client.sqf
wf_own = wf_own + 1;
diag_log [wf_open, wf_round, wf_own, cursorTarget getVariable "wf_owner"];
