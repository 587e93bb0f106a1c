struct WordFacts {
    name: &'static str,
    since: &'static str,
    /// Takes the word, the peer's version, and whether the peer announced the word.
    cause_for: fn(&str, &str, bool) -> Option<Cause>,
}

const fn word(name: &'static str, since: &'static str) -> WordFacts {
    WordFacts { name, since, cause_for: |_, _, _| None }
}

fn index_of(word: &str) -> Option<usize> {
    WORDS.binary_search_by_key(&word, |each| each.name).ok()
}

/// Why a peer lacks a word, where the registry has more to say.
#[derive(Clone, Default)]
struct Cause {
    sentence: String,
    /// The registry's text, if the refusal lists the word as such.
    broken: Option<&'static str>,
    conditional: Option<&'static str>,
    /// Whether the word's `since` would mislead.
    is_new_enough: bool,
}

/// A use that needs a word which the peer lacks or, with no word, is uncovered.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Finding {
    word: Option<&'static str>,
    /// With its type's full name, and as a sentence gives it.
    name: String,
    text: String,
}

/// The words that a pass found missing.
fn lacked(reader: &Reader<'_>) -> Vec<&'static WordFacts> {
    let words = reader.findings.iter().filter_map(|each| each.word);
    let indexes: BTreeSet<_> = words.filter_map(index_of).collect();
    indexes.into_iter().filter_map(|at| WORDS.get(at)).collect()
}

/// In the order of UTF-16, as every gate has them.
fn sorted_set<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut texts: Vec<_> = texts.cloned().collect();
    texts.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
    texts.dedup();
    texts
}

fn first_few(reader: &Reader<'_>, word: Option<&str>) -> String {
    let own = reader.findings.iter().filter(|each| each.word == word);
    let mut texts = sorted_set(own.map(|each| &each.text));
    if texts.len() > 5 {
        let more = texts.split_off(5).len();
        texts.push(format!("{more} more"));
    }
    texts.join(" and ")
}

/// Why a pass failed. With no peer, the message is refused whoever the peer is.
fn explain(reader: &Reader<'_>, peer: Option<&Peer>) -> Refusal {
    let (title, side, sender) = if reader.is_reverse {
        ("Platform", "platform", "agent")
    } else {
        ("Agent", "agent", "platform")
    };
    let agent_version = peer.map_or_else(String::new, |peer| peer.version.clone());
    let version = shown(&agent_version);
    let to = peer.map_or_else(|| format!("any {side}"), |_| format!("{side} {version}"));
    let words = lacked(reader);
    let is_covered = reader.findings.iter().all(|each| each.word.is_some());
    let mut caveats = Box::<Caveats>::default();
    let (reason, message) = if let Some((place, why)) = &reader.fault {
        let message = format!("Not sent to {to}: the message is malformed: in {place}, {why}.");
        (Reason::Malformed, message)
    } else if is_covered {
        let (mut parts, mut more, none) = (Vec::new(), String::new(), Cause::default());
        for &&WordFacts { name, since, .. } in &words {
            let cause = peer.and_then(|peer| peer.causes.get(name)).unwrap_or(&none);
            let caveat = |why| Caveat { word: name, why };
            caveats.broken.extend(cause.broken.map(caveat));
            caveats.conditional.extend(cause.conditional.map(caveat));
            more += &cause.sentence;
            let uses = first_few(reader, Some(name));
            parts.push(if since.is_empty() || cause.is_new_enough {
                format!("{name}, needed for {uses}")
            } else {
                format!("{name} (since {since}), needed for {uses}")
            });
        }
        let message = format!("{title} {version} lacks {}.{more}", parts.join("; and "));
        (Reason::Missing, message)
    } else {
        let uses = first_few(reader, None);
        let blame = format!("The fault is the {sender}'s, and no {side} update will help.");
        let message = format!("Not sent to {to}: the registry does not cover {uses}. {blame}");
        (Reason::Uncovered, message)
    };
    let is_at_fault = |each: &&Finding| is_covered || each.word.is_none();
    let at_fault = reader.findings.iter().filter(is_at_fault);
    Refusal {
        reason,
        missing: words.iter().map(|word| word.name).collect(),
        uses: sorted_set(at_fault.map(|each| &each.name)),
        agent_version,
        message,
        caveats,
    }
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
fn shown(version: &str) -> String {
    if version.is_empty() {
        return "(no version)".into();
    }
    let visible = |each| if is_invisible(each) { '\u{fffd}' } else { each };
    let start: String = version.chars().take(100).map(visible).collect();
    String::from_utf16_lossy(&start.encode_utf16().take(100).collect::<Vec<_>>())
}
