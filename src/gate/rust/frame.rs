// A message that the walk is in, and what `with` lists and conditions read from it. They read ahead
// of the walk, and stop quietly at bad bytes, which the walk then refuses.

/// It lives on the stack, so a pass allocates nothing.
struct Frame<'a> {
    message: &'static Message,
    /// Those of a group run on to the end of the message around it.
    bytes: &'a [u8],
    outer: Option<&'a Frame<'a>>,
    depth: u32,
    flags: [Cell<u64>; tables::FLAG_SETS],
    /// Each decision's command, so that a long list does not ask again for each element.
    answers: [Cell<Answer>; tables::ANSWERS],
}

#[derive(Clone, Copy)]
enum Answer {
    Unread,
    Read(Option<i32>),
}

impl<'a> Frame<'a> {
    #[inline]
    fn new(
        message: &'static Message,
        bytes: &'a [u8],
        outer: Option<&'a Self>,
        depth: u32,
    ) -> Self {
        Self {
            message,
            bytes,
            outer,
            depth,
            flags: [const { Cell::new(0) }; tables::FLAG_SETS],
            answers: [const { Cell::new(Answer::Unread) }; tables::ANSWERS],
        }
    }

    #[inline]
    fn nearest(&self, message: &Message) -> Option<&Self> {
        let mut frame = self;
        while !core::ptr::eq(frame.message, message) {
            frame = frame.outer?;
        }
        Some(frame)
    }

    /// Raises a flag if `raise` says so, and gives what it was before.
    #[inline]
    fn flag(&self, flag: usize, raise: bool) -> bool {
        let Some(set) = self.flags.get(flag / 64) else {
            return false;
        };
        let before = set.replace(set.get() | (u64::from(raise) << (flag % 64)));
        before & (1 << (flag % 64)) != 0
    }

    /// Raises these of the first 64 flags, and gives all of those.
    fn share_flags(&self, flags: u64) -> u64 {
        self.flags.first().map_or(0, |set| {
            set.set(set.get() | flags);
            set.get()
        })
    }

    /// Peers merge such repeats, each in its own way, so none is let through.
    #[inline]
    fn note(&self, field: &Field) -> Result<(), Fault> {
        match field.single {
            Some(flag) if self.flag(flag, true) => Err(Fault::Twice),
            _ => Ok(()),
        }
    }

    /// The number of the arm or value that the nearest message of the decision's type picks.
    #[inline]
    fn command(&self, decision: &Decision) -> Option<i32> {
        let frame = self.nearest(decision.message)?;
        let kept = frame.answers.get(decision.answer)?;
        if let Answer::Read(command) = kept.get() {
            return command;
        }
        let command = frame.find_command(decision);
        kept.set(Answer::Read(command));
        command
    }

    #[inline]
    fn find_command(&self, decision: &Decision) -> Option<i32> {
        let mut rest = self.bytes;
        while let Ok(tag) = read_tag(&mut rest) {
            match decision.field {
                _ if tag & 7 == GROUP_END => break,
                Some(field) if field.number == tag >> 3 => {
                    return read_varint(&mut rest).ok().map(low_bits);
                }
                None if self.message.single_at(tag >> 3) == Some(decision.single) => {
                    return i32::try_from(tag >> 3).ok();
                }
                _ => skip(&mut rest, tag, self.depth).ok()?,
            }
        }
        // With implicit presence, nobody can tell an absent field from its zero.
        (decision.field?.label == Label::Implicit).then_some(0)
    }

    /// Whether this message as a whole passes a test of one of its fields.
    fn passes(&self, field: &Field, Probe(test, flag): &Probe) -> bool {
        if !self.flag(*flag, true) {
            self.flag(flag + 1, self.find_passes(field, test));
        }
        self.flag(flag + 1, false)
    }

    fn find_passes(&self, field: &Field, test: &Test) -> bool {
        let mut count = 0;
        for occurrence in occurrences(self.bytes, field.number) {
            for element in occurrence.elements(field) {
                if test.matches(field, &element) {
                    return true;
                }
                count += 1;
            }
        }
        match test {
            Test::Count(bound) => bound.holds(count),
            _ => count == 0 && field.passes_when_absent(test),
        }
    }
}
