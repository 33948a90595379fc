//! The operations of EPD: the two counters, which bear on the position, and its name.

use super::InputError;
use super::board::find_board;

/// The opcodes that mark a line as EPD even if it has no semicolon.
const OPCODES: [&str; 12] = [
    "acd", "am", "bm", "c0", "c1", "ce", "dm", "fmvn", "hmvc", "id", "pv", "sm",
];

/// Whether `word`, which starts `text` and follows `fields` fields of a FEN, is an opcode.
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

/// The operations without their quoted strings. `None` if the quotes pair up in no way.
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

/// The one number among an opcode's operands. The next opcode may follow it with no semicolon.
fn one_number(operands: &[&str]) -> Option<String> {
    match operands {
        [_, next, ..] if next.starts_with(char::is_numeric) => None,
        _ => operands.first().map(|&number| number.into()),
    }
}

/// The operand of a line's `id`, without its quotes.
pub(super) fn read_id(text: &str) -> Option<String> {
    let (label, epd) = text.split_at(find_board(text)?);
    // A spreadsheet puts the column in quotes, and doubles those within it.
    let is_column = label.ends_with('"') && epd.contains("\"\"");
    let epd = if is_column {
        epd.replace("\"\"", "\"")
    } else {
        epd.into()
    };
    let is_gap = |c: char| c.is_whitespace() || ";,|".contains(c);
    let mut rest = &*epd;
    while !rest.is_empty() && !rest.starts_with('#') {
        let (word, after) = match quoted(rest) {
            Some((_, after)) => ("", after),
            None => rest.split_at(rest.find(is_gap).unwrap_or(rest.len())),
        };
        if word.eq_ignore_ascii_case("id") && after.starts_with(char::is_whitespace) {
            let operand = after.trim_start();
            let bare = || {
                operand
                    .split([';', '\t', '"'])
                    .next()
                    .unwrap_or_default()
                    .trim()
                    .into()
            };
            let id = quoted(operand).map_or_else(bare, |(id, _)| id);
            return Some(id).filter(|id| !id.is_empty());
        }
        rest = after.trim_start_matches(is_gap);
    }
    None
}

/// The string that `text` starts with, and what follows it.
fn quoted(text: &str) -> Option<(String, &str)> {
    let closing: &[char] = if text.starts_with('"') {
        &['"']
    } else {
        &['”', '“', '»']
    };
    let inside = text.strip_prefix(['"', '“', '„', '«'])?;
    // After a backslash a quote is escaped, unless the operation ends there.
    let (end, quote) = inside.match_indices(closing).find(|&(end, quote)| {
        let after = inside[end + quote.len()..].trim_start();
        !inside[..end].ends_with('\\') || after.is_empty() || after.starts_with(';')
    })?;
    Some((
        inside[..end].replace("\\\"", "\""),
        &inside[end + quote.len()..],
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_id_is_found_among_any_operations() {
        for (text, id) in [
            (
                r#"@ bm Kb6; id "Réti – 1921; a, b";"#,
                Some("Réti – 1921; a, b"),
            ),
            (r#"@ c0 "id x;"; ID "a""#, Some("a")),
            (r#"@ id "a 5\" board" hmvc 7;"#, Some("a 5\" board")),
            (r#"@ c0 "C:\games\"; c1 "a 5" board";id "a";"#, Some("a")),
            (r#"7,"@ id ""a b""; hmvc 7;",win"#, Some("a b")),
            ("@ id WAC.001; bm Kb6;", Some("WAC.001")),
            ("@\tid “a b”;", Some("a b")),
            (r#"@ c0 "an id here";"#, None),
            ("@ 0 1 # the id is lost", None),
            ("id 7: @", None),
            ("@,id,7", None),
        ] {
            let text = text.replace('@', "k7/8/2K5/8/8/8/8/7R w - -");
            assert_eq!(read_id(&text).as_deref(), id, "{text}");
        }
    }
}
