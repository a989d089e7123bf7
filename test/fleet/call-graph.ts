// Which top-level declarations name which, read from the source. It cannot tell one branch from another.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { ROOT } from '../../lib/paths';

const files = new Map();

function namesIn(node, found = new Set()) {
  if (ts.isIdentifier(node)) found.add(node.text);
  else if (ts.isPropertyAccessExpression(node)) namesIn(node.expression, found);
  else if (!ts.isTypeNode(node)) ts.forEachChild(node, (child) => void namesIn(child, found));
  return found;
}

function parse(file) {
  if (files.has(file)) return files.get(file);
  const [imports, declarations] = [new Map(), new Map()];
  for (const statement of ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest)
    .statements) {
    if (ts.isImportDeclaration(statement)) {
      const base = join(dirname(file), statement.moduleSpecifier.text);
      const from = ['.ts', '.tsx', '/index.ts'].map((ending) => base + ending).find(existsSync);
      for (const { name, propertyName = name } of statement.importClause?.namedBindings?.elements ?? [])
        if (from) imports.set(name.text, { file: from, name: propertyName.text });
    }
    const declared = ts.isFunctionDeclaration(statement)
      ? [statement]
      : statement.declarationList?.declarations;
    for (const each of declared ?? []) declarations.set(each.name.text, namesIn(each));
  }
  return files.set(file, { imports, declarations }).get(file);
}

/** What the files in these folders import from the rest of `functions/`. */
export function doorImports(folders) {
  const doors = folders.map((folder) => join(ROOT, folder));
  const found = doors
    .flatMap((door) => readdirSync(door, { recursive: true }).map((name) => join(door, name)))
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) => [...parse(file).imports.values()])
    .filter(
      ({ file }) => file.startsWith(join(ROOT, 'functions')) && !doors.some((door) => file.startsWith(door)),
    );
  return [...new Map(found.map((each) => [each.file + each.name, each])).values()];
}

/** Whether it names something that matches, itself or through others, leaving out those in `except`. */
export function reaches({ file, name }, pattern, except = [], seen = new Set()) {
  if (pattern.test(name)) return true;
  if (except.includes(name) || seen.has(file + name)) return false;
  seen.add(file + name);
  const { imports, declarations } = parse(file);
  return [...(declarations.get(name) ?? [])].some((used) =>
    reaches(imports.get(used) ?? { file, name: used }, pattern, except, seen),
  );
}
