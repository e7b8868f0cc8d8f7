wf_down = (findDisplay 46) displayAddEventHandler ["KeyDown", ""];
wf_up = (findDisplay 46) displayAddEventHandler ["KeyUp", ""];
(findDisplay 46) displayRemoveEventHandler ["KeyUp", wf_down]; // warning
(findDisplay 46) displayRemoveEventHandler ["keyup", wf_up];

_handler = player addEventHandler ["Fired", {}];
player removeEventHandler ["Hit", _handler]; // warning
player removeEventHandler ["Fired", _handler];
_handler = player addEventHandler ["Hit", {}];
player removeEventHandler ["Hit", _handler];
