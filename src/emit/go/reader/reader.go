package reader

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

type wireType uint8

const (
	wireVarint wireType = iota
	wireFixed64
	wireLength
	wireGroup
	wireGroupEnd
	wireFixed32
	wireEither // for a type that may be a message or an enum
)

const cutShort = "it ends in the middle of a field"

const setTwice = "it sets a oneof, or a field that must be single, twice"

// A reader makes one pass. At the first fault in the bytes, it records that and reads no further.
type reader struct {
	rootName string
	// For each of knownWords, whether the peer has it. It lacks those past the end.
	has       []bool
	findings  map[finding]bool
	unknowns  int
	isReverse bool
	around    around
	// The words of earlier reports that this one has not spoken of.
	kept []string
	// How the bytes are malformed, and where.
	fault      string
	faultPlace string
	// The message that is being read: its name, what is left of it, and its level.
	typeName string
	rest     []byte
	depth    int
	// The last tag.
	field uint64
	wire  wireType
	// What read found, and the level of the message that has it.
	value      value
	valueDepth int
	// The key of a map's entry.
	key value
	// The name of the type that an Any holds.
	held []byte
	// How many bytes of the message come after a list of numbers.
	afterList int
	// The rest of a FieldMask, and the level of the message that has it.
	mask      []byte
	maskDepth int
}

// For a small message, a new reader would cost more than the pass.
var readers = sync.Pool{New: func() any { return new(reader) }}

func newReader(root string, message []byte, has []bool) *reader {
	r := readers.Get().(*reader)
	r.rootName, r.rest, r.has = root, message, has
	return r
}

func (r *reader) release() {
	*r = reader{}
	readers.Put(r)
}

// root drops the leading dot that a descriptor gives to full names.
func (r *reader) root() string { return strings.TrimPrefix(r.rootName, ".") }

// reverse says that the message is an agent's, and the peer is the platform.
func (r *reader) reverse() { r.isReverse = true }

// need says that a use needs a word. The command is the one that it goes with, if any.
func (r *reader) need(word int, use, command string) {
	if word >= len(r.has) || !r.has[word] {
		r.recordUse(knownWords[word].name, use, command)
	}
}

// forget says that this message tells afresh whether the peer has the word.
func (r *reader) forget(word int) {
	r.kept = slices.DeleteFunc(r.kept, func(name string) bool { return name == knownWords[word].name })
}

// uncovered says that the registry names a use, but only for other commands.
func (r *reader) uncovered(use, command string) { r.recordUse("", use, command) }

func (r *reader) recordUse(word, use, command string) {
	name, text := use, use
	if member, isCount := strings.CutPrefix(use, "count("); isCount {
		name = "count(" + r.typeName + "." + member
	} else if r.typeName != "" {
		name = r.typeName + "." + use
	}
	if command != "" {
		text += " with " + command
	} else if word == "" {
		text += " outside the commands it lists"
	}
	r.record(finding{word, name, text})
}

func (r *reader) record(found finding) {
	if r.findings == nil {
		r.findings = map[finding]bool{}
	}
	if r.fault == "" {
		r.findings[found] = true
	}
}

// unknown records what the protos do not declare. A message may hold millions of such.
func (r *reader) unknown(member string) {
	if r.unknowns < 1000 {
		r.unknowns++
		name := r.typeName + "." + member
		r.record(finding{"", name, "the unknown " + name})
	}
}

func (r *reader) unknownRoot() {
	root := strings.ToValidUTF8(r.rootName, "\ufffd")
	r.record(finding{"", root, "the root " + root + ", which is no sent message's full name and no gRPC path"})
}

func (r *reader) unknownField() {
	r.unknown("#" + strconv.FormatUint(r.field, 10))
	r.skipAny()
}

func (r *reader) unknownValue(field string) {
	r.unknown(field + " = " + strconv.Itoa(int(r.value.int32())))
}

// unknownType is for a type that the list of an Any lacks. Its name may hold anything.
func (r *reader) unknownType(field string) {
	name := make([]rune, min(len(r.held), 200))
	for i := range name {
		if name[i] = rune(r.held[i]); name[i] < '!' || name[i] > '~' {
			name[i] = unicode.ReplacementChar
		}
	}
	if len(name) == 0 {
		name = []rune("(no type)")
	}
	r.unknown(field + " is " + string(name))
}

// knownBits records each bit of the value that is not one of these.
func (r *reader) knownBits(field string, known uint64, isWide bool) {
	for others := r.value.bits(isWide) &^ known; others != 0; others &= others - 1 {
		r.unknown(field + " & 0x" + strconv.FormatUint(others&-others, 16))
	}
}

func (r *reader) fail(why string) {
	if r.fault == "" {
		r.fault, r.faultPlace = why, r.typeName
	}
	r.findings, r.rest = nil, nil
}

// arm allows a oneof one arm, since agents of different ages would each keep another.
func (r *reader) arm(before, name string) string {
	r.once(before != "")
	return name
}

// once allows a field one copy, since agents merge two, each in its own way.
func (r *reader) once(wasSeen bool) bool {
	if wasSeen {
		r.fail(setTwice)
	}
	return true
}

// A keySet holds the keys that a map has had so far.
type keySet map[mapKey]bool

type mapKey struct {
	number uint64
	text   string
}

// distinct adds a map's key, which is of width bits or else a string, to these.
func (r *reader) distinct(keys keySet, width int) keySet {
	key := mapKey{r.key.bits(width != 32), string(r.key.bytes)}
	if width == 1 {
		key.number = min(key.number, 1)
	}
	if keys == nil {
		keys = keySet{}
	} else if keys[key] {
		r.fail("it repeats a key of a map")
	}
	keys[key] = true
	return keys
}

// next moves to this message's next field, if it has one.
func (r *reader) next() bool {
	if len(r.rest) == 0 {
		return false
	}
	tag := r.varint()
	r.field, r.wire = tag>>3, wireType(tag&7)
	if r.field == 0 || r.field >= 1<<29 {
		r.fail("a field number is out of range")
		return false
	}
	return true
}

// message reads a field that holds a message, with that type's function.
func (r *reader) message(read func(*reader)) {
	r.read(wireLength)
	r.enter(read)
}

// enter reads the value as a message.
func (r *reader) enter(read func(*reader)) {
	typeName, rest, depth := r.typeName, r.rest, r.depth
	if r.open(r.value.bytes, r.valueDepth); r.fault == "" {
		read(r)
	}
	r.typeName = typeName
	r.resume(rest, depth)
}

// open narrows to a value, in a message at this depth. The root is at level 0.
func (r *reader) open(contents []byte, depth int) {
	if depth >= 100 {
		r.fail("it is nested more than 100 levels deep")
	}
	r.resume(contents, depth+1)
}

// resume goes on with these bytes, unless there was a fault.
func (r *reader) resume(rest []byte, depth int) {
	if r.fault == "" {
		r.rest, r.depth = rest, depth
	}
}

// peek takes a first look at this message, and goes back to its start.
func (r *reader) peek(read func(*reader)) {
	rest := r.rest
	read(r)
	r.resume(rest, r.depth)
}

// group finds the end of a group, which has no length, to make it the value.
func (r *reader) group(name string) {
	r.expect(wireGroup)
	outer := r.typeName
	r.typeName = name
	r.value.bytes = r.skipGroup()
	r.typeName, r.valueDepth = outer, r.depth
}

// entry reads a map's entry into the key and the value. An absent one is its zero.
func (r *reader) entry(field string, keyWire, wire wireType) {
	if r.read(wireLength); r.fault != "" {
		return
	}
	if r.pair(&r.key, keyWire, wire, field); r.fault != "" {
		r.faultPlace = r.typeName + "." + field
	}
}

// any reads the value as an Any, whose payload then is the value.
func (r *reader) any() {
	if r.fault != "" {
		return
	}
	var url value
	if r.pair(&url, wireLength, wireLength, ""); r.fault != "" {
		r.faultPlace = "google.protobuf.Any"
	}
	r.held = url.bytes[bytes.LastIndexByte(url.bytes, '/')+1:]
}

// pair reads the value's field 1 into first, and makes its field 2 the value. A map has no other.
func (r *reader) pair(first *value, firstWire, wire wireType, mapName string) {
	rest, depth := r.rest, r.depth
	r.open(r.value.bytes, r.valueDepth)
	*first, r.value = value{}, value{}
	var seen [3]bool
	for r.next() {
		if r.field <= 2 {
			seen[r.field] = r.once(seen[r.field])
		} else if mapName != "" {
			r.unknown(mapName + ".#" + strconv.FormatUint(r.field, 10))
		}
		switch {
		case r.field == 1:
			r.readInto(first, firstWire)
		case r.field == 2 && wire != wireEither:
			r.read(wire)
		default:
			r.skipAny()
		}
	}
	r.valueDepth = r.depth
	r.resume(rest, depth)
}

// holds reports whether the Any holds this type: the name after its URL's last slash.
func (r *reader) holds(name string) bool { return string(r.held) == name }

// paths starts on the value as a FieldMask.
func (r *reader) paths() { r.mask, r.maskDepth = r.value.bytes, r.valueDepth }

// path makes the mask's next path the value, if it has one.
func (r *reader) path() bool {
	typeName, rest, depth := r.typeName, r.rest, r.depth
	r.open(r.mask, r.maskDepth)
	r.typeName = "google.protobuf.FieldMask"
	isFound := false
	for !isFound && r.next() {
		if isFound = r.field == 1; isFound {
			r.read(wireLength)
		} else {
			r.skipAny()
		}
	}
	r.mask, r.typeName = r.rest, typeName
	r.resume(rest, depth)
	return isFound && r.fault == ""
}

// structKey makes a Struct's next key the key. It has its entries where a mask has its paths.
func (r *reader) structKey() bool {
	if r.fault != "" {
		return false
	}
	isFound := r.path()
	if isFound {
		r.pair(&r.key, wireLength, wireLength, "")
	}
	if r.fault != "" {
		r.faultPlace = "google.protobuf.Struct"
	}
	return isFound && r.fault == ""
}

// wrapped makes what a wrapper holds the value: its last field 1, or else zero.
func (r *reader) wrapped(name string, wire wireType) {
	typeName, rest, depth := r.typeName, r.rest, r.depth
	r.open(r.value.bytes, r.valueDepth)
	r.typeName, r.value = name, value{}
	for r.next() {
		if r.field == 1 {
			r.read(wire)
		} else {
			r.skipAny()
		}
	}
	r.typeName = typeName
	r.resume(rest, depth)
}

// list starts on a list of numbers, which may be packed or be one number.
func (r *reader) list(wire wireType) {
	size := uint64(1)
	if r.wire == wireLength {
		size = r.varint()
	} else {
		r.expect(wire)
	}
	rest := r.rest
	r.advance(size)
	r.afterList = len(r.rest)
	r.resume(rest, r.depth)
}

// item makes the list's next number the value, if it has one.
func (r *reader) item(wire wireType) bool {
	if len(r.rest) <= r.afterList {
		return false
	}
	if wire == wireVarint {
		r.value.number = r.varint()
	} else {
		r.value.number = r.fixed(wire)
	}
	if len(r.rest) < r.afterList && r.wire == wireLength {
		r.fail(cutShort)
	}
	return true
}

func (r *reader) skipList(wire wireType) {
	r.list(wire)
	for r.item(wire) {
	}
}

// read makes the field's contents the value.
func (r *reader) read(wire wireType) {
	r.readInto(&r.value, wire)
	r.valueDepth = r.depth
}

// skip passes over a value that no word is about.
func (r *reader) skip(wire wireType) { r.readInto(new(value), wire) }

func (r *reader) readInto(into *value, wire wireType) {
	r.expect(wire)
	switch wire {
	case wireVarint:
		into.number = r.varint()
	case wireLength:
		into.bytes = r.advance(r.varint())
	default:
		into.number = r.fixed(wire)
	}
}

// skipAny passes over a value of any wire type, which must still be well formed.
func (r *reader) skipAny() {
	switch r.wire {
	case wireVarint, wireFixed64, wireLength, wireFixed32:
		r.skip(r.wire)
	case wireGroup:
		r.skipGroup()
	case wireGroupEnd:
		r.fail("a group ends that is not open")
	default:
		r.fail("a tag has an invalid wire type")
	}
}

// skipGroup returns the group's fields.
func (r *reader) skipGroup() []byte {
	field, start, depth := r.field, r.rest, r.depth
	r.open(start, depth)
	for size := 0; r.next(); size = len(start) - len(r.rest) {
		if r.wire == wireGroupEnd && r.field == field {
			r.depth = depth
			return start[:size]
		}
		r.skipAny()
	}
	r.fail(cutShort)
	return nil
}

func (r *reader) expect(wire wireType) {
	if r.wire != wire {
		r.fail("a field has the wrong wire type")
	}
}

func (r *reader) fixed(wire wireType) uint64 {
	var number [8]byte
	if wire == wireFixed32 {
		copy(number[:], r.advance(4))
	} else {
		copy(number[:], r.advance(8))
	}
	return binary.LittleEndian.Uint64(number[:])
}

// advance returns the next size bytes.
func (r *reader) advance(size uint64) (taken []byte) {
	if size > uint64(len(r.rest)) {
		r.fail(cutShort)
		return nil
	}
	taken, r.rest = r.rest[:size], r.rest[size:]
	return taken
}

func (r *reader) varint() uint64 {
	// Most varints are one byte.
	if rest := r.rest; len(rest) > 0 && rest[0] < 0x80 {
		r.rest = rest[1:]
		return uint64(rest[0])
	}
	number, size := binary.Uvarint(r.rest)
	switch {
	case size > 0:
		r.rest = r.rest[size:]
	case len(r.rest) < binary.MaxVarintLen64:
		r.fail(cutShort)
	default:
		r.fail("a varint overflows")
	}
	return number
}
