// [own losses, the enemy's losses]: what a side is paid.
private "_lead";
_lead = (_this select 1) - (_this select 0);
if (_lead > 0) then {
    _bounty = _lead * OP_BountyPerKill;
} else {
    _bounty = 0;
};
_bounty
