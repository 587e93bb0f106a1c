import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { rankVersions } from "../../src/drift/fleet/versions.js";
import { parseSeen } from "../../src/drift/read/dates.js";
import { readExports } from "../../src/drift/read/exports.js";

/** Reads an export that arrives `size` bytes at a time. */
async function read(content, options = {}, size = 65_536) {
  const bytes = Buffer.from(content);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
    bytes.subarray(i * size, (i + 1) * size),
  );
  const fleet = (await readExports(["-"], ".", { stdin: Readable.from(chunks), ...options })).close(
    Date.UTC(2026, 0, 1),
  );
  return fleet.builds.map(
    ({ example, version, words, recent }) =>
      `${example.id} ${version} [${[...words]}] ${recent ? "recent" : "unseen"}`,
  );
}

const RECORDS = [
  { id: "é1", version: "1.10", words: ["b", "a"], seen: "2026-03-14T08:00:00Z" },
  { id: "2", version: "nightly", words: [], seen: "2025-03-14T08:00:00Z" },
];
const LINES = RECORDS.map((record) => JSON.stringify(record)).join("\n");
const CSV = 'id,version,words,seen\né1,1.10,"a,b",2026-03-14\n2,nightly,,2025-03-14\n';

// biome-ignore format: one case a row
test.each([
  ["JSON Lines", LINES],
  ["a JSON array", JSON.stringify(RECORDS)],
  ["an indented array", JSON.stringify(RECORDS, null, 2)],
  ["indented objects", RECORDS.map((record) => JSON.stringify({ ...record, note: { text: '"}\\' } }, null, 2)).join("\n")],
  ["other JSON keys", LINES.replaceAll('"id"', '"Agent_ID"').replace('"words"', '"capabilities"').replace('"seen"', '"lastSeen"')],
  ["gzip", gzipSync(LINES)],
  ["a mark, CRLF and blank lines", `\ufeff\r\n${LINES.replace("\n", "\r\n \r\n")}\r\n`],
  ["CSV", CSV],
  ["UTF-16 and tabs", Buffer.from(`\ufeff${CSV.replace('"a,b"', "a b").replaceAll(",", "\t").replaceAll("\n", "\r\n")}`, "utf16le")],
  ["big-endian UTF-16, gzipped", gzipSync(Buffer.from(`\ufeff${CSV}`, "utf16le").swap16())],
  ["a title, semicolons and blank rows", 'The "fleet, by id\n\nsep=;\nID;Version;Words;Seen\n;;;\né1;1.10;a, b;14.03.2026 08:00\n\n2;nightly;;14.03.2025 08:00'],
  ["PostgreSQL's CSV", 'id,agent_id,site,version,capabilities,last_seen\n7,é1,"x\ny",1.10,"{a,""b""}",2026-03-14 08:00:00.5+01\n8,2,z,nightly,{},2025-03-14 08:00:00+00\n'],
  ["psql's table", " id | version | words | seen\n----+----+----+---\n é1 | 1.10 | {a,b} | 2026-03-14\n 2 | nightly | | 2025-03-14\n(2 rows)\n"],
  ["a JSON array in a cell", CSV.replace('"a,b"', '"[""a"", ""b""]"')],
  ["two files joined", `${CSV}${CSV}`],
])("%s", async (_, content) => {
  for (const size of [65_536, 1]) expect(await read(content, {}, size)).toEqual(["é1 1.10 [a,b] recent", "2 nightly [] unseen"]);
});

test("the latest record counts, then the later line, and one with no time is recent", async () => {
  const rows = [
    "a,2,,2026-02-01",
    "a,1,,2026-01-05",
    "b,3,,2026-02-01",
    "b,4,,2026-02-01",
    "c,5,,",
    "c,6,,2026-02-01",
  ];
  expect(await read(["id,version,words,seen", ...rows].join("\n"))).toEqual([
    "a 2 [] recent",
    "b 4 [] recent",
    "c 5 [] recent",
  ]);
});

test("other names and ambiguous dates are read once they are explained", async () => {
  const columns = { id: "host", seen: "Updated at" };
  expect(
    await read("host,version,words,updated_at\na,1,w,01/02/2025", { columns, dates: "dmy" }),
  ).toEqual(["a 1 [w] unseen"]);
  await expect(read(CSV, { columns: { seen: "updated" } })).rejects.toThrow('has no "updated"');
});

// biome-ignore format: one case a row
test.each([
  ["", "has no records"],
  ["[]", "has no records"],
  [`{"agents": ${JSON.stringify(RECORDS)}}`, 'wrapped in "agents"'],
  [Buffer.from(CSV, "latin1"), ":2: The id \ufffd1 has lost characters"],
  [`${CSV}1.23457E+17,1,,`, ":4: The id 1.23457E+17 has lost"],
  [Buffer.from(CSV, "utf16le"), "(standard input):1: This file has a zero byte at its start, as UTF-16 with no byte-order mark does"],
  [Buffer.from(LINES, "utf16le").swap16(), "UTF-16 with no byte-order mark"],
  [Buffer.from("version,words,id\n1,a,é").subarray(0, -1), ":2: The id \ufffd has lost characters"],
  [`{"id":"a","version":"1","words":[],"seen":${"[".repeat(1e5)}${"]".repeat(1e5)}}`, ':1: "seen" must be text or a number'],
  [`${CSV}c,1,a,Mon 14 Mar 2026`, "is not a time"],
  [`# exported\n${LINES}`, ":1: This is not valid JSON"],
  ["id,version,words\n", "has no records"],
  [`${LINES}\n{"id": "3", "vers`, ":3: This is not valid JSON"],
  [`${LINES}\n\n{"id": "3", "version": "1"}\n7`, /:4: This record has no "words".*\n.*:5: A record must be/],
  ['{"id": "", "version": "1", "words": []}', ":1: This record's id is empty"],
  ['{"id": "a", "version": "1", "words": [1]}', ':1: "words" must be a list of strings'],
  [JSON.stringify(RECORDS, null, 2).slice(0, -1), "The JSON ends early"],
  [gzipSync(LINES).subarray(0, 40), "gzip data is damaged or cut short"],
  ["Title\nid,version,features\na,1,w", ':2: This is not JSON, and as CSV its header has no "words"'],
  [`Title\n${CSV}c,1,a,b,2026-03-14`, ":5: This row has 5 columns, and the header has 4. Put a list"],
  [`${CSV}c,1`, ":4: This row has 2 columns"],
  [`${CSV}c,1,"a,2026-03-14\nd,1,,`, ":4: A quote in this row is never closed"],
  [`${CSV}c,1,"{a,b",`, ":4: The list of words is cut short"],
  [`${CSV}c,1,a,01/02/2026`, ":4: The date 01/02/2026 is ambiguous"],
  [`${CSV}c,1,a,2026-02-30T00:00:00Z`, ':4: "2026-02-30T00:00:00Z" is not a time'],
  [`${CSV}c,1,a,46095.33`, "is not a time"],
  [`${CSV}c,1,${"a".repeat(2e6)},`, ":4: This row is over the limit"],
  [`{"id": "${"a".repeat(2e6)}"}`, ":1: This record is over the limit"],
])("broken export %#", async (content, expected) => {
  await expect(read(content)).rejects.toThrow(expected);
});

test.each([
  "2026-03-14T20:30:00.000Z",
  "2026-03-14 20:30",
  "2026-03-14T22:00:00+01:30",
  "2026-03-14 15:30:00-05",
  "2026/3/14 20:30:00 UTC",
  "14/03/2026 20:30",
  "3/14/2026 8:30 PM",
  "14 Mar 2026 20:30",
  "14-MAR-2026 20:30",
  "Saturday, Mar. 14, 2026 20:30",
  "March 14, 2026, 8:30:00 pm",
  "Sat, 14 Mar 2026 20:30:00 GMT",
  1773520200,
  "1773520200000",
])("%s is one instant", (value) => {
  expect(parseSeen(value)).toBe(Date.UTC(2026, 2, 14, 20, 30));
});

test("the quick reading of a time agrees with the general one", () => {
  for (const text of [
    "2024-02-29T23:59:58.123456Z",
    "1999-12-31 00:00:01+00",
    "2026-07-04T05:06:07.8Z",
  ]) {
    expect(parseSeen(text)).toBe(Date.parse(text));
    expect(parseSeen(` ${text}`)).toBe(Date.parse(text));
  }
});

test("the order of a date is the one given, whatever was read before", () => {
  expect(["dmy", "mdy"].map((order) => parseSeen("01/02/2026", order))).toEqual([
    Date.UTC(2026, 1, 1),
    Date.UTC(2026, 0, 2),
  ]);
  expect(parseSeen("02/02/2026")).toBe(Date.UTC(2026, 1, 2));
  expect(() => parseSeen("14/03/2026", "mdy")).toThrow("is not a time");
});

test("versions sort as versions, and the others are kept", () => {
  expect([...rankVersions(["nightly", "1.10", "v1.9.0", "1.10.0-rc.1", "", "2"]).keys()]).toEqual([
    "v1.9.0",
    "1.10.0-rc.1",
    "1.10",
    "2",
    "",
    "nightly",
  ]);
});
