// Stands in for the part of a gate that is generated, so that the rest can be checked as it is.

package reader

const (
	oldestAgent    = ""
	oldestPlatform = ""
)

var knownWords []knownWord

type around struct{}

func dispatchSent(*reader) {}

func dispatchReceived(*reader) {}
