import { InputError } from "../../base/problems.js";

/**
 * A question that would take too long to answer. A caller that has the protos can turn
 * `declaration` into a file and line.
 */
export class TooIntricate extends InputError {
  /** A type, or a member written as `pkg.Type.member`. */
  readonly declaration: string;

  constructor(declaration: string, message: string) {
    super(message);
    this.declaration = declaration;
  }
}
