extern crate alloc;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt;

/// What one connected peer may be sent.
#[derive(Clone)]
pub struct Peer {
    protocol: &'static Protocol,
    /// The peer that stands for all of them, in [`needs`], has none.
    version: Option<String>,
    /// Whether it announced each of the protocol's words, in a version that does not break it.
    announced: Box<[bool]>,
    causes: Causes,
    plan: Plan,
}

#[allow(dead_code)]
impl Peer {
    /// Call it once for each connection, with what the peer announced. Unknown words are ignored.
    #[must_use]
    pub fn new(version: impl AsRef<str>, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::under(&tables::PROTOCOL, version.as_ref(), words)
    }

    fn under(
        protocol: &'static Protocol,
        version: &str,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let mut announced = alloc::vec![false; protocol.words.len()].into_boxed_slice();
        for word in words {
            let position = protocol.position_of(word.as_ref());
            if let Some(flag) = position.and_then(|at| announced.get_mut(at)) {
                *flag = true;
            }
        }
        let causes = causes_of(protocol, version, &announced);
        for at in causes.keys().filter_map(|word| protocol.position_of(word)) {
            if let Some(flag) = announced.get_mut(at) {
                *flag = false;
            }
        }
        Self {
            plan: Plan::new(protocol, &announced),
            protocol,
            version: Some(version.into()),
            announced,
            causes,
        }
    }

    fn version(&self) -> &str {
        self.version.as_deref().unwrap_or_default()
    }

    /// Whether the peer announced this word, in a version that does not break it.
    #[must_use]
    pub fn supports(&self, word: impl AsRef<str>) -> bool {
        let position = self.protocol.position_of(word.as_ref());
        position.is_some_and(|at| has(&self.announced, at))
    }

    /// Says whether the peer may be sent these bytes. It allocates only for a refusal.
    ///
    /// `root` is a sent message's full name, or the path of a method that is called.
    ///
    /// # Errors
    ///
    /// The message must not be sent, for one of the three kinds of [`Reason`].
    #[inline]
    pub fn check(&self, root: impl AsRef<str>, bytes: &[u8]) -> Result<(), Refusal> {
        let root = root.as_ref();
        match self.protocol.root_named(root) {
            Some(root) if is_allowed(self, root, bytes) => Ok(()),
            found => Err(refusal(self, root, found, bytes)),
        }
    }
}

impl fmt::Debug for Peer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = self.protocol.words.iter().map(|(word, _)| word);
        let words: Vec<_> = all.filter(|word| self.supports(word)).collect();
        out.debug_struct("Peer")
            .field("version", &self.version())
            .field("words", &words)
            .finish_non_exhaustive()
    }
}

/// The sorted words that a message needs, whoever receives it. `root` is a [`Root`] or its text.
///
/// # Errors
///
/// The message is uncovered or malformed, so no peer may be sent it.
#[allow(dead_code)]
pub fn needs(root: impl AsRef<str>, bytes: &[u8]) -> Result<Vec<&'static str>, Refusal> {
    needs_under(&tables::PROTOCOL, root.as_ref(), bytes)
}

/// What a message needs is what a peer with no words lacks.
fn needs_under(
    protocol: &'static Protocol,
    root: &str,
    bytes: &[u8],
) -> Result<Vec<&'static str>, Refusal> {
    // A plan would cost more than it saves on one message, so this takes the walk.
    let peer = Peer {
        protocol,
        version: None,
        announced: Box::default(),
        causes: Causes::new(),
        plan: NO_PLAN.clone(),
    };
    match refusal(&peer, root, protocol.root_named(root), bytes) {
        refusal if refusal.reason == Reason::Missing => Ok(refusal.missing),
        refusal => Err(refusal),
    }
}

/// The sorted words that a received message announces, ready for [`Peer::new`].
///
/// `root` is the message's full name, or the path of the method that returned it.
///
/// # Errors
///
/// The bytes are cut short or invalid.
#[allow(dead_code)]
pub fn words_of(root: &str, bytes: &[u8]) -> Result<Vec<&'static str>, MalformedAnnouncement> {
    words_under(&tables::PROTOCOL, root, bytes)
}

/// The error of [`words_of`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MalformedAnnouncement(String);

impl fmt::Display for MalformedAnnouncement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "The announcement is malformed: {}.", self.0)
    }
}

impl core::error::Error for MalformedAnnouncement {}

/// Why a message is refused. Where several hold, the last of them is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    /// The peer did not announce a word that the message needs, or its version breaks the word.
    Missing,
    /// The root, a field or a value is unknown, or a use is named only for other commands.
    Uncovered,
    /// The bytes are cut short or invalid, or nested too deeply.
    Malformed,
}

/// A message that must not be sent. It displays as its `message`.
#[allow(dead_code)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// Which kind of refusal it is.
    pub reason: Reason,
    /// The words that the message needs and the peer lacks, sorted.
    pub missing: Vec<&'static str>,
    /// The uses at fault, with their types' full names, sorted.
    pub uses: Vec<String>,
    /// The version that the peer announced.
    pub agent_version: String,
    /// A sentence or two for a person.
    pub message: String,
    /// Boxed, so that a `Result` with a refusal in it stays small.
    caveats: Option<Box<Caveats>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Caveats {
    broken: Vec<Caveat>,
    conditional: Vec<Caveat>,
}

/// What the registry says of a missing word.
#[allow(dead_code)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caveat {
    /// The word.
    pub word: &'static str,
    /// What goes wrong, or the condition.
    pub why: &'static str,
}

#[allow(dead_code)]
impl Refusal {
    /// The missing words that the peer's version announces and gets wrong.
    #[must_use]
    pub fn broken(&self) -> &[Caveat] {
        self.caveats.as_ref().map_or(&[], |all| &all.broken)
    }

    /// The missing words that depend on the host or the build, but for those that the peer is too
    /// old for. Say "this host cannot" if there is one, and "update" for any other missing word.
    #[must_use]
    pub fn conditional(&self) -> &[Caveat] {
        self.caveats.as_ref().map_or(&[], |all| &all.conditional)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl core::error::Error for Refusal {}

/// The error of parsing a text that is no word, or a retired one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownWord;

impl fmt::Display for UnknownWord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("the registry has no such word")
    }
}

impl core::error::Error for UnknownWord {}

/// The error of parsing a text that is no [`Root`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownRoot;

impl fmt::Display for UnknownRoot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("the registry sends no such message, and calls no such method")
    }
}

impl core::error::Error for UnknownRoot {}
