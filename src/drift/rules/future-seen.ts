import { counted } from "../../base/phrases.js";
import type { Rule } from "../../check/rules/rule.js";
import { shown } from "../fleet/versions.js";
import type { FleetViews } from "../fleet/views.js";

export const futureSeen: Rule<FleetViews> = {
  id: "future-seen",
  severity: "note",
  title: "A record was seen in the future",
  explanation: `A record's \`seen\` is more than five minutes ahead of this machine's clock, or is \`infinity\`. A time with no zone may be local, so it is allowed 14 hours more.

Such a time would keep an agent recent for ever, and would hide its later records. So the record gives way to any of the same id that has a real time, and an agent that has no other counts as unseen. But it may be the latest, so \`--word\` and \`--retire\` count it if it lacks a word that the other has.`,

  example: {
    story: "A host's clock is wrong.",
    edits: {
      "fleet.csv": `
-id,version,words
-rack-1,1.4.0,lxc
-rack-2,1.4.0,lxc
+id,version,words,seen
+rack-1,1.4.0,lxc,
+rack-2,1.4.0,lxc,2999-01-01`,
    },
    finds: "1 record has a time in the future: rack-2 was seen at 2999-01-01.",
  },

  find({ future }, { aReceiver }) {
    if (!future) return [];
    const { count, first } = future;
    const example = `${count === 1 ? "" : "for one, "}${shown(first.id)} was seen at ${shown(first.seen)}`;
    return [
      {
        place: first,
        what: `${counted(count, "record")} ${count === 1 ? "has" : "have"} a time in the future: ${example}.`,
        consequence: `That is not believed, so ${aReceiver} with no other record counts as unseen.`,
        advice: "Correct the clock that wrote it, or the export's time zone or order of dates.",
      },
    ];
  },
};
