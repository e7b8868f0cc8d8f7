//! The commands of controls. Most take a control on their left, or else its `idc` in the top dialog first in a list.

use super::network::code_of;
use super::operand::{Array, Operand, Text, element};
use super::{Body, Fidelity, Row};
use crate::engine::interface::{Cell, Control, MAP_WIDTH_M};
use crate::engine::{Engine, EventKind, Vector};
use crate::sqf::signatures::Type;
use crate::sqf::{Fault, Halt, Handle, Value};

const CELLS_MAX: usize = 20_000;

/// It is given the operand that the form with a control on its left has on its right.
pub(super) type OnControl = fn(&mut Engine, Handle, Value) -> Result<Value, Halt>;

const READERS: &[(&str, OnControl)] = &[
    ("ctrlText", |e, it, _| read(e, it, "text", "".into())),
    ("ctrlType", |e, it, _| read(e, it, "type", 0.0.into())),
    ("ctrlPosition", |e, it, _| read(e, it, "position", Value::array([0.0; 4]))),
    ("ctrlFade", |e, it, _| read(e, it, "fade", 0.0.into())),
    ("ctrlScale", |e, it, _| read(e, it, "scale", 1.0.into())),
    ("ctrlShown ctrlVisible", |e, it, _| Ok(control(e, it).is_shown.into())),
    ("ctrlEnabled", |e, it, _| Ok(control(e, it).is_enabled.into())),
    ("ctrlCommitted ctrlMapAnimDone", |_, _, _| Ok(true.into())),
    ("ctrlParent", |e, it, _| Ok(super::displays::display_or_null(e.screen().display(it).map(|it| it.handle())))),
    ("ctrlMapScale", |_, _, _| Ok(1.0.into())),
    ("ctrlMapScreenToWorld posScreenToWorld", |_, _, point| scaled(point, MAP_WIDTH_M)),
    ("ctrlMapWorldToScreen posWorldToScreen", |_, _, point| scaled(point, 1.0 / MAP_WIDTH_M)),
    ("sliderPosition", |e, it, _| read(e, it, "slider", 0.0.into())),
    ("sliderRange", |e, it, _| Ok(Value::array(control(e, it).slider_range()))),
    ("lbSize", |e, it, _| Ok(control(e, it).rows.len().into())),
    ("lnbSize", |e, it, _| {
        let rows = &control(e, it).rows;
        Ok(Value::array([rows.len(), rows.iter().map(Vec::len).max().unwrap_or(0)]))
    }),
    ("lbCurSel lnbCurSelRow", |e, it, _| Ok(control(e, it).selected_row.map_or((-1.0).into(), Value::from))),
    ("lbSelection", |e, it, _| Ok(Value::array(control(e, it).selected_row))),
    ("lbIsSelected", |e, it, row| Ok((control(e, it).selected_row == index(f32::read(row)?)).into())),
    ("lbText lnbText", |e, it, place| Ok(cell(e, it, place)?.text.as_str().into())),
    ("lbData lnbData", |e, it, place| Ok(cell(e, it, place)?.data.as_str().into())),
    ("lbValue lnbValue", |e, it, place| Ok(cell(e, it, place)?.value.into())),
];

/// Their order matters only among their own uses on the same control.
const SETTERS: &[(&str, OnControl)] = &[
    ("ctrlSetText", |e, it, text| write(e, it, "text", Text::read(text)?.into())),
    ("ctrlSetPosition", set_position),
    ("ctrlSetFade", |e, it, fade| write(e, it, "fade", fade)),
    ("ctrlSetScale", |e, it, scale| write(e, it, "scale", scale)),
    ("ctrlShow", |e, it, is_shown| change(e, it, is_shown, |control, is_shown| control.is_shown = is_shown)),
    ("ctrlEnable", |e, it, is_on| change(e, it, is_on, |control, is_on| control.is_enabled = is_on)),
    ("sliderSetPosition", |e, it, position| {
        let [lowest, highest] = control(e, it).slider_range();
        write(e, it, "slider", f32::read(position)?.min(highest).max(lowest).into())
    }),
    ("sliderSetRange", |e, it, range| {
        let range = Array::read(range)?;
        write(e, it, "lowest", element::<f32>(&range, 0)?.into())?;
        write(e, it, "highest", element::<f32>(&range, 1)?.into())
    }),
    ("buttonSetAction", |e, it, action| {
        let code = code_of(e, action)?;
        control(e, it).action = Some(code);
        Ok(Value::Nil)
    }),
    ("ctrlAddEventHandler", |e, it, pair| add_handler(e, it, &Array::read(pair)?).map(Value::from)),
    ("ctrlSetEventHandler", |e, it, pair| {
        let pair = Array::read(pair)?;
        control(e, it).handlers.remove_all(&element::<Text>(&pair, 0)?);
        add_handler(e, it, &pair).map(|_| Value::Nil)
    }),
    ("ctrlRemoveEventHandler", |e, it, pair| {
        let pair = Array::read(pair)?;
        control(e, it).handlers.remove(&element::<Text>(&pair, 0)?, element(&pair, 1)?);
        Ok(Value::Nil)
    }),
    ("ctrlRemoveAllEventHandlers", |e, it, event| {
        change(e, it, event, |control, event: Text| control.handlers.remove_all(&event))
    }),
];

/// Their order matters among all that is done to the same list.
const LIST_EDITS: &[(&str, OnControl)] = &[
    ("lbAdd", |e, it, text| add_row(e, it, vec![Text::read(text)?])),
    ("lnbAddRow", |e, it, texts| add_row(e, it, super::operand::one_or_many(&texts)?)),
    // The selection outlives its row, as in the game.
    ("lbClear lnbClear", |e, it, nothing| change(e, it, nothing, |control, _: Value| control.rows.clear())),
    ("lbDelete lnbDeleteRow", |e, it, row| {
        change(e, it, row, |control, row| {
            if let Some(row) = index(row).filter(|&row| row < control.rows.len()) {
                control.rows.remove(row);
            }
        })
    }),
    ("lbSetCurSel lnbSetCurSelRow", select),
    ("lbSetText lnbSetText", |e, it, pair| set_cell(e, it, pair, |cell, text: Text| cell.text = (&**text).into())),
    ("lbSetData lnbSetData", |e, it, pair| set_cell(e, it, pair, |cell, data: Text| cell.data = (&**data).into())),
    // The game keeps whole numbers only.
    ("lbSetValue lnbSetValue", |e, it, pair| set_cell(e, it, pair, |cell, value: f32| cell.value = value.round())),
    ("lbSort", |e, it, _| sort(e, it, |one, other| one.text.to_lowercase().cmp(&other.text.to_lowercase()))),
    ("lbSortByValue", |e, it, _| sort(e, it, |one, other| one.value.total_cmp(&other.value))),
];

pub(super) fn rows() -> impl Iterator<Item = (&'static str, Row)> {
    let tables = [(READERS, None), (SETTERS, Some(EventKind::Setting)), (LIST_EDITS, Some(EventKind::Action))];
    tables.into_iter().flat_map(|(table, kind)| {
        table.iter().flat_map(move |&(names, run)| {
            let row = Row::new(Fidelity::Approximate, [None, None], Body::OnControl(run, kind));
            names.split(' ').map(move |name| (name, row))
        })
    })
}

impl Engine {
    /// The control, and the operand that is left. A null control has the null handle.
    pub(super) fn control_operands(&self, left: Option<Value>, right: Value) -> Result<(Handle, Value), Halt> {
        let (subject, rest) = match (left, &right) {
            (Some(subject), _) => (subject, right),
            (None, Value::Array(list)) if list.len() == 2 => (element(list, 0)?, element(list, 1)?),
            (None, Value::Array(list)) => (element(list, 0)?, Value::array(list.items().iter().skip(1).cloned())),
            (None, _) => (right, Value::Nil),
        };
        let handle = match subject {
            Value::Widget(Type::Control, handle) => Some(handle),
            Value::Null(Type::Control) => None,
            idc => {
                let idc = f32::read(idc)?;
                self.screen().top_dialog().and_then(|dialog| dialog.find_control(idc))
            }
        };
        Ok((handle.unwrap_or(Handle::NULL), rest))
    }
}

fn control(engine: &mut Engine, handle: Handle) -> &mut Control {
    engine.screen_mut().control_mut(handle)
}

fn read(engine: &mut Engine, handle: Handle, name: &str, default: Value) -> Result<Value, Halt> {
    let value = control(engine, handle).properties.get(name).cloned().unwrap_or(default);
    engine.vm.deep_copy(&value)
}

fn write(engine: &mut Engine, handle: Handle, name: &str, value: Value) -> Result<Value, Halt> {
    control(engine, handle).properties.set(name, value);
    Ok(Value::Nil)
}

fn change<T: Operand>(
    engine: &mut Engine,
    handle: Handle,
    operand: Value,
    edit: fn(&mut Control, T),
) -> Result<Value, Halt> {
    edit(control(engine, handle), T::read(operand)?);
    Ok(Value::Nil)
}

/// It takes effect at once. With two numbers the size stays.
fn set_position(engine: &mut Engine, handle: Handle, place: Value) -> Result<Value, Halt> {
    let given: Vec<f32> = super::operand::one_or_many(&place)?;
    let before = Array::read(read(engine, handle, "position", Value::array([0.0; 4]))?)?;
    let part = |index: usize| given.get(index).map_or_else(|| before.get(index).unwrap_or_default(), |&it| it.into());
    write(engine, handle, "position", Value::array((0..4).map(part)))
}

fn scaled(point: Value, factor: f32) -> Result<Value, Halt> {
    let point = Vector::read(point)?;
    Ok(Value::array([point.x * factor, point.y * factor]))
}

fn add_handler(engine: &mut Engine, handle: Handle, pair: &Array) -> Result<f32, Halt> {
    let code = code_of(engine, element(pair, 1)?)?;
    control(engine, handle).handlers.add(&element::<Text>(pair, 0)?, code)
}

fn index(number: f32) -> Option<usize> {
    usize::try_from(number.round() as i64).ok()
}

/// A list box is given a row, and a table a row and a column.
fn row_and_column(place: Value) -> Result<Option<(usize, usize)>, Halt> {
    Ok(match place {
        Value::Array(pair) => index(element(&pair, 0)?).zip(index(element(&pair, 1)?)),
        row => index(f32::read(row)?).map(|row| (row, 0)),
    })
}

fn cell(engine: &mut Engine, handle: Handle, place: Value) -> Result<Cell, Halt> {
    let rows = &control(engine, handle).rows;
    Ok(row_and_column(place)?.and_then(|(row, column)| rows.get(row)?.get(column)).cloned().unwrap_or_default())
}

fn set_cell<T: Operand>(
    engine: &mut Engine,
    handle: Handle,
    pair: Value,
    edit: fn(&mut Cell, T),
) -> Result<Value, Halt> {
    const COLUMNS_MAX: usize = 64;
    let pair = Array::read(pair)?;
    let place = row_and_column(element(&pair, 0)?)?.filter(|&(_, column)| column < COLUMNS_MAX);
    let content = element(&pair, 1)?;
    if let Some((row, column)) = place
        && let Some(cells) = control(engine, handle).rows.get_mut(row)
    {
        cells.resize(cells.len().max(column + 1), Cell::default());
        edit(&mut cells[column], content);
    }
    Ok(Value::Nil)
}

fn add_row(engine: &mut Engine, handle: Handle, texts: Vec<Text>) -> Result<Value, Halt> {
    if engine.screen().control(handle).is_none() {
        return Ok((-1.0).into());
    }
    engine.vm.make_room_for_text(texts.iter().map(|text| text.len()).sum())?;
    let rows = &mut control(engine, handle).rows;
    if rows.len().saturating_mul(texts.len().max(1)) >= CELLS_MAX {
        return Err(Fault::budget(format!("one list has more than {CELLS_MAX} entries")));
    }
    rows.push(texts.iter().map(|text| Cell { text: (&***text).into(), ..Cell::default() }).collect());
    Ok((rows.len() - 1).into())
}

/// A row past the end stands for the last.
fn select(engine: &mut Engine, handle: Handle, row: Value) -> Result<Value, Halt> {
    let last = control(engine, handle).rows.len().checked_sub(1);
    match index(f32::read(row)?).zip(last) {
        Some((row, last)) => engine.select_row(handle, row.min(last))?,
        None => control(engine, handle).selected_row = None,
    }
    Ok(Value::Nil)
}

fn sort(engine: &mut Engine, handle: Handle, order: fn(&Cell, &Cell) -> std::cmp::Ordering) -> Result<Value, Halt> {
    let rows = &mut control(engine, handle).rows;
    let empty = Cell::default();
    rows.sort_by(|one, other| order(one.first().unwrap_or(&empty), other.first().unwrap_or(&empty)));
    let work = rows.len() * 8;
    engine.vm.spend(work).map(Value::from)
}
