//! The guests of a cluster, read from a folder laid out like /etc/pve. Changes stay in memory.
//!
//! It stands in for Proxmox, and adds each task that it is given to the file that `TASK_LOG` names.

use std::{collections::BTreeMap, env, fs, io, io::Write, path::Path};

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
    id: u32,
    kind: Kind,
    config: Config,
    running: bool,
}

impl Guest {
    pub fn start(&mut self) -> Result<(), String> {
        self.set_running(true, "started")
    }

    pub fn shut_down(&mut self) -> Result<(), String> {
        self.set_running(false, "shut down")
    }

    #[cfg(hasty)]
    pub fn kill(&mut self) -> Result<(), String> {
        self.set_running(false, "killed")
    }

    #[cfg(since = "1.5")]
    pub fn replace_disk(&mut self, template: &str) -> Result<(), String> {
        self.config.insert("ostemplate".into(), template.into());
        self.log("replaced the disk of")
    }

    fn set_running(&mut self, running: bool, task: &str) -> Result<(), String> {
        if self.running == running {
            return Ok(());
        }
        self.running = running;
        self.log(task)
    }

    fn log(&self, task: &str) -> Result<(), String> {
        let Some(path) = env::var_os("TASK_LOG") else {
            return Ok(());
        };
        let file = fs::File::options().create(true).append(true).open(path);
        file.and_then(|mut file| writeln!(file, "{task} {}", self.id))
            .map_err(|error| format!("cannot write the task log: {error}"))
    }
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
                        id,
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
