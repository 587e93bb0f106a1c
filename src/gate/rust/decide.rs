// The two rules, applied to each use that the walk meets.

/// One pass over a message.
struct Scan<'a> {
    root: &'static RootNode,
    announced: &'a [bool],
    plan: &'a Plan,
    refused: bool,
    /// The first fault, and the innermost message that holds it.
    fault: Option<(Fault, &'static str)>,
    purpose: Purpose<'a>,
}

enum Purpose<'a> {
    Verdict,
    /// The second pass, which explains a refusal.
    Report(&'a mut Report),
    /// Gathers the positions of the words that a message announces.
    Words(&'a mut BTreeSet<usize>),
}

#[inline]
fn has(announced: &[bool], word: usize) -> bool {
    announced.get(word) == Some(&true)
}

#[inline]
fn has_all(announced: &[bool], needs: Needs) -> bool {
    needs.iter().all(|word| has(announced, *word))
}

impl Scan<'_> {
    /// Whether the use could refuse the peer. If not, it need not be looked for.
    #[inline]
    fn matters(&self, what: &Use) -> bool {
        self.plan.marks_of(what) != 0
    }

    #[inline]
    fn decide(&mut self, frame: &Frame<'_>, what: &Use) {
        if self.matters(what) {
            self.apply_entries(frame, what);
        }
    }

    #[inline(never)]
    fn apply_entries(&mut self, frame: &Frame<'_>, what: &Use) {
        let (mut is_named, mut is_covered) = (false, false);
        for entries in what.entries {
            if !entries.conditions.is_empty() && !self.counts(frame, entries) {
                continue;
            }
            is_named = true;
            if let Some(needs) = entries.always {
                is_covered = true;
                self.need(frame, what, needs, None);
            }
            for limit in entries.limits {
                let found = match limit {
                    Limit::Roots(needs) => look_up(needs, &self.root.name),
                    Limit::Commands(decision, needs) => {
                        let command = frame.command(decision);
                        command.and_then(|command| look_up(needs, &command))
                    }
                };
                if let Some(needs) = found {
                    is_covered = true;
                    self.need(frame, what, needs, Some(limit));
                }
            }
        }
        if is_named && !is_covered {
            self.uncover(frame, what);
        }
    }

    /// Entries with a false condition are as if they were not there.
    #[inline(never)]
    fn counts(&self, frame: &Frame<'_>, entries: &Entries) -> bool {
        let is_true = |condition: &Condition| match condition {
            Condition::Root(item) => self.root.items.contains(item),
            Condition::Field(message, field, probe) => {
                let nearest = frame.nearest(message);
                nearest.is_some_and(|frame| frame.passes(field, probe))
            }
        };
        let mut conditions = entries.conditions.iter();
        conditions.all(|(condition, wanted)| is_true(condition) == *wanted)
    }

    #[inline]
    fn need(&mut self, frame: &Frame<'_>, what: &Use, needs: Needs, limit: Option<&Limit>) {
        if !has_all(self.announced, needs) {
            self.lack(frame, what, needs, limit);
        }
    }

    /// How a sentence names the command that this list is read for, if it does.
    fn command_name(&self, frame: &Frame<'_>, limit: &Limit) -> Option<&'static str> {
        match limit {
            Limit::Roots(_) => Some(self.root.command).filter(|name| !name.is_empty()),
            Limit::Commands(decision, _) => {
                look_up(decision.commands, &frame.command(decision)?).copied()
            }
        }
    }

    #[cold]
    fn lack(&mut self, frame: &Frame<'_>, what: &Use, needs: Needs, limit: Option<&Limit>) {
        self.refused = true;
        let command = limit.and_then(|limit| self.command_name(frame, limit));
        match (&mut self.purpose, command) {
            (Purpose::Verdict, _) => {}
            (Purpose::Words(words), _) => words.extend(needs),
            (Purpose::Report(report), None) => report.lack(needs, what.short.into(), what.name),
            (Purpose::Report(report), Some(command)) => {
                report.lack(needs, format!("{} with {command}", what.short), what.name);
            }
        }
    }

    #[cold]
    fn uncover(&mut self, frame: &Frame<'_>, what: &Use) {
        self.refused = true;
        let counting = what.entries.iter().filter(|each| self.counts(frame, each));
        let mut limits = counting.flat_map(|entries| entries.limits);
        let command = limits.find_map(|limit| self.command_name(frame, limit));
        if let Purpose::Report(report) = &mut self.purpose {
            let text = match command {
                Some(command) => format!("{} with {command}", what.short),
                None => format!("{} outside the commands it lists", what.short),
            };
            report.uncovered.add(text, what.name.into());
        }
    }

    #[cold]
    fn unknown(&mut self, name: fmt::Arguments<'_>) {
        self.refused = true;
        if let Purpose::Report(report) = &mut self.purpose {
            let text = format!("the unknown {name}");
            report.uncovered.add(text, format!("{name}"));
        }
    }

    fn decide_string(&mut self, frame: &Frame<'_>, patterns: &Trie, text: &[u8]) {
        patterns.each_match(text, |what| self.decide(frame, what));
    }

    #[inline]
    fn decide_set(&mut self, frame: &Frame<'_>, field: &Field) {
        if let Some(what) = field.set {
            self.decide(frame, what);
        }
    }

    #[inline]
    fn decide_number(&mut self, frame: &Frame<'_>, field: &Field, bits: u64) {
        if bits == 0 && field.label == Label::Implicit {
            return;
        }
        self.decide_set(frame, field);
        let value = low_bits(bits);
        if let Some(what) = look_up(field.value_uses, &value) {
            self.decide(frame, what);
        } else if !field.knows(value) {
            self.unknown_value(field, value);
        }
    }

    #[cold]
    fn unknown_value(&mut self, field: &Field, value: i32) {
        self.unknown(format_args!("{} = {value}", field.name));
    }

    /// Decides what is watched in one occurrence, and gives the payload of a listed `Any`.
    #[inline(never)]
    fn examine<'a>(
        &mut self,
        frame: &Frame<'_>,
        field: &Field,
        occurrence: Occurrence<'a>,
    ) -> Option<Inner<'a>> {
        let (watch, first) = (field.watch?, occurrence.elements(field).next()?);
        let elements = || occurrence.elements(field);
        for (probe, what) in watch.uses {
            let is_used = match &probe.0 {
                _ if !self.matters(what) => false,
                Test::Count(_) => frame.passes(field, probe),
                test => elements().any(|element| test.matches(field, &element)),
            };
            if is_used {
                self.decide(frame, what);
            }
        }
        if watch.known_bits != u64::MAX {
            let set = elements().fold(0, |all, each| all | watch.content.bits(each.bits));
            let mut unknown = set & !watch.known_bits;
            while unknown != 0 {
                let bit = 1_u64 << unknown.trailing_zeros();
                self.unknown(format_args!("{} & {bit:#x}", field.name));
                unknown ^= bit;
            }
        }
        let (holds, name) = (watch.holds?, held_type(first.bytes));
        let Some(message) = look_up(holds, &name) else {
            self.unknown(format_args!("{} is {}", field.name, TypeName(name)));
            return None;
        };
        // The `Any` is a level, and so is a map's entry.
        let depth = frame.depth + 2 + u32::from(field.label == Label::Map);
        if depth > MAX_DEPTH {
            self.fault = Some((Fault::TooDeep, "google.protobuf.Any"));
        }
        Some(Inner {
            message,
            bytes: part(first.bytes, 2).bytes,
            closer: 0,
            depth,
        })
    }
}
