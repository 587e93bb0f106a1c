// What the skim looks for on behalf of one peer. It is worked out once, in `Peer::new`, from the
// messages that have uses. A use that cannot refuse the peer is left out.

/// Beyond this many, a search of an enum's uses is quicker than a range for each.
const MOST_VALUES: usize = 16;

#[derive(Clone)]
struct Plan {
    /// By `Use::index`, the marks that it raises. It has none if it cannot refuse the peer.
    marks: Vec<u64>,
    /// By `Field::rule`.
    rules: Vec<Rule>,
    /// By `Message::index`, the use in each lane after the first.
    lanes: Vec<Vec<&'static Use>>,
    /// By the same, whether a list or a condition reads it for a use in another message.
    contexts: Vec<bool>,
}

/// The walk needs no plan. Without one, it decides every use.
static NO_PLAN: Plan = Plan {
    marks: Vec::new(),
    rules: Vec::new(),
    lanes: Vec::new(),
    contexts: Vec::new(),
};

impl Plan {
    fn new(protocol: &Protocol, announced: &[bool]) -> Self {
        let mut plan = Self {
            marks: alloc::vec![REFUSED; protocol.use_count],
            rules: alloc::vec![Rule::default(); protocol.rule_count],
            lanes: Vec::with_capacity(protocol.ruled.len()),
            contexts: alloc::vec![false; protocol.ruled.len()],
        };
        for what in protocol.roots.iter().flat_map(|root| root.uses) {
            if what.risks(announced).next().is_none() {
                plan.keep(what, 0);
            }
        }
        for message in protocol.ruled {
            let mut planner = Planner {
                plan: &mut plan,
                announced,
                message,
                lanes: Vec::new(),
            };
            message.ruled().for_each(|field| planner.add_field(field));
            let lanes = planner.lanes;
            plan.lanes.push(lanes);
            message.ruled().for_each(|field| plan.add_short_cuts(field));
        }
        plan
    }

    #[inline]
    fn marks_of(&self, what: &Use) -> u64 {
        self.marks.get(what.index).copied().unwrap_or(REFUSED)
    }

    #[inline]
    fn is_context(&self, message: &Message) -> bool {
        self.contexts.get(message.index) == Some(&true)
    }

    fn keep(&mut self, what: &Use, marks: u64) {
        if let Some(kept) = self.marks.get_mut(what.index) {
            *kept = marks;
        }
    }

    fn change(&mut self, field: &Field, change: impl FnOnce(&mut Rule)) -> bool {
        self.rules.get_mut(field.rule).map(change).is_some()
    }

    fn leave_to_walk(&mut self, field: &Field) {
        self.change(field, |rule| rule.is_walked = true);
    }

    /// Each `raise` says whether the skim can tell when to raise these marks.
    fn raise_if_set(&mut self, field: &Field, marks: u64) -> bool {
        self.change(field, |rule| rule.set |= marks)
    }

    fn raise_if_in(&mut self, field: &Field, range: Range, marks: u64) -> bool {
        self.change(field, |rule| {
            let is_full = field.values.is_some() && rule.numbers.len() == MOST_VALUES;
            match rule.numbers.iter_mut().find(|(known, _)| *known == range) {
                Some((_, raised)) => *raised |= marks,
                None if is_full => rule.is_walked = true,
                None => rule.numbers.push((range, marks)),
            }
        })
    }

    fn raise_if(&mut self, field: &Field, test: &'static Test, wanted: bool, marks: u64) -> bool {
        let content = field.content();
        let range = match test {
            Test::Set if wanted => return self.raise_if_set(field, marks),
            Test::Count(_) => return false,
            _ if field.message.is_some() => {
                return self.change(field, |rule| rule.tests.push((test, wanted, marks)));
            }
            Test::Text(None, Some((glob, like))) => {
                return self.change(field, |rule| {
                    rule.globs.push((glob, *like == wanted, marks));
                });
            }
            Test::Number(bound) => Range::within(content, bound),
            Test::Bit(position) => Range::any_of((1 << position) & content.mask()),
            _ => return false,
        };
        self.raise_if_in(field, range.answering(wanted), marks)
    }

    fn raise_if_picked(&mut self, decision: &Decision, command: i32, marks: u64) -> bool {
        if let Some(field) = decision.field {
            return self.raise_if_in(field, Range::of_value(command), marks);
        }
        let arm = decision.message.slot(command.unsigned_abs()).field();
        arm.is_some_and(|arm| self.raise_if_set(arm, marks))
    }

    fn add_short_cuts(&mut self, field: &Field) {
        if field.wire == VARINT {
            self.change(field, |rule| rule.add_small(field));
            return;
        }
        let globs = self.rules.get(field.rule).map_or(&[][..], |it| &it.globs);
        let sieve = Sieve::of(|add| {
            for (glob, wanted, _) in globs {
                add(glob.first().filter(|_| *wanted).map_or(&[], |start| start));
            }
            field.each_pattern(&mut |text, what| {
                if self.marks_of(what) != 0 {
                    add(text);
                }
            });
        });
        self.change(field, |rule| {
            rule.sieve = sieve;
            rule.is_simple =
                !rule.is_walked && rule.tests.is_empty() && field.label != Label::Implicit;
        });
    }
}

impl Use {
    /// Whether something covers it under any command and any condition.
    fn is_open(&self) -> bool {
        let is_open = |entries: &Entries| entries.conditions.is_empty() && entries.always.is_some();
        self.entries.iter().any(is_open)
    }

    /// A refusal takes one of these, with true conditions: it needs a word that the peer lacks, or
    /// it may leave the use uncovered.
    fn risks<'a>(&self, announced: &'a [bool]) -> impl Iterator<Item = &'static Entries> + use<'a> {
        let (is_open, lacks) = (self.is_open(), |needs| !has_all(announced, needs));
        self.entries.iter().filter(move |entries| {
            entries.always.map_or(!is_open, lacks)
                || entries.limits.iter().any(|limit| match limit {
                    Limit::Roots(all) => all.iter().any(|(_, needs)| lacks(needs)),
                    Limit::Commands(_, all) => all.iter().any(|(_, needs)| lacks(needs)),
                })
        })
    }
}

impl Entries {
    fn messages_read(&self) -> impl Iterator<Item = &'static Message> + use<> {
        let tested = self.conditions.iter().filter_map(|(each, _)| match each {
            Condition::Root(_) => None,
            Condition::Field(message, ..) => Some(*message),
        });
        tested.chain(self.limits.iter().filter_map(|limit| match limit {
            Limit::Roots(_) => None,
            Limit::Commands(decision, _) => Some(decision.message),
        }))
    }
}

/// Plans one message.
struct Planner<'a> {
    plan: &'a mut Plan,
    announced: &'a [bool],
    message: &'static Message,
    lanes: Vec<&'static Use>,
}

impl Planner<'_> {
    fn add_field(&mut self, field: &'static Field) {
        if let Some(what) = field.set {
            let marks = self.add_use(field, what);
            self.plan.raise_if_set(field, marks);
        }
        for (value, what) in field.value_uses {
            if let marks @ 1.. = self.add_use(field, what) {
                self.plan.raise_if_in(field, Range::of_value(*value), marks);
            }
        }
        field.each_pattern(&mut |_, what| _ = self.add_use(field, what));
        let Some(watch) = field.watch else { return };
        for (Probe(test, _), what) in watch.uses {
            let marks = self.add_use(field, what);
            if marks != 0 && !self.plan.raise_if(field, test, true, marks) {
                self.plan.leave_to_walk(field);
            }
        }
        let has_bits = watch.known_bits != u64::MAX;
        if has_bits && field.message.is_none() {
            let unknown = Range::any_of(!watch.known_bits & watch.content.mask());
            self.plan.raise_if_in(field, unknown, REFUSED);
        } else if has_bits || watch.holds.is_some() {
            self.plan.leave_to_walk(field);
        }
    }

    /// Gives the marks that the use raises.
    fn add_use(&mut self, field: &Field, what: &'static Use) -> u64 {
        let mut marks = 0;
        for entries in what.risks(self.announced) {
            let lacks = (entries.always).is_some_and(|needs| !has_all(self.announced, needs));
            if lacks && entries.conditions.is_empty() {
                marks = REFUSED;
                break;
            }
            if self.lanes.len() + 1 == LANES {
                self.plan.leave_to_walk(field);
                marks = REFUSED;
                break;
            }
            self.lanes.push(what);
            let lane = self.lanes.len();
            let is_covered = what.is_open() || entries.always.is_some();
            let waits = self.add_conditions(entries, lane)
                | (!lacks && self.add_list(entries, is_covered, lane));
            marks |= if waits { ASKED } else { ASKED | ARMED } << lane;
        }
        if marks != 0 {
            for read in what.entries.iter().flat_map(Entries::messages_read) {
                if let Some(is_context) = self.plan.contexts.get_mut(read.index) {
                    *is_context |= !core::ptr::eq(read, self.message);
                }
            }
        }
        self.plan.keep(what, marks);
        marks
    }

    /// Says whether some condition arms the lane. If several do, any one of them is enough. Those
    /// on another message, or that the skim cannot test, are taken to be true.
    fn add_conditions(&mut self, entries: &Entries, lane: usize) -> bool {
        let mut waits = false;
        for (condition, wanted) in entries.conditions {
            let Condition::Field(message, field, Probe(test, _)) = condition else {
                continue;
            };
            if !core::ptr::eq(*message, self.message) {
                continue;
            }
            // Only an element that gives the other answer changes anything.
            let without = field.passes_when_absent(test);
            if without == *wanted {
                self.plan.raise_if(field, test, !without, EXCUSED << lane);
            } else if !waits {
                waits = self.plan.raise_if(field, test, !without, ARMED << lane);
            }
        }
        waits
    }

    /// A command whose words the peer has excuses the lane. Says whether the others arm it, as they
    /// do where no list is needed to cover the use.
    fn add_list(&mut self, entries: &Entries, is_covered: bool, lane: usize) -> bool {
        let [Limit::Commands(decision, commands)] = entries.limits else {
            return false;
        };
        if !core::ptr::eq(decision.message, self.message) {
            return false;
        }
        // An enum may pick its zero by being absent, which raises nothing.
        let mut waits = is_covered && decision.field.is_none();
        for (command, needs) in *commands {
            if has_all(self.announced, needs) {
                self.plan
                    .raise_if_picked(decision, *command, EXCUSED << lane);
            } else if waits {
                waits = self.plan.raise_if_picked(decision, *command, ARMED << lane);
            }
        }
        waits
    }
}
