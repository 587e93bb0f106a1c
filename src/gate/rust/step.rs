// One step of the skim: a field, read by its rule. Nothing here needs a frame.

/// What the fields of one message have raised so far.
#[derive(Clone, Copy, Default)]
struct Seen {
    /// The first 64 of its frame's flags.
    flags: u64,
    marks: u64,
}

/// What became of one field.
enum Step<'a> {
    /// It is read. The next is at this position, which is past the end if the bytes are cut short.
    Done(usize),
    /// It is a message, which is not noted or read yet.
    Nested(&'static Field, &'a [u8], usize),
}

#[allow(clippy::inline_always)]
impl Plan {
    /// Reads a field that needs no frame. At an unusual or a bad one, it gives and changes nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step<'a>(
        &self,
        near: &[Slot],
        seen: &mut Seen,
        bytes: &'a [u8],
        at: usize,
    ) -> Option<Step<'a>> {
        let (tag, at) = short_at(bytes, at)?;
        let slot = near.get(tag >> 3)?;
        if tag & 7 == DELIMITED as usize {
            let (size, at) = short_at(bytes, at)?;
            let (end, content) = (at + size, || bytes.get(at..)?.get(..size));
            return match slot {
                Slot::Bytes => Some(Step::Done(end)),
                Slot::Nested(field) => Some(Step::Nested(field, content()?, end)),
                Slot::Text(field) => {
                    seen.add(field, self.text_marks(field, content()?)?)?;
                    Some(Step::Done(end))
                }
                _ => is_packed_run(slot, content()?).then_some(Step::Done(end)),
            };
        }
        let end = match (tag & 7 == VARINT as usize, slot) {
            (true, Slot::Varint) => varint_at(bytes, at)?.1,
            (true, Slot::Number(field)) => {
                let (bits, end) = varint_at(bytes, at)?;
                seen.add(field, self.number_marks(field, bits)?)?;
                end
            }
            (false, Slot::Plain(FIXED64)) if tag & 7 == FIXED64 as usize => at + 8,
            (false, Slot::Plain(FIXED32)) if tag & 7 == FIXED32 as usize => at + 4,
            _ => return None,
        };
        Some(Step::Done(end))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number_marks(&self, field: &Field, bits: u64) -> Option<u64> {
        let Some(rule) = self.rules.get(field.rule) else {
            return field.knows(low_bits(bits)).then_some(0);
        };
        match usize::try_from(bits).ok().and_then(|at| rule.small.get(at)) {
            Some(&marks) => unless_walked(marks),
            None if bits & rule.counted == 0 => None,
            None => rule.test_number(field, bits),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn text_marks(&self, field: &Field, text: &[u8]) -> Option<u64> {
        match self.rules.get(field.rule) {
            None => Some(0),
            Some(rule) if rule.is_walked => None,
            Some(_) if text.is_empty() && field.label == Label::Implicit => Some(0),
            Some(rule) => Some(match &rule.sieve {
                Some(sieve) if sieve.lets_through(text) => self.match_text(rule, field, text),
                _ => rule.set,
            }),
        }
    }

    #[cold]
    #[inline(never)]
    fn match_text(&self, rule: &Rule, field: &Field, bytes: &[u8]) -> u64 {
        let mut marks = rule.set;
        if let Some(patterns) = field.patterns {
            patterns.each_match(bytes, |what| marks |= self.marks_of(what));
        }
        for (glob, wanted, raised) in &rule.globs {
            if matches_glob(glob, bytes) == *wanted {
                marks |= raised;
            }
        }
        marks
    }

    /// Does for a message's field what `step` does for others.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(&self, field: &Field, seen: &mut Seen, content: &[u8]) -> Option<()> {
        let marks = match self.rules.get(field.rule) {
            None => 0,
            Some(rule) if rule.is_simple => rule.set,
            Some(rule) => unless_walked(rule.test_message(field, content))?,
        };
        seen.add(field, marks)
    }
}

/// Whether this is a list of numbers with no uses, and these bytes are whole numbers of its type.
#[cold]
#[inline(never)]
fn is_packed_run(slot: &Slot, bytes: &[u8]) -> bool {
    let mut at = 0;
    match slot {
        Slot::Packed(FIXED32) => at = bytes.len() & !3,
        Slot::Packed(FIXED64) => at = bytes.len() & !7,
        Slot::Packed(_) => {
            while let Some((_, end)) = varint_at(bytes, at) {
                at = end;
            }
        }
        _ => return false,
    }
    at == bytes.len()
}

impl Seen {
    /// Gives nothing, and changes nothing, at a second copy of what must be single.
    #[inline]
    fn add(&mut self, field: &Field, marks: u64) -> Option<()> {
        (self.flags & field.once == 0).then(|| {
            self.flags |= field.once;
            self.marks |= marks;
        })
    }

    /// Whether the message's end leaves nothing to decide.
    #[inline]
    fn settles(self, message: &Message) -> bool {
        message.default_flags & !self.flags == 0 && (self.marks == 0 || doubts(self.marks) == 0)
    }
}
