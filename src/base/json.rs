//! Weighs JSON from outside before it is parsed. Parsed, a value of two bytes takes up to 400.

/// How many values `json` holds, at most. Broken JSON gets a figure too.
pub fn count_values(json: &[u8]) -> usize {
    let (mut values, mut in_string, mut escaped) = (1, false, false);
    for &byte in json {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => values += 1,
            _ => {}
        }
    }
    values
}
