#include "version.sqf"
if (isNil "TOY_C_RANGE") then {TOY_C_RANGE = TOY_RANGE};
TOY_C_SCREEN = surfaceType [4, 6];
WFBE_CO_FNC_GetTotalCamps = compile preprocessFileLineNumbers "common\functions\SITES.sqf";
TOY_FNC_Toll = compile preprocessFileLineNumbers "Common\Functions\toll.sqf";
TOY_FNC_Fare = {2 * (_this call TOY_FNC_Toll)};
call compile preprocessFileLineNumbers "Common\Functions\registers.sqf";
