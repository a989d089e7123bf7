import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Metafile } from 'esbuild';
import { filesBesideBundle } from '../lib/bundle';
import { ROOT } from '../lib/paths';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
const RULE = `\n\n${'-'.repeat(80)}\n\n`;

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

function bundledPackageFolders(metafiles: Metafile[]): Set<string> {
  const paths = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.keys(inputs))
    .concat(metafiles.flatMap(filesBesideBundle));
  // esbuild puts a namespace, such as `(disabled):`, before a file that it left out.
  return new Set(paths.flatMap((path) => (path.includes(':') ? [] : (PACKAGE_FOLDER.exec(path)?.[0] ?? []))));
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license, author } = JSON.parse(read('package.json')) as Manifest;
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => read(entry.name));
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
    const by = typeof author === 'object' ? author.name : author;
    texts.push(`${by ? `By ${by}. ` : ''}The package names its licence and has no licence file.`);
  }
  return [`${name} ${version}${license ? ` (${license})` : ''}`, ...texts].join('\n\n');
}

/** The licence of every package that has code or a file in these bundles. */
export function licenceNotices(metafiles: Metafile[]): string {
  const notices = [...bundledPackageFolders(metafiles)].map((folder) => noticeOf(resolve(ROOT, folder)));
  const heading = "chatshop's bundles include the following packages.";
  return `${[heading, ...new Set(notices.sort())].join(RULE)}\n`;
}
