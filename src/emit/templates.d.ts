/** The build precompiles each file under templates/ into a function of its view. */
declare module "*.hbs" {
  const template: (view: object) => string;
  export default template;
}

/** A source file as text. */
declare module "*?raw" {
  const text: string;
  export default text;
}
