// What the registry says of a word beside its uses: that it is broken, or conditional.

struct CaveatNode {
    word: &'static str,
    why: &'static str,
    /// The versions that are broken, or that are new enough for the word.
    spans: &'static [Span],
}

/// Why one peer lacks a word. The last three are for a conditional word, and compare the peer's
/// version with the word's `since`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Broken,
    TooOld,
    NewEnough,
    AgeUnknown,
}

type Causes = BTreeMap<&'static str, (Cause, &'static str)>;

/// Of the broken words that a peer announces, and the conditional ones that it does not.
fn causes_of(protocol: &Protocol, version: &str, announced: &[bool]) -> Causes {
    let mut causes = Causes::new();
    if protocol.broken.is_empty() && protocol.conditional.is_empty() {
        return causes;
    }
    let has_word = |word| {
        protocol
            .position_of(word)
            .is_some_and(|at| has(announced, at))
    };
    let rank = rank_of(version);
    for node in protocol.broken.iter().filter(|node| has_word(node.word)) {
        if rank
            .as_ref()
            .is_some_and(|rank| is_in_spans(rank, node.spans))
        {
            causes.entry(node.word).or_insert((Cause::Broken, node.why));
        }
    }
    // Only advice hangs on the age, so `1.7` may pass for `1.7.0` here.
    let padded = [format!("{version}.0"), format!("{version}.0.0")];
    let age = rank.or_else(|| padded.iter().find_map(|text| rank_of(text)));
    for node in protocol
        .conditional
        .iter()
        .filter(|node| !has_word(node.word))
    {
        let cause = match &age {
            Some(age) if is_in_spans(age, node.spans) => Cause::NewEnough,
            Some(_) if !node.spans.is_empty() => Cause::TooOld,
            _ => Cause::AgeUnknown,
        };
        causes.insert(node.word, (cause, node.why));
    }
    causes
}
