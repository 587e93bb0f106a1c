// Semver, as npm's `semver` reads it: blanks, a `v` and build metadata are dropped.

/// A version's parts sort as the version does.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum VersionPart<'a> {
    /// How many digits it has, and the digits.
    Number(usize, &'a str),
    Text(&'a str),
    /// Stands where a pre-release has its first identifier.
    Release,
}

/// The versions from one up to, and without, another. With no second, all the later ones.
type Span = (&'static str, Option<&'static str>);

fn is_identifier(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
    !text.is_empty() && text.bytes().all(is_allowed)
}

fn version_part(text: &str) -> Option<VersionPart<'_>> {
    if !is_identifier(text) {
        None
    } else if text.bytes().all(|byte| byte.is_ascii_digit()) {
        let is_padded = text != "0" && text.starts_with('0');
        (!is_padded).then_some(VersionPart::Number(text.len(), text))
    } else {
        Some(VersionPart::Text(text))
    }
}

/// Gives nothing for a text that is not semver.
fn rank_of(version: &str) -> Option<Vec<VersionPart<'_>>> {
    // The blanks and the limits are JavaScript's.
    let is_blank = |each: char| each == '\u{feff}' || (each.is_whitespace() && each != '\u{85}');
    let is_safe = |part: &str| part.parse().is_ok_and(|number: u64| number < 1 << 53);
    if version.encode_utf16().nth(256).is_some() {
        return None;
    }
    let text = version.trim_matches(is_blank);
    let text = text.strip_prefix('v').unwrap_or(text);
    let (text, build) = text.split_once('+').unwrap_or((text, "0"));
    let split = text.split_once('-');
    let release = split.map_or(text, |(release, _)| release).split('.');
    let mut rank: Vec<_> = release.clone().map(version_part).collect();
    if rank.len() != 3 || !release.clone().all(is_safe) || !build.split('.').all(is_identifier) {
        return None;
    }
    match split {
        Some((_, pre_release)) => rank.extend(pre_release.split('.').map(version_part)),
        None => rank.push(Some(VersionPart::Release)),
    }
    rank.into_iter().collect()
}

fn is_in_spans(rank: &[VersionPart<'_>], spans: &[Span]) -> bool {
    let is_below = |bound: &str| rank_of(bound).is_some_and(|bound| *rank < *bound);
    let has_it = |(from, below): &Span| !is_below(from) && below.is_none_or(is_below);
    spans.iter().any(has_it)
}
