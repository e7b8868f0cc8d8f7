//! Numbers as text, and as indices.

use std::fmt;

/// Prints a number as the engine does: six significant digits, and a three-digit exponent.
pub struct Number(pub f32);

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.0;
        if number.is_nan() {
            return f.write_str("-1.#IND");
        }
        if number.is_infinite() {
            return f.write_str(if number < 0.0 { "-1.#INF" } else { "1.#INF" });
        }
        if number.abs() < 1e6 && number == (number as i32) as f32 {
            return write!(f, "{}", number as i32);
        }
        let scientific = format!("{:.5e}", f64::from(number));
        let (digits, exponent) = scientific.split_once('e').ok_or(fmt::Error)?;
        let exponent: i32 = exponent.parse().map_err(|_| fmt::Error)?;
        if (-4..6).contains(&exponent) {
            let plain = format!("{:.*}", (5 - exponent) as usize, f64::from(number));
            return f.write_str(without_trailing_zeros(&plain));
        }
        write!(f, "{}e{exponent:+04}", without_trailing_zeros(digits))
    }
}

fn without_trailing_zeros(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}

/// The number, if it is whole, not negative and below 2²³.
///
/// Adding 2²³ rounds it, and leaves it in the low bits. That is much quicker than `as`, which saturates.
#[inline(always)]
pub(super) fn whole(number: f32) -> Option<u32> {
    const SHIFT: f32 = (1 << 23) as f32;
    let shifted = number + SHIFT;
    let whole = shifted.to_bits().wrapping_sub(SHIFT.to_bits());
    (whole < 1 << 23 && shifted - SHIFT == number).then_some(whole)
}
