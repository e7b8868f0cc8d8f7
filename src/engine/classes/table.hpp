// Our own small table of classes. The names and what inherits from what are the game's, as far as we know them.
// Every number is invented, so reading one is a guess. A class whose name starts with "Like" is ours too.

class CfgVehicles {
    class All {
        transportSoldier = 0; hasDriver = 0; maxSpeed = 0; armor = 30; canFloat = 0;
        weapons[] = {}; magazines[] = {};
        class Turrets {};
    };
    class AllVehicles: All {hasDriver = 1;};
    class Land: AllVehicles {};
    class Man: Land {hasDriver = 0; maxSpeed = 12; armor = 3;};
    class CAManBase: Man {};
    class LandVehicle: Land {};

    class Car: LandVehicle {transportSoldier = 3; maxSpeed = 60; armor = 20;};
    class LikeArmedCar: Car {class Turrets {class MainTurret {hasGunner = 1; primaryGunner = 1; primaryObserver = 0;};};};
    class Truck: Car {transportSoldier = 12; maxSpeed = 50;};
    class LikeArmedTruck: Truck {transportSoldier = 2; class Turrets {class MainTurret {hasGunner = 1; primaryGunner = 1; primaryObserver = 0;};};};
    class Wheeled_APC: Car {
        transportSoldier = 7; maxSpeed = 55; armor = 120;
        class Turrets {class MainTurret {hasGunner = 1; primaryGunner = 1; primaryObserver = 0;};};
    };
    class Motorcycle: LandVehicle {transportSoldier = 1; maxSpeed = 60; armor = 10;};
    class Bicycle: Motorcycle {transportSoldier = 0; maxSpeed = 20;};
    class Tank: LandVehicle {
        maxSpeed = 40; armor = 600;
        class Turrets {
            class MainTurret {
                hasGunner = 1; primaryGunner = 1; primaryObserver = 0;
                class Turrets {class CommanderOptics {hasGunner = 1; primaryGunner = 0; primaryObserver = 1;};};
            };
        };
    };
    class APC: Tank {};
    class Tracked_APC: Tank {transportSoldier = 7; armor = 250;};

    class StaticWeapon: LandVehicle {
        hasDriver = 0; armor = 15;
        class Turrets {class MainTurret {hasGunner = 1; primaryGunner = 1; primaryObserver = 0;};};
    };
    class StaticMGWeapon: StaticWeapon {};
    class StaticGrenadeLauncher: StaticWeapon {};
    class StaticATWeapon: StaticWeapon {};
    class StaticMortar: StaticWeapon {};
    class StaticCannon: StaticWeapon {};

    class Air: AllVehicles {armor = 40;};
    class Helicopter: Air {
        transportSoldier = 12; maxSpeed = 200;
        class Turrets {class MainTurret {hasGunner = 1; primaryGunner = 1; primaryObserver = 0;};};
    };
    class LikeGunship: Helicopter {transportSoldier = 0;};
    class ParachuteBase: Helicopter {transportSoldier = 0; maxSpeed = 0; class Turrets {};};
    class Plane: Air {maxSpeed = 500;};
    class LikeTransportPlane: Plane {transportSoldier = 20; maxSpeed = 350;};
    class Ship: AllVehicles {transportSoldier = 5; maxSpeed = 40; canFloat = 1;};
    class LikeArmedShip: Ship {class Turrets {class MainTurret {hasGunner = 1; primaryGunner = 1; primaryObserver = 0;};};};

    class Logic: All {};
    class LocationLogic: Logic {};

    class Thing: All {};
    class Static: All {armor = 300;};
    class Building: Static {};
    class Strategic: Building {};
    class ReammoBox: Strategic {};
    class WeaponHolder: ReammoBox {};
    class NonStrategic: Building {};
    class HouseBase: NonStrategic {};
    class House: HouseBase {};
    class WarfareBBaseStructure: House {armor = 1500;};
    class Warfare_HQ_base_unfolded: WarfareBBaseStructure {};
    class Base_WarfareBBarracks: WarfareBBaseStructure {};
    class Base_WarfareBLightFactory: WarfareBBaseStructure {};
    class Base_WarfareBHeavyFactory: WarfareBBaseStructure {};
    class Base_WarfareBAircraftFactory: WarfareBBaseStructure {};
    class Base_WarfareBVehicleServicePoint: WarfareBBaseStructure {};
    class Base_WarfareBUAVterminal: WarfareBBaseStructure {};
    class Base_WarfareBAntiAirRadar: WarfareBBaseStructure {};
    class Base_WarfareBArtilleryRadar: WarfareBBaseStructure {};
    class Base_WarfareBContructionSite: WarfareBBaseStructure {};
};

// The game's classes by their names, under the nearest ancestor that the table has. The first pattern that fits counts.
class Families {
    Thing[] = {"*wreck*", "SmokeShell*", "Sh_*", "Bo_*", "M_*", "R_*", "F_40mm*", "ARTY_*", "#*"};
    LocationLogic[] = {"LocationLogic*"};
    Logic[] = {"FunctionsManager", "BIS_ARTY_Logic"};
    Warfare_HQ_base_unfolded[] = {"*_HQ_unfolded*", "*_HQ_CDF_unfolded", "*_HQ_INS_unfolded", "*_unfolded*"};
    Base_WarfareBBarracks[] = {"*WarfareBBarracks*"};
    Base_WarfareBLightFactory[] = {"*WarfareBLightFactory*"};
    Base_WarfareBHeavyFactory[] = {"*WarfareBHeavyFactory*"};
    Base_WarfareBAircraftFactory[] = {"*WarfareBAircraftFactory*"};
    Base_WarfareBVehicleServicePoint[] = {"*WarfareBVehicleServicePoint*"};
    Base_WarfareBUAVterminal[] = {"*WarfareBUAVterminal*"};
    Base_WarfareBAntiAirRadar[] = {"*WarfareBAntiAirRadar*"};
    Base_WarfareBArtilleryRadar[] = {"*WarfareBArtilleryRadar*"};
    Base_WarfareBContructionSite[] = {"*WarfareBContructionSite*"};
    ReammoBox[] = {"*AmmunitionBox*", "*WeaponsBox*", "*Weapons_EP1", "*LaunchersBox*", "*Launchers_EP1", "*OrdnanceBox*", "*VehicleBox*"};
    Building[] = {
        "Land_*", "Misc_*", "Fort_*", "Sign_*", "*WarfareBBarrier*", "*WarfareBCamp*", "*WarfareBDepot*", "HeliH*",
        "Hedgehog*", "Hhedgehog*", "Concrete_Wall*", "FlagCarrier*", "MASH*"
    };
    CAManBase[] = {
        "*Soldier*", "FR_*", "*_Commander", "*_Pilot*", "*_crewman*", "*Special_Forces*", "US_Delta_Force*", "*Villager*",
        "*Woodlander*", "*Worker*", "*Bonesetter*", "*Warlord*", "Functionary*", "Citizen*", "Profiteer*", "Rocker*"
    };
    StaticMGWeapon[] = {"*MGNest*", "DSHKM*", "KORD*", "M2HD_mini*", "M2StaticMG*", "BAF_GPMG_*", "BAF_L2A1_*"};
    StaticGrenadeLauncher[] = {"AGS_*", "MK19_TriPod*", "BAF_GMG_Tripod*"};
    StaticATWeapon[] = {"Metis*", "SPG9_*", "TOW_TriPod*"};
    StaticMortar[] = {"2b14_82mm*", "M252*"};
    StaticCannon[] = {"D30_*", "M119*", "ZU23_*"};
    StaticWeapon[] = {"Igla_AA_pod*", "Stinger_Pod*", "SearchLight*"};
    ParachuteBase[] = {"Parachute*", "BIS_Steerable_Parachute"};
    LikeGunship[] = {"AH1Z", "AH64*", "AH6*", "BAF_Apache*", "Ka52*", "Ka137*"};
    Helicopter[] = {"Mi17*", "Mi24*", "MH6*", "UH1*", "UH60*", "CH_47F*", "AW159*", "BAF_Merlin*", "Ka60*"};
    LikeTransportPlane[] = {"An2_*", "C130J*", "MV22"};
    Plane[] = {"A10*", "AV8B*", "F35B", "Su25*", "Su34", "Su39", "L39_*", "L159_*", "MQ9Predator*", "Pchela1T"};
    LikeArmedShip[] = {"RHIB*"};
    Ship[] = {"PBX*", "Zodiac", "Fishing_Boat", "Smallboat_*"};
    Tracked_APC[] = {"AAV", "BMP2*", "BMP3", "BVP1*", "M113_*", "M113Ambul*"};
    Tank[] = {"M1A1*", "M1A2*", "T34*", "T55*", "T72*", "T90", "M2A2*", "M2A3*", "M6_EP1", "BAF_FV510*", "ZSU_*", "2S6M*", "MLRS*"};
    Wheeled_APC[] = {"BRDM2*", "BTR60*", "BTR90*", "LAV25*", "GAZ_Vodnik*", "M1126*", "M1128*", "M1129*", "M1130*", "M1133*", "M1135*", "Pandur2*"};
    LikeArmedTruck[] = {"Ural_ZU23*", "GRAD_*", "RM70*"};
    Truck[] = {"Ural*", "Kamaz*", "MTVR*", "V3S_*", "T810*", "*ReammoTruck*", "*RepairTruck*", "*SalvageTruck*", "*SupplyTruck*"};
    Bicycle[] = {"MMT_*", "Old_bike*"};
    Motorcycle[] = {"M1030*", "TT650*", "Old_moto*"};
    LikeArmedCar[] = {
        "HMMWV_M2", "HMMWV_Armored", "HMMWV_Avenger*", "HMMWV_M1151*", "HMMWV_M998*", "HMMWV_MK19*", "HMMWV_TOW*", "UAZ_AGS30*",
        "UAZ_MG*", "UAZ_SPG9*", "Offroad_*", "Pickup_PK*", "LandRover_MG*", "LandRover_SPG9*", "LandRover_Special*", "BAF_Jackal*",
        "BTR40_MG*", "ArmoredSUV*", "Dingo_*"
    };
    Car[] = {
        "HMMWV*", "UAZ*", "LandRover*", "BAF_Offroad*", "BTR40*", "SUV_*", "ATV_*", "BAF_ATV*", "Lada*", "Skoda*", "Volha*", "VWGolf",
        "Ikarus*", "S1203*", "Tractor*", "car_*", "datsun1*", "hilux1*"
    };
};

// The side that a class's name suggests. Any other is civilian.
class Sides {
    civilian[] = {"*_CIV*"};
    resistance[] = {"*GUE*", "*_PMC*", "*_UN_*"};
    east[] = {
        "RU_*", "RUS_*", "MVD_*", "Ins_*", "TK_*", "*_RU", "*_INS*", "*_TK_*", "*_East", "T90", "BMP3", "BTR90*", "GAZ_*", "Kamaz*",
        "Ka52*", "Mi24_P", "Mi24_V", "Su34", "Su39", "2S6M*", "KORD*", "Metis", "2b14_82mm", "PBX", "Pchela1T"
    };
    west[] = {
        "USMC_*", "US_*", "FR_*", "CDF_*", "BAF_*", "CZ_*", "GER_*", "*_US*", "*_CDF*", "*_BAF", "*_CZ_*", "*_ACR", "M1*", "M2*", "M6_*",
        "HMMWV*", "MTVR*", "LAV25*", "AAV", "MLRS*", "AH*", "MH6*", "UH1Y", "UH60*", "CH_47F*", "A10*", "AV8B*", "F35B", "C130J*",
        "MV22", "MQ9*", "RHIB*", "Zodiac", "MK19*", "TOW_*", "Stinger*", "Mi24_D"
    };
};
class SideNumbers {east = 0; west = 1; resistance = 2; civilian = 3;};

class CfgWeapons {};
class CfgMagazines {};
class CfgAmmo {};
class CfgPatches {};
class CfgWorlds {};

// One invented infantry squad for each faction.
class CfgGroups {
    class West {
        class USMC {class Infantry {name = "Infantry"; class Squad {
            name = "Squad";
            class Unit0 {vehicle = "USMC_Soldier_TL";}; class Unit1 {vehicle = "USMC_Soldier_AR";};
            class Unit2 {vehicle = "USMC_Soldier_LAT";}; class Unit3 {vehicle = "USMC_Soldier_GL";};
            class Unit4 {vehicle = "USMC_Soldier";}; class Unit5 {vehicle = "USMC_Soldier_Medic";};
        };};};
        class CDF {class Infantry {name = "Infantry"; class Squad {
            name = "Squad";
            class Unit0 {vehicle = "CDF_Soldier_TL";}; class Unit1 {vehicle = "CDF_Soldier_AR";};
            class Unit2 {vehicle = "CDF_Soldier_RPG";}; class Unit3 {vehicle = "CDF_Soldier_GL";};
            class Unit4 {vehicle = "CDF_Soldier";}; class Unit5 {vehicle = "CDF_Soldier_Medic";};
        };};};
        class BIS_US {class Infantry {name = "Infantry"; class Squad {
            name = "Squad";
            class Unit0 {vehicle = "US_Soldier_TL_EP1";}; class Unit1 {vehicle = "US_Soldier_AR_EP1";};
            class Unit2 {vehicle = "US_Soldier_LAT_EP1";}; class Unit3 {vehicle = "US_Soldier_GL_EP1";};
            class Unit4 {vehicle = "US_Soldier_EP1";}; class Unit5 {vehicle = "US_Soldier_Medic_EP1";};
        };};};
    };
    class East {
        class RU {class Infantry {name = "Infantry"; class Squad {
            name = "Squad";
            class Unit0 {vehicle = "RU_Soldier_TL";}; class Unit1 {vehicle = "RU_Soldier_AR";};
            class Unit2 {vehicle = "RU_Soldier_LAT";}; class Unit3 {vehicle = "RU_Soldier_GL";};
            class Unit4 {vehicle = "RU_Soldier";}; class Unit5 {vehicle = "RU_Soldier_Medic";};
        };};};
        class INS {class Infantry {name = "Infantry"; class Squad {
            name = "Squad";
            class Unit0 {vehicle = "Ins_Commander";}; class Unit1 {vehicle = "Ins_Soldier_AR";};
            class Unit2 {vehicle = "Ins_Soldier_AT";}; class Unit3 {vehicle = "Ins_Soldier_GL";};
            class Unit4 {vehicle = "Ins_Soldier_1";}; class Unit5 {vehicle = "Ins_Soldier_Medic";};
        };};};
        class BIS_TK {class Infantry {name = "Infantry"; class Squad {
            name = "Squad";
            class Unit0 {vehicle = "TK_Soldier_SL_EP1";}; class Unit1 {vehicle = "TK_Soldier_AR_EP1";};
            class Unit2 {vehicle = "TK_Soldier_LAT_EP1";}; class Unit3 {vehicle = "TK_Soldier_GL_EP1";};
            class Unit4 {vehicle = "TK_Soldier_EP1";}; class Unit5 {vehicle = "TK_Soldier_Medic_EP1";};
        };};};
    };
    class Guerrila {
        class GUE {class Infantry {name = "Infantry"; class Squad {
            name = "Squad";
            class Unit0 {vehicle = "GUE_Soldier_CO";}; class Unit1 {vehicle = "GUE_Soldier_AR";};
            class Unit2 {vehicle = "GUE_Soldier_AT";}; class Unit3 {vehicle = "GUE_Soldier_GL";};
            class Unit4 {vehicle = "GUE_Soldier_1";}; class Unit5 {vehicle = "GUE_Soldier_Medic";};
        };};};
        class BIS_TK_GUE {class Infantry {name = "Infantry"; class Squad {
            name = "Squad";
            class Unit0 {vehicle = "TK_GUE_Soldier_TL_EP1";}; class Unit1 {vehicle = "TK_GUE_Soldier_AR_EP1";};
            class Unit2 {vehicle = "TK_GUE_Soldier_AT_EP1";}; class Unit3 {vehicle = "TK_GUE_Soldier_2_EP1";};
            class Unit4 {vehicle = "TK_GUE_Soldier_EP1";}; class Unit5 {vehicle = "TK_GUE_Bonesetter_EP1";};
        };};};
    };
};
