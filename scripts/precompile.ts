import Handlebars from "handlebars";

/** A template as a module that exports a function of its view. Only HTML is escaped. */
export function templateModule(source: string, path: string): string {
  const options = { strict: true, noEscape: !path.endsWith(".html.hbs"), knownHelpersOnly: true };
  const specification = Handlebars.precompile(source.replaceAll("\r\n", "\n"), options);
  return `import Handlebars from "handlebars/runtime.js";\nexport default Handlebars.template(${specification});`;
}
