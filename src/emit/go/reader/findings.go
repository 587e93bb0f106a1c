package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

type knownWord struct {
	name  string
	since string
	// #if oldest
	isReverse bool
	// #end
	// #if caveats
	broken []versions
	// Its spans are the versions that are new enough for the word.
	conditional *versions
	// #end
}

func indexOf(word string) (int, bool) {
	return slices.BinarySearchFunc(knownWords, word, func(known knownWord, name string) int {
		return cmp.Compare(known.name, name)
	})
}

// A finding is a use that needs a word which the peer lacks or, with no word, is uncovered.
// It has the use's full name, and its text in a sentence.
type finding struct{ word, name, text string }

// lacked returns the words that the pass found missing.
func (r *reader) lacked() (words []string) {
	for found := range r.findings {
		if found.word != "" {
			words = append(words, found.word)
		}
	}
	return sortedSet(words)
}

// usesOf returns the full names of the uses that were found for a word, and a phrase for them.
func (r *reader) usesOf(word string) (names []string, phrase string) {
	var texts []string
	for found := range r.findings {
		if found.word == word {
			names, texts = append(names, found.name), append(texts, found.text)
		}
	}
	if texts = sortedSet(texts); len(texts) > 5 {
		texts = append(texts[:5], fmt.Sprintf("%d more", len(texts)-5))
	}
	return names, strings.Join(texts, " and ")
}

// explain says why a pass failed. With no peer, the message is refused whoever the peer is.
func (r *reader) explain(p *Peer) *Refusal {
	title, side, sender := "Agent", "agent", "platform"
	if r.isReverse {
		title, side, sender = "Platform", "platform", "agent"
	}
	refusal, to := &Refusal{Reason: ReasonMissing, Missing: r.lacked()}, "any "+side
	if p != nil {
		refusal.AgentVersion, to = p.version, side+" "+shown(p.version)
	}
	switch names, phrase := r.usesOf(""); {
	case r.fault != "":
		refusal.Reason = ReasonMalformed
		refusal.Message = fmt.Sprintf("Not sent to %s: the message is malformed: in %s, %s.", to, r.faultPlace, r.fault)
	case len(names) > 0:
		blame := fmt.Sprintf("The fault is the %s's, and no %s update will help.", sender, side)
		refusal.Reason, refusal.Uses = ReasonUncovered, sortedSet(names)
		refusal.Message = fmt.Sprintf("Not sent to %s: the registry does not cover %s. %s", to, phrase, blame)
	case p != nil:
		var parts []string
		for _, word := range refusal.Missing {
			i, _ := indexOf(word)
			label := word
			if since := knownWords[i].since; since != "" {
				label += " (since " + since + ")"
			}
			// #if caveats
			if p.causes[word].isNewEnough {
				label = word
			}
			// #end
			names, phrase := r.usesOf(word)
			refusal.Uses, parts = append(refusal.Uses, names...), append(parts, label+", needed for "+phrase)
		}
		refusal.Uses = sortedSet(refusal.Uses)
		refusal.Message = fmt.Sprintf("%s %s lacks %s.", title, shown(p.version), strings.Join(parts, "; and "))
		// #if caveats
		addCauses(refusal, p.causes)
		// #end
	}
	return refusal
}

// sortedSet sorts in the order of UTF-16, as every gate does, and drops repeats.
func sortedSet(texts []string) []string {
	slices.SortFunc(texts, func(a, b string) int {
		return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
	})
	return slices.Compact(texts)
}

// shown makes a version fit for a sentence. It is the peer's own text, so it may hold anything.
func shown(version string) string {
	var units []uint16
	for _, char := range cmp.Or(version, "(no version)") {
		if unicode.In(char, unicode.Cc, unicode.Cf) {
			char = unicode.ReplacementChar
		}
		if units = utf16.AppendRune(units, char); len(units) >= 100 {
			return string(utf16.Decode(units[:100]))
		}
	}
	return string(utf16.Decode(units))
}
