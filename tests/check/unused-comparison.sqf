_count = 0;
_count == 1; // warning
_count + 1; // warning
sleep 4 + random 1; // warning

isFull = {diag_log 1; _count == 1};
diag_log (_count + 1);
