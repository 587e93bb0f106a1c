// Reading protobuf's wire format. Each function takes what it reads off the front of `rest`.

const VARINT: u32 = 0;
const FIXED64: u32 = 1;
const DELIMITED: u32 = 2;
const GROUP: u32 = 3;
const GROUP_END: u32 = 4;
const FIXED32: u32 = 5;
/// For a field of an external type, which may be a message or an enum.
const ANY_WIRE: u32 = 8;

/// As in protobuf's own parsers, the root is level 0 and a map entry counts.
const MAX_DEPTH: u32 = 100;

/// What is wrong with some bytes.
#[derive(Clone, Copy)]
enum Fault {
    Truncated,
    TooDeep,
    Overflow,
    BadNumber,
    BadWire,
    WrongWire,
    StrayEnd,
    Twice,
}

impl Fault {
    fn text(self) -> &'static str {
        match self {
            Self::Truncated => "it ends in the middle of a field",
            Self::TooDeep => "it is nested more than 100 levels deep",
            Self::Overflow => "a varint overflows",
            Self::BadNumber => "a field number is out of range",
            Self::BadWire => "a tag has an invalid wire type",
            Self::WrongWire => "a field has the wrong wire type",
            Self::StrayEnd => "a group ends that is not open",
            Self::Twice => "it sets a oneof, or a field that must be single, twice",
        }
    }
}

#[allow(clippy::inline_always)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_varint(rest: &mut &[u8]) -> Result<u64, Fault> {
    let (value, after) = match *rest {
        [low @ ..128, after @ ..] => ((*low).into(), after),
        bytes => split_varint(bytes)?,
    };
    *rest = after;
    Ok(value)
}

#[inline(never)]
fn split_varint(mut rest: &[u8]) -> Result<(u64, &[u8]), Fault> {
    let mut value = 0;
    let mut shift = 0;
    while let [byte, after @ ..] = rest {
        rest = after;
        if shift == 63 && *byte > 1 {
            return Err(Fault::Overflow);
        }
        value |= u64::from(byte & 127) << shift;
        if *byte < 128 {
            return Ok((value, rest));
        }
        shift += 7;
    }
    Err(Fault::Truncated)
}

#[inline]
fn read_tag(rest: &mut &[u8]) -> Result<u32, Fault> {
    match u32::try_from(read_varint(rest)?) {
        Ok(tag @ 8..) => Ok(tag),
        _ => Err(Fault::BadNumber),
    }
}

#[inline]
fn read_delimited<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], Fault> {
    let size = usize::try_from(read_varint(rest)?).map_err(|_| Fault::Truncated)?;
    let (content, after) = rest.split_at_checked(size).ok_or(Fault::Truncated)?;
    *rest = after;
    Ok(content)
}

#[inline]
fn read_fixed<const SIZE: usize>(rest: &mut &[u8]) -> Result<[u8; SIZE], Fault> {
    let (content, after) = rest.split_first_chunk().ok_or(Fault::Truncated)?;
    *rest = after;
    Ok(*content)
}

/// The bits of a varint or of a fixed number.
#[inline]
fn read_number(rest: &mut &[u8], wire: u32) -> Result<u64, Fault> {
    match wire {
        VARINT => read_varint(rest),
        FIXED32 => Ok(u32::from_le_bytes(read_fixed(rest)?).into()),
        _ => Ok(u64::from_le_bytes(read_fixed(rest)?)),
    }
}

/// An enum's number is the low 32 bits of its varint.
#[inline]
fn low_bits(value: u64) -> i32 {
    let [b0, b1, b2, b3, ..] = value.to_le_bytes();
    i32::from_le_bytes([b0, b1, b2, b3])
}

/// Passes over the value that follows `tag`, in a message at this depth.
#[inline]
fn skip(rest: &mut &[u8], tag: u32, depth: u32) -> Result<(), Fault> {
    match tag & 7 {
        VARINT => read_varint(rest).map(drop),
        DELIMITED => read_delimited(rest).map(drop),
        wire @ (FIXED32 | FIXED64) => read_number(rest, wire).map(drop),
        GROUP => skip_group(rest, tag, depth).map(|after| *rest = after),
        GROUP_END => Err(Fault::StrayEnd),
        _ => Err(Fault::BadWire),
    }
}

/// Gives what follows the group that `opener` opened.
#[cold]
fn skip_group(mut rest: &[u8], opener: u32, depth: u32) -> Result<&[u8], Fault> {
    let mut closers = [0; MAX_DEPTH as usize];
    let room = MAX_DEPTH.saturating_sub(depth) as usize;
    let (mut open, mut tag) = (0_usize, opener);
    loop {
        if tag & 7 == GROUP {
            let closer = closers.get_mut(open).filter(|_| open < room);
            *closer.ok_or(Fault::TooDeep)? = tag + 1;
            open += 1;
        } else if closers.get(open.wrapping_sub(1)) == Some(&tag) {
            open -= 1;
        } else {
            skip(&mut rest, tag, depth)?;
        }
        if open == 0 {
            return Ok(rest);
        }
        tag = read_tag(&mut rest)?;
    }
}

// The rest read at a position, give the next one, and name no fault. That takes fewer registers.

/// A varint below 2^28, as nearly every tag and length is.
#[allow(clippy::inline_always)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn short_at(bytes: &[u8], at: usize) -> Option<(usize, usize)> {
    let first = usize::from(*bytes.get(at)?);
    if first < 128 {
        return Some((first, at + 1));
    }
    let second = usize::from(*bytes.get(at + 1)?);
    if second < 128 {
        return Some((first - 128 + (second << 7), at + 2));
    }
    Some(long_at(bytes, at)).filter(|(_, end)| *end > 0)
}

/// Its end is 0 if it is bad or too large.
#[cold]
#[inline(never)]
fn long_at(bytes: &[u8], at: usize) -> (usize, usize) {
    let short = |(value, end)| Some((usize::try_from(value).ok()?, end));
    let found = varint_at(bytes, at).filter(|(value, _)| *value < 1 << 28);
    found.and_then(short).unwrap_or_default()
}

#[allow(clippy::inline_always)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn varint_at(bytes: &[u8], at: usize) -> Option<(u64, usize)> {
    let mut value = u64::from(*bytes.get(at)?);
    if value < 128 {
        return Some((value, at + 1));
    }
    for count in 1..10 {
        let byte = u64::from(*bytes.get(at + count)?);
        // Less one, to take away the bit that said that more would follow.
        value = value.wrapping_add(byte.wrapping_sub(1) << (7 * count));
        if byte < if count == 9 { 2 } else { 128 } {
            return Some((value, at + count + 1));
        }
    }
    None
}
