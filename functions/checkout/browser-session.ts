import { sha256 } from '../platform/hash';

/** A conversation's hash has no prefix, so a browser cannot pass for a conversation, nor the other way round. */
const PREFIX = 'browser:';

/** The `sessionHash` of a browser on the hosted checkout page. */
export const browserSession = (merchantKey: string, cookie: string): string =>
  PREFIX + sha256(`${merchantKey} ${cookie}`);

export const isBrowserSession = (sessionHash: string | undefined): boolean =>
  sessionHash?.startsWith(PREFIX) ?? false;
