// The quick way to allow a message. It reads common fields by the peer's plan, leaves the rest to
// the walk's own functions, and gives up on bad bytes, which the walk then describes.

/// Deeper messages are left to the walk, which takes less stack.
const SKIM_DEPTH: u32 = 32;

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
                    if !self.plan.is_context(message) && depth < SKIM_DEPTH =>
                {
                    if self.plan.enter(field, &mut seen, content).is_none() {
                        break;
                    }
                    if end == bytes.len() && seen.settles(message) {
                        (message, bytes, depth) = (field.message?, content, depth + 1);
                        (seen, at) = (Seen::default(), 0);
                    } else {
                        self.skim(outer, field.message?, content, depth + 1)?;
                        at = self.skim_list(outer, field, bytes, end, depth + 1)?;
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

    /// Reads the items that follow one of a flat list, and gives where they end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skim_list(
        &mut self,
        outer: Option<&Frame<'_>>,
        field: &Field,
        bytes: &[u8],
        at: usize,
        depth: u32,
    ) -> Option<usize> {
        if field.is_flat_list && short_at(bytes, at).is_some_and(|(tag, _)| tag == field.tag()) {
            return Some(at + self.skim_items(outer, field, bytes.get(at..)?, depth)?);
        }
        Some(at)
    }

    /// Gives the size of the items that these bytes start with. It spares a call for each.
    #[inline(never)]
    fn skim_items(
        &mut self,
        outer: Option<&Frame<'_>>,
        field: &Field,
        bytes: &[u8],
        depth: u32,
    ) -> Option<usize> {
        let (plan, message, tag, mut end) = (self.plan, field.message?, field.tag(), 0);
        // By a simple rule, they raise nothing in the message around them that the first did not.
        if (plan.rules.get(field.rule)).is_some_and(|rule| !rule.is_simple) {
            return Some(0);
        }
        while let Some((_, start)) = short_at(bytes, end).filter(|(next, _)| *next == tag) {
            let Some((size, start)) = short_at(bytes, start) else {
                break;
            };
            let (item, mut seen, mut at) = (bytes.get(start..)?.get(..size)?, Seen::default(), 0);
            while let Some(Step::Done(next)) = plan.step(message.near, &mut seen, item, at) {
                at = next;
            }
            if at != size || !seen.settles(message) {
                self.skim_framed(&Frame::new(message, item, outer, depth), seen, at)?;
            }
            end = start + size;
        }
        Some(end)
    }

    /// Goes on from `at`, where the message turned out to need a frame.
    #[inline(never)]
    fn skim_framed(&mut self, frame: &Frame<'_>, mut seen: Seen, mut at: usize) -> Option<()> {
        let (plan, near, bytes) = (self.plan, frame.message.near, frame.bytes);
        while at != bytes.len() {
            at = match plan.step(near, &mut seen, bytes, at) {
                Some(Step::Done(end)) => end,
                Some(Step::Nested(field, content, end))
                    if plan.enter(field, &mut seen, content).is_some() =>
                {
                    self.skim_below(frame, field.message?, content)?;
                    self.skim_list(Some(frame), field, bytes, end, frame.depth + 1)?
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
            let rest = self.read_plain(frame, slot, tag, value).ok()?;
            return Some((seen, position(rest)));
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
