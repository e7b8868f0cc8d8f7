//! `map`, and the ways of naming a mission.

use serde_json::{Value, json};

use crate::run::{Scratch, utf16, wasp};

/// Items out of order, a camp in another group, a repeated id, and a line break in an init field.
pub const SQM: &str = r#"version=11;
class Mission {
  class Groups {
    class Item1 { class Vehicles {
      class Item0 { position[]={9000,0,9000}; id=4; vehicle="LocationLogicDepot";
        init="r = [this,'Carrier','+',10,80,400,['A']] execVM 'Common\Init\Init_Town.sqf'"; };
      class Item1 { position[]={130,5,200}; id=3; vehicle="LocationLogicCamp"; synchronizations[]={1}; };
      class Item2 { position[]={0,0,0}; id=2; vehicle="LocationLogicStart";
        init="this setVariable [""totalTowns"",3]; this setVariable [""Towns_RemovedSmall"",[""NovySobor"",""Olsa""]]"; };
    }; };
    // The first town.
    class Item0 { class Vehicles {
      class Item0 { position[]={100,5,2.0e+002}; id=1; vehicle="LocationLogicDepot"; text="NovySobor"; /* linked: */
        synchronizations[]={3,2};
        init="r = [this," \n """Novy Sobor"",""+"",20,80,400,[""A""]]
          execVM ""Common\Init\Init_Town.sqf"";"; };
      class Item1 { position[]={70,5,200}; id=2; vehicle="LocationLogicCamp"; synchronizations[]={1}; };
    }; };
  };
};
"#;

fn map(args: &[&str]) -> Value {
    wasp(&[&["map", "--format", "json"], args].concat()).json()
}

#[test]
fn towns_follow_their_links_and_faults_are_warned_of() {
    let scratch = Scratch::new();
    let found = map(&[&scratch.write("mission.sqm", SQM)]);
    let town = |town: &Value| {
        json!([
            town["name"],
            town["pos"],
            town["camps"].as_array().unwrap().iter().map(|it| it["pos"].clone()).collect::<Value>()
        ])
    };
    let towns: Value = found["towns"].as_array().unwrap().iter().map(town).collect();
    assert_eq!(towns, json!([["Novy Sobor", [100, 200], [[130, 200], [70, 200]]], ["Carrier", [9000, 9000], []]]));
    let kinds: Value = found["warnings"].as_array().unwrap().iter().map(|warning| warning["kind"].clone()).collect();
    assert_eq!(kinds, json!(["repeated-id", "campless-town", "unknown-name", "wrong-total"]));
    assert_eq!(found["warnings"][2]["message"], "Towns_RemovedSmall names unknown towns: Olsa");
    for saved in [SQM.replace('\n', "\r\n").into(), utf16(&format!("\u{FEFF}{SQM}"), u16::to_le_bytes)] {
        assert_eq!(map(&[&scratch.write("mission.sqm", saved)]), found);
    }
}

#[test]
fn a_repository_and_its_revisions_name_a_mission() {
    let scratch = Scratch::new();
    scratch.write("Missions/[55]warfare.chernarus/mission.sqm", SQM);
    scratch.write("Modded_Missions/warfare.eden/Mission.SQM", SQM.replace("Carrier", "Morton"));
    scratch.write("Modded_Missions/warfare.napf/description.ext", "");
    scratch.commit();
    scratch.write("Missions/[55]warfare.chernarus/mission.sqm", SQM.replace("Carrier", "Edited"));
    let (root, head) = (scratch.path("."), scratch.path(".@HEAD"));
    assert_eq!(map(&[&root])["towns"][1]["name"], "Edited");
    assert_eq!(map(&[&head])["towns"][1]["name"], "Carrier");
    assert_eq!(map(&[&head, "--map", "everon"])["towns"][1]["name"], "Morton");
    wasp(&["map", &root, "--map", "napf"]).is_refusal("has no mission.sqm");
    wasp(&["map", &head, "--map", "utes"]).is_refusal("--map can name: chernarus, eden, napf");
    wasp(&["map", &scratch.path(".@nope")]).is_refusal("nope");
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let scratch = Scratch::new();
    let deep = "class A {".repeat(100);
    let faults = [
        ("", "empty"),
        ("\0raP\0\0", "binarized"),
        (&SQM[..SQM.len() - 8], "truncated"),
        ("class Intro {};", "no class Mission"),
        ("class Mission {};", "no Warfare mission"),
        (&deep, "deeper than 64"),
        (&SQM.replace("{70,5,200}", "{70,5}"), "line 17: position[] must be three numbers"),
        (&SQM.replace("position[]={70,5,200};", ""), "line 17: position[] must be three numbers"),
    ];
    for (text, cause) in faults {
        wasp(&["map", &scratch.write("mission.sqm", text)]).is_refusal(cause);
    }
}
