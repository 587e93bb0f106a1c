/// Protobuf's wire types.
const VARINT: u64 = 0;
const FIXED64: u64 = 1;
const LENGTH: u64 = 2;
const GROUP: u64 = 3;
const GROUP_END: u64 = 4;
const FIXED32: u64 = 5;
/// For a type that may be a message or an enum.
const EITHER: u64 = 8;

const CUT_SHORT: &str = "it ends in the middle of a field";
const TWICE: &str = "it sets a oneof, or a field that must be single, twice";
const TOO_DEEP: &str = "it is nested more than 100 levels deep";

type Read = fn(&mut Reader<'_>);

/// The keys that a map has had so far.
type Keys<'a> = BTreeSet<(u64, &'a [u8])>;

/// At the first fault in the bytes, it records that and reads no further.
#[derive(Default)]
struct Reader<'a> {
    root_name: &'a str,
    /// For each of `WORDS`, whether the peer has it. It lacks those past the end.
    has: &'a [bool],
    findings: BTreeSet<Finding>,
    // #if announced
    /// The words of earlier reports that this one has not spoken of, by their place in `WORDS`.
    kept: BTreeSet<usize>,
    // #end
    unknowns: usize,
    /// Where the bytes are malformed, and how.
    fault: Option<(String, &'static str)>,
    is_reverse: bool,
    around: Around,
    /// The message that is being read: its name, what is left of it, and its level.
    type_name: &'static str,
    rest: &'a [u8],
    depth: u32,
    /// The last tag.
    field: u64,
    wire: u64,
    /// What `read` found, and the level of the message that has it.
    value: Value<'a>,
    value_depth: u32,
    /// The key of a map's entry, and the name of the type that an `Any` holds.
    key: Value<'a>,
    held: &'a [u8],
    /// How many bytes of the message come after a list of numbers.
    after_list: usize,
    /// The rest of a `FieldMask`, and the level of the message that has it.
    mask: (&'a [u8], u32),
}

impl<'a> Reader<'a> {
    #[inline]
    fn new(root_name: &'a str, rest: &'a [u8], has: &'a [bool]) -> Self {
        Self { root_name, has, rest, ..Self::default() }
    }

    /// A descriptor gives full names a leading dot.
    fn root(&self) -> &'a str {
        self.root_name.strip_prefix('.').unwrap_or(self.root_name)
    }

    /// The message is an agent's, and the peer is the platform.
    fn reverse(&mut self) {
        self.is_reverse = true;
    }

    /// The first of these commands that the message has.
    fn first_of(commands: &[&'static str]) -> &'static str {
        let found = commands.iter().find(|each| !each.is_empty());
        found.copied().unwrap_or_default()
    }

    /// This use needs a word. `command` is the one that it goes with, if any.
    #[inline]
    fn need(&mut self, word: Known, used: &str, command: &str) {
        if self.has.get(word as usize) != Some(&true) {
            let word = WORDS.get(word as usize).map(|each| each.name);
            self.record_use(word, used, command);
        }
    }

    /// This message says afresh whether the peer has the word.
    fn forget(&mut self, word: Known) {
        self.kept.remove(&(word as usize));
    }

    /// The registry names this use, but only for other commands.
    fn uncovered(&mut self, used: &str, command: &str) {
        self.record_use(None, used, command);
    }

    #[cold]
    fn record_use(&mut self, word: Option<&'static str>, used: &str, command: &str) {
        let (count, member) =
            used.strip_prefix("count(").map_or(("", used), |rest| ("count(", rest));
        let dot = if self.type_name.is_empty() { "" } else { "." };
        let text = match (word, command) {
            (Some(_), "") => used.into(),
            (None, "") => [used, " outside the commands it lists"].concat(),
            _ => [used, " with ", command].concat(),
        };
        self.record(word, [count, self.type_name, dot, member].concat(), text);
    }

    fn record(&mut self, word: Option<&'static str>, name: String, text: String) {
        if self.fault.is_none() {
            self.findings.insert(Finding { word, name, text });
        }
    }

    /// The protos do not declare this. A message may hold millions of such.
    #[cold]
    fn unknown(&mut self, member: fmt::Arguments<'_>) {
        if self.unknowns < 1000 {
            self.unknowns += 1;
            let name = format!("{}.{member}", self.type_name);
            self.record(None, name.clone(), format!("the unknown {name}"));
        }
    }

    fn unknown_root(&mut self) {
        let root = self.root_name;
        let text =
            format!("the root {root}, which is no sent message's full name and no gRPC path");
        self.record(None, root.into(), text);
    }

    #[cold]
    fn unknown_field(&mut self) {
        let number = self.field;
        self.unknown(format_args!("#{number}"));
        self.skip_any();
    }

    #[cold]
    fn unknown_value(&mut self, field: &str) {
        let number = self.value.int32();
        self.unknown(format_args!("{field} = {number}"));
    }

    /// For a type that the list of an `Any` lacks. Its name may hold anything.
    fn unknown_type(&mut self, field: &str) {
        let visible = |&byte: &u8| match byte {
            b'!'..=b'~' => char::from(byte),
            _ => char::REPLACEMENT_CHARACTER,
        };
        let name: String = self.held.iter().take(200).map(visible).collect();
        let name = if name.is_empty() { "(no type)" } else { &name };
        self.unknown(format_args!("{field} is {name}"));
    }

    /// Finds each bit of the value that is not in `mask`.
    fn known_bits(&mut self, field: &str, mask: u64, is_wide: bool) {
        let mut unknown = self.value.bits(is_wide) & !mask;
        while unknown != 0 {
            let bit = 1 << unknown.trailing_zeros();
            self.unknown(format_args!("{field} & {bit:#x}"));
            unknown ^= bit;
        }
    }

    #[cold]
    fn fail(&mut self, why: &'static str) {
        self.fault.get_or_insert_with(|| (self.type_name.into(), why));
        self.findings.clear();
        self.rest = &[];
    }

    /// Agents of different ages would each keep another arm of a `oneof`.
    #[inline]
    fn arm(&mut self, arm: &mut &'static str, name: &'static str) {
        if !core::mem::replace(arm, name).is_empty() {
            self.fail(TWICE);
        }
    }

    /// Agents merge two copies of a field, each in its own way.
    #[inline]
    fn once(&mut self, is_seen: &mut bool) {
        if core::mem::replace(is_seen, true) {
            self.fail(TWICE);
        }
    }

    /// Adds a map's key, which is of `width` bits or else a string, to these.
    fn distinct(&mut self, keys: &mut Keys<'a>, width: u32) {
        let number = match width {
            1 => self.key.is_set().into(),
            _ => self.key.bits(width == 64),
        };
        if !keys.insert((number, self.key.bytes)) {
            self.fail("it repeats a key of a map");
        }
    }

    /// Moves to this message's next field, if it has one.
    #[inline]
    fn next(&mut self) -> bool {
        if self.rest.is_empty() {
            return false;
        }
        let tag = self.varint();
        (self.field, self.wire) = (tag >> 3, tag & 7);
        let is_in_range = (1..1 << 29).contains(&self.field);
        if !is_in_range {
            self.fail("a field number is out of range");
        }
        is_in_range
    }

    /// Reads a field that holds a message, with that type's function.
    #[inline]
    fn message(&mut self, read: Read) {
        self.read(LENGTH);
        self.enter(read);
    }

    /// Reads the value as a message.
    #[inline]
    fn enter(&mut self, read: Read) {
        let (type_name, rest, depth) = (self.type_name, self.rest, self.depth);
        if self.open(self.value.bytes, self.value_depth) {
            read(self);
        }
        self.type_name = type_name;
        self.close(rest, depth);
    }

    /// Narrows to a value, in a message at `depth`. The root is at level 0.
    #[inline]
    fn open(&mut self, bytes: &'a [u8], depth: u32) -> bool {
        if depth >= 100 {
            self.fail(TOO_DEEP);
        }
        self.close(bytes, depth + 1);
        self.fault.is_none()
    }

    /// Goes on with these bytes, unless there was a fault.
    #[inline]
    fn close(&mut self, rest: &'a [u8], depth: u32) {
        if self.fault.is_none() {
            (self.rest, self.depth) = (rest, depth);
        }
    }

    /// Takes a first look at this message, and goes back to its start.
    #[inline]
    fn peek(&mut self, read: Read) {
        let rest = self.rest;
        read(self);
        self.close(rest, self.depth);
    }

    /// A group has no length, so this finds its end to make it the value.
    fn group(&mut self, name: &'static str) {
        self.expect_wire(GROUP);
        let outer = core::mem::replace(&mut self.type_name, name);
        self.value.bytes = self.skip_group();
        self.value_depth = self.depth;
        self.type_name = outer;
    }

    /// Reads a map's entry into `key` and `value`. An absent one is its zero.
    #[inline]
    fn entry(&mut self, field: &str, key_wire: u64, wire: u64) {
        self.read(LENGTH);
        if self.fault.is_none() {
            self.key = self.pair(key_wire, wire, field);
            if let Some((place, _)) = &mut self.fault {
                *place = [self.type_name, field].join(".");
            }
        }
    }

    /// Reads the value as an `Any`, whose payload then is the value.
    fn any(&mut self) {
        if self.fault.is_none() {
            let url = self.pair(LENGTH, LENGTH, "").bytes;
            self.held = url.rsplit(|&byte| byte == b'/').next().unwrap_or(url);
            if let Some((place, _)) = &mut self.fault {
                *place = "google.protobuf.Any".into();
            }
        }
    }

    /// Gives the value's field 1, and makes its field 2 the value. Any other is unknown in a `map`.
    #[inline]
    fn pair(&mut self, first_wire: u64, wire: u64, map: &str) -> Value<'a> {
        let (rest, depth) = (self.rest, self.depth);
        self.open(self.value.bytes, self.value_depth);
        let (mut first, mut second) = (Value::default(), Value::default());
        let (mut has_first, mut has_second) = (false, false);
        while self.next() {
            let number = self.field;
            match number {
                1 => self.once(&mut has_first),
                2 => self.once(&mut has_second),
                _ if map.is_empty() => {}
                _ => self.unknown(format_args!("{map}.#{number}")),
            }
            match number {
                1 => first = self.value_of(first_wire),
                2 if wire != EITHER => second = self.value_of(wire),
                _ => self.skip_any(),
            }
        }
        (self.value, self.value_depth) = (second, self.depth);
        self.close(rest, depth);
        first
    }

    /// Whether the `Any` holds this type: the name after its URL's last slash.
    fn holds(&self, name: &[u8]) -> bool {
        self.held == name
    }

    /// Starts on the value as a `FieldMask`.
    fn paths(&mut self) {
        self.mask = (self.value.bytes, self.value_depth);
    }

    /// Makes the mask's next path the value, if it has one.
    fn path(&mut self) -> bool {
        let (type_name, rest, depth) = (self.type_name, self.rest, self.depth);
        self.open(self.mask.0, self.mask.1);
        self.type_name = "google.protobuf.FieldMask";
        let mut is_found = false;
        while !is_found && self.next() {
            is_found = self.field == 1;
            if is_found {
                self.read(LENGTH);
            } else {
                self.skip_any();
            }
        }
        self.mask.0 = self.rest;
        self.type_name = type_name;
        self.close(rest, depth);
        is_found && self.fault.is_none()
    }

    /// A `Struct` has its entries where a mask has its paths. Makes the next one's key the key.
    fn struct_key(&mut self) -> bool {
        if self.fault.is_some() {
            return false;
        }
        let is_found = self.path();
        if is_found {
            self.key = self.pair(LENGTH, LENGTH, "");
        }
        if let Some((place, _)) = &mut self.fault {
            *place = "google.protobuf.Struct".into();
        }
        is_found && self.fault.is_none()
    }

    /// Makes what a wrapper holds the value: its last field 1, or else zero.
    fn wrapped(&mut self, name: &'static str, wire: u64) {
        let (type_name, rest, depth) = (self.type_name, self.rest, self.depth);
        self.open(self.value.bytes, self.value_depth);
        self.type_name = name;
        self.value = Value::default();
        while self.next() {
            if self.field == 1 {
                self.read(wire);
            } else {
                self.skip_any();
            }
        }
        self.type_name = type_name;
        self.close(rest, depth);
    }

    /// Starts on a list of numbers, which may be packed or be one number.
    #[inline]
    fn list(&mut self, wire: u64) {
        let size = if self.wire == LENGTH {
            self.varint()
        } else {
            self.expect_wire(wire);
            1
        };
        let rest = self.rest;
        self.advance(size);
        self.after_list = self.rest.len();
        self.close(rest, self.depth);
    }

    /// Makes the list's next number the value, if it has one.
    #[inline]
    fn item(&mut self, wire: u64) -> bool {
        if self.rest.len() <= self.after_list {
            return false;
        }
        self.value.number = self.scalar(wire);
        if self.rest.len() < self.after_list && self.wire == LENGTH {
            self.fail(CUT_SHORT);
        }
        true
    }

    #[inline]
    fn skip_list(&mut self, wire: u64) {
        self.list(wire);
        while self.item(wire) {}
    }

    /// Reads a field's value.
    #[inline]
    fn read(&mut self, wire: u64) {
        (self.value, self.value_depth) = (self.value_of(wire), self.depth);
    }

    /// Passes over a value that no word is about.
    #[inline]
    fn skip(&mut self, wire: u64) {
        self.value_of(wire);
    }

    /// Passes over a value of any wire type, which must still be well formed.
    fn skip_any(&mut self) {
        match self.wire {
            VARINT | FIXED64 | LENGTH | FIXED32 => self.skip(self.wire),
            GROUP => _ = self.skip_group(),
            GROUP_END => self.fail("a group ends that is not open"),
            _ => self.fail("a tag has an invalid wire type"),
        }
    }

    /// Gives the group's fields.
    fn skip_group(&mut self) -> &'a [u8] {
        let (field, start, depth) = (self.field, self.rest, self.depth);
        self.open(start, depth);
        let mut size = 0;
        while self.next() {
            if self.wire == GROUP_END && self.field == field {
                self.depth = depth;
                return start.get(..size).unwrap_or_default();
            }
            self.skip_any();
            size = start.len() - self.rest.len();
        }
        self.fail(CUT_SHORT);
        &[]
    }

    #[inline]
    fn expect_wire(&mut self, wire: u64) {
        if self.wire != wire {
            self.fail("a field has the wrong wire type");
        }
    }

    #[inline]
    fn value_of(&mut self, wire: u64) -> Value<'a> {
        self.expect_wire(wire);
        let mut value = Value::default();
        if wire == LENGTH {
            let size = self.varint();
            value.bytes = self.advance(size);
        } else {
            value.number = self.scalar(wire);
        }
        value
    }

    #[inline]
    fn scalar(&mut self, wire: u64) -> u64 {
        match wire {
            FIXED32 => self.advance(4).try_into().map_or(0, u32::from_le_bytes).into(),
            FIXED64 => self.advance(8).try_into().map_or(0, u64::from_le_bytes),
            _ => self.varint(),
        }
    }

    /// Gives the next `size` bytes.
    #[inline]
    fn advance(&mut self, size: u64) -> &'a [u8] {
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        let Some((bytes, rest)) = self.rest.split_at_checked(size) else {
            self.fail(CUT_SHORT);
            return &[];
        };
        self.rest = rest;
        bytes
    }

    /// Most varints are one byte.
    #[inline]
    fn varint(&mut self) -> u64 {
        if let [byte @ ..128, rest @ ..] = self.rest {
            self.rest = rest;
            return u64::from(*byte);
        }
        self.long_varint()
    }

    fn long_varint(&mut self) -> u64 {
        let (mut number, mut shift, mut bytes) = (0, 0, self.rest);
        while let [byte, rest @ ..] = bytes {
            if shift == 63 && *byte > 1 {
                self.fail("a varint overflows");
                return 0;
            }
            number |= u64::from(byte & 127) << shift;
            if *byte < 128 {
                self.rest = rest;
                return number;
            }
            (shift, bytes) = (shift + 7, rest);
        }
        self.fail(CUT_SHORT);
        0
    }
}
