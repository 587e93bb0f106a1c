//! Connects to one agent, once. A `Channel` reconnects through its connector, perhaps to an agent
//! that was rolled back, so this gives it a connector that has a single socket. Your `greet` asks
//! for the agent's words on that socket.
//!
//! Once the connection has ended, calls fail: call `connect_to` again. Dial the agent itself: a
//! proxy that balances calls hides a change of agent.
//!
//! This needs `tower` with `util` and `hyper-util` with `tokio`, which tonic already builds.

use crate::gate::Peer;
use hyper_util::rt::TokioIo;
use std::{error::Error, future::ready};
use tokio::net::TcpStream;
use tonic::client::Grpc;
use tonic::transport::{Channel, Endpoint};

pub type Failure = Box<dyn Error + Send + Sync>;

pub async fn connect_to(
    endpoint: &Endpoint, socket: TcpStream,
    greet: impl AsyncFnOnce(&mut Grpc<Channel>) -> Result<Peer, Failure>,
) -> Result<(Grpc<Channel>, Peer), Failure> {
    socket.set_nodelay(true)?;
    let mut socket = Some(TokioIo::new(socket));
    let once = tower::service_fn(move |_| ready(socket.take().ok_or("The connection has ended.")));
    let mut grpc = Grpc::new(endpoint.connect_with_connector(once).await?);
    let peer = greet(&mut grpc).await?;
    Ok((grpc, peer))
}
