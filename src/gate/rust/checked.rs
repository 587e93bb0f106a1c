/// Bytes that the gate has allowed. Let a transport take nothing else.
///
/// Only [`Peer::checked`] makes one, and it gives no way to change the bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked<B = Vec<u8>> {
    root: Root,
    bytes: B,
}

#[allow(dead_code)]
impl Peer {
    /// Does what [`Peer::check`] does, and gives the bytes back as proof of it.
    ///
    /// # Errors
    ///
    /// The message must not be sent, for one of the three kinds of [`Reason`].
    #[inline]
    pub fn checked<B: AsRef<[u8]>>(&self, root: Root, bytes: B) -> Result<Checked<B>, Refusal> {
        self.check(root.as_str(), bytes.as_ref())?;
        Ok(Checked { root, bytes })
    }
}

#[allow(dead_code)]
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
