/// A field of a message that no word touches.
struct Field {
    number: u64,
    /// That of an element, or of a map's value.
    wire: u64,
    /// Needed where it is a map or an enum.
    name: &'static str,
    is_list: bool,
    /// The wire type of a map's keys.
    key: Option<u64>,
    /// A message may set only one of the fields that share this bit, once.
    once: u32,
    /// An enum's numbers, as the two ends of each run.
    values: &'static [(i32, i32)],
    read: Option<Read>,
}

const FIELD: Field = Field {
    number: 0,
    wire: VARINT,
    name: "",
    is_list: false,
    key: None,
    once: 0,
    values: &[],
    read: None,
};

/// Reads a message that no word touches.
fn row(r: &mut Reader<'_>, type_name: &'static str, fields: &'static [Field]) {
    r.type_name = type_name;
    let mut seen = 0;
    while r.next() {
        let Some(field) = fields.iter().find(|each| each.number == r.field) else {
            r.unknown_field();
            continue;
        };
        if seen & field.once != 0 {
            r.fail(TWICE);
        }
        seen |= field.once;
        if field.is_list {
            r.list(field.wire);
            while r.item(field.wire) {
                inspect(r, field);
            }
            continue;
        }
        match field.key {
            Some(key) => r.entry(field.name, key, field.wire),
            None => r.read(field.wire),
        }
        inspect(r, field);
    }
}

fn inspect(r: &mut Reader<'_>, field: &Field) {
    if let Some(read) = field.read {
        r.enter(read);
    }
    let is_outside = |&(first, last): &(i32, i32)| r.value.is_outside(first, last);
    if !field.values.is_empty() && field.values.iter().all(is_outside) {
        r.unknown_value(field.name);
    }
}
