hint localize "STR_MY_Farewell"; // warning
hint localize "STR_WF_Upgrade_Menuu"; // warning

hint localize "str_my_welcome";
hint localize "STR_DN_RIFLEMAN";
hint localize "STR_WF_Repair";
//// stringtable.xml
<Project><Package>
<Key ID="STR_MY_Welcome"><English>Welcome</English></Key>
<Key ID="STR_WF_Upgrade_Menu"><English>Upgrades</English></Key>
</Package></Project>
