// A new feature: each minute, the side that has lost fewer men is paid a bounty, and a crate is dropped at the well.
// It has two faults. `check` finds one by reading, and `soak` the other by playing.
OP_BountyIsOn = 1;
OP_BountyPerKill = 50;
OP_Funds = [0, 0];
OP_fnc_bounty = compile preprocessFileLineNumbers "bounty\amount.sqf";
if (isServer && OP_BountyIsOn > 0) then {
    execVM "bounty\pay.sqf";
    execVM "bounty\crates.sqf";
};
