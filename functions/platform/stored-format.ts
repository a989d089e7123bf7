import { InputError } from './errors';

/** Turns a record as any release stored it into today's shape. */
export type Upgrade<Item> = (stored: object) => Item;

/**
 * A record's upgrade-on-read function. `steps[0]` takes format version 1 to 2, `steps[1]` takes 2 to 3, and so on.
 * A newer version is refused, since writing it back would drop what this release does not know.
 */
export function upgradeOnRead<Item>(name: string, steps: ((older: never) => object)[] = []): Upgrade<Item> {
  const current = steps.length + 1;
  return (stored) => {
    const { formatVersion = 1 } = stored as { formatVersion?: number };
    if (formatVersion === current) return stored as Item;
    if (formatVersion > current)
      throw new InputError(
        `A newer release of chatshop stored this ${name} (format ${formatVersion}), so use that release.`,
      );
    const upgraded = steps.slice(formatVersion - 1).reduce((older, step) => step(older as never), stored);
    return { ...upgraded, formatVersion: current } as Item;
  };
}
