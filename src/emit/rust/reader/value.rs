/// A field's value: a number, or a stretch of the message.
#[derive(Clone, Copy, Default)]
struct Value<'a> {
    number: u64,
    bytes: &'a [u8],
    /// How far a glob has matched.
    matched: usize,
}

// Agents cut a number to its type's width, as these casts do.
#[allow(clippy::cast_possible_truncation, clippy::cast_possible_wrap)]
impl Value<'_> {
    fn is_set(&self) -> bool {
        self.number != 0
    }

    fn has_bytes(&self) -> bool {
        !self.bytes.is_empty()
    }

    fn is_outside(&self, first: i32, last: i32) -> bool {
        !(first..=last).contains(&self.int32())
    }

    fn int32(&self) -> i32 {
        self.number as i32
    }

    fn uint32(&self) -> u32 {
        self.number as u32
    }

    fn int64(&self) -> i64 {
        self.number as i64
    }

    fn uint64(&self) -> u64 {
        self.number
    }

    /// All 64 bits, or the lower half.
    fn bits(&self, is_wide: bool) -> u64 {
        self.number & if is_wide { u64::MAX } else { 0xffff_ffff }
    }

    /// Turns a `sint32` or a `sint64` into the number that it stands for.
    fn unzigzag(&mut self, is_wide: bool) {
        self.number = (self.bits(is_wide) >> 1) ^ (self.number & 1).wrapping_neg();
    }

    fn has_bit(&self, bit: u32) -> bool {
        (self.number >> bit) & 1 == 1
    }

    /// It is -1 past the end.
    fn byte(&self, index: usize) -> i32 {
        self.bytes.get(index).map_or(-1, |&byte| byte.into())
    }

    #[inline]
    fn is(&self, text: &[u8]) -> bool {
        self.bytes == text
    }

    /// Drops a path's first step, if that is this name.
    fn take_step(&mut self, name: &[u8]) -> bool {
        let is_next = matches!(self.bytes.strip_prefix(name), Some([] | [b'.', ..]));
        if is_next {
            self.skip_step();
        }
        is_next
    }

    /// A step that opens with a backtick may hold dots.
    fn skip_step(&mut self) {
        let (step, end): (_, &[u8]) = match self.bytes {
            [b'`', quoted @ ..] => (quoted, b"`."),
            bare => (bare, b"."),
        };
        let found = step.windows(end.len()).position(|part| part == end);
        self.bytes = found.and_then(|at| step.get(at + end.len()..)).unwrap_or_default();
    }

    /// The start of a glob. Each further part goes on from the last.
    #[inline]
    fn begins(&mut self, text: &[u8]) -> bool {
        self.matched = text.len();
        self.bytes.starts_with(text)
    }

    #[inline]
    fn then_has(&mut self, text: &[u8]) -> bool {
        let rest = self.bytes.get(self.matched..).unwrap_or_default();
        let is_text = |part: &[u8]| part.first() == text.first() && part == text;
        let found = rest.windows(text.len().max(1)).position(is_text);
        self.matched += found.map_or(0, |at| at + text.len());
        found.is_some()
    }

    #[inline]
    fn then_ends_with(&self, text: &[u8]) -> bool {
        self.matched + text.len() <= self.bytes.len() && self.bytes.ends_with(text)
    }
}
