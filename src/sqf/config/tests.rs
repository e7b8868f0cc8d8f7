use super::*;

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str) -> Option<(String, String)> {
        None
    }
}

fn read(text: &str) -> Result<Config, SyntaxError> {
    Config::read(&NoFiles, "config.cpp", text.as_bytes())
}

fn number(config: &Config, path: &[&str]) -> Option<f32> {
    config.value(config.find(path)?)?.to_number()
}

fn ancestry<'a>(config: &'a Config, path: &[&str]) -> Vec<&'a str> {
    config.ancestry(config.find(path).unwrap()).map(|class| config.name(class)).collect()
}

#[test]
fn parents_are_found_in_enclosing_and_inherited_scopes() {
    let config = read(
        "class Mount { arc = 90; };
         class Car { seats = 2; class Turrets { class Main: Mount { guns = 1; }; }; };
         class Jeep: Car { class Turrets; };
         class Scout: JEEP { seats = 4; class Turrets: Turrets { class Main: Main { guns = 2; }; }; };",
    )
    .unwrap();
    assert_eq!(ancestry(&config, &["scout"]), ["Scout", "Jeep", "Car"]);
    assert_eq!(number(&config, &["Jeep", "SEATS"]), Some(2.0));
    assert_eq!(number(&config, &["Scout", "Turrets", "Main", "guns"]), Some(2.0));
    assert_eq!(number(&config, &["Scout", "Turrets", "Main", "arc"]), Some(90.0));
    assert_eq!(number(&config, &["Car", "Turrets", "Main", "guns"]), Some(1.0));
    assert!(config.entries(config.find(&["Jeep"]).unwrap()).is_empty());
}

#[test]
fn values_are_read_in_all_their_spellings() {
    let config = read(
        "enum { low, high = 5, top };
         __EXEC(_y = (1 + 2); _z = \")\")
         a = top; b = 0x10; c = $STR_title; d = 'it''s'; e = \"5\"
         f[] = {1, {two words, \"x\"}, __EVAL([1, 2] select 0),}; f[] += {-1e2};",
    )
    .unwrap();
    let values: Vec<_> = config.entries(Config::ROOT).iter().map(|&id| config.value(id).unwrap().clone()).collect();
    let inner = vec!["two words".into(), "x".into()];
    let array = vec![1.0.into(), inner.into(), "__EVAL([1, 2] select 0)".into(), (-100.0).into()];
    assert_eq!(values, [6.0.into(), 16.0.into(), "$STR_title".into(), "it's".into(), "5".into(), array.into()]);
}

#[test]
fn code_in_a_string_keeps_its_lines() {
    let config = read("// head\ninit = \"a;\" \\n\n\n \"b;\" \\n \"c\";").unwrap();
    let source = config.source(config.find(&["init"]).unwrap()).unwrap();
    assert_eq!(source.text, "a;\nb;\nc");
    assert_eq!([0, 3, 6].map(|offset| source.file_and_line(offset).1), [2, 4, 4]);
}

#[test]
fn a_merge_patches_classes_and_keeps_the_rest() {
    let table = "class Car { seats = 2; speed = 80; }; class Jeep: Car {}; class Old {}; class Van: Car {};";
    let patch = "class Car; delete Old; class Bus: Car { seats = 30; }; class Van: Bus {}; class Jeep { speed = 9; };";
    let mut builder = ConfigBuilder::from(read(table).unwrap());
    builder.merge(&read(patch).unwrap()).unwrap();
    let config = builder.finish();
    assert_eq!(ancestry(&config, &["Van"]), ["Van", "Bus", "Car"]);
    assert_eq!(number(&config, &["Van", "speed"]), Some(80.0));
    assert_eq!([number(&config, &["Jeep", "seats"]), number(&config, &["Jeep", "speed"])], [Some(2.0), Some(9.0)]);
    assert_eq!(config.find(&["Old"]), None);
}

#[test]
fn bad_text_is_refused_with_its_line() {
    for (text, line, cause) in [
        ("class A;\nclass B: A {};\nclass A: B {};", 3, "class A would inherit from itself"),
        ("\nclass A: A {};", 2, "the parent class A is not defined"),
        ("class A {\nx = 1;", 2, "truncated"),
        ("x = \"a\" + 1;", 1, "found '+'"),
        ("\0raP\0\0", 0, "binarized"),
        (&"class A {".repeat(100), 1, "nest deeper"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.place.line == line && error.message.contains(cause), "{text}: {error:?}");
    }
}
