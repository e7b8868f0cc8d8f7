//! Match time, as people read and type it.

use serde::Serialize;
use std::fmt;

/// Whole seconds since the mission started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Clock(pub u32);

impl From<f32> for Clock {
    fn from(seconds: f32) -> Clock {
        Clock(seconds as u32)
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hours = self.0 / 3600;
        let minutes = self.0 / 60 % 60;
        let seconds = self.0 % 60;
        f.pad(&if hours == 0 {
            format!("{minutes}:{seconds:02}")
        } else {
            format!("{hours}:{minutes:02}:{seconds:02}")
        })
    }
}

impl std::str::FromStr for Clock {
    type Err = &'static str;

    /// `41:07`, `1:05:00`, `1h5m`, `21m`, or bare seconds.
    fn from_str(text: &str) -> Result<Clock, Self::Err> {
        let with_units = |text: &str| {
            text.split_inclusive(['h', 'm', 's']).try_fold(0_u32, |sum, part| {
                let number = part.trim_end_matches(['h', 'm', 's']);
                let unit = match &part[number.len()..] {
                    "h" => 3600,
                    "m" => 60,
                    "s" => 1,
                    _ if part == text => 1,
                    _ => return None,
                };
                sum.checked_add(number.parse::<u32>().ok()?.checked_mul(unit)?)
            })
        };
        let with_colons = |text: &str| {
            text.split(':').enumerate().try_fold(0_u32, |sum, (at, part)| {
                sum.checked_mul(60)?.checked_add(part.parse().ok().filter(|&part| at == 0 || (at < 3 && part < 60))?)
            })
        };
        let seconds = if text.contains(':') || text.is_empty() { with_colons(text) } else { with_units(text) };
        seconds.map(Clock).ok_or("write a match time such as 41:07, 1:05:00, 21m or 1260s")
    }
}

#[cfg(test)]
mod tests {
    use super::Clock;

    #[test]
    fn reads_each_way_of_writing_a_time() {
        for (text, seconds) in [("41:07", 2467), ("1:05:00", 3900), ("90:00", 5400), ("1h5m", 3900), ("75", 75)] {
            assert_eq!(text.parse(), Ok(Clock(seconds)), "{text}");
        }
        for text in ["", "1:75", "1:2:3:4", "1h5", "-3", "soon", "99999999h"] {
            assert!(text.parse::<Clock>().is_err(), "{text}");
        }
    }
}
