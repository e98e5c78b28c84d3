//! Sizes up outside JSON before parsing, which can turn a 2-byte value into 400 bytes.

/// An upper bound on the number of values in `json`, even if it is invalid.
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
