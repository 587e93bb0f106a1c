export interface Place {
  /** Relative to the working directory. */
  file: string;
  line: number;
  /** Counted from 1, in UTF-16 units. */
  column?: number;
  endLine?: number;
  /** The column just after the last character. */
  endColumn?: number;
}

/** Only the place, out of something that has more keys. */
export function placeOf({ file, line, column, endLine, endColumn }: Place): Place {
  return endLine === undefined ? { file, line } : { file, line, column, endLine, endColumn };
}

/** Something that keeps capword from judging. Bad usage has no place. */
export interface Problem extends Partial<Place> {
  message: string;
}

/** Bad input: the command line prints its message and exits 2. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly problems: Problem[];

  constructor(problems: Problem[] | string) {
    const list = typeof problems === "string" ? [{ message: problems }] : problems;
    super(list.map(formatProblem).join("\n"));
    this.problems = list;
  }
}

export function formatProblem({ file, line, column, message }: Problem): string {
  const place = [file, line, column].filter((part) => part !== undefined).join(":");
  return place ? `${place}: ${message}` : message;
}

/** Throws the problems, if there are any, by file and line. */
export function failOn(problems: Problem[]): void {
  if (problems.length === 0) return;
  const files = [...new Set(problems.map((problem) => problem.file))];
  const unique = [...new Map(problems.map((p) => [formatProblem(p), p])).values()];
  throw new InputError(
    unique.sort(
      (a, b) => files.indexOf(a.file) - files.indexOf(b.file) || (a.line ?? 0) - (b.line ?? 0),
    ),
  );
}

const MAX_PROBLEMS = 200;

/** Adds a problem. At 200 it throws them all: nobody reads more, and each "Did you mean" is slow. */
export function report(problems: Problem[], problem: Problem): void {
  if (problems.push(problem) < MAX_PROBLEMS) return;
  failOn([...problems, { message: `capword stopped after ${MAX_PROBLEMS} problems.` }]);
}

/** The line, counted from 1, that holds this offset. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, Math.max(0, offset)).split("\n").length;
}

export function conflictLine(text: string): number | undefined {
  const marker = /^(?:<{7}|>{7})(?: |$)/m.exec(text);
  return marker ? lineAt(text, marker.index) : undefined;
}
