careless = {_count = 1; diag_log _count}; // warning
careful = {private "_total"; _total = 1; diag_log _total};
adding = {_sum = _sum + 1};
unpacking = {_side = _this select 0; diag_log _side};
finished = {_spare = 1; diag_log _spare};

_count = 5; _total = 5; _sum = 0; _side = west; _spare = 0;
call careless;
call careful;
call adding;
[_side] call unpacking;
call finished;
_spare = 2;
diag_log [_count, _total, _sum, _side, _spare];
