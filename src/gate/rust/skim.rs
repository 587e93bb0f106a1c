// The quick way to allow a message. It reads common fields by the peer's plan, leaves the rest to
// the walk's own functions, and gives up on bad bytes, which the walk then describes.

/// Deeper messages are left to the walk, which takes less stack.
const SKIM_DEPTH: u32 = 12;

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
            let end = at + size;
            return match slot {
                Slot::Bytes => Some(Step::Done(end)),
                Slot::Nested(field) => {
                    Some(Step::Nested(field, bytes.get(at..)?.get(..size)?, end))
                }
                Slot::Text(field) => {
                    seen.add(
                        field,
                        self.text_marks(field, bytes.get(at..)?.get(..size)?)?,
                    )?;
                    Some(Step::Done(end))
                }
                _ => None,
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
            Some(&marks) => (marks != WALKED).then_some(marks),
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
            Some(rule) if rule.sieve.lets_through(text) => Some(self.match_text(rule, field, text)),
            Some(rule) => Some(rule.set),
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
            Some(rule) if rule.is_walked => return None,
            Some(_) if content.is_empty() && field.label == Label::Implicit => 0,
            Some(rule) => rule.set,
        };
        seen.add(field, marks)
    }

    /// Passes over the items that follow one of a list or a map, while they leave nothing to
    /// decide. In the message around them, they raise nothing that the first did not.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn after_list(&self, field: &Field, bytes: &[u8], at: usize) -> usize {
        let is_next = |(tag, _)| tag == field.tag();
        match field.message {
            Some(message) if field.is_flat_list && short_at(bytes, at).is_some_and(is_next) => {
                self.after_items(message, field.tag(), bytes, at)
            }
            _ => at,
        }
    }

    #[inline(never)]
    fn after_items(&self, message: &Message, tag: usize, bytes: &[u8], mut at: usize) -> usize {
        let after_item = |start| {
            let (_, start) = short_at(bytes, start).filter(|(next, _)| *next == tag)?;
            let (size, start) = short_at(bytes, start)?;
            let (item, mut seen, mut at) = (bytes.get(start..)?.get(..size)?, Seen::default(), 0);
            while at < size {
                match self.step(message.near, &mut seen, item, at)? {
                    Step::Done(end) => at = end,
                    Step::Nested(..) => return None,
                }
            }
            (at == size && seen.settles(message)).then_some(start + size)
        };
        while let Some(end) = after_item(at) {
            at = end;
        }
        at
    }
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

#[allow(clippy::inline_always)]
impl Scan<'_> {
    /// Decides every use in a message that is not a group. Gives nothing if it is malformed.
    ///
    /// It goes without a frame for as long as it can, so `outer` may be several levels out. A last
    /// field that is a message then takes no call.
    fn skim(
        &mut self,
        outer: Option<&Frame<'_>>,
        mut message: &'static Message,
        mut bytes: &[u8],
        mut depth: u32,
    ) -> Option<()> {
        let (mut seen, mut at) = (Seen::default(), 0);
        while at < bytes.len() {
            match self.plan.step(message.near, &mut seen, bytes, at) {
                Some(Step::Done(end)) => at = end,
                Some(Step::Nested(field, content, end))
                    if !message.is_context && depth < SKIM_DEPTH =>
                {
                    if self.plan.enter(field, &mut seen, content).is_none() {
                        break;
                    }
                    if end == bytes.len() && seen.settles(message) {
                        (message, bytes, depth) = (field.message?, content, depth + 1);
                        (seen, at) = (Seen::default(), 0);
                    } else {
                        self.skim(outer, field.message?, content, depth + 1)?;
                        at = self.plan.after_list(field, bytes, end);
                    }
                }
                _ => break,
            }
        }
        if at == bytes.len() && seen.settles(message) {
            return Some(());
        }
        self.skim_framed(&Frame::new(message, bytes, outer, depth), seen, at)
    }

    /// Goes on from `at`, where the message turned out to need a frame.
    #[cold]
    #[inline(never)]
    fn skim_framed(&mut self, frame: &Frame<'_>, mut seen: Seen, mut at: usize) -> Option<()> {
        while at != frame.bytes.len() {
            at = match self
                .plan
                .step(frame.message.near, &mut seen, frame.bytes, at)
            {
                Some(Step::Done(end)) => end,
                Some(Step::Nested(field, content, end))
                    if self.plan.enter(field, &mut seen, content).is_some() =>
                {
                    self.skim_below(frame, field.message?, content)?;
                    self.plan.after_list(field, frame.bytes, end)
                }
                _ => {
                    (seen, at) = self.skim_other(frame, seen, at)?;
                    at
                }
            };
        }
        if !seen.settles(frame.message) {
            self.settle(frame, seen);
        }
        Some(())
    }

    #[inline]
    fn skim_below(
        &mut self,
        outer: &Frame<'_>,
        message: &'static Message,
        bytes: &[u8],
    ) -> Option<()> {
        if outer.depth < SKIM_DEPTH {
            self.skim(Some(outer), message, bytes, outer.depth + 1)
        } else {
            self.walk_below(outer, message, bytes)
        }
    }

    #[inline(never)]
    fn walk_below(
        &mut self,
        outer: &Frame<'_>,
        message: &'static Message,
        bytes: &[u8],
    ) -> Option<()> {
        let inner = Inner {
            message,
            bytes,
            closer: 0,
            depth: outer.depth + 1,
        };
        self.walk(Some(outer), inner).map(drop)
    }

    /// Decides what the marks leave in doubt.
    #[inline(never)]
    fn settle(&mut self, frame: &Frame<'_>, seen: Seen) {
        frame.share_flags(seen.flags);
        self.read_defaults(frame);
        let lanes = self.plan.lanes.get(frame.message.index);
        let mut left = doubts(seen.marks);
        while left != 0 {
            let lane = left.trailing_zeros() as usize;
            match lanes.and_then(|uses| uses.get(lane.checked_sub(1)?)) {
                Some(what) => self.apply_entries(frame, what),
                None => self.refused = true,
            }
            left &= left - 1;
        }
    }

    /// Reads any field, from its tag, and gives where the next is.
    #[cold]
    #[inline(never)]
    fn skim_other(
        &mut self,
        frame: &Frame<'_>,
        mut seen: Seen,
        at: usize,
    ) -> Option<(Seen, usize)> {
        let mut value = frame.bytes.get(at..)?;
        let position = |rest: &[u8]| frame.bytes.len() - rest.len();
        let tag = read_tag(&mut value).ok()?;
        let slot = frame.message.slot(tag >> 3);
        let Some(field) = slot.field() else {
            return Some((
                seen,
                position(self.read_plain(frame, slot, tag, value).ok()?),
            ));
        };
        frame.share_flags(seen.flags);
        let (mut rest, inner) = self.read_other(frame, field, tag, value).ok()?;
        seen.flags = frame.share_flags(0);
        if field.rule != NO_INDEX {
            // Its rule was not applied, and might have armed any lane.
            seen.marks |= ARMED * EVERY_LANE;
        }
        match inner {
            Some(inner) if inner.closer == 0 => {
                self.skim_below(frame, inner.message, inner.bytes)?;
            }
            Some(inner) => rest = inner.after(self.walk(Some(frame), inner)?).unwrap_or(rest),
            None => {}
        }
        let wire = tag & 7;
        if let Some(payload) = self.examine(frame, field, Occurrence { wire, value }) {
            self.walk(Some(frame), payload)?;
        }
        Some((seen, position(rest)))
    }
}
