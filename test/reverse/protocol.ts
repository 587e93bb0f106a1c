// A protocol with both directions. `Note` travels both ways.
export const proto = (report = "", note = "") => `
  message Cmd { Note note = 1; oneof action { Nil start = 2; Nil stop = 3; } }
  message Event { Note note = 1; bool partial = 2; oneof body { Nil done = 3; Report report = 4; Nil log = 5; } }
  message Report { uint32 disks = 1; ${report} }
  message Note { string text = 1; ${note} }
  message Nil {}`;

export const word = (covers, keys = {}) => ({
  means: "It reads that.",
  why: "An older one does not.",
  covers,
  ...keys,
});

export const REPORTS = word(["Event.report", { use: "Event.partial", with: ["report"] }], {
  since: "2.1.0",
});

/** `reverse` and the other keys replace those of the usual registry. */
export const both = (reverse = {}, rest = {}) => ({
  proto: proto(),
  words: { stop: ["Cmd.stop"] },
  reverse: {
    sends: ["Event"],
    words: { reports: REPORTS },
    platforms: { cloud: { announces: ["reports"] } },
    ...reverse,
  },
  ...rest,
});
