//! YAML to [`Node`]s. It is read as events, which keep each scalar's line and exact text: `007` is a seed,
//! not seven.

use std::{collections::HashMap, path::Path};

use felt_arena_text::{InputError, printable, read_text};
use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput};

use super::node::{Node, Value};

const MAX_MIB: u64 = 1;
const MAX_DEPTH: usize = 16;
/// With aliases written out: a few lines of them can stand for gigabytes.
const MAX_EXPANDED_BYTES: usize = 16 << 20;
const BYTES_PER_NODE: usize = 64;

pub fn from_file(path: &Path) -> Result<Node, InputError> {
    let name = printable(&path.to_string_lossy());
    let root = Reader::document(&read_text(path, MAX_MIB)?, &|line| format!("{name}:{line}"))?;
    Ok(Node { file: Some(path.into()), ..root })
}

/// The value of a flag that takes YAML.
pub fn from_flag(flag: &str, text: &str) -> Result<Node, InputError> {
    Reader::document(text, &|_| flag.to_owned())
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    text: &'a str,
    place: &'a dyn Fn(usize) -> String,
    /// Each anchored node, with its size and height.
    anchors: HashMap<usize, (Node, usize, usize)>,
    bytes: usize,
    deepest: usize,
}

impl<'a> Reader<'a> {
    fn document(text: &'a str, place: &'a dyn Fn(usize) -> String) -> Result<Node, InputError> {
        let parser = Parser::new_from_str(text);
        let mut reader = Self { parser, text, place, anchors: HashMap::new(), bytes: 0, deepest: 0 };
        let mut root = None;
        loop {
            match reader.event()? {
                (Event::StreamEnd, _) => return Ok(root.unwrap_or_else(|| Node::map(&place(1)))),
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (event, span) => match reader.node(event, span, 0)? {
                    Node { value: Value::Empty, .. } => {}
                    node if root.is_some() => {
                        return Err(node.wrong("a second document begins", "remove the `---`"));
                    }
                    node => root = Some(node),
                },
            }
        }
    }

    fn event(&mut self) -> Result<(Event<'a>, Span), InputError> {
        self.parser.next_event().unwrap_or(Ok((Event::StreamEnd, Span::default()))).map_err(|error| {
            let line = error.marker().line();
            let source = self.text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
            // A key that was not taken for one is noticed only on the next line.
            let mut near = self.text.lines().skip(line.saturating_sub(2)).take(2);
            let remedy = match source.trim_start_matches(' ').chars().next() {
                Some('\t') => "indent with spaces, not tabs",
                Some('`') => "remove the backticks",
                _ if near.any(|line| line.contains('\u{a0}')) => {
                    "here or on the line before, put plain spaces for the no-break ones"
                }
                _ => "check the indentation, and put quotes round a value that holds `: `, `#` or brackets",
            };
            InputError(format!(
                "{}: this is not valid YAML ({}); {remedy}",
                (self.place)(line),
                printable(error.info())
            ))
        })
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, InputError> {
        let mut node = Node::new(&(self.place)(span.start.line()), Value::Empty);
        let (bytes_before, deepest_before) = (self.bytes, std::mem::take(&mut self.deepest));
        self.grow(&node, BYTES_PER_NODE, depth)?;
        let mut anchor = 0;
        match event {
            Event::Scalar(text, style, id, _) => {
                self.grow(&node, text.len(), depth)?;
                anchor = id;
                if style != ScalarStyle::Plain || !matches!(&*text, "" | "~" | "null" | "Null" | "NULL") {
                    node.value = Value::Text(text.into_owned());
                }
            }
            Event::SequenceStart(id, _) => (anchor, node.value) = (id, list(self.children(depth)?)),
            Event::MappingStart(id, _) => (anchor, node.value) = (id, map(self.children(depth)?)?),
            Event::Alias(id) => {
                let Some(&(_, bytes, height)) = self.anchors.get(&id) else {
                    return Err(node.wrong("this alias stands inside its own anchor", "write the value out"));
                };
                self.grow(&node, bytes, depth + height)?;
                node.value = self.anchors[&id].0.value.clone();
            }
            _ => {}
        }
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), self.bytes - bytes_before, self.deepest - depth));
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn grow(&mut self, node: &Node, bytes: usize, depth: usize) -> Result<(), InputError> {
        (self.bytes, self.deepest) = (self.bytes + bytes, self.deepest.max(depth));
        if depth > MAX_DEPTH {
            return Err(
                node.wrong(format!("this is nested more than {MAX_DEPTH} deep"), "no setting needs that")
            );
        }
        if self.bytes > MAX_EXPANDED_BYTES {
            let cause =
                format!("with its aliases written out, the file passes {} MiB", MAX_EXPANDED_BYTES >> 20);
            return Err(node.wrong(cause, "use fewer values and aliases"));
        }
        Ok(())
    }

    fn children(&mut self, depth: usize) -> Result<Vec<(Node, Span)>, InputError> {
        let mut children = Vec::new();
        loop {
            match self.event()? {
                (Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd, _) => return Ok(children),
                (event, span) => children.push((self.node(event, span, depth + 1)?, span)),
            }
        }
    }
}

/// In brackets, YAML cuts `10,000` in two. This is the second part, if `next` can be one.
fn thousands<'n>(last: &(Node, Span), next: &'n (Node, Span)) -> Option<&'n str> {
    let is_number = |text: &&str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    last.0.as_text().filter(is_number)?;
    next.0.as_text().filter(is_number).filter(|group| group.len() == 3 && touch(last.1, next.1))
}

/// Whether only a comma stands between the two.
fn touch(left: Span, right: Span) -> bool {
    left.end.line() == right.start.line() && left.end.col() + 1 == right.start.col()
}

fn rejoin(last: &mut (Node, Span), group: &str, span: Span) {
    last.0.value = Value::Text(format!("{},{group}", last.0.as_text().unwrap_or_default()));
    last.1 = span;
}

/// `[50,100]` is two numbers. `[500,1,000]` and `[2,500, 5,000]` are too: no number starts with a zero, and
/// whoever writes one that way and spaces the items means the other commas the same way.
fn list(children: Vec<(Node, Span)>) -> Value {
    let pairs = || children.iter().zip(children.iter().skip(1));
    let groups_digits = pairs()
        .any(|(last, next)| thousands(last, next).is_some_and(|group| group.starts_with('0')))
        && pairs().any(|(last, next)| !touch(last.1, next.1));
    let mut items: Vec<(Node, Span)> = Vec::new();
    for next in children {
        match items.last_mut().and_then(|last| Some((thousands(last, &next)?, last))) {
            Some((group, last)) if groups_digits || group.starts_with('0') => rejoin(last, group, next.1),
            _ => items.push(next),
        }
    }
    Value::List(items.into_iter().map(|(item, _)| item).collect())
}

fn map(children: Vec<(Node, Span)>) -> Result<Value, InputError> {
    let mut entries: Vec<(Node, (Node, Span))> = Vec::new();
    let mut merged = Vec::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        let group = entries.last_mut().and_then(|(_, last)| Some((thousands(last, &key)?, last)));
        match (key.0.as_text(), group, &value.0.value) {
            (_, Some((group, last)), Value::Empty) => rejoin(last, group, key.1),
            (Some("<<"), _, Value::Map(shared)) => merged.extend(shared.iter().cloned()),
            (Some(_), ..) => entries.push((key.0, value)),
            (None, ..) => {
                return Err(key.0.wrong("a key is missing, or is not plain text", "write `key: value`"));
            }
        }
    }
    let own: std::collections::HashSet<String> = entries.iter().map(|(key, _)| key.word()).collect();
    merged.retain(|(key, _)| !own.contains(&key.word()));
    Ok(Value::Map(entries.into_iter().map(|(key, (value, _))| (key, value)).chain(merged).collect()))
}
