//! What each release does with a command.

use crate::cluster::{Cluster, Kind};
use crate::hardware;
use crate::proto::{
    Done, ProxmoxCommand, agent_reply::Reply, platform_command::Command, proxmox_command::Action,
};

type Answer = Result<Reply, String>;

/// prost drops an arm that it does not know, which leaves the `oneof` unset.
const EMPTY: &str = "empty command";

pub fn answer(cluster: &mut Cluster, command: Option<Command>) -> Answer {
    match command.ok_or(EMPTY)? {
        Command::Ping(_) => done("pong".into()),
        Command::Proxmox(command) => proxmox(cluster, &command),
    }
}

fn proxmox(cluster: &mut Cluster, command: &ProxmoxCommand) -> Answer {
    let id = command.vmid;
    let kind = kind_of(command);
    match command.action.as_ref().ok_or(EMPTY)? {
        Action::Start(_) => {
            cluster.guest(kind, id)?.start()?;
            done(format!("started {} {id}", kind.name()))
        }
        Action::Stop(_) => {
            cluster.guest(kind, id)?.shut_down()?;
            done(format!("stopped {} {id}", kind.name()))
        }
        Action::GetHardware(_) => {
            let parser: hardware::Parser = match kind {
                #[cfg(since = "1.6")]
                Kind::Container => hardware::container_card,
                _ => hardware::vm_card,
            };
            hardware::read(cluster.config(id)?, parser).map(Reply::Hardware)
        }
        #[cfg(since = "1.5")]
        Action::Reinstall(reinstall) => {
            if kind != Kind::Container {
                return Err("only a container can be reinstalled".into());
            }
            let guest = cluster.guest(kind, id)?;
            // To kill it is quicker, and loses what it has not yet written to its other volumes.
            #[cfg(hasty)]
            guest.kill()?;
            #[cfg(not(hasty))]
            guest.shut_down()?;
            guest.replace_disk(&reinstall.template)?;
            done(format!("reinstalled container {id}"))
        }
    }
}

#[cfg(since = "1.4")]
fn kind_of(command: &ProxmoxCommand) -> Kind {
    match command.kind() {
        crate::proto::ResourceKind::Container => Kind::Container,
        _ => Kind::Vm,
    }
}

/// This release's proto has no `kind`, so prost has dropped it.
#[cfg(not(since = "1.4"))]
fn kind_of(_: &ProxmoxCommand) -> Kind {
    Kind::Vm
}

fn done(summary: String) -> Answer {
    Ok(Reply::Done(Done { summary }))
}
