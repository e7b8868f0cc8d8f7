diag_log format ["%1 of %2", 1]; // warning

diag_log format ["%2 of %1, or %2", 1, 2];
diag_log format ["100% of %1", 1, 2];
