// This fails until the fault in mission\bounty\amount.sqf is fixed.
assert ([1, 3] call OP_fnc_bounty == 2 * OP_BountyPerKill);
assert ([3, 1] call OP_fnc_bounty == 0);
