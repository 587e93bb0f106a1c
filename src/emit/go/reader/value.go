package reader

import (
	"bytes"
	"math"
)

// A value is what a field holds: a number, or a stretch of the message.
type value struct {
	number uint64
	bytes  []byte
	// How far a glob has matched.
	matched int
}

func (v *value) isSet() bool { return v.number != 0 }

func (v *value) hasBytes() bool { return len(v.bytes) > 0 }

func (v *value) isOutside(first, last int32) bool { return v.int32() < first || v.int32() > last }

// int32 cuts the number to its type's width, as agents do.
func (v *value) int32() int32 { return int32(v.number) }

func (v *value) uint32() uint32 { return uint32(v.number) }

func (v *value) int64() int64 { return int64(v.number) }

func (v *value) uint64() uint64 { return v.number }

// bits returns all 64 bits, or the lower half.
func (v *value) bits(isWide bool) uint64 {
	if isWide {
		return v.number
	}
	return v.number & math.MaxUint32
}

// unzigzag turns a sint32 or a sint64 into the number that it stands for.
func (v *value) unzigzag(isWide bool) { v.number = v.bits(isWide)>>1 ^ -(v.number & 1) }

func (v *value) hasBit(bit uint) bool { return v.number>>bit&1 == 1 }

// byte returns -1 past the end.
func (v *value) byte(index int) int {
	if index >= len(v.bytes) {
		return -1
	}
	return int(v.bytes[index])
}

func (v *value) is(text string) bool { return string(v.bytes) == text }

// takeStep drops a path's first step, if that is this name.
func (v *value) takeStep(name string) bool {
	step, rest, _ := bytes.Cut(v.bytes, []byte("."))
	if string(step) != name {
		return false
	}
	v.bytes = rest
	return true
}

// skipStep drops a path's first step. One that opens with a backtick may hold dots.
func (v *value) skipStep() {
	step, end := v.bytes, "."
	if len(step) > 0 && step[0] == '`' {
		step, end = step[1:], "`."
	}
	_, v.bytes, _ = bytes.Cut(step, []byte(end))
}

// begins matches the start of a glob. Each further part goes on from the last.
func (v *value) begins(text string) bool {
	v.matched = len(text)
	return len(text) <= len(v.bytes) && string(v.bytes[:len(text)]) == text
}

func (v *value) thenHas(text string) bool {
	at := bytes.Index(v.bytes[v.matched:], []byte(text))
	v.matched += at + len(text)
	return at >= 0
}

func (v *value) thenEndsWith(text string) bool {
	at := len(v.bytes) - len(text)
	return at >= v.matched && string(v.bytes[at:]) == text
}
