//! Infers the shape of each function's arguments, and of each variable, from how the scripts use them.

use foldhash::HashMap;
use smol_str::{SmolStr, StrExt};

use super::shape::{DEPTH_MAX, ITEMS_MAX, Passed, Shape};
use crate::sqf::syntax::{Expr, ExprKind, Link, Statement};
use crate::wasp::scripts::{Sort, operand_sorts};
use crate::wasp::world::{Side, Value, WorldSpec};

/// A chain of calls is followed this far at once, which bounds the stack.
const CALLS_MAX: usize = 12;

/// Where a value came from: `_this` (no root) or a variable, and then a way through arrays.
#[derive(Clone)]
struct Origin {
    root: Option<SmolStr>,
    path: Vec<Option<usize>>,
}

/// What is known of an expression.
#[derive(Clone, Default)]
struct Known {
    origin: Option<Origin>,
    /// By the way it was made.
    shape: Shape,
    /// The elements of an array literal.
    parts: Vec<Option<Origin>>,
    /// It is the `typeName` of its origin.
    is_type_name: bool,
}

struct Inference<'a> {
    bodies: &'a [&'a [Statement]],
    by_name: &'a dyn Fn(&str) -> Option<usize>,
    used: Vec<Option<Shape>>,
    passed: Vec<Shape>,
    variables: HashMap<SmolStr, Shape>,
    examples: HashMap<SmolStr, Shape>,
    frames: Vec<Frame>,
}

#[derive(Default)]
struct Frame {
    this: Shape,
    locals: HashMap<SmolStr, Known>,
    switched: Vec<Known>,
}

/// The shape of each body's `_this`, and that of each variable by its name in lower case.
pub fn infer(
    bodies: &[&[Statement]],
    by_name: &dyn Fn(&str) -> Option<usize>,
) -> (Vec<Shape>, HashMap<SmolStr, Shape>) {
    let mut inference = Inference {
        bodies,
        by_name,
        used: vec![None; bodies.len()],
        passed: vec![Shape::default(); bodies.len()],
        variables: HashMap::default(),
        examples: HashMap::default(),
        frames: Vec::new(),
    };
    let mut shapes: Vec<Shape> = (0..bodies.len()).map(|body| inference.arguments(body)).collect();
    for (shape, passed) in shapes.iter_mut().zip(&mut inference.passed) {
        passed.mark_as_passed();
        shape.merge_example(passed);
    }
    for (name, example) in inference.examples {
        let shape = inference.variables.entry(name).or_default();
        if shape.items.is_empty() && shape.each.is_none() {
            shape.merge(&example, 0)
        } else {
            shape.merge_example(&example)
        }
    }
    // A script that writes nil into a variable unsets it, which the generator tries anyway.
    for shape in inference.variables.values_mut() {
        shape.passed = Passed::default();
    }
    (shapes, inference.variables)
}

/// What a name such as `_targetPos` suggests, by its last word.
pub fn hinted(name: &str) -> Shape {
    const HINTS: [(Sort, &str); 10] = [
        (Sort::Number, "id idx index range radius dist distance count dir speed time delay level amount cost"),
        (Sort::Side, "side sidejoined"),
        (Sort::Position, "pos position vel velocity"),
        (Sort::Group, "group grp team"),
        (Sort::Unit, "unit player leader soldier killer"),
        (Sort::Vehicle, "vehicle veh hull hq heli plane building structure"),
        (Sort::Town, "town location depot"),
        (Sort::Camp, "camp"),
        (Sort::Logic, "logic logik"),
        (Sort::Text, "name class classname text msg uid"),
    ];
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let sort_for = |name: &str| {
        HINTS.iter().find(|(_, words)| words.split(' ').any(|word| name.ends_with(word))).map(|&(sort, _)| sort)
    };
    if let Some(sort) = sort_for(name) {
        return Shape::of(sort, 3);
    }
    let mut list = Shape::default();
    if let Some(sort) = name.strip_suffix('s').and_then(sort_for) {
        list.part(None).vote(sort, 2);
    }
    list
}

fn result_of(command: &str) -> Shape {
    let sort = match command {
        "getpos" | "getposatl" | "getposasl" | "position" | "velocity" | "modeltoworld" => Sort::Position,
        "group" | "creategroup" | "grpnull" => Sort::Group,
        "side" => Sort::Side,
        "player" | "leader" | "driver" | "gunner" | "createunit" => Sort::Unit,
        "vehicle" | "createvehicle" => Sort::Vehicle,
        "objnull" => Sort::Object,
        "time" | "count" | "round" | "floor" | "ceil" | "random" | "distance" | "*" | "/" | "min" | "max" => {
            Sort::Number
        }
        "format" | "str" | "typeof" | "name" | "getplayeruid" | "localize" => Sort::Text,
        "alive" | "isnull" | "!" | "<" | ">" | "<=" | ">=" | "==" | "!=" | "&&" | "||" => Sort::Bool,
        _ => return Shape::default(),
    };
    Shape::of(sort, 2)
}

fn object_or_group() -> Shape {
    let mut shape = Shape::of(Sort::Object, 1);
    shape.vote(Sort::Group, 1);
    shape
}

fn made(shape: Shape) -> Known {
    Known { shape, ..Known::default() }
}

fn literal(value: Value) -> Known {
    made(Shape::like(&value, &WorldSpec::default()))
}

fn rooted(root: Option<SmolStr>) -> Known {
    Known { origin: Some(Origin { root, path: Vec::new() }), ..Known::default() }
}

fn element(of: &Known, index: Option<usize>) -> Known {
    let origin = of.origin.clone().filter(|origin| origin.path.len() < DEPTH_MAX);
    let origin = origin.map(|Origin { root, path }| Origin { root, path: [&path[..], &[index]].concat() });
    let shape = index.and_then(|at| of.shape.items.get(at)).or(of.shape.each.as_deref()).cloned().unwrap_or_default();
    Known { origin, shape, ..Known::default() }
}

/// The name in `"name"` or `["name", value]`.
fn named(request: &Expr) -> Option<SmolStr> {
    let first = if let ExprKind::Array(items) = &request.kind { items.first()? } else { request };
    if let ExprKind::Text(name) = &first.kind { Some(name.to_ascii_lowercase_smolstr()) } else { None }
}

impl Inference<'_> {
    fn arguments(&mut self, body: usize) -> Shape {
        if self.used[body].is_none() && self.frames.len() < CALLS_MAX {
            // A function that calls itself finds this blank shape.
            self.used[body] = Some(Shape::default());
            self.frames
                .push(Frame { locals: [("_this".into(), rooted(None))].into_iter().collect(), ..Frame::default() });
            self.block(self.bodies[body]);
            self.used[body] = self.frames.pop().map(|frame| frame.this);
        }
        self.used[body].clone().unwrap_or_default()
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a body is being read")
    }

    fn expect(&mut self, origin: &Option<Origin>, shape: &Shape) {
        let Some(Origin { root, path }) = origin else { return };
        let root = match root {
            Some(name) => self.variables.entry(name.clone()).or_default(),
            None => &mut self.frame().this,
        };
        path.iter().fold(root, |shape, &index| shape.part(index)).merge(shape, path.len());
    }

    fn expect_sort(&mut self, known: &Known, sort: Sort) {
        let mut shape = Shape::of(sort, 2);
        shape.vote(Sort::Object, u8::from(sort == Sort::Position));
        self.expect(&known.origin, &shape);
    }

    fn block(&mut self, statements: &[Statement]) -> Known {
        let mut last = Known::default();
        for Statement { target, value, .. } in statements {
            let name = target.as_ref().map(|name| name.to_ascii_lowercase_smolstr());
            // An inline function is a body of its own.
            if matches!(value.kind, ExprKind::Code(..)) && name.is_some() {
                self.with_local("_this", Known::default(), value);
                continue;
            }
            last = self.eval(value);
            match name {
                Some(name) if name.starts_with('_') => self.assign(name, std::mem::take(&mut last)),
                Some(name) => self.examples.entry(name).or_default().merge(&last.shape, 0),
                None => {}
            }
        }
        last
    }

    fn assign(&mut self, name: SmolStr, mut value: Known) {
        self.expect(&value.origin, &hinted(&name));
        // A constant that is assigned before or after the input is that input's default.
        match self.frame().locals.remove(&name) {
            Some(earlier) if value.origin.is_some() && earlier.origin.is_none() => {
                self.expect(&value.origin, &flat(&earlier.shape));
            }
            Some(earlier) if value.origin.is_none() && earlier.origin.is_some() => {
                self.expect(&earlier.origin, &flat(&value.shape));
                value.origin = earlier.origin;
            }
            _ => {}
        }
        self.frame().locals.insert(name, value);
    }

    fn with_local(&mut self, name: &str, value: Known, code: &Expr) -> Known {
        let outer = self.frame().locals.insert(name.into(), value);
        let result = self.eval(code);
        self.frame().locals.insert(name.into(), outer.unwrap_or_default());
        result
    }

    fn eval(&mut self, expr: &Expr) -> Known {
        match &expr.kind {
            ExprKind::Number(number) => literal((*number).into()),
            ExprKind::Text(text) => literal(text.clone().into()),
            ExprKind::Code(statements, _) => self.block(statements),
            ExprKind::Variable(name) => {
                let name = name.to_ascii_lowercase_smolstr();
                let mut known = match name.starts_with('_') {
                    true => self.frame().locals.get(&name).cloned().unwrap_or_default(),
                    false => rooted(Some(name.clone())),
                };
                if known.shape.is_blank() {
                    known.shape = hinted(&name);
                }
                known
            }
            ExprKind::Array(items) => {
                let mut list = made(Shape::of(Sort::Array, 2));
                let items = items.iter().map(|item| self.eval(item));
                for (at, item) in items.enumerate().filter(|(at, _)| *at < ITEMS_MAX) {
                    list.shape.part(Some(at)).merge(&item.shape, 1);
                    list.parts.push(item.origin);
                }
                list
            }
            ExprKind::Nular(name) => match name.to_ascii_lowercase_smolstr().as_str() {
                "nil" => {
                    let mut shape = Shape::default();
                    shape.passed.has_nil = true;
                    made(shape)
                }
                "true" => literal(true.into()),
                "false" => literal(false.into()),
                name => name.parse::<Side>().map_or_else(|_| made(result_of(name)), |side| literal(side.into())),
            },
            ExprKind::Unary(command, operand) => self.unary(&command.to_ascii_lowercase_smolstr(), operand),
            ExprKind::Chain(first, links) => match (&first.kind, &links[..]) {
                (ExprKind::Code(..), [link, rest @ ..]) => {
                    let list = self.eval(&link.right);
                    self.expect_sort(&list, Sort::Array);
                    self.with_local("_x", element(&list, None), first);
                    let counted = made(result_of(&link.command.to_ascii_lowercase()));
                    match link.command.eq_ignore_ascii_case("else") {
                        true => list,
                        false => rest.iter().fold(counted, |left, link| self.binary(left, link)),
                    }
                }
                _ => {
                    let first = self.eval(first);
                    links.iter().fold(first, |left, link| self.binary(left, link))
                }
            },
        }
    }

    fn unary(&mut self, command: &str, operand: &Expr) -> Known {
        let known = self.eval(operand);
        match command {
            "typename" => return Known { is_type_name: true, ..known },
            "switch" | "+" => return known,
            "if" => self.expect_sort(&known, Sort::Bool),
            "isnull" => self.expect(&known.origin, &object_or_group()),
            "count" => {
                let mut list = Shape::of(Sort::Array, 2);
                list.is_counted = true;
                self.expect(&known.origin, &list);
            }
            "case" => {
                if let Some(value) = self.frame().switched.last().cloned() {
                    self.compare(&value, &known);
                }
            }
            "call" => self.call(&rooted(None), operand),
            _ => operand_sorts(command, 1)
                .into_iter()
                .flatten()
                .flatten()
                .for_each(|sort| self.expect_sort(&known, sort)),
        }
        made(result_of(command))
    }

    fn binary(&mut self, left: Known, Link { command, right: right_expr, .. }: &Link) -> Known {
        let command = command.to_ascii_lowercase_smolstr();
        match command.as_str() {
            "call" | "spawn" => {
                self.call(&left, right_expr);
                self.with_local("_this", left, right_expr);
                return Known::default();
            }
            "do" => {
                self.frame().switched.push(left);
                self.eval(right_expr);
                self.frame().switched.pop();
                return Known::default();
            }
            "then" => return self.either(right_expr),
            _ => {}
        }
        let right = self.eval(right_expr);
        match command.as_str() {
            "select" => {
                let index = if let ExprKind::Number(at) = right_expr.kind { Some(at as usize) } else { None };
                self.expect_sort(&left, Sort::Array);
                self.expect_sort(&right, Sort::Number);
                let item = element(&left, index.filter(|&at| at < ITEMS_MAX));
                self.expect(&item.origin, &Shape::default());
                return item;
            }
            "getvariable" | "setvariable" => return self.variable(&left, named(right_expr), &right),
            "==" | "!=" => {
                self.compare(&left, &right);
                self.compare(&right, &left);
            }
            "in" => {
                self.expect_sort(&right, Sort::Array);
                right.shape.items.iter().for_each(|item| self.compare(&left, &made(item.clone())));
            }
            "&&" | "and" | "||" | "or" => {
                self.expect_sort(&left, Sort::Bool);
                self.expect_sort(&right, Sort::Bool);
            }
            "+" | "-" | "/" => {
                let sort = left.shape.best().or(right.shape.best());
                let sort = sort.filter(|sort| matches!(sort, Sort::Text | Sort::Array)).unwrap_or(Sort::Number);
                self.expect(&left.origin, &Shape::of(sort, 1));
                self.expect(&right.origin, &Shape::of(sort, 1));
                return made(Shape::of(sort, 1));
            }
            _ => {
                let sorts = operand_sorts(&command, 2).into_iter().flatten().zip([&left, &right]);
                sorts.for_each(|(sort, known)| sort.into_iter().for_each(|sort| self.expect_sort(known, sort)));
            }
        }
        made(result_of(&command))
    }

    /// `then {input} else {default}`.
    fn either(&mut self, blocks: &Expr) -> Known {
        let ExprKind::Chain(then, links) = &blocks.kind else { return self.eval(blocks) };
        let (then, otherwise) = (self.eval(then), self.eval(&links[0].right));
        let (input, default) = if then.origin.is_some() { (then, otherwise) } else { (otherwise, then) };
        self.expect(&input.origin, &flat(&default.shape));
        input
    }

    fn compare(&mut self, value: &Known, other: &Known) {
        let shape = match other.shape.samples.first().and_then(Value::as_text).map(str::to_ascii_lowercase) {
            Some(name) if value.is_type_name => {
                name.replace("scalar", "number").parse().map_or_else(|_| Shape::default(), |sort| Shape::of(sort, 2))
            }
            _ if value.is_type_name => Shape::default(),
            _ => flat(&other.shape),
        };
        self.expect(&value.origin, &shape);
    }

    fn variable(&mut self, holder: &Known, name: Option<SmolStr>, request: &Known) -> Known {
        let sort = match name.as_deref() {
            Some("camps" | "supplyvalue" | "startingsupplyvalue") => Shape::of(Sort::Town, 4),
            Some("wfbe_camp_bunker" | "town") => Shape::of(Sort::Camp, 4),
            _ => object_or_group(),
        };
        self.expect(&holder.origin, &sort);
        let Some(name) = name else { return Known::default() };
        let example = request.shape.items.get(1).cloned().unwrap_or_default();
        self.examples.entry(name.clone()).or_default().merge(&example, 0);
        Known { shape: example, ..rooted(Some(name)) }
    }

    fn call(&mut self, this: &Known, function: &Expr) {
        let ExprKind::Variable(name) = &function.kind else { return };
        let Some(body) = (self.by_name)(name) else { return };
        let wanted = self.arguments(body);
        self.expect(&this.origin, &wanted);
        for (origin, item) in this.parts.iter().zip(&wanted.items) {
            self.expect(origin, item);
        }
        self.passed[body].merge(&this.shape, 0);
    }
}

/// Without its parts: a default of `[0, 0]` says nothing of how many items an input has.
fn flat(shape: &Shape) -> Shape {
    let mut flat = Shape::default();
    flat.merge(shape, DEPTH_MAX);
    flat.passed = Passed::default();
    flat
}
