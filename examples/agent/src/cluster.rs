//! The guests of a cluster, read from a folder laid out like /etc/pve. Changes stay in memory.

use std::{collections::BTreeMap, fs, io, path::Path};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Vm,
    Container,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Vm => "VM",
            Kind::Container => "container",
        }
    }
}

pub type Config = BTreeMap<String, String>;

pub struct Guest {
    kind: Kind,
    pub config: Config,
    pub running: bool,
}

pub struct Cluster(BTreeMap<u32, Guest>);

impl Cluster {
    pub fn load(folder: &Path) -> io::Result<Self> {
        let mut guests = BTreeMap::new();
        for (name, kind) in [("qemu-server", Kind::Vm), ("lxc", Kind::Container)] {
            for entry in fs::read_dir(folder.join(name))? {
                let path = entry?.path();
                let Some(id) = guest_id(&path) else { continue };
                let config = parse_config(&fs::read_to_string(path)?);
                let running = config.get("onboot").is_some_and(|value| value == "1");
                guests.insert(
                    id,
                    Guest {
                        kind,
                        config,
                        running,
                    },
                );
            }
        }
        Ok(Self(guests))
    }

    pub fn guest(&mut self, kind: Kind, id: u32) -> Result<&mut Guest, String> {
        let guest = self.0.get_mut(&id).filter(|guest| guest.kind == kind);
        guest.ok_or_else(|| format!("no such {}", kind.name()))
    }

    /// An id is unique in a cluster, so it finds a config whatever the guest's kind.
    pub fn config(&self, id: u32) -> Result<&Config, String> {
        Ok(&self.0.get(&id).ok_or("no such guest")?.config)
    }
}

fn guest_id(path: &Path) -> Option<u32> {
    path.file_name()?
        .to_str()?
        .strip_suffix(".conf")?
        .parse()
        .ok()
}

fn parse_config(text: &str) -> Config {
    text.lines()
        .filter_map(|line| line.split_once(':'))
        .map(|(key, value)| (key.into(), value.trim().into()))
        .collect()
}
