//! Makes src/ into one release: compiles that release's proto, and sets `cfg(since = "…")` for it
//! and for every release before it.

use std::{env, error::Error};

const RELEASES: [&str; 4] = ["1.3", "1.4", "1.5", "1.6"];

fn main() -> Result<(), Box<dyn Error>> {
    let major = env::var("CARGO_PKG_VERSION_MAJOR")?;
    let minor = env::var("CARGO_PKG_VERSION_MINOR")?;
    let release = format!("{major}.{minor}");
    let position = RELEASES
        .iter()
        .position(|known| *known == release)
        .ok_or(format!("add {release} to RELEASES in build.rs"))?;

    let values = RELEASES.map(|known| format!("{known:?}")).join(", ");
    println!("cargo::rustc-check-cfg=cfg(since, values({values}))");
    for reached in &RELEASES[..=position] {
        println!("cargo::rustc-cfg=since={reached:?}");
    }

    println!("cargo::rustc-check-cfg=cfg(hasty)");
    if env::var("CARGO_PKG_NAME")? == "hasty" {
        println!("cargo::rustc-cfg=hasty");
    }

    // Older releases keep a frozen copy. The newest shares the platform's proto.
    let is_newest = position + 1 == RELEASES.len();
    let include = if is_newest {
        "../../../../proto"
    } else {
        "proto"
    };
    println!("cargo::rerun-if-changed={include}");
    prost_build::compile_fds(protox::compile(["fleet/v1/agent.proto"], [include])?)?;
    Ok(())
}
