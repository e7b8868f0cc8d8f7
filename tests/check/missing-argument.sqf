pay = {_who = _this select 0; _sum = _this select 1; _why = _this select 2; diag_log [_who, _sum, _why]};
[player] call pay; // error
[player, 1] call pay; // warning
[player, 1, "bounty"] call pay;

counted = {if (count _this > 1) then {diag_log (_this select 1)}};
[] call counted;
tested = {_extra = _this select 1; if (isNil "_extra") then {_extra = 0}; diag_log _extra};
[1] call tested;
unread = {_unused = _this select 1};
[1] call unread;
_grown = [player];
_grown set [1, 2];
_grown call pay;
