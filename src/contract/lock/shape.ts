// The build replaces this file with code that scripts/shapes.ts makes from the same schema.
import * as z from "zod/mini";
import { type Lock, lockSchema } from "./schema.js";

export function hasLockShape(json: unknown): json is Lock {
  return z.validate(lockSchema, json);
}
