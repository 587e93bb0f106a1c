// The build replaces this file with code that scripts/shapes.ts makes from the same schema.
import * as z from "zod/mini";

const paths = z.nullish(z.array(z.string()));

export const bufSchema = z.nullable(
  z.looseObject({
    directories: paths,
    modules: z.nullish(
      z.array(z.looseObject({ path: z.string(), includes: paths, excludes: paths })),
    ),
    build: z.nullish(z.looseObject({ roots: paths, excludes: paths })),
  }),
);

export type BufConfig = z.infer<typeof bufSchema>;

export function hasBufShape(data: unknown): data is BufConfig {
  return z.validate(bufSchema, data);
}
