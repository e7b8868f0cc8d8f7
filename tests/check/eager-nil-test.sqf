_seen = player getVariable "wf_seen";
if (!isNil "_seen" && _seen > 0) then {}; // warning
if (isNil {_seen} || _seen > 0) then {}; // warning
waitUntil {!isNil "wf_ready" and wf_ready}; // warning

if (!isNil "_seen" && {_seen > 0}) then {};
if (!isNil "_seen" && time > 0) then {};
if (isNil "_seen" || isNil {_seen select 0}) then {};
