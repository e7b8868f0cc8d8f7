// A loop like a commander's: it scores places for each team, keeps the best, and makes a line for the log.
B_Score = {
    private ["_from", "_place", "_east", "_north", "_score"];
    _from = _this select 0;
    _place = _this select 1;
    _east = (_place select 0) - (_from select 0);
    _north = (_place select 1) - (_from select 1);
    _score = 5000 - sqrt (_east * _east + _north * _north);
    switch (_place select 2) do {
        case 0: {_score = _score / 2};
        case 1: {_score = _score + (missionNamespace getVariable ["B_BONUS", 300])};
    };
    _score
};

private ["_places", "_round", "_total", "_team", "_best", "_bestScore", "_score", "_lines"];
_places = [];
for "_index" from 0 to 11 do {_places set [count _places, [_index * 311 % 2000, _index * 577 % 2000, _index % 3]]};
_round = 0;
_total = 0;
while {_round < 7500} do {
    _lines = [];
    {
        _team = _x;
        _best = -1;
        _bestScore = 0;
        {
            if (_forEachIndex != _round % 12 && {typeName _x == "ARRAY"}) then {
                _score = [_team, _x] call B_Score;
                if (_best < 0 || {_score > _bestScore}) then {
                    _best = _forEachIndex;
                    _bestScore = _score;
                };
            };
        } forEach _places;
        _lines = _lines + [format ["round %1: team %2 goes to %3", _round, _forEachIndex, _best]];
        _total = _total + _best;
    } forEach [[0, 0], [900, 1500], [1800, 200]];
    _total = _total + count _lines;
    _round = _round + 1;
};
diag_log _total
