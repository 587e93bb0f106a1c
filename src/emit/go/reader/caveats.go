package reader

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// versions is a text of the registry, and the versions that it is about.
type versions struct {
	why   string
	spans []span
}

// A span is the versions from one up to, and without, another. "" is above them all.
type span struct{ from, below string }

// A cause is why a peer lacks a word, where the registry has more to say.
type cause struct {
	sentence string
	// The registry's text, if a refusal lists the word as such.
	broken, conditional string
	// Whether the word's since would mislead.
	isNewEnough bool
}

// causeOf finds whether this version gets an announced word wrong, or an absent one depends on the host.
func causeOf(word knownWord, version string, isAnnounced bool) (cause, bool) {
	if isAnnounced {
		for _, broken := range word.broken {
			lead := " In this version, "
			if rank := rankOf(version); rank == "" {
				lead = " Its version has no number, so it may be one where "
			} else if !isIn(rank, rankAs(version, lastPreRelease), broken.spans) {
				continue
			}
			sentence := lead + word.name + " is broken: " + broken.why
			return cause{sentence: sentence, broken: broken.why, isNewEnough: true}, true
		}
	}
	if isAnnounced || word.conditional == nil {
		return cause{}, false
	}
	rank, why, spans := rankOf(version), word.conditional.why, word.conditional.spans
	sentence := " " + word.name + " depends on the host or the build: " + why
	if rank != "" && len(spans) > 0 && !isIn(rank, rank, spans) {
		return cause{sentence: " Even after an update," + sentence}, true
	}
	return cause{sentence: sentence, conditional: why, isNewEnough: isIn(rank, rank, spans)}, true
}

func addCauses(refusal *Refusal, causes map[string]cause) {
	for _, word := range refusal.Missing {
		cause := causes[word]
		refusal.Message += cause.sentence
		if cause.broken != "" {
			refusal.Broken = append(refusal.Broken, Caveat{word, cause.broken})
		}
		if cause.conditional != "" {
			refusal.Conditional = append(refusal.Conditional, Caveat{word, cause.conditional})
		}
	}
}

// belowOldest says why a version is not served, or returns "". One with no number cannot be cleared.
func belowOldest(side, version, oldest string) string {
	rank, why := rankOf(version), "is outdated"
	if oldest == "" || rank >= cmp.Or(rankOf(oldest), "~") {
		return ""
	}
	if rank == "" {
		why = "has no number in its version, so it counts as outdated"
	}
	return fmt.Sprintf("%s %s %s. The oldest that is served is %s.", side, shown(version), why, oldest)
}

// isIn reports whether a span has any of the ranks from first to last.
func isIn(first, last string, spans []span) bool {
	return first != "" && slices.ContainsFunc(spans, func(s span) bool {
		return last >= rankOf(s.from) && first < cmp.Or(rankOf(s.below), "~")
	})
}

var dottedNumbers = regexp.MustCompile(`(\d+(?:\.\d+)+)[-._~ ]?([A-Za-z]*)`)

var preReleaseMarker = regexp.MustCompile(`(?i)^(?:alpha|beta|rc|pre|preview|prerelease|dev|snapshot|nightly|canary)$`)

// Seven digits may be a commit's id, unless they follow a v or are a date.
var loneNumber = regexp.MustCompile(`^(?:[vV]\d+|\d{1,6}|20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\d{0,6})$`)

const firstPreRelease = "#0010"

// Above any identifier, and below the "@~" of a release.
const lastPreRelease = "@}"

// rankOf returns a text that sorts as the version does, and below "~", or "" if it has no number.
func rankOf(version string) string {
	return rankAs(version, firstPreRelease)
}

// rankAs reads what is not semver by its first dotted numbers, or a number on its own.
// 1.4.0rc1 may be any pre-release of 1.4.0, and ranks as preRelease.
func rankAs(version, preRelease string) string {
	if rank := semverRank(version); rank != "" {
		return rank
	}
	dotted, word := strings.TrimLeft(loneNumber.FindString(version), "vV"), ""
	if match := dottedNumbers.FindStringSubmatch(version); match != nil {
		dotted, word = match[1], match[2]
	}
	numbers := strings.Split(dotted+".0.0", ".")[:3]
	for i, digits := range numbers {
		number, err := strconv.ParseUint(digits, 10, 64)
		if err != nil {
			return ""
		}
		numbers[i] = strconv.FormatUint(number, 10)
	}
	release := semverRank(strings.Join(numbers, "."))
	if preReleaseMarker.MatchString(word) {
		return strings.Replace(release, "@~", preRelease, 1)
	}
	return release
}

var semver = regexp.MustCompile(`^v?(\d+\.\d+\.\d+)(?:-([\dA-Za-z.-]+))?(?:\+[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*)?$`)

// semverRank reads a version as npm's semver does, with JavaScript's blanks and limits.
func semverRank(version string) string {
	isBlank := func(char rune) bool { return char == 0xfeff || char != 0x85 && unicode.IsSpace(char) }
	match := semver.FindStringSubmatch(strings.TrimFunc(version, isBlank))
	if match == nil || len(utf16.Encode([]rune(version))) > 256 {
		return ""
	}
	// A number is below a text, and any pre-release is below the release.
	parts := strings.Split(match[1]+"."+cmp.Or(match[2], "~"), ".")
	for i, part := range parts {
		_, err := strconv.ParseUint(part, 10, 53)
		switch isNumber := strings.Trim(part, "0123456789") == ""; {
		case part == "", i < 3 && err != nil, isNumber && part != "0" && part[0] == '0':
			return ""
		case isNumber:
			parts[i] = fmt.Sprintf("#%03d%s", len(part), part)
		default:
			parts[i] = "@" + part
		}
	}
	return strings.Join(parts, " ")
}
