{
    _side = _x select 0;
    {
        _x setVariable ["wf_side", _side];
        if (isPlayer _x) then {_side = side _x}; // warning
    } forEach allUnits;
} forEach [[west], [east]];

nearest = {
    _best = _this select 0;
    {if (_x distance player < _best) then {_best = _x distance player}} forEach allUnits;
    _sum = _this select 1;
    {_sum = _sum + damage _x} forEach allUnits;
};
_previous = objNull;
{diag_log [_previous, _x]; _previous = _x} forEach allUnits;
