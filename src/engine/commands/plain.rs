//! The rows that need no code. Their operands are checked against their signatures.

use super::{Body, Fidelity, Row, Usual};
use crate::engine::EventKind;
use crate::sqf::signatures::{self, Type};

/// What the left operand usually is, then each command with the property that it sets.
const SETTERS: [(Usual, &[(&str, &str)]); 4] = [
    (
        Usual::Object,
        &[
            ("allowDamage", "allowdamage"),
            ("allowDammage", "allowdamage"),
            ("enableSimulation", "enablesimulation"),
            ("hideObject", "hideobject"),
            ("inflame", "inflame"),
            ("setFlagTexture", "flagtexture"),
            ("setVehicleVarName", "varname"),
        ],
    ),
    (
        Usual::Unit,
        &[
            ("forceSpeed", "forcespeed"),
            ("limitSpeed", "limitspeed"),
            ("selectWeapon", "selectweapon"),
            ("setIdentity", "identity"),
            ("setUnitPos", "unitpos"),
            ("setUnitRecoilCoefficient", "recoil"),
        ],
    ),
    (
        Usual::Vehicle,
        &[
            ("allowCrewInImmobile", "allowcrewinimmobile"),
            ("disableTIEquipment", "disabletiequipment"),
            ("engineOn", "engineon"),
            ("flyInHeight", "flyinheight"),
            ("land", "land"),
            ("lockDriver", "lockdriver"),
            ("setAmmoCargo", "ammocargo"),
            ("setFuelCargo", "fuelcargo"),
            ("setRepairCargo", "repaircargo"),
            ("setVehicleAmmo", "vehicleammo"),
        ],
    ),
    (
        Usual::Group,
        &[
            ("allowFleeing", "allowfleeing"),
            ("enableAttack", "enableattack"),
            ("setFormDir", "formdir"),
            ("setGroupId", "groupid"),
        ],
    ),
];

/// Their order matters among all that is done to the same target.
const ACTIONS: &str = "addBackpack addBackpackCargo addBackpackCargoGlobal addMagazineCargo
    addMagazineCargoGlobal addMagazineTurret addVehicle addWeaponCargo addWeaponCargoGlobal addWeaponTurret
    clearBackpackCargoGlobal clearMagazineCargo clearMagazineCargoGlobal clearWeaponCargo clearWeaponCargoGlobal
    commandFire commandTarget commandWatch doFire doTarget doWatch fire glanceAt hideBody landAt loadMagazine lookAt
    playSound reload remoteControl removeAllItems removeBackpack removeMagazineTurret removeMagazinesTurret removeWeaponTurret
    removeSimpleTask suppressFor switchMove";

/// Their order matters only among their own uses on the same target.
const SETTINGS: &str = "commandChat comment debugLog drop echo enableEngineArtillery enableEnvironment enableRadio
    enableSaving enableSentences forceMap globalChat groupChat groupSelectUnit progressLoadingScreen
    saveProfileNamespace setAperture setCurrentTask setDropInterval setFace setHit setMimic setMousePosition
    setObjectTexture setTerrainGrid sideChat switchCamera systemChat taskHint vehicleChat";

/// Commands of the interface that return nothing start with one of these.
const INTERFACE_ACTIONS: [&str; 8] = ["lb", "lnb", "cam", "mapAnim", "ctrlMapAnim", "ctrlCommit", "play", "say"];
const INTERFACE_SETTINGS: [&str; 18] = [
    "button",
    "ctrl",
    "cut",
    "display",
    "fade",
    "hc",
    "hint",
    "kb",
    "light",
    "pp",
    "setLight",
    "setParticle",
    "setSimpleTask",
    "setTask",
    "show",
    "slider",
    "title",
    "setGroupIcon",
];

/// Our world has no terrain, no weapons that aim, no chosen units and no extensions, so these give an empty answer.
const STUBS: &str = "aimedAtTarget buildingPos callExtension currentTask faction findNearestEnemy groupSelectedUnits
    hcAllGroups hcShownBar isOnRoad items knowsAbout landResult laserTarget lineIntersects magazinesTurret
    mapCenterOnCamera moveToCompleted moveToFailed nearRoads nearTargets nearestBuilding nearestLocations
    roadsConnectedTo selectBestPlaces surfaceType terrainIntersect terrainIntersectASL unitBackpack weaponsTurret";

fn recorded(kind: EventKind) -> Row {
    Row::new(Fidelity::Approximate, [None, None], Body::Recorded(kind))
}

pub(super) fn rows() -> impl Iterator<Item = (&'static str, Row)> {
    let setters = SETTERS.into_iter().flat_map(|(usual, setters)| {
        setters.iter().map(move |&(name, property)| {
            (name, Row::new(Fidelity::Approximate, [Some(usual), None], Body::Setter(property)))
        })
    });
    let lists = [
        (ACTIONS, recorded(EventKind::Action)),
        (SETTINGS, recorded(EventKind::Setting)),
        (STUBS, Row::new(Fidelity::Stub, [None, None], Body::Blank)),
    ];
    setters.chain(lists.into_iter().flat_map(|(names, row)| names.split_whitespace().map(move |name| (name, row))))
}

pub(super) fn interface_rows() -> impl Iterator<Item = (&'static str, Row)> {
    signatures::all().iter().filter_map(|form| {
        let forms = signatures::arities(form.name).iter().flat_map(|arity| signatures::forms(form.name, arity));
        let returns_nothing = forms.map(|form| form.result).all(|result| result == Type::Nothing);
        let starts_with_any =
            |prefixes: &[&str]| returns_nothing && prefixes.iter().any(|prefix| form.name.starts_with(prefix));
        if starts_with_any(&INTERFACE_ACTIONS) {
            Some((form.name, recorded(EventKind::Action)))
        } else {
            starts_with_any(&INTERFACE_SETTINGS).then(|| (form.name, recorded(EventKind::Setting)))
        }
    })
}
