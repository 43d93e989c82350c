//! Reads a user's text file.

use std::{fs::File, io::Read, path::Path};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{InputError, printable_path};

/// Reads a text file as editors save it: UTF-8, or UTF-16 with a byte order mark. The mark is dropped.
pub fn read_text(path: &Path, max_mib: u64) -> Result<String, InputError> {
    let name = printable_path(path);
    let unreadable = |error| InputError(format!("{name}: cannot be read ({error}); check the path"));

    // A pipe has no length to go by, so the limit is on what is read.
    let mut file = File::open(path).map_err(unreadable)?.take((max_mib << 20) + 1);
    let mut bytes = Vec::new();
    let mut decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&mut file);
    decoded.read_to_end(&mut bytes).map_err(unreadable)?;
    if file.limit() == 0 {
        let cause = format!("larger than the limit of {max_mib} MiB");
        return Err(InputError(format!("{name}: {cause}; split it or shorten it")));
    }

    // UTF-16 without its mark is valid UTF-8 that is full of zeros, so a zero ends the text too.
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let text = valid.split('\0').next().unwrap_or_default();
    if text.len() < bytes.len() {
        let line = 1 + text.matches('\n').count();
        return Err(InputError(format!("{name}:{line}: this is not UTF-8 text; save the file as UTF-8")));
    }
    Ok(text.to_owned())
}

#[cfg(test)]
mod tests {
    fn read(bytes: Vec<u8>) -> Result<String, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        super::read_text(file.path(), 1).map_err(|error| error.0)
    }

    #[test]
    fn byte_order_marks_are_dropped() {
        let text = "\u{feff}game: 홀덤\n";
        let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.into(), little, big] {
            assert_eq!(read(bytes).unwrap(), "game: 홀덤\n");
        }
    }

    #[test]
    fn other_encodings_are_refused_with_their_line() {
        assert!(read(b"a: 1\nname: Jos\xe9\n".to_vec()).unwrap_err().contains(":2: this is not UTF-8"));
        assert!(read(b"a\0:\0".to_vec()).unwrap_err().contains(":1: this is not UTF-8"));
    }

    #[test]
    fn a_file_is_read_up_to_its_limit_and_no_further() {
        assert_eq!(read(vec![b'a'; 1 << 20]).unwrap().len(), 1 << 20);
        assert!(read(vec![b'a'; (1 << 20) + 1]).unwrap_err().contains("larger than the limit of 1 MiB"));
    }
}
