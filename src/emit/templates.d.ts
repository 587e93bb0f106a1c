/** The build precompiles each file under templates/ into a function of its view. */
declare module "*.hbs" {
  const template: (view: object) => string;
  export default template;
}
