//! Positions on a command line.

use super::men::man;

/// Puts together the positions that the shell split, as they had no quotes.
pub fn join_arguments(arguments: &[String]) -> Vec<String> {
    let mut positions: Vec<String> = Vec::new();
    let mut was_split = false;
    for argument in arguments {
        let one_word = !argument.contains(char::is_whitespace);
        let in_list = |last: &str| last.rsplit(' ').next().and_then(man).is_some();
        match positions.last_mut() {
            Some(last)
                if was_split
                    && one_word
                    && !argument.contains('/')
                    && (man(argument).is_none() || in_list(last)) =>
            {
                *last += &format!(" {argument}");
            }
            _ => {
                positions.push(argument.clone());
                was_split = one_word;
            }
        }
    }
    positions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn split_arguments_are_joined() {
        let arguments = [
            "a/b", "w", "-", "c/d b", "junk", "WKa1", "BKa3", "B", "WKa1", "W",
        ]
        .map(String::from);
        assert_eq!(
            join_arguments(&arguments),
            ["a/b w -", "c/d b", "junk", "WKa1 BKa3 B", "WKa1 W"]
        );
    }
}
