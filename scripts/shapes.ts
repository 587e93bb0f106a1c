// Compiles schemas to plain code, so that a run on sound files does not load zod. zod takes 15 ms
// to start, and 90 ms over the lock of a 20,000-line protocol. The code that its compiler or ajv
// makes of the lock's schema alone is over 130 KB, which every run would have to load.
import { type Schema, validator } from "@exodus/schemasafe";
import * as z from "zod/mini";
import { lockSchema } from "../src/contract/lock/schema.js";
import { bufSchema } from "../src/load/proto/buf-shape.js";
import { registrySchema } from "../src/load/registry/schema.js";
import { PROSE_RULES } from "../src/load/registry/values.js";

export interface Shape {
  /** The file that the compiled module stands in for, and its one function. */
  source: string;
  name: string;
  schema: z.ZodMiniType;
  imports?: string;
}

export const SHAPES: Shape[] = [
  { source: "src/contract/lock/shape.ts", name: "hasLockShape", schema: lockSchema },
  { source: "src/load/proto/buf-shape.ts", name: "hasBufShape", schema: bufSchema },
  {
    source: "src/load/registry/shape.ts",
    name: "hasRegistryShape",
    schema: registrySchema,
    imports: 'import { isProse } from "./values.js";',
  },
];

/** The compiled code holds this function's text. */
const prose = new Function("value", "return isProse(value)") as (value: string) => boolean;

/** An expression for a function that says whether a value fits the schema. */
export function compile(schema: z.ZodMiniType): string {
  const json = z.toJSONSchema(schema, {
    reused: "ref",
    // Descriptions, and rules for editors that zod does not apply.
    metadata: z.registry(),
    override({ zodSchema, jsonSchema, path }) {
      for (const { _zod: check } of zodSchema._zod.def.checks ?? []) {
        if (check.def.check !== "custom") continue;
        if (!PROSE_RULES.some(([test]) => test === (check.def as z.core.$ZodCustomDef).fn))
          throw new Error(`The refinement at ${path.join(".")} cannot be compiled.`);
        jsonSchema.format = "prose";
      }
      // No value fits two arms of a discriminated union, so the first that fits is enough.
      if (!jsonSchema.oneOf) return;
      jsonSchema.anyOf = jsonSchema.oneOf;
      delete jsonSchema.oneOf;
    },
  });
  const options = { isJSON: true, unmodifiedPrototypes: true, formats: { prose } };
  return validator(json as Schema, options).toModule();
}

export function shapeModule({ name, schema, imports = "" }: Shape): string {
  return `${imports}\nexport const ${name} = ${compile(schema)}`;
}
