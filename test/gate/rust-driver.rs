//! Answers requests about many gates, a line each. rust-runner.ts writes them, and `gates.rs`.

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

/// Each gate has types of its own. `$may_allocate` is for one that must keep a map's keys.
macro_rules! answer_of {
    ($gate:ident, $may_allocate:literal) => {
        |root, version, words, bytes| {
            let caveats = |key: &str, all: &[$gate::Caveat]| {
                caveats_json(key, all.iter().map(|each| (each.word, each.why)).collect())
            };
            let refused = |refusal: $gate::Refusal| {
                format!(
                    r#"{{"reason":{},"missing":{},"uses":{},"message":{}{}{}}}"#,
                    json(format!("{:?}", refusal.reason).to_lowercase()),
                    list(&refusal.missing),
                    list(&refusal.uses),
                    json(refusal.to_string()),
                    caveats("broken", refusal.broken()),
                    caveats("conditional", refusal.conditional()),
                )
            };
            match words {
                "?" => match $gate::words_of(root, bytes) {
                    Ok(words) => format!(r#"{{"words":{}}}"#, list(&words)),
                    Err(error) => format!(r#"{{"error":{}}}"#, json(error.to_string())),
                },
                "!" => match $gate::needs(root, bytes) {
                    Ok(words) => format!(r#"{{"needs":{}}}"#, list(&words)),
                    Err(refusal) => refused(refusal),
                },
                _ => {
                    let peer = $gate::Peer::new(version, words.split(' '));
                    let before = ALLOCATIONS.load(Relaxed);
                    if let Err(refusal) = peer.check(root, bytes) {
                        return refused(refusal);
                    }
                    let allocates = ALLOCATIONS.load(Relaxed) != before;
                    assert!($may_allocate || !allocates, "it allocates for {bytes:?}");
                    "null".into()
                }
            }
        }
    };
}

type Answer = fn(&str, &str, &str, &[u8]) -> String;

include!("gates.rs");

fn caveats_json(key: &str, caveats: Vec<(&str, &str)>) -> String {
    let object = |(word, why): &_| format!(r#"{{"word":{},"why":{}}}"#, json(word), json(why));
    match caveats.iter().map(object).collect::<Vec<_>>().join(",") {
        objects if objects.is_empty() => objects,
        objects => format!(r#","{key}":[{objects}]"#),
    }
}

fn answer(line: &str) -> String {
    let parts: Vec<&str> = line.split('\t').collect();
    let [protocol, root, version, words, hex] = parts[..] else {
        panic!("{line}");
    };
    let text = |hex| String::from_utf8(bytes_of(hex)).unwrap();
    let gate = GATES[protocol.parse::<usize>().unwrap()];
    gate(&text(root), &text(version), words, &bytes_of(hex))
}

fn main() {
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
