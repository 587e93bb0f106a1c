//! Sends commands through the recipe to the agent at an address, and prints what becomes of each.

mod client;
mod connection;
mod gate;
mod messages;

use client::{Gated, call};
use connection::{Failure, connect_to};
use gate::{Peer, Root};
use messages::{AgentReply, ENCODED, hardware, reinstall};
use prost::Message;
use tokio::net::TcpStream;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, client::Grpc, transport::Channel};
use tonic_prost::ProstCodec;

type Outcome = Result<(), Failure>;

async fn calls(grpc: &mut Grpc<Channel>, peer: &Peer) -> Outcome {
    for command in [hardware(1), reinstall(2)] {
        match call::<AgentReply>(grpc, peer, Root::FleetV1AgentRun, &command).await {
            Ok(reply) => println!("answered {}", reply.request_id),
            Err(error) => println!("{}", error.downcast::<gate::Refusal>()?),
        }
    }
    Ok(())
}

async fn stream(grpc: &mut Grpc<Channel>, peer: &Peer) -> Outcome {
    let (outbox, commands) = tokio::sync::mpsc::channel(8);
    for command in [reinstall(3), hardware(4), reinstall(5)] {
        match peer.checked(Root::FleetV1AgentSession, command.encode_to_vec()) {
            Ok(bytes) => outbox.send(bytes).await?,
            Err(refusal) => println!("{refusal}"),
        }
    }
    drop(outbox);
    grpc.ready().await?;
    let request = Request::new(ReceiverStream::new(commands));
    let path = Root::FleetV1AgentSession.as_str().parse()?;
    let codec = Gated::<AgentReply>::default();
    let mut replies = grpc.streaming(request, path, codec).await?.into_inner();
    while let Some(reply) = replies.message().await? {
        println!("answered {}", reply.request_id);
    }
    Ok(())
}

/// The test's agent answers an empty command with its Hello.
async fn greet(grpc: &mut Grpc<Channel>) -> Result<Peer, Failure> {
    grpc.ready().await?;
    let path = Root::FleetV1AgentRun.as_str().parse()?;
    let codec = ProstCodec::<(), AgentReply>::default();
    let reply = grpc.unary(Request::new(()), path, codec).await?;
    let hello = reply.into_inner().hello.ok_or("no Hello")?;
    Ok(Peer::new(&hello.version, &hello.capabilities))
}

async fn connect(address: &str) -> Result<(Grpc<Channel>, Peer), Failure> {
    let endpoint = Channel::from_shared(format!("http://{address}"))?;
    connect_to(&endpoint, TcpStream::connect(address).await?, greet).await
}

async fn rollback(address: &str, grpc: &mut Grpc<Channel>, peer: &Peer) -> Outcome {
    println!("roll back");
    std::io::stdin().read_line(&mut String::new())?;
    // The first call may only find the socket closed. A later one would reconnect.
    for id in [6, 7, 8] {
        let sent = call::<AgentReply>(grpc, peer, Root::FleetV1AgentRun, &reinstall(id)).await;
        println!("{} {id}", if sent.is_ok() { "answered" } else { "failed" });
    }
    let (mut grpc, peer) = connect(address).await?;
    let sent = call::<AgentReply>(&mut grpc, &peer, Root::FleetV1AgentRun, &reinstall(9)).await;
    println!("{}", sent.err().ok_or("it was sent")?);
    Ok(())
}

fn main() -> Outcome {
    let address = std::env::args().nth(1).ok_or("give the agent's address")?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().build()?.block_on(async {
        let (mut grpc, peer) = connect(&address).await?;
        calls(&mut grpc, &peer).await?;
        stream(&mut grpc, &peer).await?;
        rollback(&address, &mut grpc, &peer).await
    })?;
    println!("encoded {:?}", ENCODED.lock().unwrap());
    Ok(())
}
