_items = allUnits;
for "_i" from 0 to count _items do {diag_log (_items select _i)}; // warning
for "_i" from count _items to 0 step -1 do {diag_log (_items select _i)}; // warning
_total = count _items;
for "_j" from 0 to _total do {diag_log (_items select _j)}; // warning
diag_log (_items select count _items); // warning
diag_log (_items select round random count _items); // warning
_pick = random count _items;
diag_log (_items select _pick); // warning

for "_i" from 0 to count _items - 1 do {diag_log (_items select _i)};
for "_i" from 1 to count _items do {diag_log (_items select (_i - 1))};
for "_i" from 0 to count _items do {if (_i < count _items) then {diag_log (_items select _i)}};
diag_log (_items select floor random count _items);
diag_log (vehicles select count _items);
