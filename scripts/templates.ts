import Handlebars from "handlebars";

/** A plugin that makes each .hbs file a module, which exports a function of its view. */
export const templates = {
  name: "templates",
  transform(source: string, path: string): string | undefined {
    if (!path.endsWith(".hbs")) return undefined;
    const options = { strict: true, noEscape: !path.endsWith(".html.hbs"), knownHelpersOnly: true };
    const specification = Handlebars.precompile(source.replaceAll("\r\n", "\n"), options);
    return `import Handlebars from "handlebars/runtime.js";\nexport default Handlebars.template(${specification});`;
  },
};
