// Every other minute, the oldest group goes.
_turn = 0;
while {true} do {
    sleep 60;
    _turn = _turn + 1;
    if (_turn % 2 == 0 && {count allGroups > 0}) then {deleteGroup (allGroups select 0)};
};
