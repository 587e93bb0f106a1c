//! Network cards, from the `netN` lines of a guest's config.

use crate::cluster::Config;
use crate::proto::{Hardware, NetworkCard};

pub type Parser = fn(slot: &str, line: &str) -> Option<NetworkCard>;

pub fn read(config: &Config, parse: Parser) -> Result<Hardware, String> {
    let cards = config
        .iter()
        .filter(|(key, _)| {
            key.strip_prefix("net")
                .is_some_and(|n| n.parse::<u8>().is_ok())
        })
        .map(|(slot, line)| parse(slot, line).ok_or_else(|| format!("cannot parse {slot}")))
        .collect::<Result<_, _>>()?;
    Ok(Hardware { cards })
}

/// A VM's line opens with `MODEL=MAC`, as in `virtio=BC:24:11:2E:C5:01,bridge=vmbr0`.
///
/// A container's line opens with a pair too, so this parser accepts it and is wrong.
pub fn vm_card(slot: &str, line: &str) -> Option<NetworkCard> {
    let (model, mac) = pairs(line).next()?;
    Some(NetworkCard {
        slot: slot.into(),
        model: model.into(),
        mac: mac.to_uppercase(),
        bridge: value(line, "bridge")?.into(),
    })
}

/// A container's line names every value, as in `name=eth0,bridge=vmbr0,hwaddr=BC:24:11:7A:10:02`.
#[cfg(since = "1.6")]
pub fn container_card(slot: &str, line: &str) -> Option<NetworkCard> {
    Some(NetworkCard {
        slot: slot.into(),
        model: value(line, "type").unwrap_or("veth").into(),
        mac: value(line, "hwaddr")?.to_uppercase(),
        bridge: value(line, "bridge")?.into(),
    })
}

fn pairs(line: &str) -> impl Iterator<Item = (&str, &str)> {
    line.split(',').filter_map(|pair| pair.split_once('='))
}

fn value<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    pairs(line).find_map(|(key, value)| (key == name).then_some(value))
}
