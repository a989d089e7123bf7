// Adds recorded/<version>.json. A released recording is never replaced: it stands for what stages still hold.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { VERSION } from '../../functions/platform/version';
import stayOnLoopback from '../support/jest/stay-on-loopback.js';
import { record, RECORDINGS } from './recording';

stayOnLoopback();
const filepath = join(RECORDINGS, `${VERSION}.json`);
const text = await format(await record(), { ...(await resolveConfig(filepath)), filepath });
writeFileSync(filepath, text, { flag: 'wx' });
