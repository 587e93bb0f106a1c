// The types of `tables`.

struct Protocol {
    /// Each word of either direction and its `since`, sorted.
    words: &'static [(&'static str, &'static str)],
    broken: &'static [CaveatNode],
    conditional: &'static [CaveatNode],
    /// Sorted by name.
    roots: &'static [RootNode],
    /// The messages that can hold an announcement. Their uses "need" the words that they announce.
    announcing: &'static [RootNode],
    /// The messages that have a field with a rule, by `Message::index`.
    ruled: &'static [&'static Message],
    rule_count: usize,
    use_count: usize,
}

/// The index of what has no place in a peer's plan.
const NO_INDEX: usize = usize::MAX;

impl Protocol {
    fn position_of(&self, word: &str) -> Option<usize> {
        let found = self.words.binary_search_by(|(name, _)| (*name).cmp(word));
        found.ok()
    }

    #[inline]
    fn root_named(&self, name: &str) -> Option<&'static RootNode> {
        let (roots, name) = (self.roots, without_dot(name));
        if roots.len() <= 8 {
            return roots.iter().find(|root| root.name == name);
        }
        roots.get(roots.binary_search_by(|root| root.name.cmp(name)).ok()?)
    }
}

/// Descriptors give full names a leading dot.
#[inline]
fn without_dot(name: &str) -> &str {
    name.strip_prefix('.').unwrap_or(name)
}

struct RootNode {
    name: &'static str,
    message: &'static Message,
    uses: &'static [&'static Use],
    /// Who receives it.
    side: &'static Side,
    /// The names by which a `with` list or a condition takes it in: its type, or its service and
    /// its method.
    items: &'static [&'static str],
    /// How a sentence names it after "with". Empty unless it is a method.
    command: &'static str,
}

struct Message {
    name: &'static str,
    index: usize,
    /// Whether it may hold fields that are not listed.
    is_open: bool,
    /// By field number, and then the few whose numbers are far apart, sorted.
    near: &'static [Slot],
    far: &'static [(u32, Slot)],
    /// The fields of a map's entry that matter even when absent.
    defaults: &'static [&'static Field],
    /// Their flags.
    default_flags: u64,
}

impl Message {
    fn ruled(&self) -> impl Iterator<Item = &'static Field> + use<> {
        let slots = self.near.iter().chain(self.far.iter().map(|far| &far.1));
        let fields = slots.filter_map(Slot::field);
        fields.filter(|field| field.rule != NO_INDEX)
    }

    #[inline]
    fn single_at(&self, number: u32) -> Option<usize> {
        self.slot(number).field()?.single
    }

    #[inline]
    fn slot(&self, number: u32) -> &Slot {
        match self.near.get(number as usize) {
            Some(slot) => slot,
            None => look_up(self.far, &number).unwrap_or(&Slot::Unknown),
        }
    }
}

/// What stands at a field's number. Most fields need only be well formed.
#[allow(dead_code)]
enum Slot {
    Unknown,
    Varint,
    Bytes,
    /// A field of this wire type, or a list of numbers of it.
    Plain(u32),
    Packed(u32),
    /// A varint, a string or a message, which the skim can read by a rule.
    Number(&'static Field),
    Text(&'static Field),
    Nested(&'static Field),
    Other(&'static Field),
}

impl Slot {
    #[inline]
    fn field(&self) -> Option<&'static Field> {
        match self {
            Self::Number(it) | Self::Text(it) | Self::Nested(it) | Self::Other(it) => Some(it),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code)]
enum Label {
    /// Its zero is not a use.
    Implicit,
    Optional,
    Repeated,
    Map,
}

struct Field {
    /// With its message's full name.
    name: &'static str,
    number: u32,
    label: Label,
    /// Its wire type when it is not packed.
    wire: u32,
    /// Fields that share one of a frame's flags may come only once between them.
    single: Option<usize>,
    /// That flag as a bit, if it is one of the first 64.
    once: u64,
    /// It has a rule if it has a use, or if a `with` list or a condition reads it.
    rule: usize,
    /// The use of setting it to anything.
    set: Option<&'static Use>,
    message: Option<&'static Message>,
    /// Whether it is a list or a map of messages that hold no others.
    is_flat_list: bool,
    /// The numbers that its enum has, and the uses of some of them. Both are sorted.
    values: Option<&'static [i32]>,
    value_uses: &'static [(i32, &'static Use)],
    patterns: Option<&'static Trie>,
    watch: Option<&'static Watch>,
}

impl Field {
    #[inline]
    fn tag(&self) -> usize {
        ((self.number << 3) | self.wire) as usize
    }

    /// Whether `examine` has anything to do. A field that is only read ahead needs nothing.
    #[inline]
    fn is_examined(&self) -> bool {
        self.watch.is_some_and(|watch| {
            !watch.uses.is_empty() || watch.known_bits != u64::MAX || watch.holds.is_some()
        })
    }

    /// Whether its enum has this number, or it is no enum.
    #[inline]
    fn knows(&self, value: i32) -> bool {
        self.values.is_none_or(|values| {
            // Most enums count from 0 without a gap.
            values.get(u32::from_le_bytes(value.to_le_bytes()) as usize) == Some(&value)
                || is_among(values, value)
        })
    }

    fn each_pattern(&self, visit: &mut dyn FnMut(&[u8], &'static Use)) {
        let (mut text, mut waiting) = (Vec::new(), Vec::new());
        waiting.extend(self.patterns.map(|top| (0, None, top)));
        while let Some((length, byte, node)) = waiting.pop() {
            text.truncate(length);
            text.extend(byte.iter().chain(node.text));
            for what in [node.prefix, node.exact].into_iter().flatten() {
                visit(&text, what);
            }
            let below = node.next.iter();
            waiting.extend(below.map(|(byte, next)| (text.len(), Some(*byte), next)));
        }
    }
}

#[cold]
#[inline(never)]
fn is_among(sorted: &[i32], value: i32) -> bool {
    sorted.binary_search(&value).is_ok()
}

/// What is read from each occurrence of a field, once that is known to be well formed.
struct Watch {
    content: Content,
    uses: &'static [(Probe, &'static Use)],
    known_bits: u64,
    /// The types that a listed `Any` may hold, sorted.
    holds: Option<&'static [(&'static [u8], &'static Message)]>,
}

/// What the elements of a field are or, in a map, its values.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code)]
enum Content {
    /// An integer, with its width in bits.
    Unsigned(u32),
    Signed(u32),
    Zigzag(u32),
    Mask,
    Any,
    Other,
}

/// The patterns on one string. Each node has the bytes that follow those of the node above it.
struct Trie {
    text: &'static [u8],
    prefix: Option<&'static Use>,
    exact: Option<&'static Use>,
    /// By their first bytes, sorted.
    next: &'static [(u8, Trie)],
}

impl Trie {
    /// Visits the use of each pattern that a string matches, from the shortest.
    #[inline]
    fn each_match(&self, mut text: &[u8], mut visit: impl FnMut(&'static Use)) {
        let mut node = self;
        while let Some(rest) = after_prefix(text, node.text) {
            if let Some(what) = node.prefix {
                visit(what);
            }
            let Some((byte, after)) = rest.split_first() else {
                return node.exact.map_or((), visit);
            };
            match look_up(node.next, byte) {
                Some(next) => (node, text) = (next, after),
                None => return,
            }
        }
    }
}

/// Words that are needed together, by their positions.
type Needs = &'static [usize];

struct Use {
    name: &'static str,
    /// As a sentence gives it.
    short: &'static str,
    index: usize,
    /// The entries that have no conditions, as one, and then each of the others.
    entries: &'static [Entries],
}

struct Entries {
    /// Each with the answer that it must have.
    conditions: &'static [(Condition, bool)],
    /// What those with no `with` need.
    always: Option<Needs>,
    limits: &'static [Limit],
}

/// What `with` lists need, by the command. Each is sorted.
#[allow(dead_code)]
enum Limit {
    Roots(&'static [(&'static str, Needs)]),
    Commands(&'static Decision, &'static [(i32, Needs)]),
}

/// What a `with` list draws from: a oneof, or an enum field.
struct Decision {
    message: &'static Message,
    /// Where a frame keeps its answer.
    answer: usize,
    /// The flag that its arms share.
    single: usize,
    /// The enum field. A oneof has none.
    field: Option<&'static Field>,
    /// The numbers of the arms or values, sorted, with how a sentence names each.
    commands: &'static [(i32, &'static str)],
}

#[allow(dead_code)]
enum Condition {
    Root(&'static str),
    Field(&'static Message, &'static Field, Probe),
}

/// A test of a field, and the first of two flags in which a frame may keep the result.
struct Probe(Test, usize);

/// The texts between the stars.
type Glob = &'static [&'static [u8]];

#[allow(dead_code)]
enum Test {
    Set,
    /// What the key matches, and what the value does or does not.
    Text(Option<Glob>, Option<(Glob, bool)>),
    Number(Bound),
    Count(Bound),
    Bit(u32),
    Held(&'static [u8]),
}

/// The numbers from one to another or, with `false`, all the rest.
struct Bound(i128, i128, bool);

#[allow(clippy::inline_always)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn look_up<'a, K: Ord, V>(sorted: &'a [(K, V)], key: &K) -> Option<&'a V> {
    if sorted.len() > 8 {
        return search(sorted, key);
    }
    let pair = sorted.iter().find(|(known, _)| known == key);
    pair.map(|(_, value)| value)
}

#[inline(never)]
fn search<'a, K: Ord, V>(sorted: &'a [(K, V)], key: &K) -> Option<&'a V> {
    let at = sorted.binary_search_by(|(known, _)| known.cmp(key)).ok()?;
    sorted.get(at).map(|(_, value)| value)
}
