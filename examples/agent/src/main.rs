//! An agent beside a Proxmox cluster. It talks to the platform over standard input and output.
//!
//! `cfg(since = "1.4")` marks what a release added; build.rs sets it.

mod cluster;
mod commands;
mod frames;
mod hardware;
mod words;

mod proto {
    include!(concat!(env!("OUT_DIR"), "/fleet.v1.rs"));
}

use std::{env, error::Error, io, path::Path, process::ExitCode};

use cluster::Cluster;
use prost::Message;
use proto::{AgentReply, Failure, Hello, PlatformCommand, agent_reply::Reply};

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let result = match arguments.as_slice() {
        [id, folder] => serve(id, Path::new(folder)),
        _ => Err("expected two arguments: AGENT_ID CLUSTER_FOLDER".into()),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{}: {error}", env!("CARGO_BIN_NAME"));
            ExitCode::FAILURE
        }
    }
}

fn serve(id: &str, folder: &Path) -> Result<(), Box<dyn Error>> {
    let mut cluster = Cluster::load(folder)
        .map_err(|error| format!("cannot read the cluster in {}: {error}", folder.display()))?;
    let hello = Hello {
        agent_id: id.into(),
        version: env!("CARGO_PKG_VERSION").into(),
        capabilities: words::ANNOUNCED.iter().map(ToString::to_string).collect(),
    };
    send(0, Reply::Hello(hello))?;

    let mut input = io::stdin().lock();
    while let Some(bytes) = frames::read(&mut input)? {
        let PlatformCommand {
            request_id,
            command,
        } = PlatformCommand::decode(bytes.as_slice())?;
        let reply = commands::answer(&mut cluster, command)
            .unwrap_or_else(|reason| Reply::Failure(Failure { reason }));
        send(request_id, reply)?;
    }
    Ok(())
}

fn send(request_id: u64, reply: Reply) -> io::Result<()> {
    let reply = Some(reply);
    frames::write(
        &mut io::stdout(),
        &AgentReply { request_id, reply }.encode_to_vec(),
    )
}
