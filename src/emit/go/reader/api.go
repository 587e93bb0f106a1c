package reader

import "slices"

// A Peer says what one connected peer may be sent. It is safe for concurrent use.
// A nil or zero Peer has no version and no words.
type Peer struct {
	version string
	has     []bool // for each of knownWords
	// #if caveats
	// Why it lacks a word, where the registry has more to say.
	causes map[string]cause
	// #end
	// #if oldest
	// Why the version is below the oldest that is served, or "".
	outdatedAgent, outdatedPlatform string
	// #end
}

// NewPeer takes what a peer announced on connecting. Unknown words are ignored.
func NewPeer(version string, words []string) *Peer {
	p := &Peer{version: version, has: make([]bool, len(knownWords))}
	// #if caveats
	p.causes = map[string]cause{}
	// #end
	// #if oldest
	p.outdatedAgent = belowOldest("Agent", version, oldestAgent)
	p.outdatedPlatform = belowOldest("Platform", version, oldestPlatform)
	// #end
	for i, word := range knownWords {
		p.has[i] = slices.Contains(words, word.name)
		// #if caveats
		if cause, ok := causeOf(word, version, p.has[i]); ok {
			p.has[i], p.causes[word.name] = false, cause
		}
		// #end
		// #if oldest
		if p.outdated(word.isReverse) != nil {
			p.has[i] = false
		}
		// #end
	}
	return p
}

func (p *Peer) orEmpty() *Peer {
	if p == nil || p.has == nil {
		return NewPeer("", nil)
	}
	return p
}

// #if oldest
// Outdated returns the refusal that every message gets if the agent is too old to be served, or nil.
func (p *Peer) Outdated() *Refusal { return p.orEmpty().outdated(false) }

// OutdatedPlatform is the same as [Peer.Outdated], where the peer is a platform.
func (p *Peer) OutdatedPlatform() *Refusal { return p.orEmpty().outdated(true) }

func (p *Peer) outdated(isPlatform bool) *Refusal {
	message := p.outdatedAgent
	if isPlatform {
		message = p.outdatedPlatform
	}
	if message == "" {
		return nil
	}
	return &Refusal{Reason: ReasonOutdated, AgentVersion: p.version, Message: message}
}

// #end
// Supports reports whether the peer announced the word, in a version that does not break it.
func (p *Peer) Supports(word string) bool {
	i, ok := indexOf(word)
	return ok && p.orEmpty().has[i]
}

// Check returns nil if the peer may be sent these bytes, and otherwise a [*Refusal].
// The root is a sent message's full name, or the gRPC path of a method that is called.
func (p *Peer) Check(root string, bytes []byte) error {
	p = p.orEmpty()
	r := newReader(root, bytes, p.has)
	defer r.release()
	dispatchSent(r)
	// #if oldest
	if refusal := p.outdated(r.isReverse); refusal != nil {
		return refusal
	}
	// #end
	if r.fault == "" && len(r.findings) == 0 {
		return nil
	}
	return r.explain(p)
}

// Checked holds bytes that the gate has allowed. Let a transport take nothing else.
type Checked struct {
	root  string
	bytes []byte
}

// Root returns what the bytes were checked as.
func (c Checked) Root() string { return c.root }

// Bytes returns the slice that was checked. It is no copy, so do not change it.
func (c Checked) Bytes() []byte { return c.bytes }

// Checked does what [Peer.Check] does, and gives the bytes back as proof of it.
func (p *Peer) Checked(root string, bytes []byte) (Checked, error) {
	if err := p.Check(root, bytes); err != nil {
		return Checked{}, err
	}
	return Checked{root, bytes}, nil
}

// Needs returns the sorted words that a message needs, whoever receives it.
// If the message is uncovered or malformed, the error is a [*Refusal].
func Needs(root string, bytes []byte) ([]string, error) {
	r := newReader(root, bytes, nil)
	defer r.release()
	dispatchSent(r)
	if refusal := r.explain(nil); refusal.Reason != ReasonMissing {
		return nil, refusal
	}
	return r.lacked(), nil
}

// WordsOf returns the sorted words that a received message announces, ready for [NewPeer].
// The root is its full name, or the gRPC path that returned it. Only malformed bytes are an error.
// #if announced
// A word of previous is kept if the message that would announce it is absent.
// #end
func WordsOf(root string, bytes []byte, previous ...string) ([]string, error) {
	r := newReader(root, bytes, nil)
	defer r.release()
	// #if announced
	for _, word := range previous {
		if _, ok := indexOf(word); ok {
			r.kept = append(r.kept, word)
		}
	}
	// #end
	dispatchReceived(r)
	if r.fault != "" {
		message := "The announcement is malformed: in " + r.faultPlace + ", " + r.fault + "."
		return nil, &Refusal{Reason: ReasonMalformed, Message: message}
	}
	// #if announced
	for _, word := range r.kept {
		r.record(finding{word: word})
	}
	// #end
	return r.lacked(), nil
}

// A Reason says why a message is refused. Where several hold, each outranks those above it.
type Reason string

const (
	// ReasonMissing means that the peer lacks a word that the message needs.
	ReasonMissing Reason = "missing"
	// ReasonUncovered means that something is unknown, or is named only for other commands.
	ReasonUncovered Reason = "uncovered"
	// ReasonMalformed means that the bytes are cut short or invalid, or nested too deeply.
	ReasonMalformed Reason = "malformed"
	// #if oldest
	// ReasonOutdated means that the peer's version is below the oldest, or has no number.
	ReasonOutdated Reason = "outdated"
	// #end
)

// A Refusal is the error for a message that must not be sent.
type Refusal struct {
	Reason       Reason
	Missing      []string // the words that the message needs and the peer lacks, sorted
	Uses         []string // the uses at fault, with their types' full names, sorted
	AgentVersion string   // the version that the peer announced
	Message      string   // a sentence or two for a person
	Broken       []Caveat // the missing words that this version announces and gets wrong
	Conditional  []Caveat // the missing words that this host or build cannot have
}

func (r *Refusal) Error() string { return r.Message }

// A Caveat is what the registry says of a missing word: what goes wrong, or the condition.
type Caveat struct {
	Word, Why string
}
