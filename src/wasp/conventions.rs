//! How WASP's scripts are laid out and talk to each other, for the analysis behind `check`.

use enumset::enum_set;

use crate::mission::MissionFiles;
use crate::sqf::analysis::{Conventions, Machine, Machines, Sender};

const SERVER: Machines = enum_set!(Machine::Server);
const HEADLESS: Machines = enum_set!(Machine::Headless);
/// A headless client runs the clients' message handlers, and the functions behind them.
const CLIENTS: Machines = enum_set!(Machine::Client | Machine::Headless);
const REGISTRY: &str = "Common\\Init\\Init_PublicVariables.sqf";

const FOLDERS: [(&str, Machines); 3] = [("server\\", SERVER), ("client\\", CLIENTS), ("headless\\", HEADLESS)];
/// The analysis takes the server to be a dedicated one.
const FLAGS: [(&str, Machines); 2] = [("ishostedserver", Machines::empty()), ("isheadlessclient", HEADLESS)];
const SENDERS: [Sender; 3] = [
    Sender {
        function: "wfbe_co_fnc_sendtoserver",
        name_index: 0,
        folder: "Server\\PVFunctions\\",
        registry: REGISTRY,
        receivers: SERVER,
    },
    to_clients("wfbe_co_fnc_sendtoclient"),
    to_clients("wfbe_co_fnc_sendtoclients"),
];

/// The first item of its argument says who is to act on the message.
const fn to_clients(function: &'static str) -> Sender {
    Sender { function, name_index: 1, folder: "Client\\PVFunctions\\", registry: REGISTRY, receivers: CLIENTS }
}

/// Another mission may use the same folder names in its own way. The names of the senders are WASP's alone.
pub fn conventions(files: &MissionFiles) -> Conventions {
    if is_wasp(files) {
        Conventions { folders: &FOLDERS, flags: &FLAGS, senders: &SENDERS }
    } else {
        Conventions { senders: &SENDERS, ..Conventions::default() }
    }
}

pub fn is_wasp(files: &MissionFiles) -> bool {
    files.get(REGISTRY).is_some()
}
