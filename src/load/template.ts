// A user's own Handlebars file.
import { createRequire } from "node:module";
import { InputError } from "../model/problems.js";
import type { Template } from "../model/project.js";

export function compileTemplate(source: string, file: string): Template {
  return (view, helpers) => {
    // The built-in templates are precompiled, so only this needs the compiler.
    const handlebars: typeof import("handlebars") = createRequire(import.meta.url)("handlebars");
    try {
      return handlebars.create().compile(source, { noEscape: true, strict: true })(view, {
        helpers,
      });
    } catch (error) {
      const { message, lineNumber } = error as Error & { lineNumber?: number };
      const lines = message.split("\n");
      const line = lineNumber ?? Number(/on line (\d+)/.exec(message)?.[1] ?? 1);
      const cause =
        lines.length > 1
          ? lines.at(-1)
          : message.replace(/(?: in \[object Object\])? - \d+:\d+$/, "");
      throw new InputError([
        {
          file,
          line,
          message: `This template fails: ${cause}. See docs/templates.md in capword for what it is given.`,
        },
      ]);
    }
  };
}
