_place = OP_Places select lbCurSel 101;
diag_log format ["travelling to: %1", lbText [101, lbCurSel 101]];
closeDialog 0;
player setPos getPos _place;
