import { isIP } from 'node:net';
import { PassThrough } from 'node:stream';
import { checkServerIdentity } from 'node:tls';
import { Client, FTPError } from 'basic-ftp';
import type { ChannelConfig } from '../../../merchants/config/feed-source';
import { requireSecret } from '../../../merchants/config/secret-fields';
import { addressToDial } from '../../../platform/address-guard';
import { SECOND } from '../../../platform/clock';
import { InputError } from '../../../platform/errors';
import type { SourceContext } from '../source';
import { type Channel, filePattern, type RemoteFile } from './channel';

type Config = ChannelConfig<'ftp' | 'ftps'>;

const NOT_SIGNED_IN = 530;
const NO_SUCH_FILE = 550;

const isReply = (error: unknown, code: number): boolean => error instanceof FTPError && error.code === code;

function explained(error: Error): Error {
  if (!error.message.includes('PASV returned another host')) return error;
  return new InputError(
    'The FTP server named another address for passive mode. It must name its own public one.',
  );
}

/** For a command that an old server may not know. */
function ifSupported<Result>(command: Promise<Result>): Promise<Result | undefined> {
  return command.catch((error: unknown) =>
    error instanceof FTPError && error.code !== NO_SUCH_FILE ? undefined : Promise.reject(error),
  );
}

async function signIn(client: Client, config: Config, context: SourceContext): Promise<void> {
  const { host } = config;
  const tls = config.channel === 'ftps' ? config : undefined;
  const isImplicit = tls?.tls === 'implicit';
  const password = requireSecret(context.secrets, 'password');
  if (/\p{Cc}/u.test(password))
    throw new InputError('The FTP password holds a line break or control character.');
  const address = await addressToDial(host, context.allowedPrivateHosts);
  try {
    await client.access({
      host: address,
      port: config.port ?? (isImplicit ? 990 : 21),
      user: config.username,
      password,
      secure: isImplicit ? 'implicit' : tls !== undefined,
      secureOptions: {
        ca: tls?.certificate,
        servername: isIP(host) ? undefined : host,
        // The socket is dialled by address, so the name to check has to be given.
        checkServerIdentity: (_dialled, certificate) => checkServerIdentity(host, certificate),
      },
    });
  } catch (error) {
    if (!isReply(error, NOT_SIGNED_IN)) throw error;
    throw new InputError(
      `Signing in to ${host} failed. Check the username, and "password" in the catalog secret.`,
    );
  }
}

export function ftpChannel(config: Config, context: SourceContext): Channel {
  // Passive mode must not lead to any address but the one already checked.
  const client = new Client(30 * SECOND, { allowSeparateTransferHost: false });
  const pattern = filePattern(config.path);

  async function* download(name: string): AsyncGenerator<Uint8Array> {
    const stream = new PassThrough();
    const transfer = client.downloadTo(stream, name);
    transfer.catch((error: Error) => stream.destroy(explained(error)));
    yield* stream;
    // Only the server's closing reply tells a whole file from a dropped connection.
    await transfer;
  }

  async function toFile(name: string, size?: number, listedTime?: Date): Promise<RemoteFile> {
    const modifiedAt = (listedTime ?? (await ifSupported(client.lastMod(name))))?.getTime() || undefined;
    const version = modifiedAt === undefined ? undefined : `${modifiedAt} ${size}`;
    return { name, size, modifiedAt, version, content: () => download(name) };
  }

  return {
    async find() {
      await signIn(client, config, context);
      try {
        if (pattern.folder) await client.cd(pattern.folder);
        if (!pattern.hasWildcard)
          return [await toFile(pattern.name, await ifSupported(client.size(pattern.name)))];
        const files: RemoteFile[] = [];
        for (const { isFile, name, size, modifiedAt } of await client.list()) {
          if (isFile && pattern.matches(name)) files.push(await toFile(name, size, modifiedAt));
        }
        return files;
      } catch (error) {
        if (isReply(error, NO_SUCH_FILE)) return [];
        throw explained(error as Error);
      }
    },
    close: () => client.close(),
  };
}
