//! Sends commands through the recipe to the agent at a URL, and prints what becomes of each.

mod client;
mod gate;
mod messages;

use client::{Gated, call};
use gate::{Peer, Root};
use messages::{AgentReply, ENCODED, hardware, reinstall};
use prost::Message;
use std::error::Error;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, client::Grpc, transport::Channel};

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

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

fn main() -> Outcome {
    let url = std::env::args().nth(1).ok_or("give the agent's URL")?;
    let peer = Peer::new("1.5.0", ["proxmox.lxc", "proxmox.lxc.reinstall"]);
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().build()?.block_on(async {
        let mut grpc = Grpc::new(Channel::from_shared(url)?.connect().await?);
        calls(&mut grpc, &peer).await?;
        stream(&mut grpc, &peer).await
    })?;
    println!("encoded {:?}", ENCODED.lock().unwrap());
    Ok(())
}
