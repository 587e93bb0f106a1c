//! Times the gate beside prost on each file that it is given, and prints a line of JSON for each.

mod few;
mod large;
mod many;

#[allow(dead_code)]
mod proto {
    include!(concat!(env!("OUT_DIR"), "/fleet.v1.rs"));
}

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::time::Instant;

use prost::Message;

const ROOT: &str = "fleet.v1.PlatformCommand";
/// Field 15, with the number 1.
const UNKNOWN_FIELD: [u8; 2] = [15 << 3, 1];
const ROUNDS: usize = 201;

thread_local! {
    // An atomic would slow prost down.
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Nanoseconds for each call.
fn time(count: usize, call: &dyn Fn()) -> f64 {
    let start = Instant::now();
    (0..count).for_each(|_| call());
    start.elapsed().as_secs_f64() * 1e9 / count as f64
}

fn allocations(call: &dyn Fn()) -> u64 {
    let before = ALLOCATIONS.get();
    call();
    ALLOCATIONS.get() - before
}

fn main() {
    let few = few::Peer::new("1.6.0", few::Word::ALL);
    for path in std::env::args().skip(1) {
        let bytes = &std::fs::read(path).unwrap()[..];
        // A peer with only the words that the message needs, of more than 1,000.
        let many = many::Peer::new("1.6.0", many::needs(ROOT, bytes).unwrap());
        let mut refused = bytes.to_vec();
        refused.extend(UNKNOWN_FIELD);
        let contenders: [&dyn Fn(); 5] = [
            &|| few.check(black_box(ROOT), black_box(bytes)).unwrap(),
            &|| many.check(black_box(ROOT), black_box(bytes)).unwrap(),
            &|| {
                drop(black_box(
                    proto::PlatformCommand::decode(black_box(bytes)).unwrap(),
                ))
            },
            &|| drop(few.check(ROOT, black_box(&refused)).unwrap_err()),
            &|| drop(black_box(few::needs(ROOT, black_box(bytes)))),
        ];
        // Rounds are short, so that few of them are interrupted.
        let count = 1 + 20_000 / bytes.len();
        let rounds = [(); ROUNDS].map(|()| contenders.map(|call| time(count, call)));
        let allocations = contenders.map(allocations);
        println!(r#"{{"rounds":{rounds:?},"allocations":{allocations:?}}}"#);
    }
    let connect = || {
        drop(black_box(large::Peer::new(
            "1.6.0",
            black_box(large::Word::ALL),
        )))
    };
    println!("{:?}", [(); ROUNDS].map(|()| time(10, &connect)));
}
