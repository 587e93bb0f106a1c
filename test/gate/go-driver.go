// Answers requests about many gates, as a list in JSON. go-runner.ts writes them, and gates.go.
package main

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"unicode/utf8"
)

// A request has the keys of a conformance case.
type request struct {
	Protocol                int
	Root, Version, Hex, Ask string
	Words, Previous         []string
}

// An answer's Error is a gate's own Refusal, of which JSON keeps the exported fields.
type answer struct {
	Words   []string
	Error   error
	Message string
}

// Each gate has types of its own, so the driver knows it only by its functions.
type gate struct {
	check   func(version string, words []string, root string, bytes []byte) error
	needs   func(root string, bytes []byte) ([]string, error)
	wordsOf func(root string, bytes []byte, previous []string) ([]string, error)
}

func checkOf[Peer interface{ Check(string, []byte) error }](
	newPeer func(string, []string) Peer,
) func(string, []string, string, []byte) error {
	return func(version string, words []string, root string, bytes []byte) error {
		return newPeer(version, words).Check(root, bytes)
	}
}

func answerTo(asked request) (given answer) {
	bytes, err := hex.DecodeString(asked.Hex)
	if err != nil {
		log.Fatal(err)
	}
	// Without spare capacity, a slice past the end panics.
	bytes = bytes[:len(bytes):len(bytes)]
	switch gate := gates[asked.Protocol]; {
	case asked.Words != nil:
		given.Error = gate.check(asked.Version, asked.Words, asked.Root, bytes)
	case asked.Ask == "needs":
		given.Words, given.Error = gate.needs(asked.Root, bytes)
	default:
		given.Words, given.Error = gate.wordsOf(asked.Root, bytes, asked.Previous)
	}
	if given.Error != nil {
		given.Message = given.Error.Error()
	}
	// JSON would mend such a text, but protobuf refuses to send it.
	if !utf8.ValidString(given.Message) {
		panic(fmt.Sprintf("%q is not UTF-8", given.Message))
	}
	if hex.EncodeToString(bytes) != asked.Hex {
		panic("the gate changed " + asked.Hex)
	}
	return given
}

func main() {
	var requests []request
	if err := json.NewDecoder(os.Stdin).Decode(&requests); err != nil {
		log.Fatal(err)
	}
	answers := make([]answer, len(requests))
	for at, asked := range requests {
		answers[at] = answerTo(asked)
	}
	if err := json.NewEncoder(os.Stdout).Encode(answers); err != nil {
		log.Fatal(err)
	}
}
