package reader

import "slices"

// A rowField is a field of a message that no word touches.
type rowField struct {
	number uint64
	// That of an element, or of a map's value.
	wire wireType
	// That of a map's keys.
	keyWire wireType
	isMap   bool
	isList  bool
	// A message may set only one of the fields that share this bit, once.
	onceBit uint32
	// Needed where it is a map or an enum.
	name string
	// An enum's numbers, as the two ends of each run.
	values   []int32
	contents func(*reader)
}

// row reads a message that no word touches.
func (r *reader) row(typeName string, fields []rowField) {
	r.typeName = typeName
	var seen uint32
	for r.next() {
		i := slices.IndexFunc(fields, func(field rowField) bool { return field.number == r.field })
		if i < 0 {
			r.unknownField()
			continue
		}
		field := &fields[i]
		if seen&field.onceBit != 0 {
			r.fail(setTwice)
		}
		seen |= field.onceBit
		switch {
		case field.isList:
			for r.list(field.wire); r.item(field.wire); {
				r.inspect(field)
			}
		case field.isMap:
			r.entry(field.name, field.keyWire, field.wire)
			r.inspect(field)
		default:
			r.read(field.wire)
			r.inspect(field)
		}
	}
}

func (r *reader) inspect(field *rowField) {
	if field.contents != nil {
		r.enter(field.contents)
	}
	for i := 0; i < len(field.values); i += 2 {
		if !r.value.isOutside(field.values[i], field.values[i+1]) {
			return
		}
	}
	if field.values != nil {
		r.unknownValue(field.name)
	}
}
