//! The engine's two kinds of equality, and order.

use crate::engine::{Engine, EntityRef};
use crate::sqf::{ConfigEntry, Fault, FaultCode, Halt, Value};

commands! {
    Exact "==" (e, left: &Value, right: &Value) => are_equal(e, left, right)?;
    Exact "!=" (e, left: &Value, right: &Value) => !are_equal(e, left, right)?;
    Exact "<" (e, left: f32, right: f32) => e.compare(left, right, f32::lt);
    Exact ">" (e, left: f32, right: f32) => e.compare(left, right, f32::gt);
    Exact "<=" (e, left: f32, right: f32) => e.compare(left, right, f32::le);
    Exact ">=" (e, left: f32, right: f32) => e.compare(left, right, f32::ge);
    Exact "isNull" (e, subject: &Value) => match (EntityRef::of(subject), subject) {
        (Some(entity), _) => e.entities.is_null(entity),
        (None, Value::Null(_)) => true,
        (None, &Value::Widget(of, handle)) => e.is_closed(of, handle),
        _ => return Err(Fault::mistyped(subject, "OBJECT or GROUP")),
    };
    Exact "typeName" (e, value: &Value) => e.vm.type_name(value.type_of());
}

/// `==`: strings ignore case, a null equals nothing, and Booleans and arrays are an error.
#[inline(always)]
fn are_equal(engine: &mut Engine, left: &Value, right: &Value) -> Result<bool, Halt> {
    use Value::*;
    engine.vm.observe_comparison(left, right);
    let entities = &engine.entities;
    Ok(match (left, right) {
        (Number(left), Number(right)) => left == right,
        (Side(left), Side(right)) => left == right,
        (Text(left), Text(right)) | (StructuredText(left), StructuredText(right)) => {
            engine.vm.spend(left.len().min(right.len()) / 16)?;
            ***left == ***right || left.eq_ignore_ascii_case(right)
        }
        (Object(left), Object(right)) => left == right && entities.object(*left).is_some(),
        (Group(left), Group(right)) => left == right && entities.group(*left).is_some(),
        // A stored world has one null for objects and groups.
        (Object(object), Group(_)) | (Group(_), Object(object)) if entities.object(*object).is_none() => false,
        (&Widget(of, left), &Widget(other, right)) if of == other => left == right && !engine.is_closed(of, left),
        (Null(left) | Widget(left, _), Null(right) | Widget(right, _)) if left == right => false,
        (Config(left), Config(right)) => is_same_entry(left, right),
        _ => return Err(incomparable(left, right)),
    })
}

#[cold]
fn incomparable(left: &Value, right: &Value) -> Halt {
    let are_flags = matches!((left, right), (Value::Bool(_), Value::Bool(_)));
    let code = if are_flags { FaultCode::BooleansCompared } else { FaultCode::WrongType };
    Fault::error(code, format!("{} cannot be compared with {}", left.type_name(), right.type_name()))
}

fn is_same_entry(left: &ConfigEntry, right: &ConfigEntry) -> bool {
    left.ancestors().count() == right.ancestors().count()
        && left.ancestors().zip(right.ancestors()).all(|(left, right)| left.name.eq_ignore_ascii_case(&right.name))
}

impl Engine {
    #[inline]
    pub(super) fn compare(&mut self, left: f32, right: f32, test: fn(&f32, &f32) -> bool) -> bool {
        self.vm.observe_comparison(&left.into(), &right.into());
        test(&left, &right)
    }

    /// The test of `in`, `find`, array `-` and `case`: case counts, nulls match, and arrays never do.
    #[inline(always)]
    pub(super) fn matches(&self, left: &Value, right: &Value) -> bool {
        match (left, right) {
            (Value::Number(left), Value::Number(right)) => left == right,
            (Value::Side(left), Value::Side(right)) => left == right,
            _ => self.others_match(left, right),
        }
    }

    fn others_match(&self, left: &Value, right: &Value) -> bool {
        use Value::*;
        match (left, right) {
            (Bool(left), Bool(right)) => left == right,
            (Text(left), Text(right)) => ***left == ***right,
            (Object(_) | Group(_), Object(_) | Group(_)) => {
                let is_null = |value| EntityRef::of(value).is_none_or(|entity| self.entities.is_null(entity));
                EntityRef::of(left) == EntityRef::of(right) || (is_null(right) && is_null(left))
            }
            (Script(left), Script(right)) => left == right,
            (Widget(of, left), Widget(other, right)) => of == other && left == right,
            (Config(left), Config(right)) => is_same_entry(left, right),
            _ => false,
        }
    }
}
