// The Go gate as a server uses it. go-peer.test.ts has the registry, and runs these.
package caps_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"testing"
	"unicode/utf8"

	"example.com/fleet/caps"
)

var (
	force     = []byte{8, 1, 24, 1}
	gpu       = []byte{16, 1}
	uncovered = []byte{8, 1, 32, 1}
	malformed = []byte{8}
	labels    = []byte("\x32\x06\n\x01k\x12\x01v\x32\x06\n\x01j\x12\x01v")
	messages  = [][]byte{nil, force, gpu, uncovered, malformed, labels, nested(3)}
)

func equal(t *testing.T, got, wanted any) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Errorf("got %#v, wanted %#v", got, wanted)
	}
}

func refusalOf(t *testing.T, err error) *caps.Refusal {
	t.Helper()
	var refusal *caps.Refusal
	if !errors.As(err, &refusal) {
		t.Fatalf("%v is no refusal", err)
	}
	return refusal
}

// nested gives a Cmd with so many levels of `next`. It is written backwards, to take linear time.
func nested(levels int) (message []byte) {
	for range levels {
		header := binary.AppendUvarint([]byte{42}, uint64(len(message)))
		slices.Reverse(header)
		message = append(message, header...)
	}
	slices.Reverse(message)
	return message
}

func Example() {
	peer := caps.NewPeer("1.5.0", []string{caps.Force, "newer"})
	fmt.Println(peer.Supports(caps.Force), peer.Supports(caps.Gpu))
	for _, err := range []error{
		peer.Check("t.Cmd", gpu),
		peer.Check("t.Cmd", uncovered),
		peer.Check("t.Cmd", malformed),
		caps.NewPeer("0.9.0", nil).Check("t.Cmd", nil),
	} {
		var refusal *caps.Refusal
		if errors.As(fmt.Errorf("sending: %w", err), &refusal) {
			fmt.Print(refusal.Reason)
			fmt.Println("", refusal.AgentVersion, refusal.Missing)
		}
	}
	fmt.Println(peer.Check("t.Cmd", gpu))
	// Output:
	// true false
	// missing 1.5.0 [gpu]
	// uncovered 1.5.0 []
	// malformed 1.5.0 []
	// outdated 0.9.0 []
	// Agent 1.5.0 lacks gpu, needed for gpu.
}

// An error that holds a nil *Refusal is not nil.
func TestAnAllowedMessageGivesANilError(t *testing.T) {
	peer := caps.NewPeer("1.5.0", []string{caps.Force})
	_, ofChecked := peer.Checked("t.Cmd", force)
	_, ofNeeds := caps.Needs("t.Cmd", force)
	_, ofWords := caps.WordsOf("t.Hello", nil)
	equal(t, []error{peer.Check("t.Cmd", force), ofChecked, ofNeeds, ofWords}, make([]error, 4))
}

func TestCheckedHoldsOnlyWhatIsAllowed(t *testing.T) {
	peer := caps.NewPeer("1.5.0", []string{caps.Force})
	checked, _ := peer.Checked("t.Cmd", force)
	equal(t, []any{checked.Root(), checked.Bytes()}, []any{"t.Cmd", force})
	checked, err := peer.Checked("t.Cmd", gpu)
	equal(t, checked, caps.Checked{})
	equal(t, err, peer.Check("t.Cmd", gpu))
}

func TestAPeerSaysUpFrontThatItIsOutdated(t *testing.T) {
	old := caps.NewPeer("0.9.0", caps.Words)
	equal(t, old.Outdated(), refusalOf(t, old.Check("t.Cmd", nil)))
	equal(t, old.Supports(caps.Force), false)
	equal(t, caps.NewPeer("1.0.0", nil).Outdated() == nil, true)
}

func TestNilAndZeroPeersHaveNoVersionAndNoWords(t *testing.T) {
	for _, peer := range []*caps.Peer{nil, {}} {
		equal(t, peer.Supports(caps.Force), false)
		for _, message := range messages {
			wanted := caps.NewPeer("", nil).Check("t.Cmd", message)
			equal(t, peer.Check("t.Cmd", message), wanted)
			_, err := peer.Checked("t.Cmd", message)
			equal(t, err, wanted)
		}
		equal(t, refusalOf(t, peer.Check("t.Cmd", gpu)).Reason, caps.ReasonOutdated)
		equal(t, peer.Outdated(), caps.NewPeer("", nil).Outdated())
	}
}

func TestAPeerSharesNothingWithItsCaller(t *testing.T) {
	words := []string{caps.Force}
	peer := caps.NewPeer("1.5.0", words)
	words[0] = caps.Gpu
	refusal := refusalOf(t, peer.Check("t.Cmd", gpu))
	refusal.Missing[0], refusal.Uses[0] = "changed", "changed"
	refusal = refusalOf(t, peer.Check("t.Cmd", gpu))
	equal(t, [][]string{refusal.Missing, refusal.Uses}, [][]string{{"gpu"}, {"t.Cmd.gpu"}})

	old := caps.NewPeer("0.9.0", nil)
	old.Outdated().Reason = "changed"
	equal(t, old.Outdated().Reason, caps.ReasonOutdated)
}

func TestNesting(t *testing.T) {
	peer := caps.NewPeer("1.5.0", nil)
	equal(t, peer.Check("t.Cmd", nested(100)), nil)
	groups := append(bytes.Repeat([]byte{0x7b}, 100_000), bytes.Repeat([]byte{0x7c}, 100_000)...)
	for _, message := range [][]byte{nested(101), nested(100_000), groups} {
		equal(t, refusalOf(t, peer.Check("t.Cmd", message)).Reason, caps.ReasonMalformed)
	}
}

func TestManyGoroutinesShareAPeer(t *testing.T) {
	answers := func(peer *caps.Peer, message []byte) []any {
		needs, ofNeeds := caps.Needs("t.Cmd", message)
		words, ofWords := caps.WordsOf("t.Hello", message)
		return []any{peer.Check("t.Cmd", message), peer.Supports(caps.Force), needs, ofNeeds, words, ofWords}
	}
	// Nothing has used the shared peer yet, so that whatever it makes on first use is made in the race.
	shared := caps.NewPeer("1.5.0", []string{caps.Force})
	var group sync.WaitGroup
	for first := range 32 {
		group.Add(1)
		go func() {
			defer group.Done()
			for at := range 50 {
				message := messages[(first+at)%len(messages)]
				equal(t, answers(shared, message), answers(caps.NewPeer("1.5.0", []string{caps.Force}), message))
			}
		}()
	}
	group.Wait()
}

// A peer is allowed exactly the messages whose needs it has.
func FuzzCheck(f *testing.F) {
	for _, message := range messages {
		f.Add("1.5.0", message)
	}
	f.Add("\xff", []byte("\x3a\x0d\n\x07a/t.Cmd\x12\x02\x10\x01\x42\x03\n\x01a\x4a\x02\x01\x09\x53\x54"))
	f.Fuzz(func(t *testing.T, version string, message []byte) {
		needs, err := caps.Needs("t.Cmd", message)
		equal(t, caps.NewPeer("1.5.0", needs).Check("t.Cmd", message) == nil, err == nil)
		equal(t, caps.NewPeer("1.5.0", nil).Check("t.Cmd", message) == nil, err == nil && len(needs) == 0)
		_, ofWords := caps.WordsOf("t.Hello", message, needs...)
		for _, err := range []error{err, ofWords, caps.NewPeer(version, caps.Words).Check("t.Cmd", message)} {
			if err != nil && !utf8.ValidString(err.Error()) {
				t.Errorf("%q is not UTF-8", err)
			}
		}
	})
}
