import { InputError } from "../../base/problems.js";

/** A question that would take too long to answer. Whoever has the protos can give it a place. */
export class TooIntricate extends InputError {
  /** A type, or a member written as `pkg.Type.member`. */
  readonly declaration: string;

  constructor(declaration: string, message: string) {
    super(message);
    this.declaration = declaration;
  }
}
