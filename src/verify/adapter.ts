// The runner's side of the line protocol, with one process: hello, steps and reset.
import {
  type Channel,
  type Launch,
  type Listener,
  type NoAnswer,
  openChannel,
  readWhatIsWritten,
} from "./channel.js";
import type { Hello } from "./results.js";

export type Answer =
  | { kind: "reply"; bytes: Uint8Array }
  | { kind: "done" }
  | { kind: "error"; text: string }
  | NoAnswer;

/** What one step brought. */
export interface Turn {
  answer: Answer;
  reports: Uint8Array[];
  effects: string[];
}

export interface Adapter extends Pick<Channel, "logs" | "end" | "kill"> {
  /** Absent until it has said hello. */
  greeting?: Hello & { isReusable: boolean };
  /** How many answers came after that to the last step. */
  extraAnswers: number;
  /**
   * Waits for the hello of a new process, and sends each step, `ROOT HEX`, after the answer to the
   * last. A failure ends the steps, and is the answer of the last turn.
   */
  send(steps: string[]): Promise<Turn[]>;
  /** Gives nothing if it said hello again. */
  reset(): Promise<NoAnswer | undefined>;
}

const MAX_TURN_LINES = 10_000;
const MAX_TURN_BYTES = 16 * 1024 * 1024;
const FLOOD: NoAnswer = {
  kind: "crash",
  text: "printed more than 10,000 reports and effects, or 16 MB of them, for one message",
};

export function startAdapter(launch: Launch): Adapter {
  const channel = openChannel(launch, ({ kind }) => {
    if (adapter.greeting && ["reply", "error", "done"].includes(kind)) adapter.extraAnswers++;
  });
  const { logs, end, kill } = channel;
  const adapter: Adapter = { logs, end, kill, send, reset, extraAnswers: 0 };
  return adapter;

  async function send(steps: string[]): Promise<Turn[]> {
    const turns: Turn[] = [];
    let seen: Omit<Turn, "answer"> = { reports: [], effects: [] };
    let bytes = 0;
    let isReusable = false;
    adapter.extraAnswers = 0;

    const sendNext = (): "taken" | "finished" => {
      const step = steps[turns.length];
      if (step === undefined) return "finished";
      logs.mark();
      // A plain adapter may read to the end of its input before it answers.
      channel.write(step, turns.length === steps.length - 1 && !adapter.greeting?.isReusable);
      return "taken";
    };
    const beforeHello: Listener = (line) => {
      if (line.kind === "reusable") {
        isReusable = true;
        return "taken";
      }
      if (line.kind !== "hello") return "ignored";
      adapter.greeting = { ...line.hello, isReusable };
      return sendNext();
    };
    const answered = (answer: Answer): "taken" | "finished" => {
      turns.push({ answer, ...seen });
      [seen, bytes] = [{ reports: [], effects: [] }, 0];
      return sendNext();
    };
    const isFlood = (item: Uint8Array | string): boolean => {
      bytes += Buffer.byteLength(item);
      return bytes > MAX_TURN_BYTES || seen.reports.length + seen.effects.length >= MAX_TURN_LINES;
    };
    const inTurn: Listener = (line) => {
      switch (line.kind) {
        case "report":
          if (isFlood(line.bytes)) return FLOOD;
          seen.reports.push(line.bytes);
          return "taken";
        case "effect":
          if (isFlood(line.text)) return FLOOD;
          seen.effects.push(line.text);
          return "taken";
        case "reply":
          return answered({ kind: "reply", bytes: line.bytes });
        case "error":
          return answered({ kind: "error", text: line.text });
        case "done":
          return answered({ kind: "done" });
        case "malformed":
          return { kind: "crash", text: line.text };
        default:
          return "ignored";
      }
    };

    if (adapter.greeting) sendNext();
    const failure = await channel.listen((line) => (adapter.greeting ? inTurn : beforeHello)(line));
    return failure ? [...turns, { answer: failure, ...seen }] : turns;
  }

  async function reset(): Promise<NoAnswer | undefined> {
    channel.write("capword reset");
    const failure = await channel.listen(({ kind }) => {
      if (kind === "hello") return "finished";
      return kind === "reusable" ? "taken" : "ignored";
    });
    await readWhatIsWritten();
    return failure;
  }
}

export function isCrash(answer: Answer): answer is NoAnswer {
  return answer.kind === "crash" || answer.kind === "hang";
}
