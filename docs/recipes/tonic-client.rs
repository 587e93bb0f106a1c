//! Sends only checked bytes with tonic. A generated client would encode the message again, so this
//! calls through `tonic::client::Grpc`, with a codec that takes nothing but `Checked`.
//!
//! For a stream, give `grpc.streaming` the same codec and a channel of checked bytes. A refused
//! message never enters the channel, so the stream stays open.

use crate::gate::{Checked, Peer, Root};
use prost::{Message, bytes::BufMut};
use std::{error::Error, marker::PhantomData};
use tonic::codec::{Codec, EncodeBuf, Encoder};
use tonic::{Request, Status, client::Grpc, transport::Channel};
use tonic_prost::ProstDecoder;

#[derive(Default)]
pub struct Gated<Reply>(PhantomData<Reply>);

impl<Reply: Message + Default + 'static> Codec for Gated<Reply> {
    type Encode = Checked<Vec<u8>>;
    type Decode = Reply;
    type Encoder = Self;
    type Decoder = ProstDecoder<Reply>;
    fn encoder(&mut self) -> Self { Self::default() }
    fn decoder(&mut self) -> Self::Decoder { ProstDecoder::default() }
}

impl<Reply> Encoder for Gated<Reply> {
    type Item = Checked<Vec<u8>>;
    type Error = Status;
    fn encode(&mut self, bytes: Self::Item, out: &mut EncodeBuf<'_>) -> Result<(), Status> {
        out.put_slice(bytes.as_ref());
        Ok(())
    }
}

pub async fn call<Reply: Message + Default + 'static>(
    grpc: &mut Grpc<Channel>, peer: &Peer, method: Root, request: &impl Message,
) -> Result<Reply, Box<dyn Error + Send + Sync>> {
    let bytes = peer.checked(method, request.encode_to_vec())?;
    grpc.ready().await?;
    let path = method.as_str().parse()?;
    Ok(grpc.unary(Request::new(bytes), path, Gated::default()).await?.into_inner())
}
