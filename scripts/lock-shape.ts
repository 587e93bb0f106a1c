// Compiles the lock's schema to plain code. zod itself takes 90 ms over the lock of a 20,000-line
// protocol, and a history may have hundreds of locks. The code that zod's compiler or ajv makes of
// this schema is over 130 KB, which every run would have to load.
import { type Schema, validator } from "@exodus/schemasafe";
import * as z from "zod/mini";
import { lockSchema } from "../src/lock/schema.js";

/** A module that does what src/lock/shape.ts does. */
export function lockShapeModule(): string {
  const schema = z.toJSONSchema(lockSchema, {
    reused: "ref",
    override({ zodSchema, jsonSchema, path }) {
      const { def } = zodSchema._zod;
      if (def.checks?.some((check) => check._zod.def.check === "custom"))
        throw new Error(`A refinement cannot be compiled: check ${path.join(".")} in reader.ts.`);
      // No value fits two arms of a discriminated union, so the first that fits is enough.
      if (!jsonSchema.oneOf) return;
      jsonSchema.anyOf = jsonSchema.oneOf;
      delete jsonSchema.oneOf;
    },
  });
  return `export const hasLockShape = ${validator(schema as Schema, { isJSON: true, unmodifiedPrototypes: true }).toModule()}`;
}
