//! The operations of EPD, of which only the two counters bear on the position.

use super::InputError;

/// The opcodes that mark a line as EPD even if it has no semicolon.
const OPCODES: [&str; 12] = [
    "acd", "am", "bm", "c0", "c1", "ce", "dm", "fmvn", "hmvc", "id", "pv", "sm",
];

/// Whether `word`, which starts `text` and follows so many fields, is an opcode.
pub(super) fn is_opcode(text: &str, word: &str, fields: usize) -> bool {
    let may_be = fields >= 4 && word.len() > 1 && word.starts_with(char::is_alphabetic);
    fields >= 2 && OPCODES.contains(&word) || may_be && text.contains(';')
}

/// The clock and the move number among the operations.
pub(super) fn read_counters(
    operations: &str,
    notes: &mut Vec<String>,
) -> Result<[Option<String>; 2], InputError> {
    let operations = operations.to_lowercase();
    let names_clock = operations.contains("hmvc");
    // Up to the first quote, all is plain however the quotes pair up.
    let plain = operations.split('"').next().unwrap_or_default();
    let operations = match without_strings(&operations) {
        Some(operations) => operations,
        None if names_clock && !plain.contains("hmvc") => return Err(InputError::UnpairedQuotes),
        None => plain.into(),
    };
    let clock = operands(&operations, "hmvc");
    let clock = clock
        .map(|words| one_number(&words).ok_or(InputError::Clock))
        .transpose()?;
    if names_clock && clock.is_none() {
        notes.push("hmvc stands within other text, so it is not taken as the clock".into());
    }
    let move_number = operands(&operations, "fmvn").and_then(|words| one_number(&words));
    Ok([clock, move_number])
}

/// `None` if the quotes pair up in no way.
fn without_strings(operations: &str) -> Option<String> {
    // EPD has no escapes, so a string may end in a backslash. But many programs write them, as in PGN.
    let unescaped = operations.replace("\\\\", "").replace("\\\"", "");
    // A FEN that is in quotes leaves the closing one, before its operations or after them.
    let after_closing = operations.strip_prefix('"');
    let before_closing = operations
        .rsplit_once('"')
        .map(|(inside, _)| inside)
        .filter(|inside| inside.ends_with(|c: char| c == ';' || c.is_ascii_digit()));
    let readings = [
        Some(&*unescaped),
        Some(operations),
        after_closing,
        before_closing,
    ];
    let paired = readings
        .into_iter()
        .flatten()
        .find(|text| text.matches('"').count() % 2 == 0)?;
    Some(paired.split('"').step_by(2).collect::<Vec<_>>().join(" "))
}

/// The words after an opcode, to the end of its operation or column.
fn operands<'a>(operations: &'a str, opcode: &str) -> Option<Vec<&'a str>> {
    operations.rsplit([';', ',', '|']).find_map(|operation| {
        let words = operation.split(|c: char| c.is_whitespace() || "=:".contains(c));
        let mut words = words.filter(|word| !word.is_empty());
        words.find(|&word| word == opcode)?;
        Some(words.collect())
    })
}

/// The next opcode may follow it with no semicolon.
fn one_number(operands: &[&str]) -> Option<String> {
    match operands {
        [_, next, ..] if next.starts_with(char::is_numeric) => None,
        _ => operands.first().map(|&number| number.into()),
    }
}
