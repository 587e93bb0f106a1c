/// A text of the registry, and the versions that it is about.
struct Versions {
    why: &'static str,
    /// Each is the versions from one up to, and without, another. "" is above them all.
    spans: &'static [(&'static str, &'static str)],
}

/// Of a word that some versions get wrong, or that depends on the host. The spans of `conditional`
/// are the versions that are new enough for it.
fn cause_of(
    word: &str,
    version: &str,
    has: bool,
    broken: &[Versions],
    conditional: Option<&Versions>,
) -> Option<Cause> {
    let rank = rank_of(version);
    if has {
        let last = rank_as(version, VersionPart::Text("~"));
        let ranks = rank.as_ref().zip(last.as_ref());
        let is_broken = |each: &&Versions| ranks.is_none_or(|(rank, last)| is_in(rank, last, each));
        let why = broken.iter().find(is_broken)?.why;
        let doubt = "Its version has no number, so it may be one where";
        let lead = if rank.is_some() { "In this version," } else { doubt };
        return Some(Cause {
            sentence: format!(" {lead} {word} is broken: {why}"),
            broken: Some(why),
            is_new_enough: true,
            ..Cause::default()
        });
    }
    let conditional = conditional?;
    let is_new_enough = rank.as_ref().is_some_and(|rank| is_in(rank, rank, conditional));
    let is_too_old = !is_new_enough && rank.is_some() && !conditional.spans.is_empty();
    let even = if is_too_old { " Even after an update," } else { "" };
    let why = conditional.why;
    Some(Cause {
        sentence: format!("{even} {word} depends on the host or the build: {why}"),
        conditional: (!is_too_old).then_some(why),
        is_new_enough,
        ..Cause::default()
    })
}

/// A version with no number cannot be cleared, so it is below any `oldest`.
fn below_oldest(side: &str, version: &str, oldest: &str) -> Option<Refusal> {
    let cause = match (rank_of(version), rank_of(oldest)) {
        _ if oldest.is_empty() => return None,
        (Some(rank), Some(floor)) if rank >= floor => return None,
        (Some(_), _) => "is outdated",
        (None, _) => "has no number in its version, so it counts as outdated",
    };
    let name = shown(version);
    Some(Refusal {
        reason: Reason::Outdated,
        missing: Vec::new(),
        uses: Vec::new(),
        agent_version: version.into(),
        message: format!("{side} {name} {cause}. The oldest that is served is {oldest}."),
        caveats: Box::default(),
    })
}

/// Whether a span has any of the ranks from `first` to `last`.
fn is_in(first: &[VersionPart<'_>], last: &[VersionPart<'_>], versions: &Versions) -> bool {
    let is_below = |rank: &[_], bound| rank_of(bound).is_none_or(|bound| *rank < *bound);
    let mut spans = versions.spans.iter();
    spans.any(|(from, below)| !is_below(last, from) && is_below(first, below))
}

/// A version's parts sort as the version does.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum VersionPart<'a> {
    /// How many digits it has, and the digits.
    Number(usize, &'a str),
    Text(&'a str),
    /// Stands where a pre-release has its first identifier.
    Release,
}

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

fn rank_of(version: &str) -> Option<Vec<VersionPart<'_>>> {
    rank_as(version, VersionPart::Number(1, "0"))
}

/// What is not semver goes by its first dotted numbers, or a number on its own.
/// `1.4.0rc1` may be any pre-release of 1.4.0, and ranks as `pre_release`.
fn rank_as<'a>(version: &'a str, pre_release: VersionPart<'a>) -> Option<Vec<VersionPart<'a>>> {
    semver_rank(version).or_else(|| {
        let runs = version.split(|each: char| !each.is_ascii_digit() && each != '.');
        let mut runs = runs.flat_map(|run| run.split("..")).map(|run| run.trim_matches('.'));
        let dotted = runs.find(|run| run.contains('.'));
        let numbers = dotted.or_else(|| lone_number(version))?.split('.');
        let rest = dotted.and_then(|dotted| version.split_once(dotted)).unwrap_or_default().1;
        let end = if starts_with_marker(rest) { pre_release } else { VersionPart::Release };
        let part = |run| {
            let digits = str::trim_start_matches(run, '0');
            let digits = if digits.is_empty() { "0" } else { digits };
            is_safe(digits).then_some(VersionPart::Number(digits.len(), digits))
        };
        numbers.chain(["0", "0"]).take(3).map(part).chain([Some(end)]).collect()
    })
}

/// Seven digits may be a commit's id, unless they follow a `v` or are a date.
fn lone_number(version: &str) -> Option<&str> {
    let digits = version.strip_prefix(['v', 'V']).unwrap_or(version);
    if digits.is_empty() || !digits.bytes().all(|each| each.is_ascii_digit()) {
        return None;
    }
    let is_date = (8..=14).contains(&digits.len())
        && digits.starts_with("20")
        && ("01"..="12").contains(&&digits[4..6])
        && ("01"..="31").contains(&&digits[6..8]);
    (digits != version || digits.len() < 7 || is_date).then_some(digits)
}

fn starts_with_marker(text: &str) -> bool {
    let markers = "alpha beta rc pre preview prerelease dev snapshot nightly canary";
    let text = text.strip_prefix(['-', '.', '_', '~', ' ']).unwrap_or(text);
    let word = text.split(|each: char| !each.is_ascii_alphabetic()).next().unwrap_or_default();
    markers.split(' ').any(|marker| marker.eq_ignore_ascii_case(word))
}

fn is_safe(digits: &str) -> bool {
    digits.parse().is_ok_and(|number: u64| number < 1 << 53)
}

/// As npm's `semver` reads it: blanks, a `v` and build metadata are dropped.
fn semver_rank(version: &str) -> Option<Vec<VersionPart<'_>>> {
    // The blanks and the limits are JavaScript's.
    let is_blank = |each: char| each == '\u{feff}' || (each.is_whitespace() && each != '\u{85}');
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
