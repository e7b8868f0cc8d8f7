//! Macros, comments and the rarer forms of the language.

use crate::run::{Scratch, wasp, wasp_fed};

#[track_caller]
fn gives(code: &str, value: &str) {
    let run = wasp_fed(&["sqf", "run", "-"], code.as_bytes());
    assert_eq!((run.code, run.out.trim_end()), (0, value), "{code}: {}", run.err);
}

#[test]
fn a_macro_beside_a_paste_is_expanded_first() {
    gives("#define TAG wf\n#define G(n) TAG##_##n\nwf_gold = 5;\nG(gold)", "5");
    gives("#define END old\n#define G(n) n##END\ngold = 6;\nG(g)", "6");
    gives("#define JOIN(a,b) a##_##b\n#define TAG wf\n#define G(n) JOIN(TAG,n)\nwf_a_b = 7;\nG(JOIN(a,b))", "7");
}

#[test]
fn a_hash_quotes_what_the_next_word_expands_to() {
    gives("#define MK(n) wf_##n\n#define LABEL #MK(drop)\nLABEL", r#""wf_drop""#);
    gives("#define TAG wf\n#define NAME #TAG\nNAME", r#""wf""#);
    gives("#define QUOTE(a) #a\n#define G(n) wf_##n\nQUOTE(G(x) + 1)", r#""wf_x + 1""#);
    gives("#define SAME(a) a\n#define WORD SAME(#plain)\nWORD", r#""plain""#);
    gives("#define COLOR(a) \"#a\"\nCOLOR(1)", r##""#a""##);
}

#[test]
fn commas_out_of_an_argument_part_nothing() {
    let macros = "#define PAIR(a,b) [a,b]\n#define INNER(m) m\n#define OUTER(m) INNER(m)\n#define LIST 1,2\n";
    gives(&format!("{macros}OUTER(PAIR(1,2))"), "[1,2]");
    gives(&format!("{macros}OUTER([LIST])"), "[1,2]");
    gives(&format!("{macros}PAIR(\"a,b\",\n(2))"), r#"["a,b",2]"#);
}

#[test]
fn an_expansion_is_not_read_again() {
    gives("A = 1; B = 2;\n#define A (A + B)\nA", "3");
    gives("#define SWAP(a,b) [b,a]\na = 1; b = 2; SWAP(b,a)", "[1,2]");
}

#[test]
fn the_file_and_the_line_are_built_in() {
    gives("/* one\ntwo */\n#define HERE \\\n __LINE__\n[__LINE__, HERE, \"__LINE__\"]", r#"[5,5,"__LINE__"]"#);
    let folder = Scratch::new();
    folder.write("description.ext", "");
    folder.write("sub/part.hpp", "\n[__FILE__, __LINE__]");
    let script = folder.write("sub/a.sqf", "[__FILE__] +\n#include \"part.hpp\"");
    wasp(&["sqf", "run", &script]).says(0, r#"["sub\a.sqf","sub\part.hpp",2]"#);
}

#[test]
fn only_double_quotes_shield_a_comment() {
    gives("'ab/*x*/cd'", r#""abcd""#);
    gives("\"ab/*x*/cd//e\"", r#""ab/*x*/cd//e""#);
    gives("count toArray 'ab//x\ncd'", "5");
    gives("1/* \" */+/*/ */2 // \"", "3");
    gives("#define N 4 // four\nN", "4");
}

#[test]
fn a_backslash_at_the_end_of_a_line_joins_it_to_the_next() {
    gives("\"ab\\\r\ncd\"", r#""abcd""#);
    gives("1 + \\\n2", "3");
    wasp_fed(&["sqf", "check", "-"], b"a = \"\\\n\\\n\";\nb = [1,];").says(1, "(standard input):4");
}

#[test]
fn the_older_forms_of_assignment_parse() {
    gives("0 = 1 + 2; local _x = 4; _x", "4");
    wasp_fed(&["sqf", "check", "-"], b"local _x; LOCAL _y = local _x").says(0, "0 errors");
    wasp_fed(&["sqf", "check", "-"], b"1.5 = 2").says(1, "expected ;");
}

#[test]
fn a_script_with_millions_of_tokens_is_refused() {
    wasp_fed(&["sqf", "check", "-"], "_a=1+2;".repeat(700_000).as_bytes()).says(1, "more than 4000000 tokens");
}
