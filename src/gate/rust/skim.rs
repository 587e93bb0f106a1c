// The quick way to allow a message. It takes short cuts through common fields, leaves the rest to
// the walk's own functions, and gives up on bad bytes, which the walk then describes.

/// Deeper messages are left to the walk, which takes less stack.
const SKIM_DEPTH: u32 = 12;

/// In a mask of words, a use that some messages have uncovered. Every peer lacks it.
const CLOSED: u64 = 1 << 63;

/// A bit for each word, which several may share.
const fn mask(words: &[usize]) -> u64 {
    let (mut bits, mut rest) = (0, words);
    while let [word, others @ ..] = rest {
        bits |= 1 << (*word % 63);
        rest = others;
    }
    bits
}

/// A varint, and what follows it.
#[allow(clippy::inline_always)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn split_varint(bytes: &[u8]) -> Option<(u64, &[u8])> {
    match bytes {
        [low @ ..128, rest @ ..] => Some(((*low).into(), rest)),
        [low, high @ ..128, rest @ ..] => {
            Some((u64::from(low & 127) | (u64::from(*high) << 7), rest))
        }
        mut rest => Some((read_varint(&mut rest).ok()?, rest)),
    }
}

#[allow(clippy::inline_always)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn split_delimited(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (size, rest) = split_varint(bytes)?;
    rest.split_at_checked(usize::try_from(size).ok()?)
}

#[allow(clippy::inline_always)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn after_varint(mut bytes: &[u8]) -> Option<&[u8]> {
    for _ in 0..9 {
        let byte;
        (byte, bytes) = bytes.split_first()?;
        if *byte < 128 {
            return Some(bytes);
        }
    }
    bytes
        .split_first()
        .and_then(|(byte, rest)| (*byte < 2).then_some(rest))
}

/// Passes over fields that need only be well formed, as far as they go.
#[allow(clippy::inline_always)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn after_plain<'a>(near: &[Slot], mut rest: &'a [u8]) -> Option<&'a [u8]> {
    while let [tag @ ..128, value @ ..] = rest {
        rest = match near.get(usize::from(tag >> 3)) {
            Some(Slot::Bytes) if u32::from(tag & 7) == DELIMITED => split_delimited(value)?.1,
            Some(Slot::Varint) if u32::from(tag & 7) == VARINT => after_varint(value)?,
            _ => break,
        };
    }
    Some(rest)
}

impl Scan<'_> {
    /// Decides every use in a message that is not a group, from `rest` on. Gives nothing if it is
    /// malformed.
    fn skim(
        &mut self,
        outer: Option<&Frame<'_>>,
        message: &'static Message,
        bytes: &[u8],
        mut rest: &[u8],
    ) -> Option<()> {
        let depth = outer.map_or(0, |frame| frame.depth + 1);
        let frame = &Frame::new(message, bytes, outer, depth);
        let near = message.near;
        // A use that waits for its message's command, and the last field that could be that.
        let (mut waiting, mut last) = (None, None);
        while let [first, after @ ..] = rest {
            let (tag, value) = match first {
                ..128 => ((*first).into(), after),
                _ => split_varint(rest)?,
            };
            let slot = near.get(usize::try_from(tag >> 3).ok()?);
            rest = match (slot, tag & 7) {
                (Some(Slot::Varint), 0) => after_varint(value)?,
                (Some(Slot::Bytes), 2) => split_delimited(value)?.1,
                (Some(Slot::Number(field)), 0) => {
                    let (bits, after) = split_varint(value)?;
                    frame.note(field).ok()?;
                    match look_up(field.value_uses, &low_bits(bits)) {
                        Some(what) if waiting.is_none() && field.set.is_none() && bits != 0 => {
                            waiting = Some(*what);
                        }
                        _ => self.skim_number(frame, field, bits),
                    }
                    after
                }
                (Some(Slot::Delimited(field)), 2) => {
                    let (content, after) = split_delimited(value)?;
                    frame.note(field).ok()?;
                    last = Some(*field);
                    if self.matters(field.words) {
                        self.skim_string(frame, field, content);
                    }
                    if let Some(inner) = field.message {
                        self.skim_below(frame, inner, content)?;
                    }
                    after
                }
                (Some(Slot::Other(field)), _)
                    if field.message.is_none()
                        && field.label != Label::Repeated
                        && u64::from(field.wire) == tag & 7 =>
                {
                    self.skim_scalar(frame, field, value)?
                }
                _ => self.skim_other(frame, rest)?,
            };
        }
        match waiting {
            Some(what) if !self.is_allowed_with(what, message, last) => self.decide(frame, what),
            _ => {}
        }
        if self.matters(message.default_words) {
            self.read_defaults(frame);
        }
        Some(())
    }

    /// Whether the use has one list, which allows this arm. That spares reading the message again.
    #[allow(clippy::inline_always)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_allowed_with(&self, what: &Use, message: &Message, arm: Option<&Field>) -> bool {
        let ([entries], Some(arm)) = (what.entries, arm) else {
            return false;
        };
        let (None, [Limit::Commands(decision, needs)]) = (entries.always, entries.limits) else {
            return false;
        };
        core::ptr::eq(decision.message, message)
            && decision.field.is_none()
            && arm.single == Some(decision.single)
            && look_up(needs, &low_bits(arm.number.into()))
                .is_some_and(|words| words.iter().all(|word| has(self.announced, *word)))
    }

    #[inline(never)]
    fn skim_number(&mut self, frame: &Frame<'_>, field: &Field, bits: u64) {
        self.decide_number(frame, field, bits);
    }

    #[inline(never)]
    fn skim_string(&mut self, frame: &Frame<'_>, field: &Field, bytes: &[u8]) {
        self.read_content(frame, field, bytes);
    }

    /// Many messages have only plain fields, and then need no frame.
    #[allow(clippy::inline_always)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skim_below(
        &mut self,
        frame: &Frame<'_>,
        message: &'static Message,
        bytes: &[u8],
    ) -> Option<()> {
        match after_plain(message.near, bytes)? {
            [] if !self.matters(message.default_words) => Some(()),
            rest if frame.depth < SKIM_DEPTH => self.skim(Some(frame), message, bytes, rest),
            _ => self.walk_below(frame, message, bytes),
        }
    }

    #[inline(never)]
    fn walk_below(
        &mut self,
        frame: &Frame<'_>,
        message: &'static Message,
        bytes: &[u8],
    ) -> Option<()> {
        let depth = frame.depth + 1;
        self.walk(
            Some(frame),
            Inner {
                message,
                bytes,
                closer: 0,
                depth,
            },
        )
        .map(drop)
    }

    /// Reads a singular number or string that may be watched, and gives what follows it.
    #[allow(clippy::inline_always)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skim_scalar<'a>(
        &mut self,
        frame: &Frame<'_>,
        field: &Field,
        value: &'a [u8],
    ) -> Option<&'a [u8]> {
        let (mut element, mut rest) = (ZERO, value);
        frame.note(field).ok()?;
        match field.wire {
            DELIMITED => (element.bytes, rest) = split_delimited(value)?,
            wire => element.bits = read_number(&mut rest, wire).ok()?,
        }
        if self.matters(field.words) || field.values.is_some() {
            self.decide_scalar(frame, field, &element);
        }
        Some(rest)
    }

    #[inline(never)]
    fn decide_scalar(&mut self, frame: &Frame<'_>, field: &Field, element: &Element<'_>) {
        if field.wire == DELIMITED {
            self.read_content(frame, field, element.bytes);
        } else {
            self.decide_number(frame, field, element.bits);
        }
        let Some(watch) = field.watch.filter(|_| field.is_set_by(element)) else {
            return;
        };
        for (Probe(test, _), what) in watch.uses {
            if self.matters(what.words) && test.matches(field, element) {
                self.decide(frame, what);
            }
        }
        if watch.known_bits != u64::MAX {
            self.refused |= watch.content.bits(element.bits) & !watch.known_bits != 0;
        }
    }

    /// Reads any field, from its tag, and gives what follows it.
    #[inline(never)]
    fn skim_other<'a>(&mut self, frame: &Frame<'_>, mut value: &'a [u8]) -> Option<&'a [u8]> {
        let tag = read_tag(&mut value).ok()?;
        let slot = frame.message.slot(tag >> 3);
        let (Slot::Number(field) | Slot::Delimited(field) | Slot::Other(field)) = slot else {
            return self.read_plain(frame, slot, tag, value).ok();
        };
        let (mut rest, inner) = self.read_other(frame, field, tag, value).ok()?;
        match inner {
            Some(inner) if inner.closer == 0 => {
                self.skim_below(frame, inner.message, inner.bytes)?;
            }
            Some(inner) => rest = inner.after(self.walk(Some(frame), inner)?).unwrap_or(rest),
            None => {}
        }
        if self.matters(field.words) {
            let wire = tag & 7;
            if let Some(payload) = self.examine(frame, field, Occurrence { wire, value }) {
                self.walk(Some(frame), payload)?;
            }
        }
        Some(rest)
    }
}
