//! Missions as they are kept and shipped: folders, revisions and PBOs. Nothing is passed over in silence.

use std::process::Command;

use crate::maps::SQM;
use crate::run::{Scratch, program, wasp};
use crate::sqf_check::problems;

const BROKEN: &str = "a = [1,];";

struct Entry<'a> {
    path: &'a str,
    method: &'a [u8; 4],
    original_size: usize,
    stored: Vec<u8>,
}

fn stored<'a>(path: &'a str, text: &str) -> Entry<'a> {
    Entry { path, method: &[0; 4], original_size: 0, stored: text.into() }
}

/// `a = [1,1,1,1,];` after three spaces: one repeat from before the start, and one that overlaps itself.
fn compressed(path: &str) -> Entry<'_> {
    let text = "   a = [1,1,1,1,];";
    let sum: u32 = text.bytes().map(u32::from).sum();
    let stored = [b"\xFE\x09\x00a = [1,\x06\x02\x03];", &sum.to_le_bytes()[..]].concat();
    Entry { path, method: b"srpC", original_size: text.len(), stored }
}

fn pbo(entries: &[Entry<'_>]) -> Vec<u8> {
    let mut bytes = [&b"\0sreV"[..], &[0; 16], b"prefix\0test\0\0"].concat();
    for entry in entries {
        bytes.extend([entry.path.as_bytes(), b"\0", entry.method].concat());
        bytes.extend([entry.original_size, 0, 0, entry.stored.len()].iter().flat_map(|&it| (it as u32).to_le_bytes()));
    }
    bytes.extend([0; 21]);
    bytes.extend(entries.iter().flat_map(|entry| &entry.stored));
    let sum = sha1_smol::Sha1::from(&bytes).digest().bytes();
    [&bytes[..], &[0], &sum].concat()
}

#[test]
fn a_pbo_is_taken_wherever_a_mission_is() {
    let scratch = Scratch::new();
    let marked = Entry { method: b"srpC", original_size: BROKEN.len(), ..stored("small.sqf", BROKEN) };
    let bytes = pbo(&[stored("mission.sqm", SQM), stored("logo.paa", "\0"), compressed("sub\\a.sqf"), marked]);
    let packed = scratch.write("MPMissions/war.chernarus.PBO", &bytes);
    assert_eq!(problems(&packed), ["unexpected-token small.sqf:1", "unexpected-token sub\\a.sqf:1"]);
    wasp(&["sqf", "check", &packed, "--format", "json"]).says(1, "a = [1,1,1,1,];");
    scratch.commit();
    for name in [packed, scratch.path(""), scratch.path(".@HEAD"), scratch.write("download", &bytes)] {
        wasp(&["map", &name]).says(0, "Novy Sobor");
    }
    assert!(wasp(&["map", &scratch.path(".@HEAD")]).err.ends_with("@HEAD:MPMissions/war.chernarus.PBO\n"));
}

#[test]
fn a_pbo_gets_no_template_for_its_version_file() {
    let scratch = Scratch::new();
    let entries = [stored("init.sqf", "#include \"version.sqf\""), stored("version.sqf.template", "")];
    assert_eq!(problems(&scratch.write("a.pbo", pbo(&entries))), ["missing-include init.sqf:1"]);
}

#[test]
fn a_damaged_pbo_is_refused_with_its_cause() {
    let scratch = Scratch::new();
    let refused = |bytes: &[u8], cause| wasp(&["sqf", "check", &scratch.write("a.pbo", bytes)]).is_refusal(cause);
    let good = pbo(&[stored("init.sqf", "a = 1;")]);
    refused(b"", "empty");
    refused(b"<html>Not found</html>", "no PBO");
    refused(&good[..50], "truncated");
    refused(&good[..good.len() - 23], "init.sqf: the PBO is truncated");
    refused(&[&good[..good.len() - 22], b",", &good[good.len() - 21..]].concat(), "checksum");
    refused(&pbo(&[Entry { original_size: 17, ..compressed("a.sqf") }]), "a.sqf: its compressed data is damaged");
    refused(&pbo(&[Entry { original_size: 30 << 20, ..compressed("a.sqf") }]), "ends too early");
    refused(&pbo(&[Entry { original_size: 1 << 31, ..compressed("a.sqf") }]), "larger than 32 MiB");
    refused(&pbo(&[Entry { method: b"rcnE", ..stored("a.sqf", "") }]), "encrypted");
}

#[test]
fn of_two_missions_on_a_map_none_is_picked_in_silence() {
    let scratch = Scratch::new();
    scratch.write("Missions/w.chernarus/init.sqf", BROKEN);
    scratch.write("Missions_Vanilla/w.takistan/init.sqf", "");
    let root = scratch.path("");
    let run = wasp(&["sqf", "check", &root]);
    run.says(1, "w.chernarus\nNot read, unless --map names them: Missions_Vanilla/w.takistan");
    scratch.write("Missions/w - Copy.chernarus/init.sqf", "");
    scratch.commit();
    for name in [root, scratch.path(".@HEAD")] {
        wasp(&["sqf", "check", &name]).is_refusal("Missions/w - Copy.chernarus, Missions/w.chernarus");
        wasp(&["sqf", "check", &name, "--map", "Missions\\w.chernarus\\"]).says(1, "w.chernarus");
    }
}

#[test]
fn hidden_folders_are_read_and_unread_code_is_named() {
    let scratch = Scratch::new();
    for (path, text) in [(".old/a.sqf", BROKEN), ("._a.sqf", "\0\x05\x16\x07"), ("b.sqs", "#top"), ("c.pbo", "")] {
        scratch.write(path, text);
    }
    assert_eq!(problems(&scratch.path("")), ["unexpected-token .old\\a.sqf:1"]);
    let run = wasp(&["sqf", "check", &scratch.path("")]);
    run.says(1, "b.sqs");
    run.says(1, "c.pbo");
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_only_linux_allows_are_not_passed_over() {
    use std::os::unix::ffi::OsStrExt;
    let scratch = Scratch::new();
    scratch.write("init.sqf", "");
    let name = std::ffi::OsStr::from_bytes(b"gr\xFC\xDFe.sqf");
    std::fs::write(std::path::Path::new(&scratch.path("")).join(name), BROKEN).unwrap();
    scratch.commit();
    for name in [scratch.path(""), scratch.path(".@HEAD")] {
        assert_eq!(problems(&name), ["unexpected-token grüße.sqf:1"]);
    }
    scratch.write("Init.sqf", BROKEN);
    wasp(&["sqf", "check", &scratch.path("")]).is_refusal("the game ignores case");
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_inside_the_named_folder_and_refused_outside() {
    let scratch = Scratch::new();
    scratch.write("Missions/w.chernarus/init.sqf", "");
    scratch.write("shared/f.sqf", BROKEN);
    let link = |target, name| std::os::unix::fs::symlink(target, scratch.path(name)).unwrap();
    link("../../shared", "Missions/w.chernarus/F");
    assert_eq!(problems(&scratch.path("")), ["unexpected-token F\\f.sqf:1"]);
    wasp(&["sqf", "check", &scratch.path("Missions/w.chernarus")]).is_refusal("this link leads out");
    scratch.commit();
    wasp(&["sqf", "check", &scratch.path(".@HEAD")]).is_refusal("F: this is a link");
    link("gone.sqf", "shared/g.sqf");
    wasp(&["sqf", "check", &scratch.path("shared")]).is_refusal("g.sqf");
}

#[test]
fn git_dir_does_not_redirect_a_revision() {
    let named = Scratch::new();
    named.write("init.sqf", BROKEN);
    named.commit();
    let other = Scratch::new();
    other.write("init.sqf", "");
    other.commit();
    let mut command = program(&["sqf", "check", &named.path(".@HEAD")]);
    let output = command.env("GIT_DIR", other.path(".git")).env("GIT_WORK_TREE", other.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_partial_clone_costs_one_fetch() {
    let origin = Scratch::new();
    for number in 0..20 {
        origin.write(&format!("Missions/w.chernarus/{number}.sqf"), format!("a = {number};"));
    }
    origin.commit();
    let git = |folder: &str, args: &[&str]| {
        assert!(Command::new("git").current_dir(folder).args(args).status().unwrap().success())
    };
    git(&origin.path(""), &["config", "uploadpack.allowFilter", "true"]);
    let clone = Scratch::new();
    git(&clone.path(""), &["clone", "-q", "--no-local", "--no-checkout", "--filter=blob:none", &origin.path(""), "."]);
    let packs = || {
        let entries = std::fs::read_dir(clone.path(".git/objects/pack")).unwrap();
        entries.filter(|entry| entry.as_ref().unwrap().path().extension().unwrap() == "pack").count()
    };
    let before = packs();
    for _ in 0..2 {
        wasp(&["sqf", "check", &clone.path(".@HEAD")]).says(0, "20 files checked");
        assert_eq!(packs(), before + 1);
    }
}
