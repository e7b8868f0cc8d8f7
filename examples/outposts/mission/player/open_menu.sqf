createDialog "OP_TravelMenu";
OP_Places = [OP_Well, leader player];
{lbAdd [101, _x]} forEach ["The well", "My leader"];
lbSetCurSel [101, 0];
