//! Random scripts, run with shortcuts and without.

use std::rc::Rc;
use std::sync::Arc;

use crate::mission::MissionFiles;
use crate::sqf::vm::code::Op;
use crate::sqf::vm::{Block, Trace, Value, Vm};
use crate::wasp::world::{Assumption, Assumptions, Rng, World};

fn pick(rng: &mut Rng, choices: &str) -> String {
    rng.pick(&choices.split(' ').collect::<Vec<_>>()).unwrap().into()
}

fn term(rng: &mut Rng, depth: usize) -> String {
    match rng.below(if depth == 0 { 12 } else { 24 }) {
        0 => pick(rng, "_text _flag _list _unset unset pool 0.5 -1 1e10"),
        1..12 => pick(rng, "_n _n _i n 0 1 2 3"),
        12 => format!("(count {})", pick(rng, "_list pool _n")),
        13..16 => format!("({} select {})", pick(rng, "_list pool"), term(rng, depth - 1)),
        _ => format!("({} {} {})", term(rng, depth - 1), pick(rng, "+ + - * / % mod"), term(rng, depth - 1)),
    }
}

fn block(rng: &mut Rng, depth: usize) -> String {
    let statement = |rng: &mut Rng| match rng.below(if depth == 0 { 6 } else { 10 }) {
        0..3 => format!("{} = {}", pick(rng, "_n _n n _new _i"), term(rng, 2)),
        3..5 => format!("{} set [{}, {}]", pick(rng, "_list pool"), term(rng, 1), term(rng, 1)),
        5 => "diag_log [_n, n, _list, pool]".into(),
        6 => format!("for '_i' from 0 to 3 do {}", block(rng, depth - 1)),
        _ => {
            let test = match rng.below(3) {
                0 => format!("{} in {}", term(rng, 1), pick(rng, "_list pool")),
                _ => format!("{} {} {}", term(rng, 1), pick(rng, "< > <= >= == !="), term(rng, 1)),
            };
            let otherwise = if rng.chance(0.5) { format!("else {}", block(rng, depth - 1)) } else { String::new() };
            format!("if {}({test}) then {} {otherwise}", pick(rng, " !"), block(rng, depth - 1))
        }
    };
    format!("{{{}}}", (0..rng.below(4)).map(|_| statement(rng)).collect::<Vec<_>>().join(";\n"))
}

fn coverage(block: &Block) -> String {
    let was_false = block.ops.iter().map(|op| matches!(op, Op::Branch(branch) if branch.was_false.get()));
    let inner: String = Block::children(&block.ops).map(|child| coverage(child)).collect();
    format!("{} {:?} ({inner})", block.reached.get(), was_false.collect::<Vec<_>>())
}

fn all_that_shows(code: &str, engine: Assumptions, fuel: usize, trace: Option<Trace>) -> String {
    let mut vm = Vm::new(Rc::new(Arc::new(MissionFiles::new("none"))), engine);
    let start_up = vm.compile_string("start-up", "n = 2; pool = [1, 2, 'b', [0]]");
    vm.start_up(start_up).unwrap();
    vm.limit_fuel(fuel);
    vm.reset(&World::default());
    vm.trace = trace;
    let script = vm.compile_string("test", code);
    let ran = vm.start(script.clone(), Value::Nil, Vec::new(), true).and_then(|_| vm.run_until(0.0));
    format!("{ran:?} {:?} {:?} {} {} {}", vm.errors, vm.log, vm.fuel, vm.operations, coverage(&script))
}

#[test]
fn a_run_with_shortcuts_equals_one_without_to_the_last_operation() {
    let (mut rng, mut ended) = (Rng::new(1), 0);
    for _ in 0..4000 {
        let setting = "_n = 1; _i = 0; _text = 'a'; _flag = true; _list = [3, 0, 1, 'a'];";
        let code = format!("{setting} diag_log [call {}, _n, n, _list, pool]", block(&mut rng, 3));
        let engine = rng.pick(&[Assumption::ErrorEndsStatement, Assumption::NilIsError]).into_iter().collect();
        let fuel = if rng.chance(0.3) { 30 + rng.below(150) } else { 5000 };
        let quick = all_that_shows(&code, engine, fuel, None);
        assert_eq!(quick, all_that_shows(&code, engine, fuel, Some(Trace::default())), "{code}");
        ended += usize::from(quick.starts_with("Ok(()) []"));
    }
    assert!((1000..3900).contains(&ended), "{ended} ended without an error");
}
