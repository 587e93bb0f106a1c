import * as z from "zod/mini";

const paths = z.nullish(z.array(z.string()));

export const bufSchema = z.nullable(
  z.looseObject({
    directories: paths,
    modules: z.nullish(
      z.array(z.looseObject({ path: z.nullish(z.string()), includes: paths, excludes: paths })),
    ),
    build: z.nullish(z.looseObject({ roots: paths, excludes: paths })),
  }),
);

export type BufConfig = z.infer<typeof bufSchema>;
