import { InputError } from '../../../platform/errors';

const MAX_LISTED_FILES = 100_000;

export interface RemoteFile {
  /** Without its folder. */
  name: string;
  /** Changes whenever the content does. Absent if the server cannot tell. */
  version?: string;
  modifiedAt?: number;
  /** In bytes. A download of another length is refused. */
  size?: number;
  content(): AsyncIterable<Uint8Array>;
}

/** One way of fetching files. */
export interface Channel {
  /** The files that the config names. `knownVersion` is that of the last one synced. */
  find(knownVersion?: string): Promise<RemoteFile[]>;
  close?(): void;
}

export interface FilePattern {
  /** Empty, or ends with a slash. */
  folder: string;
  name: string;
  hasWildcard: boolean;
  /** The path up to its first wildcard. */
  prefix: string;
  matches(name: string): boolean;
}

/** Goes back to the last `*` only, so no pattern can take long. */
function matchesWildcards(pattern: string, name: string): boolean {
  let [at, star, resumeAt] = [0, -1, 0];
  for (let index = 0; index < name.length;) {
    if (pattern[at] === '*') [star, resumeAt] = [at++, index];
    else if (pattern[at] === '?' || pattern[at] === name[index]) [at, index] = [at + 1, index + 1];
    else if (star >= 0) [at, index] = [star + 1, ++resumeAt];
    else return false;
  }
  return /^\**$/.test(pattern.slice(at));
}

export function filePattern(path: string): FilePattern {
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const name = path.slice(folder.length);
  const prefix = path.replace(/[*?].*/, '');
  return {
    folder,
    name,
    hasWildcard: prefix !== path,
    prefix,
    // As in a shell, a wildcard passes over hidden files, which are often uploads in progress.
    matches: (candidate) =>
      !/[/\p{Cc}]/u.test(candidate) &&
      candidate.startsWith('.') === name.startsWith('.') &&
      matchesWildcards(name, candidate),
  };
}

/** For object stores, which list a page at a time. */
export async function matchingFiles(
  pattern: FilePattern,
  listPage: (token?: string) => Promise<{ files: RemoteFile[]; next?: string }>,
): Promise<RemoteFile[]> {
  const found: RemoteFile[] = [];
  for (let listed = 0, token: string | undefined; listed <= MAX_LISTED_FILES;) {
    const { files, next } = await listPage(token);
    found.push(...files.filter(({ name }) => pattern.matches(name)));
    if (!next) return found;
    token = next;
    listed += Math.max(files.length, 100);
  }
  throw new InputError(`Too many files start with "${pattern.prefix}". Move old ones to another folder.`);
}
