//! The words that this release announces.

// A release has no use for the words that came after it.
#[allow(dead_code)]
mod capabilities {
    include!("../../../generated/capabilities.rs");
}

#[cfg(since = "1.6")]
pub const ANNOUNCED: &[&str] = capabilities::AGENT_WORDS;

/// What `AGENT_WORDS` held when each older release was built.
#[cfg(not(since = "1.6"))]
pub const ANNOUNCED: &[&str] = &[
    #[cfg(since = "1.4")]
    capabilities::PROXMOX_LXC,
    #[cfg(since = "1.5")]
    capabilities::PROXMOX_LXC_REINSTALL,
];
