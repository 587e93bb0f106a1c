// Reading users' TypeScript. Loading ts-morph is slow, so this is imported only where it is needed.
import { Node, Project, ts } from "ts-morph";
import { InputError } from "../../base/problems.js";
import { docFrom, excusedBy, type FoundConstant, type Scanned } from "./found.js";

/** Constants, the members of constant objects, and string enums. */
export function typescriptConstants(text: string, file: string): FoundConstant[] {
  const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });
  const source = project.createSourceFile(file.endsWith("x") ? "source.tsx" : "source.ts", text);
  const [fault] = project.getProgram().getSyntacticDiagnostics(source);
  if (fault) {
    const message = `This is not valid TypeScript: ${ts.flattenDiagnosticMessageText(fault.compilerObject.messageText, " ")}`;
    throw new InputError([{ file, line: fault.getLineNumber(), message }]);
  }

  const ofValue = (
    path: string[],
    written: Node | undefined,
    declaration: Node,
  ): FoundConstant[] => {
    const value = written && unwrap(written);
    if (!value) return [];
    if (Node.isArrayLiteralExpression(value)) {
      return value
        .getElements()
        .filter(Node.isStringLiteral)
        .map((item) => ({
          path,
          listed: item.getLiteralText(),
          doc: "",
          line: item.getStartLineNumber(),
        }));
    }
    if (Node.isObjectLiteralExpression(value)) {
      return value.getProperties().flatMap((property) => {
        if (Node.isShorthandPropertyAssignment(property))
          return ofValue([...path, property.getName()], property.getNameNode(), property);
        return Node.isPropertyAssignment(property)
          ? ofValue([...path, unquoted(property.getName())], property.getInitializer(), property)
          : [];
      });
    }
    const found = {
      path,
      value: stringOf(value),
      doc: docOf(declaration, path.at(-1) ?? ""),
      line: declaration.getStartLineNumber(),
    };
    return found.value !== undefined || value.getType().isString() ? [found] : [];
  };

  const within = (parent: Node, path: string[]): FoundConstant[] =>
    (Node.isStatemented(parent) ? parent.getStatements() : []).flatMap((statement) => {
      if (Node.isModuleDeclaration(statement))
        return within(statement, [...path, ...statement.getName().split(".")]);
      if (Node.isExportAssignment(statement))
        return ofValue(["default"], statement.getExpression(), statement);
      if (Node.isClassDeclaration(statement)) {
        return statement
          .getProperties()
          .filter((member) => member.isStatic())
          .flatMap((member) =>
            ofValue(
              [...path, statement.getName() ?? "default", unquoted(member.getName())],
              member.getInitializer(),
              member,
            ),
          );
      }
      if (Node.isEnumDeclaration(statement)) {
        return statement
          .getMembers()
          .flatMap((member) =>
            ofValue(
              [...path, statement.getName(), unquoted(member.getName())],
              member.getInitializer(),
              member,
            ),
          );
      }
      if (!Node.isVariableStatement(statement) || statement.getDeclarationKind() !== "const")
        return [];
      return statement
        .getDeclarations()
        .flatMap((each, index) =>
          ofValue([...path, each.getName()], each.getInitializer(), index === 0 ? statement : each),
        );
    });
  // Call sites know a constant by the name under which it is exported.
  const exported = source
    .getExportDeclarations()
    .filter((each) => !each.hasModuleSpecifier())
    .flatMap((each) => each.getNamedExports());
  return within(source, []).flatMap((found) => {
    const [first, ...rest] = found.path;
    const names = exported
      .filter((each) => each.getName() === first)
      .map((each) => each.getAliasNode()?.getText() ?? each.getName());
    return names.length > 0 ? names.map((name) => ({ ...found, path: [name, ...rest] })) : [found];
  });
}

function unquoted(name: string): string {
  return name.replace(/^["'](.*)["']$/, "$1");
}

function unwrap(node: Node): Node {
  if (
    Node.isAsExpression(node) ||
    Node.isSatisfiesExpression(node) ||
    Node.isParenthesizedExpression(node) ||
    Node.isTypeAssertion(node)
  ) {
    return unwrap(node.getExpression());
  }
  const frozen =
    Node.isCallExpression(node) &&
    node.getExpression().getText() === "Object.freeze" &&
    node.getArguments()[0];
  return frozen ? unwrap(frozen) : node;
}

function stringOf(written: Node): string | undefined {
  const node = unwrap(written);
  if (Node.isStringLiteral(node) || Node.isNoSubstitutionTemplateLiteral(node))
    return node.getLiteralText();
  if (Node.isBinaryExpression(node) && node.getOperatorToken().getText() === "+") {
    const [left, right] = [stringOf(node.getLeft()), stringOf(node.getRight())];
    return left === undefined || right === undefined ? undefined : left + right;
  }
  const value = node.getType().getLiteralValue();
  return typeof value === "string" ? value : undefined;
}

/** The comments that touch the declaration from above, or else the one after it on its line. */
function docOf(node: Node, name: string): string {
  const text = node.getSourceFile().getFullText();
  const touching: string[] = [];
  let next = node.getStart();
  for (const { pos, end } of (
    ts.getLeadingCommentRanges(text, node.getFullStart()) ?? []
  ).toReversed()) {
    const comment = text.slice(pos, end);
    if (/\n\s*\n/.test(text.slice(end, next))) break;
    if (!/^\/\/\s*(eslint-|prettier-|biome-|@ts-)/.test(comment)) touching.unshift(comment);
    next = pos;
  }
  const after = /^[ \t,]*(\/\/.*|\/\*.*?\*\/(?=[ \t]*$))/m.exec(
    text.slice(node.getEnd()).split("\n", 1)[0] ?? "",
  )?.[1];
  return docFrom(touching, name) || docFrom([after ?? ""], name);
}

export function scanTypescript(text: string, file: string): Scanned {
  const source = ts.createSourceFile(
    file,
    text,
    {
      languageVersion: ts.ScriptTarget.Latest,
      jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
    },
    true,
  );
  const scanned: Scanned = { strings: [], identifiers: new Set(), excused: new Set() };
  const lineAt = (offset: number): number => source.getLineAndCharacterOfPosition(offset).line + 1;
  const texts: [number, number][] = [];
  const queue: ts.Node[] = [source];
  for (const node of queue) {
    if (ts.isIdentifier(node)) scanned.identifiers.add(node.text);
    if (ts.isStringLiteralLike(node))
      scanned.strings.push({
        value: node.text,
        line: lineAt(node.getStart(source)),
        context: contextOf(node),
        list: ts.isArrayLiteralExpression(node.parent)
          ? node.parent.elements.filter(ts.isStringLiteralLike).map((each) => each.text)
          : [],
      });
    if (ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node) || ts.isJsxText(node))
      texts.push([node.getStart(source), node.end]);
    // A module's name cannot be a constant, and importing a constant is not yet using it.
    const isImport =
      ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isImportTypeNode(node);
    if (ts.isImportDeclaration(node))
      for (const name of renamedImports(node)) scanned.identifiers.add(name);
    if (!isImport) ts.forEachChild(node, (child) => void queue.push(child));
  }
  const comments = text.includes("capword-ignore") ? /\/\/.*|\/\*[\s\S]*?\*\//g : undefined;
  for (let found = comments?.exec(text); comments && found; found = comments.exec(text)) {
    const { index } = found;
    const literal = texts.find(([start, end]) => start <= index && index < end);
    if (literal) comments.lastIndex = literal[1];
    else
      for (const line of excusedBy(
        found[0],
        lineAt(index),
        text.slice(text.lastIndexOf("\n", index) + 1, index),
      ))
        scanned.excused.add(line);
  }
  return scanned;
}

/** It looks no further than the string's own statement. */
function contextOf(literal: ts.Node): string[] {
  const context: (ts.Node | undefined)[] = [];
  for (let node = literal; node.parent && !ts.isStatement(node); node = node.parent) {
    const { parent } = node;
    if (ts.isCallExpression(parent) || ts.isNewExpression(parent))
      context.push(
        ...(node === parent.expression ? (parent.arguments ?? []) : [parent.expression]),
      );
    else if (ts.isElementAccessExpression(parent)) context.push(parent.expression);
    else if (ts.isBinaryExpression(parent) && !isLogical(parent))
      context.push(node === parent.left ? parent.right : parent.left);
    else if (ts.isCaseClause(parent)) context.push(parent.parent.parent.expression);
    else if (ts.isVariableDeclaration(parent)) context.push(parent.name, parent.type);
    else context.push(ts.getNameOfDeclaration(parent as ts.Declaration));
  }
  return context.flatMap((node) => (node && !ts.isStringLiteralLike(node) ? node.getText() : []));
}

function isLogical({ operatorToken: { kind } }: ts.BinaryExpression): boolean {
  return kind === ts.SyntaxKind.AmpersandAmpersandToken || kind === ts.SyntaxKind.BarBarToken;
}

function renamedImports({ importClause }: ts.ImportDeclaration): string[] {
  const bindings = importClause?.namedBindings;
  return bindings && ts.isNamedImports(bindings)
    ? bindings.elements.flatMap(({ propertyName }) => propertyName?.text ?? [])
    : [];
}
