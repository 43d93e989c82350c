use std::{fs::File, io::Read, path::Path};

use super::{WrongInput, printable};

/// Reads a text file as editors save it: UTF-8, or UTF-16 with a byte order mark. The mark is dropped.
pub fn read_text(path: &Path, max_mib: u64) -> Result<String, WrongInput> {
    let name = printable(&path.to_string_lossy());
    let unreadable = |error| WrongInput(format!("{name}: cannot be read ({error}); check the path"));
    let too_large =
        || WrongInput(format!("{name}: larger than the limit of {max_mib} MiB; split it or shorten it"));
    let limit = max_mib << 20;

    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limit {
        return Err(too_large());
    }
    // A pipe has no length to go by.
    let mut bytes = Vec::new();
    if file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > limit {
        return Err(too_large());
    }
    decode(bytes)
        .map_err(|line| WrongInput(format!("{name}:{line}: this is not UTF-8 text; save the file as UTF-8")))
}

/// The text, or the line at which it stops being text.
fn decode(mut bytes: Vec<u8>) -> Result<String, usize> {
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => {
            if bytes.starts_with("\u{feff}".as_bytes()) {
                bytes.drain(..3);
            }
            // UTF-16 without its mark is valid UTF-8, full of zeros.
            let valid = str::from_utf8(&bytes).map_or_else(|error| error.valid_up_to(), str::len);
            let end = bytes[..valid].iter().position(|&byte| byte == 0).unwrap_or(valid);
            if end < bytes.len() {
                return Err(1 + bytes[..end].iter().filter(|&&byte| byte == b'\n').count());
            }
            return String::from_utf8(bytes).map_err(|_| 1);
        }
    };
    let units: Vec<u16> = bytes[2..].as_chunks().0.iter().map(|&pair| unit(pair)).collect();
    String::from_utf16(&units).map_err(|_| 1)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn byte_order_marks_are_dropped() {
        let text = "\u{feff}game: 홀덤\n";
        let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.into(), little, big] {
            assert_eq!(decode(bytes).unwrap(), "game: 홀덤\n");
        }
    }

    #[test]
    fn other_encodings_are_refused_with_their_line() {
        assert_eq!(decode(b"a: 1\nname: Jos\xe9\n".to_vec()), Err(2));
        assert_eq!(decode(b"a\0:\0".to_vec()), Err(1));
    }
}
