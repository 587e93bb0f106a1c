//! The part of the agent that reports disk usage, to a platform that may be older than it is.

#[path = "../../src/frames.rs"]
mod frames;
#[path = "../../../reports/generated/gate.rs"]
mod gate;

mod proto {
    include!(concat!(env!("OUT_DIR"), "/reports.v1.rs"));
}

use std::{env, error::Error, io};

use prost::Message;
use proto::{Usage, Welcome};

fn main() -> Result<(), Box<dyn Error>> {
    let is_gated = !env::args().any(|argument| argument == "--gate-off");
    let greeting = frames::read(&mut io::stdin().lock())?.ok_or("the platform said nothing")?;
    let welcome = Welcome::decode(greeting.as_slice())?;
    let platform = gate::Peer::new(&welcome.version, &welcome.capabilities);

    // The disk held 40 GiB, and then grew by 5.
    for (gibibytes, is_growth) in [(40, false), (5, true)] {
        let report = Usage {
            vmid: 100,
            gibibytes,
            is_growth,
        };
        let bytes = report.encode_to_vec();
        match platform.checked(gate::Root::ReportsV1Usage, &bytes) {
            Ok(checked) => frames::write(&mut io::stdout(), &checked)?,
            Err(refusal) if is_gated => eprintln!("{refusal}"),
            Err(_) => frames::write(&mut io::stdout(), &bytes)?,
        }
    }
    Ok(())
}
