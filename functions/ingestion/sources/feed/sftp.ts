import { createHash } from 'node:crypto';
import SftpClient from 'ssh2-sftp-client';
import type { ChannelConfig } from '../../../merchants/config/feed-source';
import { requireSecret } from '../../../merchants/config/secret-fields';
import { addressToDial } from '../../../platform/address-guard';
import { SECOND } from '../../../platform/clock';
import { InputError } from '../../../platform/errors';
import type { SourceContext } from '../source';
import { type Channel, filePattern, type RemoteFile } from './channel';

const ignore = (): void => undefined;

async function signIn(
  client: SftpClient,
  config: ChannelConfig<'sftp'>,
  context: SourceContext,
): Promise<void> {
  const { host, port = 22, username, auth, hostKey } = config;
  const credentials = {
    [auth]: requireSecret(context.secrets, auth),
    passphrase: context.secrets.passphrase,
  };
  const address = await addressToDial(host, context.allowedPrivateHosts);
  let shownKey = hostKey;
  try {
    await client.connect({
      host: address,
      port,
      username,
      ...credentials,
      readyTimeout: 20 * SECOND,
      keepaliveInterval: 10 * SECOND,
      hostVerifier(key: Buffer) {
        shownKey = `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
        return shownKey === hostKey;
      },
    });
  } catch (error) {
    if (shownKey !== hostKey) {
      throw new InputError(
        `${host} showed the host key ${shownKey}, not the one in hostKey. Confirm it with the merchant before changing that.`,
      );
    }
    if (!/authentication|privateKey/i.test((error as Error).message)) throw error;
    throw new InputError(
      `Signing in to ${host} failed. Check the username, and "${auth}" in the catalog secret.`,
    );
  }
}

export function sftpChannel(config: ChannelConfig<'sftp'>, context: SourceContext): Channel {
  // Without these the library prints to the console. Failures also reach the call that was waiting.
  const client = new SftpClient('chatshop', { error: ignore, end: ignore, close: ignore });
  const pattern = filePattern(config.path);

  const toFile = (name: string, { size, modifyTime }: { size: number; modifyTime: number }): RemoteFile => ({
    name,
    version: `${modifyTime} ${size}`,
    modifiedAt: modifyTime,
    size,
    content: () => client.createReadStream(pattern.folder + name),
  });

  return {
    async find() {
      await signIn(client, config, context);
      try {
        if (!pattern.hasWildcard) return [toFile(pattern.name, await client.stat(config.path))];
        const entries = await client.list(pattern.folder || '.');
        return entries.flatMap((entry) =>
          entry.type === '-' && pattern.matches(entry.name) ? toFile(entry.name, entry) : [],
        );
      } catch (error) {
        // SFTP's own code for a missing path is 2.
        if (['ENOENT', 2].includes((error as { code: string | number }).code)) return [];
        throw error;
      }
    },
    close: () => void client.end().catch(ignore),
  };
}
