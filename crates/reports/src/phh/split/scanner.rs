//! Scans just enough of TOML to tell a table's heading from a line of a string or a list.

/// A `Scanner` knows which strings and brackets are open at the end of the lines scanned so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scanner {
    /// The quote character of the multi-line string that is open.
    long_string: Option<u8>,
    brackets: usize,
}

impl Scanner {
    pub fn in_string(&self) -> bool {
        self.long_string.is_some()
    }

    pub fn in_list(&self) -> bool {
        self.brackets > 0
    }

    pub fn scan(&mut self, mut line: &[u8]) {
        loop {
            if let Some(quote) = self.long_string {
                let Some(rest) = after_closing(line, &[quote; 3]) else { return };
                // The string's last letters may be quotes too.
                line = &rest[rest.iter().take(2).take_while(|&&byte| byte == quote).count()..];
                self.long_string = None;
            }
            line = match line {
                [] | [b'#', ..] => return,
                [quote @ (b'\'' | b'"'), rest @ ..] if rest.starts_with(&[*quote; 2]) => {
                    self.long_string = Some(*quote);
                    &rest[2..]
                }
                [quote @ (b'\'' | b'"'), rest @ ..] => after_closing(rest, &[*quote]).unwrap_or_default(),
                [byte, rest @ ..] => {
                    match byte {
                        b'[' | b'{' => self.brackets += 1,
                        b']' | b'}' => self.brackets = self.brackets.saturating_sub(1),
                        _ => {}
                    }
                    rest
                }
            };
        }
    }
}

/// Returns what follows the quotes that close a string.
fn after_closing<'a, const N: usize>(mut text: &'a [u8], quotes: &[u8; N]) -> Option<&'a [u8]> {
    loop {
        text = match text {
            [] => return None,
            _ if text.first_chunk() == Some(quotes) => return Some(&text[N..]),
            [b'\\', _, rest @ ..] if quotes[0] == b'"' => rest,
            [_, rest @ ..] => rest,
        };
    }
}

/// If the line looks like a heading, returns its first key, and whether more keys follow, as in `[1._notes]`.
pub fn parse_heading(line: &[u8]) -> Option<(&[u8], bool)> {
    let inside = line.trim_ascii_start().strip_prefix(b"[")?;
    let inside = inside.strip_prefix(b"[").unwrap_or(inside).trim_ascii_start();
    let (name, rest) = match inside {
        [quote @ (b'\'' | b'"'), text @ ..] => {
            let rest = after_closing(text, &[*quote])?;
            (&text[..text.len() - rest.len() - 1], rest)
        }
        _ => inside
            .split_at(inside.iter().position(|byte| b".],= \t\r\n".contains(byte)).unwrap_or(inside.len())),
    };
    let is_nested = rest.trim_ascii_start().starts_with(b".");
    // A list's item, such as `[1],`, is not a heading.
    let code = rest.split(|&byte| byte == b'#').next()?;
    (!code.contains(&b',')).then_some((name, is_nested))
}
