// The walk over a message's fields. Only `walk` recurses, `MAX_DEPTH` levels at most. The work is
// in other functions, so that a level takes little stack even where nothing is optimised.

/// A message that the walk is to enter.
#[derive(Clone, Copy)]
struct Inner<'a> {
    message: &'static Message,
    bytes: &'a [u8],
    /// The tag that ends it, if it is a group. Any other message has 0, and ends with its bytes.
    closer: u32,
    depth: u32,
}

impl<'a> Inner<'a> {
    /// What follows a group, given how many bytes the walk left.
    fn after(&self, left: usize) -> Option<&'a [u8]> {
        let start = self.bytes.len().checked_sub(left)?;
        self.bytes.get(start..).filter(|_| self.closer != 0)
    }
}

/// How far the walk is through one message.
struct Progress<'a> {
    rest: &'a [u8],
    /// A watched field that is examined once the walk is back from its message.
    waiting: Option<(&'static Field, Occurrence<'a>)>,
}

type Next<'a> = Result<Option<Inner<'a>>, Fault>;

impl Scan<'_> {
    /// Decides every use in one message, and gives how many of its bytes are left after its end.
    /// Where it gives nothing, `fault` has the reason.
    fn walk(&mut self, outer: Option<&Frame<'_>>, own: Inner<'_>) -> Option<usize> {
        let frame = Frame::new(own.message, own.bytes, outer, own.depth);
        let mut progress = Progress {
            rest: own.bytes,
            waiting: None,
        };
        let fault = loop {
            match self.advance(&frame, &mut progress, own.closer) {
                Ok(None) => return Some(progress.rest.len()),
                Ok(Some(inner)) if inner.depth <= MAX_DEPTH => {
                    let left = self.walk(Some(&frame), inner)?;
                    progress.rest = inner.after(left).unwrap_or(progress.rest);
                }
                Ok(Some(_)) => break Fault::TooDeep,
                Err(fault) => break fault,
            }
        };
        self.fault.get_or_insert((fault, own.message.name));
        None
    }

    /// Reads fields up to the next message, or to the end.
    #[inline]
    fn advance<'a>(
        &mut self,
        frame: &Frame<'_>,
        progress: &mut Progress<'a>,
        closer: u32,
    ) -> Next<'a> {
        let waiting = progress.waiting.take();
        let payload = waiting.and_then(|(field, value)| self.examine(frame, field, value));
        if payload.is_some() {
            return Ok(payload);
        }
        let (message, rest) = (frame.message, &mut progress.rest);
        while !rest.is_empty() {
            let tag = read_tag(rest)?;
            match (message.slot(tag >> 3), tag & 7) {
                (Slot::Varint, VARINT) => drop(read_varint(rest)?),
                (Slot::Bytes, DELIMITED) => drop(read_delimited(rest)?),
                (Slot::Number(field), VARINT) if !field.is_examined() => {
                    frame.note(field)?;
                    self.decide_number(frame, field, read_varint(rest)?);
                }
                (Slot::Text(field) | Slot::Nested(field), DELIMITED) if !field.is_examined() => {
                    frame.note(field)?;
                    let content = read_delimited(rest)?;
                    if let inner @ Some(_) = self.read_content(frame, field, content) {
                        return Ok(inner);
                    }
                }
                _ if tag == closer => return Ok(None),
                (slot, wire) => {
                    let Some(field) = slot.field() else {
                        *rest = self.read_plain(frame, slot, tag, rest)?;
                        continue;
                    };
                    let occurrence = Occurrence { wire, value: rest };
                    let inner;
                    (*rest, inner) = self.read_other(frame, field, tag, rest)?;
                    if inner.is_some() {
                        progress.waiting = Some((field, occurrence));
                        return Ok(inner);
                    }
                    if let payload @ Some(_) = self.examine(frame, field, occurrence) {
                        return Ok(payload);
                    }
                }
            }
        }
        if !message.defaults.is_empty() {
            self.read_defaults(frame);
        }
        match closer {
            0 => Ok(None),
            _ => Err(Fault::Truncated),
        }
    }

    /// Reads a length-delimited value.
    #[inline]
    fn read_content<'a>(
        &mut self,
        frame: &Frame<'_>,
        field: &Field,
        bytes: &'a [u8],
    ) -> Option<Inner<'a>> {
        if bytes.is_empty() && field.label == Label::Implicit {
            return None;
        }
        self.decide_set(frame, field);
        if let Some(patterns) = field.patterns {
            self.decide_string(frame, patterns, bytes);
        }
        Some(Inner {
            message: field.message?,
            bytes,
            closer: 0,
            depth: frame.depth + 1,
        })
    }

    /// A map's key and value count as zero where they are absent.
    #[inline(never)]
    fn read_defaults(&mut self, frame: &Frame<'_>) {
        for field in frame.message.defaults {
            match (frame.note(field), field.patterns) {
                (Err(_), _) => {}
                (Ok(()), Some(patterns)) => self.decide_string(frame, patterns, &[]),
                (Ok(()), None) => self.decide_number(frame, field, 0),
            }
        }
    }

    /// Reads a field that `advance` has no short cut for. Gives what follows it, and its message.
    #[inline(never)]
    fn read_other<'a>(
        &mut self,
        frame: &Frame<'_>,
        field: &Field,
        tag: u32,
        mut rest: &'a [u8],
    ) -> Result<(&'a [u8], Option<Inner<'a>>), Fault> {
        frame.note(field)?;
        let mut inner = None;
        match (field.wire, tag & 7) {
            (ANY_WIRE, _) => {
                self.decide_set(frame, field);
                skip(&mut rest, tag, frame.depth)?;
            }
            (DELIMITED, DELIMITED) => {
                inner = self.read_content(frame, field, read_delimited(&mut rest)?);
            }
            (GROUP, GROUP) => {
                self.decide_set(frame, field);
                inner = field.message.map(|message| Inner {
                    message,
                    bytes: rest,
                    closer: tag + 1,
                    depth: frame.depth + 1,
                });
            }
            (own, wire) if own == wire => {
                self.decide_number(frame, field, read_number(&mut rest, wire)?);
            }
            (own @ (VARINT | FIXED32 | FIXED64), DELIMITED) if field.label == Label::Repeated => {
                let mut run = read_delimited(&mut rest)?;
                while !run.is_empty() {
                    self.decide_number(frame, field, read_number(&mut run, own)?);
                }
            }
            _ => return Err(Fault::WrongWire),
        }
        Ok((rest, inner))
    }

    /// Reads a field that has no uses, or is unknown, and gives what follows it.
    #[inline(never)]
    fn read_plain<'a>(
        &mut self,
        frame: &Frame<'_>,
        slot: &Slot,
        tag: u32,
        mut rest: &'a [u8],
    ) -> Result<&'a [u8], Fault> {
        match (slot, tag & 7) {
            (Slot::Unknown, _) if !frame.message.is_open => {
                self.unknown(format_args!("{}.#{}", frame.message.name, tag >> 3));
            }
            (Slot::Unknown | Slot::Plain(ANY_WIRE), _) => {}
            (Slot::Plain(own) | Slot::Packed(own), wire) if *own == wire => {}
            (Slot::Packed(own), DELIMITED) => {
                let mut run = read_delimited(&mut rest)?;
                while !run.is_empty() {
                    read_number(&mut run, *own)?;
                }
                return Ok(rest);
            }
            _ => return Err(Fault::WrongWire),
        }
        skip(&mut rest, tag, frame.depth)?;
        Ok(rest)
    }
}
