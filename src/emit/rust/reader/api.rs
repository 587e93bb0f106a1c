extern crate alloc;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::fmt;

/// What one connected peer may be sent.
#[derive(Clone)]
pub struct Peer {
    version: String,
    /// For each of `WORDS`, whether it is announced, in a version that does not break it.
    has: Vec<bool>,
    causes: BTreeMap<&'static str, Cause>,
    // #if oldest
    outdated: Option<Refusal>,
    outdated_platform: Option<Refusal>,
    // #end
}

impl Peer {
    /// Call it once for each connection, with what the peer announced. Unknown words are ignored.
    #[must_use]
    pub fn new(version: impl AsRef<str>, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let version = String::from(version.as_ref());
        let mut has = alloc::vec![false; WORDS.len()];
        for word in words {
            if let Some(has) = index_of(word.as_ref()).and_then(|at| has.get_mut(at)) {
                *has = true;
            }
        }
        let mut causes = BTreeMap::new();
        for (word, has) in WORDS.iter().zip(&mut has) {
            if let Some(cause) = (word.cause_for)(word.name, &version, *has) {
                causes.insert(word.name, cause);
                *has = false;
            }
        }
        // #if oldest
        let outdated = below_oldest("Agent", &version, OLDEST_AGENT);
        let outdated_platform = below_oldest("Platform", &version, OLDEST_PLATFORM);
        for (word, has) in WORDS.iter().zip(&mut has) {
            let is_platforms = PLATFORM_WORDS.contains(&word.name);
            *has &= if is_platforms { outdated_platform.is_none() } else { outdated.is_none() };
        }
        // #end
        Self {
            version,
            has,
            causes,
            // #if oldest
            outdated,
            outdated_platform,
            // #end
        }
    }

    // #if oldest
    /// For an agent below `oldest`, the refusal that every message gets.
    #[must_use]
    pub const fn outdated(&self) -> Option<&Refusal> {
        self.outdated.as_ref()
    }

    /// The same as [`Peer::outdated`], where the peer is a platform.
    #[must_use]
    pub const fn outdated_platform(&self) -> Option<&Refusal> {
        self.outdated_platform.as_ref()
    }

    // #end
    /// Whether the peer announced this word, in a version that does not break it.
    #[must_use]
    pub fn supports(&self, word: impl AsRef<str>) -> bool {
        index_of(word.as_ref()).and_then(|at| self.has.get(at)) == Some(&true)
    }

    /// Says whether the peer may be sent these bytes. `root` is a [`Root`] or its text.
    ///
    /// # Errors
    ///
    /// The message must not be sent, for one of the kinds of [`Reason`].
    pub fn check(&self, root: impl AsRef<str>, bytes: &[u8]) -> Result<(), Refusal> {
        let mut reader = Reader::new(root.as_ref(), bytes, &self.has);
        dispatch_sent(&mut reader);
        // #if oldest
        let below = if reader.is_reverse { self.outdated_platform() } else { self.outdated() };
        if let Some(refusal) = below {
            return Err(refusal.clone());
        }
        // #end
        if reader.fault.is_none() && reader.findings.is_empty() {
            return Ok(());
        }
        Err(explain(&reader, Some(self)))
    }

    /// Does what [`Peer::check`] does, and gives the bytes back as proof of it.
    ///
    /// # Errors
    ///
    /// The message must not be sent, for one of the kinds of [`Reason`].
    pub fn checked<B: AsRef<[u8]>>(&self, root: Root, bytes: B) -> Result<Checked<B>, Refusal> {
        self.check(root, bytes.as_ref())?;
        Ok(Checked { root, bytes })
    }
}

impl fmt::Debug for Peer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = WORDS.iter().map(|word| word.name);
        let words: Vec<_> = all.filter(|word| self.supports(word)).collect();
        out.debug_struct("Peer")
            .field("version", &self.version)
            .field("words", &words)
            .finish_non_exhaustive()
    }
}

/// The sorted words that a message needs, whoever receives it. `root` is a [`Root`] or its text.
///
/// # Errors
///
/// The message is uncovered or malformed, so no peer may be sent it.
pub fn needs(root: impl AsRef<str>, bytes: &[u8]) -> Result<Vec<&'static str>, Refusal> {
    let mut reader = Reader::new(root.as_ref(), bytes, &[]);
    dispatch_sent(&mut reader);
    match explain(&reader, None) {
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
pub fn words_of(root: &str, bytes: &[u8]) -> Result<Vec<&'static str>, MalformedAnnouncement> {
    let mut reader = Reader::new(root, bytes, &[]);
    dispatch_received(&mut reader);
    match reader.fault {
        Some((place, why)) => Err(MalformedAnnouncement(format!("in {place}, {why}"))),
        None => Ok(lacked(&reader).iter().map(|word| word.name).collect()),
    }
}

// #if announced
/// As [`words_of`], and keeps a word of `previous` if the message that would announce it is absent.
///
/// # Errors
///
/// The bytes are cut short or invalid.
pub fn words_after(
    root: &str,
    bytes: &[u8],
    previous: &[&str],
) -> Result<Vec<&'static str>, MalformedAnnouncement> {
    let mut reader = Reader::new(root, bytes, &[]);
    reader.kept = previous.iter().copied().filter_map(index_of).collect();
    dispatch_received(&mut reader);
    if let Some((place, why)) = reader.fault {
        return Err(MalformedAnnouncement(format!("in {place}, {why}")));
    }
    let kept = reader.kept.iter().filter_map(|&at| WORDS.get(at));
    let words: BTreeSet<_> = kept.chain(lacked(&reader)).map(|word| word.name).collect();
    Ok(words.into_iter().collect())
}

// #end
/// Bytes that the gate has allowed. Let a transport take nothing else.
///
/// Only [`Peer::checked`] makes one, and it gives no way to change the bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked<B = Vec<u8>> {
    root: Root,
    bytes: B,
}

impl<B> Checked<B> {
    /// What the bytes were checked as.
    #[must_use]
    pub const fn root(&self) -> Root {
        self.root
    }

    /// The bytes, as they were given.
    #[must_use]
    pub fn into_inner(self) -> B {
        self.bytes
    }
}

impl<B: AsRef<[u8]>> AsRef<[u8]> for Checked<B> {
    fn as_ref(&self) -> &[u8] {
        self.bytes.as_ref()
    }
}

impl<B: AsRef<[u8]>> core::ops::Deref for Checked<B> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.bytes.as_ref()
    }
}

/// Makes a type an `Error` that displays as this text.
macro_rules! error_text {
    ($name:ident, |$error:pat_param| $($text:tt)+) => {
        impl core::error::Error for $name {}

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                let $error = self;
                write!(out, $($text)+)
            }
        }
    };
}

/// The error of [`words_of`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MalformedAnnouncement(String);

error_text! { MalformedAnnouncement, |error| "The announcement is malformed: {}.", error.0 }

/// Why a message is refused. Where several hold, each outranks those above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    /// The peer did not announce a word that the message needs, or its version breaks the word.
    Missing,
    /// The root, a field or a value is unknown, or a use is named only for other commands.
    Uncovered,
    /// The bytes are cut short or invalid, or nested too deeply.
    Malformed,
    // #if oldest
    /// The peer's version is below `oldest`, or has no number.
    Outdated,
    // #end
}

/// A message that must not be sent. It displays as its `message`.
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
    caveats: Box<Caveats>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Caveats {
    broken: Vec<Caveat>,
    conditional: Vec<Caveat>,
}

/// What the registry says of a missing word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caveat {
    /// The word.
    pub word: &'static str,
    /// What goes wrong, or the condition.
    pub why: &'static str,
}

impl Refusal {
    /// The missing words that the peer's version announces and gets wrong.
    #[must_use]
    pub fn broken(&self) -> &[Caveat] {
        &self.caveats.broken
    }

    /// The missing words that depend on the host or the build, but for those that the peer is too
    /// old for. Say "this host cannot" if there is one, and "update" for any other missing word.
    #[must_use]
    pub fn conditional(&self) -> &[Caveat] {
        &self.caveats.conditional
    }
}

error_text! { Refusal, |refusal| "{}", refusal.message }

/// The error of parsing a text that is no word, or a retired one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownWord;

error_text! { UnknownWord, |_| "the registry has no such word" }

/// The error of parsing a text that is no [`Root`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownRoot;

error_text! { UnknownRoot, |_| "the registry sends no such message, and calls no such method" }

/// Declares `Word`, `ReverseWord` or `Root`: an enum that has a text for each variant.
macro_rules! named_enum {
    ($about:literal, $error:ident, enum $name:ident { $($variant:ident = $text:literal,)* }) => {
        #[doc = $about]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`")] $variant,)*
        }

        impl $name {
            /// Every one of them.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The word as it is announced, or the root's full name or path.
            #[must_use]
            pub const fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }

        impl core::str::FromStr for $name {
            type Err = $error;

            fn from_str(text: &str) -> Result<Self, $error> {
                Self::ALL.iter().copied().find(|each| each.as_str() == text).ok_or($error)
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.pad(self.as_str())
            }
        }
    };
}
use named_enum;
