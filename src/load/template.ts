// A user's own Handlebars file.
import { createRequire } from "node:module";
import { InputError, lineAt } from "../base/problems.js";
import type { Template } from "../contract/project.js";

/** Handlebars's own strict mode lets a misspelt name pass as the argument of a block or a helper. */
function strictly<T>(value: T): T {
  if (Array.isArray(value)) return value.map(strictly) as T;
  if (typeof value !== "object" || value === null) return value;
  return new Proxy(
    Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, strictly(inner)])),
    {
      get(target, key) {
        if (typeof key === "symbol" || key in target || key === "toJSON" || key === "toHTML")
          return Reflect.get(target, key);
        throw Object.assign(new Error(`"${key}" not defined`), { missing: key });
      },
    },
  ) as T;
}

export function compileTemplate(source: string, file: string): Template {
  return (view, helpers) => {
    // The built-in templates are precompiled, so only this needs the compiler.
    const handlebars: typeof import("handlebars") = createRequire(import.meta.url)("handlebars");
    try {
      return handlebars.create().compile(source, { noEscape: true, strict: true })(strictly(view), {
        helpers,
      });
    } catch (error) {
      const { message, lineNumber, missing } = error as Error & {
        lineNumber?: number;
        missing?: string;
      };
      const lines = message.split("\n");
      const line =
        lineNumber ??
        Number(/on line (\d+)/.exec(message)?.[1] ?? lineAt(source, source.indexOf(missing ?? "")));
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
