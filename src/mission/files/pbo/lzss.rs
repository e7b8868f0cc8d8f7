//! The compression of a PBO's entries.
//!
//! A byte of flags, read from its lowest bit, describes eight items. A set bit is one literal byte. A clear bit is two
//! bytes that repeat earlier output: twelve bits of distance, and four of length. The sum of all output bytes follows.

const LENGTH_MIN: usize = 3;
/// Eight repeats of 18 bytes take 17 bytes, so no input grows by this factor.
const GROWTH_MAX: usize = 9;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LzssError {
    #[error("its compressed data ends too early")]
    Truncated,
    #[error("its compressed data is damaged")]
    Damaged,
}

pub fn decompress(input: &[u8], size: usize) -> Result<Vec<u8>, LzssError> {
    if size / GROWTH_MAX > input.len() {
        return Err(LzssError::Truncated);
    }
    let mut bytes = input.iter().copied();
    let mut next = || bytes.next().ok_or(LzssError::Truncated);
    let mut output = Vec::with_capacity(size);
    while output.len() < size {
        let flags = next()?;
        for bit in 0..8 {
            if output.len() == size {
                break;
            }
            if flags & (1 << bit) != 0 {
                output.push(next()?);
                continue;
            }
            let low = usize::from(next()?);
            let high = usize::from(next()?);
            let distance = low | (high & 0xF0) << 4;
            let length = (high & 0x0F) + LENGTH_MIN;
            repeat(&mut output, distance, length, size);
        }
    }
    let stored_sum = u32::from_le_bytes([next()?, next()?, next()?, next()?]);
    let sum = output.iter().fold(0_u32, |sum, &byte| sum.wrapping_add(byte.into()));
    if sum == stored_sum { Ok(output) } else { Err(LzssError::Damaged) }
}

/// What lies before the start of the output reads as spaces.
fn repeat(output: &mut Vec<u8>, distance: usize, length: usize, size: usize) {
    /// The decoder's ring has this many bytes, so a distance of 0 goes all the way round.
    const WINDOW: usize = 4096;
    let distance = if distance == 0 { WINDOW } else { distance };
    for _ in 0..length.min(size - output.len()) {
        let byte = output.len().checked_sub(distance).map_or(b' ', |index| output[index]);
        output.push(byte);
    }
}
