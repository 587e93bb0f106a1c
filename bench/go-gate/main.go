// Times the gate beside proto.Unmarshal on each file that it is given, and prints a line of JSON for each.
package main

import (
	"encoding/json"
	"log"
	"os"
	"runtime"
	"testing"
	"time"

	"example.com/fleet/few"
	"example.com/fleet/many"
	"example.com/fleet/pb"
	"google.golang.org/protobuf/proto"
)

const (
	root   = "fleet.v1.PlatformCommand"
	rounds = 201
)

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// nanoseconds is the time of each call.
func nanoseconds(count int, call func()) float64 {
	start := time.Now()
	for range count {
		call()
	}
	return float64(time.Since(start)) / float64(count)
}

func main() {
	full := few.NewPeer("1.6.0", few.Words)
	for _, path := range os.Args[1:] {
		bytes, err := os.ReadFile(path)
		must(err)
		// A peer with only the words that the message needs, of more than 1,000.
		needed, err := many.Needs(root, bytes)
		must(err)
		sparse := many.NewPeer("1.6.0", needed)
		contenders := []func(){
			func() { must(proto.Unmarshal(bytes, new(pb.PlatformCommand))) },
			func() { must(full.Check(root, bytes)) },
			func() { must(sparse.Check(root, bytes)) },
		}
		results := make([]struct {
			Times       []float64 `json:"times"`
			Allocations float64   `json:"allocations"`
		}, len(contenders))
		for at, call := range contenders {
			results[at].Allocations = testing.AllocsPerRun(10, call)
		}
		// Rounds are short, so that few of them are interrupted.
		count := 1 + 20_000/len(bytes)
		for range rounds {
			for at, call := range contenders {
				// Otherwise one contender would pay for collecting another's garbage.
				runtime.GC()
				call()
				results[at].Times = append(results[at].Times, nanoseconds(count, call))
			}
		}
		must(json.NewEncoder(os.Stdout).Encode(results))
	}
}
