call compile preprocessFileLineNumbers "Common\Init\Init_PublicVariables.sqf";
["Absent", []] call WFBE_CO_FNC_SendToServer; // error
["Unlisted", []] call WFBE_CO_FNC_SendToServer; // error
[west, "Orders", ["retreat"]] call WFBE_CO_FNC_SendToClients; // warning

[west, "Orders", ["attack"]] call WFBE_CO_FNC_SendToClients;
[player, "Orders", [currentCommand player]] call WFBE_CO_FNC_SendToClient;
apart = compile preprocessFileLineNumbers "Server\PVFunctions\Apart.sqf";
["Apart", []] call WFBE_CO_FNC_SendToServer;
//// Common\Init\Init_PublicVariables.sqf
wf_messages = ["Orders"];
//// Server\PVFunctions\Unlisted.sqf
diag_log 1;
//// Server\PVFunctions\Apart.sqf
diag_log 1;
//// Client\PVFunctions\Orders.sqf
switch (_this select 0) do {case "attack": {diag_log 1}};
