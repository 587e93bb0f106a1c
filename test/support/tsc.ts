// tsc in this process. Run as a program, it spends seconds on reading and checking its own libraries.
import { dirname, resolve } from "node:path";
import ts from "typescript";

const LIBRARIES = dirname(ts.getDefaultLibFilePath({}));
const parsedLibraries = new Map();

/** Compiles in a folder as `tsc ARGS` does, and gives the errors that it would print. */
export function tsc(where, ...args) {
  const { options, fileNames, errors } = ts.parseCommandLine([...args, "--skipDefaultLibCheck"]);
  const host = ts.createCompilerHost(options);
  host.getCurrentDirectory = () => where.path;
  const parse = host.getSourceFile;
  host.getSourceFile = (path, ...rest) => {
    if (dirname(path) !== LIBRARIES) return parse(path, ...rest);
    if (!parsedLibraries.has(path)) parsedLibraries.set(path, parse(path, ...rest));
    return parsedLibraries.get(path);
  };
  const files = fileNames.map((name) => resolve(where.path, name));
  const program = ts.createProgram(files, options, host);
  return ts.formatDiagnostics(
    [...errors, ...ts.getPreEmitDiagnostics(program), ...program.emit().diagnostics],
    host,
  );
}
