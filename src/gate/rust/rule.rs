// What the skim does at a field, for one peer: it raises marks, which it reads at the message's end.
//
// A use that may refuse the peer has a lane, which is three of its message's marks. The use raises
// `ASKED`, the condition that it waits for raises `ARMED`, and whatever makes it safe raises
// `EXCUSED`. Only a use that is asked, armed and not excused has to be decided.

const LANES: usize = 21;
const EVERY_LANE: u64 = (1 << LANES) - 1;
const ASKED: u64 = 1;
const ARMED: u64 = ASKED << LANES;
const EXCUSED: u64 = ARMED << LANES;

/// The first lane is for all that refuses the peer, whatever else the message holds.
const REFUSED: u64 = ASKED | ARMED;

/// A bit for each lane that these marks leave in doubt.
#[inline]
fn doubts(marks: u64) -> u64 {
    marks & (marks >> LANES) & !(marks >> (2 * LANES)) & EVERY_LANE
}

/// In place of marks, where the walk's functions must read the field.
const WALKED: u64 = u64::MAX;

#[inline]
fn unless_walked(marks: u64) -> Option<u64> {
    (marks != WALKED).then_some(marks)
}

#[derive(Clone, Default)]
struct Rule {
    /// Whether marks cannot say enough, so that the walk's functions must read the field.
    is_walked: bool,
    /// Whether every occurrence of a message raises just `set`.
    is_simple: bool,
    /// The marks that any element raises.
    set: u64,
    /// The marks that a number raises if it is in the range.
    numbers: Vec<(Range, u64)>,
    /// Whether the ranges are of the number that a varint stands for, and not of its bits.
    is_zigzag: bool,
    /// All that each of the first few numbers raises. Most enums and flags have no others.
    small: [u64; 16],
    /// A larger number that has none of these bits may not be an element, and is walked.
    counted: u64,
    /// The marks that a string raises if it matches the glob or, with `false`, if it does not.
    globs: Vec<(Glob, bool, u64)>,
    /// It holds back strings that raise no more than `set`. Without one, none raises more.
    sieve: Option<Box<Sieve>>,
    /// The marks that a map's entry or a mask raises if the test gives this answer.
    tests: Vec<(&'static Test, bool, u64)>,
}

impl Rule {
    fn add_small(&mut self, field: &Field) {
        if self.is_walked {
            self.small.fill(WALKED);
            return;
        }
        self.is_zigzag = matches!(field.content(), Content::Zigzag(_));
        self.counted = field.content().mask();
        let marks = |bits: usize| match bits {
            0 if field.label == Label::Implicit => 0,
            _ => self.test_number(field, bits as u64).unwrap_or(WALKED),
        };
        self.small = core::array::from_fn(marks);
    }

    #[allow(clippy::inline_always)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn test_number(&self, field: &Field, bits: u64) -> Option<u64> {
        if !field.knows(low_bits(bits)) {
            return None;
        }
        let bits = if self.is_zigzag {
            field.content().bits(bits)
        } else {
            bits
        };
        let mut marks = self.set;
        for (range, raised) in &self.numbers {
            if range.has(bits) {
                marks |= raised;
                if *raised == REFUSED {
                    break;
                }
            }
        }
        Some(marks)
    }

    #[cold]
    #[inline(never)]
    fn test_message(&self, field: &Field, bytes: &[u8]) -> u64 {
        if self.is_walked || (bytes.is_empty() && field.label == Label::Implicit) {
            return WALKED;
        }
        let element = match field.label {
            Label::Map => entry_of(bytes),
            _ => Element { bytes, ..ZERO },
        };
        let is_met =
            |(test, wanted, _): &&(&Test, bool, u64)| test.matches(field, &element) == *wanted;
        let met = self.tests.iter().filter(is_met);
        met.fold(self.set, |all, (.., marks)| all | marks)
    }
}

/// Any test of an integer. It wraps around, so the sign needs no thought.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Range {
    from: u64,
    /// The bits that count.
    mask: u64,
    span: u64,
    /// With `false`, it is all the other numbers.
    is_inside: bool,
}

impl Range {
    fn any_of(mask: u64) -> Self {
        Self {
            from: 0,
            mask,
            span: 0,
            is_inside: false,
        }
    }

    fn of_value(value: i32) -> Self {
        Self::within(
            Content::Signed(32),
            &Bound(value.into(), value.into(), true),
        )
    }

    fn within(content: Content, &Bound(low, high, is_inside): &Bound) -> Self {
        let mask = content.mask();
        let least = match content {
            Content::Signed(_) | Content::Zigzag(_) => -1 - i128::from(mask >> 1),
            _ => 0,
        };
        let (low, high) = (low.max(least), high.min(least + i128::from(mask)));
        let Ok(span) = u64::try_from(high - low) else {
            return Self::any_of(0).answering(is_inside);
        };
        Self {
            from: u64::try_from(low & i128::from(mask)).unwrap_or_default(),
            mask,
            span,
            is_inside,
        }
    }

    /// The numbers for which this range gives that answer.
    fn answering(mut self, wanted: bool) -> Self {
        self.is_inside = self.is_inside == wanted;
        self
    }

    #[inline]
    fn has(&self, bits: u64) -> bool {
        (bits.wrapping_sub(self.from) & self.mask <= self.span) == self.is_inside
    }
}

/// Tells from two bytes that a string starts with none of some texts.
///
/// By the low bits of a first byte, it has the length of the shortest text that starts so, and the
/// set of the bytes at the end of that length.
#[derive(Clone)]
struct Sieve([(usize, u64); 32]);

impl Sieve {
    /// `each` gives the texts to its argument. With none, there is no sieve.
    fn of(each: impl Fn(&mut dyn FnMut(&[u8]))) -> Option<Box<Self>> {
        let mut sieve: Option<Box<Self>> = None;
        each(&mut |text| {
            let sieve = sieve.get_or_insert_with(|| Box::new(Self([(usize::MAX, 0); 32])));
            match sieve.row_mut(text) {
                Some((length, _)) => *length = text.len().min(*length),
                None => sieve.0.fill((1, u64::MAX)),
            }
        });
        let mut sieve = sieve?;
        each(&mut |text| {
            if let Some((length, set)) = sieve.row_mut(text) {
                *set |= text.get(*length - 1).map_or(0, |last| 1 << (last % 64));
            }
        });
        Some(sieve)
    }

    fn row_mut(&mut self, text: &[u8]) -> Option<&mut (usize, u64)> {
        self.0.get_mut(usize::from(text.first()? % 32))
    }

    #[inline]
    fn lets_through(&self, text: &[u8]) -> bool {
        let row = text
            .first()
            .and_then(|first| self.0.get(usize::from(first % 32)));
        row.is_none_or(|(length, set)| {
            let last = text.get(length - 1);
            last.is_some_and(|last| (set >> (last % 64)) & 1 == 1)
        })
    }
}
