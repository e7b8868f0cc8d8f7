systemChat "once"; // warning
systemChat "for the whole mission";
diag_log rankId player; // warning
player sideChat "sound";
