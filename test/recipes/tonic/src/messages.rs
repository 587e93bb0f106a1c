//! The part of the example's messages that the test sends, declared here to spare a build script.

use prost::bytes::{Buf, BufMut};
use prost::encoding::{DecodeContext, WireType};
use prost::{DecodeError, Message};
use std::sync::Mutex;

#[derive(Message)]
struct PlatformCommand {
    #[prost(uint64, tag = "1")]
    request_id: u64,
    #[prost(message, optional, tag = "3")]
    proxmox: Option<ProxmoxCommand>,
}

#[derive(Message)]
struct ProxmoxCommand {
    #[prost(uint32, tag = "1")]
    vmid: u32,
    #[prost(int32, tag = "2")]
    kind: i32,
    #[prost(message, optional, tag = "12")]
    get_hardware: Option<()>,
    #[prost(message, optional, tag = "13")]
    reinstall: Option<Reinstall>,
}

#[derive(Message)]
struct Reinstall {
    #[prost(string, tag = "1")]
    template: String,
}

#[derive(Message)]
pub struct AgentReply {
    #[prost(uint64, tag = "1")]
    pub request_id: u64,
    #[prost(message, optional, tag = "2")]
    pub hello: Option<Hello>,
}

#[derive(Message)]
pub struct Hello {
    #[prost(string, tag = "2")]
    pub version: String,
    #[prost(string, repeated, tag = "3")]
    pub capabilities: Vec<String>,
}

/// A command's id, for each time that it was encoded.
pub static ENCODED: Mutex<Vec<u64>> = Mutex::new(Vec::new());

pub struct Counted(PlatformCommand);

impl Message for Counted {
    fn encode_raw(&self, out: &mut impl BufMut) {
        ENCODED.lock().unwrap().push(self.0.request_id);
        self.0.encode_raw(out);
    }

    fn merge_field(
        &mut self,
        tag: u32,
        wire_type: WireType,
        bytes: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        self.0.merge_field(tag, wire_type, bytes, context)
    }

    fn encoded_len(&self) -> usize {
        self.0.encoded_len()
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

fn for_container(
    request_id: u64,
    get_hardware: Option<()>,
    reinstall: Option<Reinstall>,
) -> Counted {
    let proxmox = Some(ProxmoxCommand {
        vmid: 200,
        kind: 2,
        get_hardware,
        reinstall,
    });
    Counted(PlatformCommand {
        request_id,
        proxmox,
    })
}

pub fn hardware(request_id: u64) -> Counted {
    for_container(request_id, Some(()), None)
}

pub fn reinstall(request_id: u64) -> Counted {
    let template = "debian".into();
    for_container(request_id, None, Some(Reinstall { template }))
}
