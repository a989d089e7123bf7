// The file reader words its messages for an operator, who has settings and commands. Here the remedy is a form.
const SETTING = /"(\w+)" \(--[a-z-]+\)/g;
const REMEDY = /[.:] (?=(?:Name|[Ss]et|[Aa]dd|Rename|Keep|Give|Take|Write|Make|Save|If it) [^]*"\w+" \(--)/g;
const COMMAND = / [^.`]*`chatshop [^]*$/;

const SETTING_LABELS: Partial<Record<string, string>> = {
  mapping: 'saved choice of columns',
  decimalSeparator: 'decimal mark',
  storeView: 'store view',
};

/** The cause alone, without a remedy that only an operator could follow. */
export function causeOf(message: string): string {
  const remedyAt = [...message.matchAll(REMEDY)].at(-1)?.index;
  const cause = remedyAt === undefined ? message : `${message.slice(0, remedyAt)}.`;
  return cause
    .replace(SETTING, (_, key: string) => SETTING_LABELS[key] ?? key)
    .replace(/ The columns are "[^]*$/, '')
    .replace(COMMAND, '');
}

/** Whether one of these messages asks for that setting. */
export function asksFor(messages: string[], setting: string): boolean {
  return messages.some((message) => message.includes(`"${setting}"`));
}

/** The values that these messages quote between two wordings. */
export function quotedBetween(messages: string[], before: string, after: string): string[] {
  const pattern = new RegExp(String.raw`${before} ("(?:[^"\\]|\\.)*") ${after}`);
  const found = messages.flatMap((message) => pattern.exec(message)?.[1] ?? []);
  return found.map((text) => JSON.parse(text) as string);
}
