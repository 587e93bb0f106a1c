//! Stands in for the part of a gate that is generated, so that the rest can be checked as it is.
#![no_std]
#![allow(dead_code)]

named_enum! { "A root.", UnknownRoot, enum Root { Command = "Command", } }

// The files share one namespace, as they do in a gate.
include!("api.rs");
include!("findings.rs");
include!("caveats.rs");
include!("value.rs");
include!("reader.rs");
include!("rows.rs");

#[derive(Clone, Copy)]
enum Known {
    Force,
}

static WORDS: &[WordFacts] = &[word("force", "")];

const OLDEST_AGENT: &str = "1.4.0";
const OLDEST_PLATFORM: &str = "";
const PLATFORM_WORDS: &[&str] = &[];

#[derive(Default)]
struct Around {}

fn dispatch_sent(_: &mut Reader<'_>) {}

fn dispatch_received(_: &mut Reader<'_>) {}
