// `soak --invariants` checks this every second. The sweep deletes empty groups, so they never pile up.
assert ({count units _x == 0} count allGroups < 10);
