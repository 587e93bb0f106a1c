//! Answers requests about many protocols, a line each. rust-runner.ts writes them, and puts this
//! inside the gate's module.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn bytes_of(hex: &str) -> Vec<u8> {
    let byte = |at| u8::from_str_radix(&hex[2 * at..2 * at + 2], 16).unwrap();
    (0..hex.len() / 2).map(byte).collect()
}

fn json(text: impl AsRef<str>) -> String {
    let mut out = String::from('"');
    for each in text.as_ref().chars() {
        match each {
            '"' | '\\' | ..' ' => out += &format!("\\u{:04x}", u32::from(each)),
            _ => out.push(each),
        }
    }
    out + "\""
}

fn list(texts: &[impl AsRef<str>]) -> String {
    format!("[{}]", texts.iter().map(json).collect::<Vec<_>>().join(","))
}

fn answer(line: &str) -> String {
    let parts: Vec<&str> = line.split('\t').collect();
    let [protocol, root, version, words, hex] = parts[..] else {
        panic!("{line}");
    };
    let protocol = super::PROTOCOLS[protocol.parse::<usize>().unwrap()];
    let text = |hex| String::from_utf8(bytes_of(hex)).unwrap();
    let (root, bytes) = (text(root), bytes_of(hex));
    if words == "?" {
        return match super::words_under(protocol, &root, &bytes) {
            Ok(words) => format!(r#"{{"words":{}}}"#, list(&words)),
            Err(error) => format!(r#"{{"error":{}}}"#, json(error.to_string())),
        };
    }
    if words == "!" {
        return match super::needs_under(protocol, &root, &bytes) {
            Ok(words) => format!(r#"{{"needs":{}}}"#, list(&words)),
            Err(refusal) => refusal_json(&refusal),
        };
    }
    let peer = super::Peer::under(protocol, &text(version), words.split(' '));
    let before = ALLOCATIONS.load(Relaxed);
    let Err(refusal) = peer.check(&root, &bytes) else {
        assert_eq!(ALLOCATIONS.load(Relaxed), before, "it allocates for {line}");
        return "null".into();
    };
    refusal_json(&refusal)
}

fn caveats_json(key: &str, caveats: &[super::Caveat]) -> String {
    let object = |each: &super::Caveat| {
        format!(r#"{{"word":{},"why":{}}}"#, json(each.word), json(each.why))
    };
    match caveats.iter().map(object).collect::<Vec<_>>().join(",") {
        objects if objects.is_empty() => objects,
        objects => format!(r#","{key}":[{objects}]"#),
    }
}

fn refusal_json(refusal: &super::Refusal) -> String {
    format!(
        r#"{{"reason":{},"missing":{},"uses":{},"message":{}{}{}}}"#,
        json(format!("{:?}", refusal.reason).to_lowercase()),
        list(&refusal.missing),
        list(&refusal.uses),
        json(refusal.to_string()),
        caveats_json("broken", refusal.broken()),
        caveats_json("conditional", refusal.conditional()),
    )
}

pub fn main() {
    let serve = || {
        let mut out = BufWriter::new(io::stdout());
        for line in io::stdin().lines() {
            writeln!(out, "{}", answer(&line.unwrap())).unwrap();
        }
    };
    let stack = std::env::args().nth(1).unwrap().parse().unwrap();
    let thread = std::thread::Builder::new().stack_size(stack).spawn(serve);
    thread.unwrap().join().unwrap();
}
