// The elements of a watched field, and the tests of them. Nothing here judges the bytes.

/// One tag's wire type, and the value that follows the tag.
#[derive(Clone, Copy)]
struct Occurrence<'a> {
    wire: u32,
    value: &'a [u8],
}

/// A singular field's value, an item of a list, or an entry of a map.
struct Element<'a> {
    key: &'a [u8],
    /// The bits of a number, and the bytes of anything else.
    bits: u64,
    bytes: &'a [u8],
}

const ZERO: Element<'static> = Element {
    key: &[],
    bits: 0,
    bytes: &[],
};

/// Each occurrence of this field in a message.
fn occurrences(mut rest: &[u8], number: u32) -> impl Iterator<Item = Occurrence<'_>> {
    core::iter::from_fn(move || {
        while let Ok(tag) = read_tag(&mut rest) {
            let (wire, value) = (tag & 7, rest);
            skip(&mut rest, tag, 0).ok()?;
            if tag >> 3 == number {
                return Some(Occurrence { wire, value });
            }
        }
        None
    })
}

/// A field that may come only once.
fn part(message: &[u8], number: u32) -> Element<'_> {
    let first = occurrences(message, number).next();
    first.map_or(ZERO, Occurrence::whole)
}

fn entry_of(entry: &[u8]) -> Element<'_> {
    // Most have a short key and then a short string.
    let after_key = match entry {
        [0x0a, size @ ..128, rest @ ..] => rest.split_at_checked((*size).into()),
        _ => None,
    };
    match after_key {
        Some((key, [0x12, size @ ..128, bytes @ ..])) if bytes.len() == usize::from(*size) => {
            Element {
                key,
                bits: 0,
                bytes,
            }
        }
        _ => Element {
            key: part(entry, 1).bytes,
            ..part(entry, 2)
        },
    }
}

/// The full name of the type in an `Any`.
fn held_type(any: &[u8]) -> &[u8] {
    let url = part(any, 1).bytes;
    url.rsplit(|byte| *byte == b'/').next().unwrap_or(url)
}

impl<'a> Occurrence<'a> {
    fn whole(mut self) -> Element<'a> {
        let mut element = ZERO;
        match self.wire {
            DELIMITED => element.bytes = read_delimited(&mut self.value).unwrap_or_default(),
            GROUP => element.bytes = self.value,
            wire => element.bits = read_number(&mut self.value, wire).unwrap_or_default(),
        }
        element
    }

    fn elements(self, field: &Field) -> impl Iterator<Item = Element<'a>> {
        let (whole, wire) = (self.whole(), field.wire);
        let is_packed = self.wire != wire && matches!(wire, VARINT | FIXED32 | FIXED64);
        let mut run = if is_packed { whole.bytes } else { &[] };
        let mut only = match field.label {
            _ if is_packed => None,
            _ if !field.is_set_by(&whole) => None,
            Label::Map => Some(entry_of(whole.bytes)),
            _ => Some(whole),
        };
        core::iter::from_fn(move || {
            only.take().or_else(|| {
                let bits = read_number(&mut run, wire).ok()?;
                Some(Element { bits, ..ZERO })
            })
        })
    }
}

impl Field {
    /// The zero of a field with implicit presence is no element.
    fn is_set_by(&self, value: &Element<'_>) -> bool {
        self.label != Label::Implicit
            || !value.bytes.is_empty()
            || self.content().bits(value.bits) != 0
    }

    /// Such a field is tested as its zero. It does not answer for a count.
    fn passes_when_absent(&self, test: &Test) -> bool {
        self.label == Label::Implicit && !matches!(test, Test::Set) && test.matches(self, &ZERO)
    }

    #[inline]
    fn content(&self) -> Content {
        self.watch.map_or(Content::Other, |watch| watch.content)
    }
}

impl Content {
    /// The number that a varint or a fixed value stands for.
    #[inline]
    fn integer(self, bits: u64) -> i128 {
        let low = bits & u64::from(u32::MAX);
        let zigzag = |bits: u64| i128::from(bits >> 1) ^ -i128::from(bits & 1);
        match self {
            Self::Unsigned(32) => low.into(),
            Self::Signed(32) => low_bits(bits).into(),
            Self::Signed(_) => i64::from_le_bytes(bits.to_le_bytes()).into(),
            Self::Zigzag(32) => zigzag(low),
            Self::Zigzag(_) => zigzag(bits),
            _ => bits.into(),
        }
    }

    /// That number in two's complement, and within the type's width.
    #[inline]
    fn bits(self, bits: u64) -> u64 {
        u64::try_from(self.integer(bits) & i128::from(self.mask())).unwrap_or_default()
    }

    #[inline]
    fn mask(self) -> u64 {
        match self {
            Self::Unsigned(32) | Self::Signed(32) | Self::Zigzag(32) => u32::MAX.into(),
            _ => u64::MAX,
        }
    }
}

impl Bound {
    fn holds(&self, number: i128) -> bool {
        (self.0..=self.1).contains(&number) == self.2
    }
}

impl Test {
    fn matches(&self, field: &Field, element: &Element<'_>) -> bool {
        let content = field.content();
        match *self {
            Self::Text(Some(key), _) if !matches_glob(key, element.key) => false,
            Self::Set | Self::Text(_, None) => true,
            Self::Text(_, Some((glob, wanted))) if content == Content::Mask => {
                let mut paths = occurrences(element.bytes, 1);
                paths.any(|path| matches_glob(glob, path.whole().bytes) == wanted)
            }
            Self::Text(_, Some((glob, wanted))) => matches_glob(glob, element.bytes) == wanted,
            Self::Number(ref bound) => bound.holds(content.integer(element.bits)),
            Self::Bit(position) => (content.bits(element.bits) >> position) & 1 == 1,
            Self::Held(name) => held_type(element.bytes) == name,
            // Only the whole message can say.
            Self::Count(_) => false,
        }
    }
}

/// Each part is looked for once, as far left as it goes, so nothing is tried twice.
#[allow(clippy::inline_always)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn matches_glob(glob: Glob, text: &[u8]) -> bool {
    let [first, middle @ .., last] = glob else {
        return glob == [text];
    };
    let Some(mut rest) = after_prefix(text, first) else {
        return false;
    };
    for part in middle {
        match after_first(rest, part) {
            Some(after) => rest = after,
            None => return false,
        }
    }
    let end = rest.get(rest.len().wrapping_sub(last.len())..);
    end.is_some_and(|end| after_prefix(end, last).is_some())
}

#[allow(clippy::inline_always)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn after_first<'a>(mut text: &'a [u8], part: &[u8]) -> Option<&'a [u8]> {
    let Some((start, others)) = part.split_first() else {
        return Some(text);
    };
    loop {
        text = text.get(position_of(*start, text)? + 1..)?;
        if let Some(after) = after_prefix(text, others) {
            return Some(after);
        }
    }
}

/// Looks at eight bytes at a time.
#[inline]
fn position_of(byte: u8, text: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    let mut rest = text;
    while let Some((chunk, after)) = rest.split_first_chunk() {
        let changed = u64::from_le_bytes(*chunk) ^ (ONES * u64::from(byte));
        // The lowest bit of this is in the first byte that is zero.
        let zeros = changed.wrapping_sub(ONES) & !changed & (ONES << 7);
        if zeros != 0 {
            return Some(text.len() - rest.len() + zeros.trailing_zeros() as usize / 8);
        }
        rest = after;
    }
    let found = rest.iter().position(|each| *each == byte)?;
    Some(text.len() - rest.len() + found)
}

/// As `strip_prefix`, without a call to `memcmp`, which costs more than so few bytes do.
#[inline]
fn after_prefix<'a>(text: &'a [u8], prefix: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    let is_same = if prefix.len() < 4 {
        // Its first, middle and last bytes are all of it.
        let at = |at| start.get(at) == prefix.get(at);
        prefix.is_empty() || (at(0) && at(prefix.len() / 2) && at(prefix.len() - 1))
    } else if prefix.len() < 8 {
        ends_match::<4>(start, prefix)
    } else if prefix.len() <= 16 {
        ends_match::<8>(start, prefix)
    } else {
        start == prefix
    };
    is_same.then_some(rest)
}

/// The two ends overlap, and so cover texts of up to twice this size.
#[inline]
fn ends_match<const SIZE: usize>(a: &[u8], b: &[u8]) -> bool {
    a.first_chunk::<SIZE>() == b.first_chunk() && a.last_chunk::<SIZE>() == b.last_chunk()
}
