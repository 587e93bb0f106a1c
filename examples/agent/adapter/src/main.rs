//! `adapter PROGRAM ARGUMENT…` lets `capword verify` reach an agent over its real connection.

#[path = "../../src/frames.rs"]
mod frames;

// The adapter passes commands on without decoding them.
#[allow(dead_code)]
mod proto {
    include!(concat!(env!("OUT_DIR"), "/fleet.v1.rs"));
}

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::{env, error::Error};

use prost::Message;
use proto::{AgentReply, agent_reply::Reply};

fn main() -> Result<(), Box<dyn Error>> {
    let task_log = tempfile::NamedTempFile::new()?;
    let mut tasks = BufReader::new(task_log.reopen()?);
    let mut agent = Command::new(env::args().nth(1).ok_or("name the agent's program")?)
        .args(env::args().skip(2))
        .env("TASK_LOG", task_log.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut to_agent = agent.stdin.take().ok_or("no pipe")?;
    let mut from_agent = BufReader::new(agent.stdout.take().ok_or("no pipe")?);

    let first = frames::read(&mut from_agent)?.ok_or("the agent exited")?;
    let Some(Reply::Hello(hello)) = AgentReply::decode(first.as_slice())?.reply else {
        return Err("the agent did not open with a Hello".into());
    };
    let words = hello.capabilities.join(" ");
    println!("capword hello {} {words}", hello.version);

    for line in io::stdin().lines() {
        let line = line?;
        let (_root, message) = line.split_once(' ').ok_or("expected ROOT HEX")?;
        frames::write(&mut to_agent, &hex::decode(message)?)?;
        let answer = frames::read(&mut from_agent)?.ok_or("the agent exited")?;
        for task in (&mut tasks).lines() {
            println!("capword effect {}", task?);
        }
        match AgentReply::decode(answer.as_slice())?.reply {
            Some(Reply::Failure(failure)) => println!("capword error {}", failure.reason),
            _ => println!("capword reply {}", hex::encode(answer)),
        }
    }
    drop(to_agent);
    agent.wait()?;
    Ok(())
}
