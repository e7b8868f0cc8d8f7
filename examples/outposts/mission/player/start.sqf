waitUntil {!isNull player && !isNil "OP_IsReady"};
OP_fnc_addMenu = {player addAction ["Travel", "player\open_menu.sqf", [], 0, false, true, "", "alive _this"]};
call OP_fnc_addMenu;
player addEventHandler ["Respawn", {
    diag_log format ["%1 is back", name player];
    call OP_fnc_addMenu;
}];
[OP_Well] execFSM "player\watch.fsm";
