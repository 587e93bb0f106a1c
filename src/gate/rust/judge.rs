// The passes over a whole message.

impl<'a> Scan<'a> {
    #[inline]
    fn new(
        root: &'static RootNode,
        announced: &'a [bool],
        plan: &'a Plan,
        purpose: Purpose<'a>,
    ) -> Self {
        Self {
            root,
            announced,
            plan,
            refused: false,
            fault: None,
            purpose,
        }
    }

    #[inline]
    fn decide_root(&mut self, bytes: &[u8]) {
        for what in self.root.uses {
            self.decide(&Frame::new(self.root.message, bytes, None, 0), what);
        }
    }
}

/// Serves the purpose, or gives the first fault and the message that holds it.
fn pass<'a>(
    root: &'static RootNode,
    announced: &'a [bool],
    bytes: &[u8],
    purpose: Purpose<'a>,
) -> Result<(), (Fault, &'static str)> {
    let mut scan = Scan::new(root, announced, &NO_PLAN, purpose);
    scan.decide_root(bytes);
    let message = root.message;
    scan.walk(
        None,
        Inner {
            message,
            bytes,
            closer: 0,
            depth: 0,
        },
    );
    scan.fault.map_or(Ok(()), Err)
}

#[inline]
fn is_allowed(peer: &Peer, root: &'static RootNode, bytes: &[u8]) -> bool {
    let mut scan = Scan::new(root, &peer.announced, &peer.plan, Purpose::Verdict);
    scan.decide_root(bytes);
    scan.skim(None, root.message, bytes, 0).is_some() && !scan.refused
}

#[cold]
fn refusal(peer: &Peer, name: &str, root: Option<&'static RootNode>, bytes: &[u8]) -> Refusal {
    let mut report = Report::default();
    let Some(root) = root else {
        let why = "no sent message's full name and no gRPC path";
        let text = format!("the root {name}, which is {why}");
        report.uncovered.add(text, name.into());
        return explain(peer, &AGENT, &report);
    };
    match pass(root, &peer.announced, bytes, Purpose::Report(&mut report)) {
        Ok(()) => explain(peer, root.side, &report),
        Err((fault, place)) => malformed(peer, root.side, place, fault),
    }
}

fn words_under(
    protocol: &Protocol,
    name: &str,
    bytes: &[u8],
) -> Result<Vec<&'static str>, MalformedAnnouncement> {
    let mut found = BTreeSet::new();
    for root in protocol.announcing {
        if root.name == without_dot(name) {
            pass(root, &[], bytes, Purpose::Words(&mut found)).map_err(|(fault, place)| {
                MalformedAnnouncement(format!("in {place}, {}", fault.text()))
            })?;
        }
    }
    let words = found.into_iter().filter_map(|at| protocol.words.get(at));
    Ok(words.map(|(word, _)| *word).collect())
}
