//! Rich text as groups of control words and text.

use crate::limits::MAX_NESTING;
use crate::{Error, Limit};

pub(super) enum Item<'a> {
    Group(Vec<Item<'a>>),
    /// A control word with its number, or a control symbol such as `*`.
    Word(&'a str, Option<i32>),
    /// In the font's code page.
    Text(&'a [u8]),
    Byte(u8),
    Binary(&'a [u8]),
}

/// The items of the outermost group. A file that lacks its end is refused.
pub(super) fn parse(mut rest: &[u8]) -> Result<Vec<Item<'_>>, Error> {
    let (damaged, mut groups) = (Error::damaged("rtf"), Vec::<Vec<Item>>::new());
    let mut closed = None;
    while let Some((&first, after)) = rest.split_first() {
        let item = match first {
            b'{' if groups.len() >= MAX_NESTING => return Err(Error::TooLarge(Limit::Nesting)),
            b'{' | b'}' | b'\r' | b'\n' => {
                rest = after;
                match first {
                    b'{' => groups.push(Vec::new()),
                    // Some writers close the document once too often, and go on.
                    b'}' if groups.len() == 1 => closed = Some(groups[0].len()),
                    b'}' => Option::zip(groups.pop(), groups.last_mut())
                        .into_iter()
                        .for_each(|(group, outer)| outer.push(Item::Group(group))),
                    _ => {}
                }
                continue;
            }
            b'\\' => match control(after) {
                Some((item, after)) => (rest = after, item).1,
                None => break,
            },
            _ => Item::Text(
                rest.split_off(..rest.iter().position(|byte| b"{}\\\r\n".contains(byte)).unwrap_or(rest.len()))
                    .unwrap_or_default(),
            ),
        };
        groups.last_mut().into_iter().zip([item]).for_each(|(group, item)| group.push(item));
    }
    let (mut items, length) = groups.into_iter().next().zip(closed).ok_or(damaged)?;
    items.truncate(length);
    Ok(items)
}

fn control(bytes: &[u8]) -> Option<(Item<'_>, &[u8])> {
    let text = |bytes| str::from_utf8(bytes).unwrap_or_default();
    let (name, rest) = bytes.split_at(bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    if name.is_empty() {
        let (symbol, rest) = rest.split_at_checked(1)?;
        return Some(match symbol {
            b"'" => (Item::Byte(u8::from_str_radix(text(rest.get(..2)?), 16).unwrap_or(b'?')), &rest[2..]),
            b"\\" | b"{" | b"}" => (Item::Text(symbol), rest),
            b"\n" | b"\r" => (Item::Word("par", None), rest),
            _ => (Item::Word(text(symbol), None), rest),
        });
    }
    let sign = usize::from(matches!(rest, [b'-', b'0'..=b'9', ..]));
    let (number, rest) = rest.split_at(sign + rest[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count());
    // Ids are written both with a sign and without.
    let (number, rest) =
        (text(number).parse::<i64>().ok().map(|number| number as i32), rest.strip_prefix(b" ").unwrap_or(rest));
    match name {
        b"bin" => {
            rest.split_at_checked(number.unwrap_or(0).max(0) as usize).map(|(data, rest)| (Item::Binary(data), rest))
        }
        _ => Some((Item::Word(text(name), number), rest)),
    }
}

/// The word that says what a group is, and whether a reader that does not know it is to skip the group.
pub(super) fn destination<'a>(group: &[Item<'a>]) -> (&'a str, bool) {
    match group {
        [Item::Word("*", _), Item::Word(name, _), ..] => (name, true),
        [Item::Word(name, _), ..] => (name, false),
        _ => ("", false),
    }
}

pub(super) fn groups<'a, 'b>(items: &'b [Item<'a>]) -> impl Iterator<Item = &'b [Item<'a>]> {
    items.iter().filter_map(|item| if let Item::Group(group) = item { Some(group.as_slice()) } else { None })
}

pub(super) fn named<'a, 'b>(items: &'b [Item<'a>], name: &'b str) -> impl Iterator<Item = &'b [Item<'a>]> {
    groups(items).filter(move |group| destination(group).0 == name)
}

/// The number of a group's own word. A word without one counts as 1.
pub(super) fn number(items: &[Item], name: &str) -> Option<i32> {
    items.iter().find_map(|item| {
        if let Item::Word(word, number) = item { (*word == name).then(|| number.unwrap_or(1)) } else { None }
    })
}
