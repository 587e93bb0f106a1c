// Putting a refusal into words. They are the TypeScript gate's, to the letter.

/// The uses at fault, in the order in which they were met.
#[derive(Default)]
struct Uses {
    /// Each as a sentence gives it, and its full name.
    all: Vec<(String, String)>,
    positions: BTreeMap<String, usize>,
}

impl Uses {
    fn add(&mut self, text: String, name: String) {
        let next = self.all.len();
        let position = *self.positions.entry(text.clone()).or_insert(next);
        match self.all.get_mut(position) {
            Some(known) => known.1 = name,
            None => self.all.push((text, name)),
        }
    }

    fn first_few(&self) -> String {
        let texts: Vec<&str> = self.all.iter().take(5).map(|(text, _)| &**text).collect();
        match self.all.len() - texts.len() {
            0 => texts.join(" and "),
            rest => format!("{} and {rest} more", texts.join(" and ")),
        }
    }
}

/// What the second pass over a refused message gathers.
#[derive(Default)]
struct Report {
    uncovered: Uses,
    /// By the set of words that they need together.
    lacking: Vec<(Needs, Uses)>,
}

/// By each word and its `since`.
type MissingWords = BTreeMap<(&'static str, &'static str), Uses>;

impl Report {
    fn lack(&mut self, needs: Needs, text: String, name: &str) {
        if !self.lacking.iter().any(|(known, _)| *known == needs) {
            self.lacking.push((needs, Uses::default()));
        }
        if let Some((_, uses)) = self.lacking.iter_mut().find(|(known, _)| *known == needs) {
            uses.add(text, name.into());
        }
    }

    /// The words that the peer lacks, sorted, with the uses that need each.
    fn missing(&self, peer: &Peer) -> MissingWords {
        let mut missing = BTreeMap::<_, Uses>::new();
        for (needs, uses) in &self.lacking {
            let lacked = needs.iter().filter(|word| !has(&peer.announced, **word));
            for word in lacked.filter_map(|word| peer.protocol.words.get(*word)) {
                let all = missing.entry(*word).or_default();
                for (text, name) in &uses.all {
                    all.add(text.clone(), name.clone());
                }
            }
        }
        missing
    }
}

/// Sorted as JavaScript sorts them.
fn full_names<'a>(lists: impl IntoIterator<Item = &'a Uses>) -> Vec<String> {
    let all = lists.into_iter().flat_map(|uses| &uses.all);
    let mut names: Vec<String> = all.map(|(_, name)| name.clone()).collect();
    names.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
    names.dedup();
    names
}

/// Unicode's categories Cc and Cf, which could hide or reorder the text around them.
fn is_invisible(character: char) -> bool {
    matches!(
        u32::from(character),
        0..=0x1f | 0x7f..=0x9f | 0xad | 0x600..=0x605 | 0x61c | 0x6dd | 0x70f | 0x890 | 0x891
            | 0x8e2 | 0x180e | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x2064
            | 0x2066..=0x206f | 0xfeff | 0xfff9..=0xfffb | 0x1_10bd | 0x1_10cd
            | 0x1_3430..=0x1_343f | 0x1_bca0..=0x1_bca3 | 0x1_d173..=0x1_d17a | 0xe_0001
            | 0xe_0020..=0xe_007f
    )
}

/// A peer's version is its own text, so it may hold anything.
fn shown_version(version: &str) -> String {
    if version.is_empty() {
        return "(no version)".into();
    }
    let visible = |each| if is_invisible(each) { '\u{fffd}' } else { each };
    let start: String = version.chars().take(100).map(visible).collect();
    String::from_utf16_lossy(&start.encode_utf16().take(100).collect::<Vec<_>>())
}

/// How a refusal names the side that receives a root.
struct Side {
    title: &'static str,
    noun: &'static str,
    sender_at_fault: &'static str,
}

static AGENT: Side = Side {
    title: "Agent",
    noun: "agent",
    sender_at_fault: "The fault is the platform's, and no agent update will help.",
};

#[allow(dead_code)]
static PLATFORM: Side = Side {
    title: "Platform",
    noun: "platform",
    sender_at_fault: "The fault is the agent's, and no platform update will help.",
};

fn not_sent(peer: &Peer, side: &Side) -> String {
    match &peer.version {
        Some(version) => format!("Not sent to {} {}", side.noun, shown_version(version)),
        None => format!("Not sent to any {}", side.noun),
    }
}

fn malformed(peer: &Peer, side: &Side, place: &str, fault: Fault) -> Refusal {
    let not_sent = not_sent(peer, side);
    let fault = format!("in {place}, {}", fault.text());
    Refusal {
        reason: Reason::Malformed,
        missing: Vec::new(),
        uses: Vec::new(),
        agent_version: peer.version().into(),
        message: format!("{not_sent}: the message is malformed: {fault}."),
        caveats: None,
    }
}

fn cause_sentence(word: &str, cause: Cause, why: &str) -> String {
    let depends = "depends on the host or the build";
    match cause {
        Cause::Broken => format!(" In this version, {word} is broken: {why}"),
        Cause::TooOld => format!(" Even after an update, {word} {depends}: {why}"),
        Cause::NewEnough | Cause::AgeUnknown => format!(" {word} {depends}: {why}"),
    }
}

/// The message of a refusal for missing words, and its caveats.
fn lacks(peer: &Peer, side: &Side, missing: &MissingWords) -> (String, Option<Box<Caveats>>) {
    let (mut parts, mut more, mut caveats) = (Vec::new(), String::new(), Caveats::default());
    for (&(word, since), uses) in missing {
        let mut has_hint = !since.is_empty();
        if let Some(&(cause, why)) = peer.causes.get(word) {
            has_hint &= matches!(cause, Cause::TooOld | Cause::AgeUnknown);
            more += &cause_sentence(word, cause, why);
            match cause {
                Cause::Broken => caveats.broken.push(Caveat { word, why }),
                Cause::TooOld => {}
                _ => caveats.conditional.push(Caveat { word, why }),
            }
        }
        let uses = uses.first_few();
        parts.push(if has_hint {
            format!("{word} (since {since}), needed for {uses}")
        } else {
            format!("{word}, needed for {uses}")
        });
    }
    let (version, parts) = (shown_version(peer.version()), parts.join("; and "));
    let message = format!("{} {version} lacks {parts}.{more}", side.title);
    (
        message,
        (caveats != Caveats::default()).then(|| Box::new(caveats)),
    )
}

fn explain(peer: &Peer, side: &Side, report: &Report) -> Refusal {
    let missing = report.missing(peer);
    let (reason, uses, (message, caveats)) = if report.uncovered.all.is_empty() {
        let uses = full_names(missing.values());
        (Reason::Missing, uses, lacks(peer, side, &missing))
    } else {
        let (not_sent, advice) = (not_sent(peer, side), side.sender_at_fault);
        let why = "the registry does not cover";
        let uses = report.uncovered.first_few();
        let message = format!("{not_sent}: {why} {uses}. {advice}");
        let uses = full_names([&report.uncovered]);
        (Reason::Uncovered, uses, (message, None))
    };
    Refusal {
        reason,
        missing: missing.keys().map(|(word, _)| *word).collect(),
        uses,
        agent_version: peer.version().into(),
        message,
        caveats,
    }
}

/// The name of a type in an `Any`, which may be any bytes.
struct TypeName<'a>(&'a [u8]);

impl fmt::Display for TypeName<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().take(200).try_for_each(|byte| match byte {
            b'!'..=b'~' => write!(out, "{}", char::from(*byte)),
            _ => out.write_str("\u{fffd}"),
        })
    }
}
