export function columnNumber(letters: string): number {
  let number = 0;
  for (const letter of letters) number = number * 26 + letter.charCodeAt(0) - 64;
  return number;
}

export function attributes(xml: string, tag: string, names: string[]): string[][] {
  return [...xml.matchAll(new RegExp(`<(?:\\w+:)?${tag}\\s[^<]*`, 'g'))].map(([element]) =>
    names.map((name) => new RegExp(`[\\s:]${name}\\s*=\\s*(["'])(.*?)\\1`).exec(element)?.[2] ?? ''),
  );
}

/** Where each sheet is among the workbook's parts, in the order of the sheets. */
export function sheetPaths(parts: Map<string, string>): string[] {
  const links = attributes(parts.get('xl/_rels/workbook.xml.rels') ?? '', 'Relationship', ['Id', 'Target']);
  const paths = new Map(
    links.map(([id, target = '']) => [id, target.startsWith('/') ? target.slice(1) : `xl/${target}`]),
  );
  return attributes(parts.get('xl/workbook.xml') ?? '', 'sheet', ['id']).map(([id]) => paths.get(id) ?? '');
}
