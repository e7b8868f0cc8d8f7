//! Fused instructions do what their operations do, on scripts made from a small grammar.

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use wasp_replay::fuzzing;

const SCRIPTS: usize = 400;

/// In a form, `N` stands for a number, `F` for a Boolean, `A` for an array and `S` for a statement.
struct Kind {
    /// Those that end the nesting. A few are of the wrong type, or nil.
    leaves: &'static str,
    forms: &'static [&'static str],
}

const NUMBERS: Kind = Kind {
    leaves: "0 1 2 3 -1 0.5 1009 _a _a _a _b _b _b _i _i g g 0 1 2 3 _a _b 1 2 _unset nil 'text' _flag",
    forms: &[
        "(N + N)",
        "(N - N * N)",
        "(N / N)",
        "(N % N)",
        "(A select N)",
        "(count A)",
        "(if F then {S; N} else {N})",
        "(A call {S; N})",
        "(_unset call {N})",
        "({F} count A)",
        "(objNull getVariable ['v', N])",
        "(uiNamespace getVariable ['v', N])",
    ],
};

const FLAGS: Kind = Kind {
    leaves: "true false _flag true false _flag true false _flag true false _flag true false _flag _unset 1",
    forms: &[
        "(N < N)",
        "(N == N)",
        "(N != N)",
        "(!F)",
        "(F && F)",
        "(F && {F} && {S; F})",
        "(F || {F && {F}})",
        "(F && {})",
        "(N in A)",
        "(isNil '_c')",
        "(isNil {S; N})",
    ],
};

const ARRAYS: Kind = Kind {
    leaves: "_list _list [1,2,3] [_a,_b]",
    forms: &["[N, N]", "[N, 2, N, _b]", "(A + A)", "[1, if F then {S}]"],
};

const STATEMENTS: Kind = Kind {
    leaves: "_a=_b _a=_a _c=_a _c=nil _c=_list g=_a _flag=!_flag private'_c' diag_log[_a,_c] sleep(0.1)",
    forms: &[
        "_a = N",
        "_b = N; S",
        "_c = N",
        "_flag = F",
        "_list set [N, N]",
        "uiNamespace setVariable ['v', N]",
        "objNull setVariable ['v', N, F]",
        "if F then {S; S}",
        "if F then {S} else {S; N}",
        "if F exitWith {S; N}",
        "{_b = _x + _forEachIndex; S} forEach A",
        "for '_i' from 0 to 2 do {S}",
        "for [{_k = 0}, {_k < 2}, {_k = _k + 1}] do {S}",
        "while {_turns = _turns + 1; _turns < 6 && {F}} do {S}",
        "waitUntil {_turns = _turns + 1; _turns > 3 || {F}}",
        "switch N do {case 0; case 1: {S}; case 2: {N}; if F then {case 3: {S}}; default {S}}",
        "try {if F then {S; throw 1}} catch {S}",
        "call {scopeName 's'; if F then {S; [1, breakOut 's']}; S}",
        "if F then {scopeName 't'; if F then {breakTo 't'}; S}",
    ],
};

/// Fills in the capitals that stand alone.
fn expand(form: &str, depth: u32, chance: &mut Pcg32) -> String {
    let mut script = String::new();
    for (index, letter) in form.char_indices() {
        let is_in_word = form[index + 1..].starts_with(char::is_alphabetic);
        let kind = match letter {
            'N' if !is_in_word => &NUMBERS,
            'F' if !is_in_word => &FLAGS,
            'A' if !is_in_word => &ARRAYS,
            'S' if !is_in_word => &STATEMENTS,
            _ => {
                script.push(letter);
                continue;
            }
        };
        let draw = chance.next_u32() as usize;
        if depth == 0 || chance.next_u32().is_multiple_of(4) {
            let leaves: Vec<&str> = kind.leaves.split(' ').collect();
            script += leaves[draw % leaves.len()];
        } else {
            script += &expand(kind.forms[draw % kind.forms.len()], depth - 1, chance);
        }
    }
    script
}

#[test]
fn generated_scripts_run_alike_fused_and_one_operation_at_a_time() {
    const SCRIPT: &str = "_a = 1; _b = 2; _i = 0; _turns = 0; _flag = true; _list = [4, 5, 6]; g = 3;
        S; S; S; [_a, _b, _flag, _list, g]";
    let mut chance = Pcg32::seed_from_u64(1);
    for number in 0..SCRIPTS {
        let script = expand(SCRIPT, 3, &mut chance);
        assert!(fuzzing::fused(&script, number), "{script} does not parse");
    }
}

#[test]
fn blocks_without_a_frame_count_towards_the_limit_on_depth() {
    assert!(fuzzing::fused("f = {if (true && {true}) then {if true then {call f}}}; call f", 0));
}
