//! The name that a writer may have meant.

/// A search compares a name with every other, so only this many findings of a rule get one.
pub const SEARCHES_MAX: usize = 300;
const NAME_BYTES_MAX: usize = 80;
/// A shorter last word, such as `_side`, is shared by too many names.
const LAST_WORD_BYTES_MIN: usize = 8;

/// The candidate that differs by a slip of the hand, or else one with the same last word under another prefix.
pub fn nearest<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
    slip(name, candidates).or_else(|| {
        let word = Some(last_word(name)).filter(|word| word.len() >= LAST_WORD_BYTES_MIN)?;
        candidates.iter().copied().find(|candidate| last_word(candidate).eq_ignore_ascii_case(word))
    })
}

/// The candidate that the fewest edits, two at most, turn into the name.
pub fn slip<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let name = name.to_ascii_lowercase();
    let edits_max = if name.len() > NAME_BYTES_MAX { 0 } else { (name.len() / 5).min(2) };
    let alike = candidates.iter().filter(|candidate| candidate.len().abs_diff(name.len()) <= edits_max);
    // Two edits leave the start or the end of a name as it is, in all but the rarest cases.
    let ends = |text: &str| [text.as_bytes().get(1), text.as_bytes().last()].map(|it| it.map(u8::to_ascii_lowercase));
    let alike = alike.filter(|candidate| ends(candidate).iter().zip(ends(&name)).any(|(a, b)| *a == b));
    let edits = alike.map(|&candidate| (strsim::osa_distance(&name, &candidate.to_ascii_lowercase()), candidate));
    edits.filter(|(edits, _)| (1..=edits_max).contains(edits)).min().map(|(_, candidate)| candidate)
}

/// One letter is added, dropped, changed or swapped, in a word of some length.
pub fn is_one_letter_off(name: &str, other: &str) -> bool {
    const WORD_BYTES_MIN: usize = 3;
    let [name, other] = [name, other].map(str::to_ascii_lowercase);
    let digits = |text: &str| text.matches(|c: char| c.is_ascii_digit()).collect::<String>();
    let differing = name.split('_').zip(other.split('_')).find(|(own, theirs)| own != theirs);
    strsim::osa_distance(&name, &other) == 1
        && digits(&name) == digits(&other)
        && differing.is_some_and(|(own, theirs)| own.len().max(theirs.len()) >= WORD_BYTES_MIN)
}

fn last_word(name: &str) -> &str {
    name.rsplit('_').next().unwrap_or(name)
}
