import * as z from 'zod';
import { authFailure, credentialsOf, type PayuSession, readAs, send } from './gateway';
import { commandHash } from './hashes';

const commandReply = z.object({
  status: z.string(),
  msg: z.string().nullish(),
  error_code: z.string().nullish(),
  transaction_details: z.unknown().optional(),
});

/** PayU's older API, signed with the salt. Here status "1" is success. */
export async function runCommand(
  session: PayuSession,
  command: string,
  vars: { var1: string; var2?: string; var3?: string },
): Promise<z.output<typeof commandReply>> {
  const { environment, key } = session.account;
  const { salt } = await credentialsOf(session);
  const url = `${session.payu.endpoints[environment].commands}/merchant/postservice.php?form=2`;
  const body = new URLSearchParams({
    key,
    command,
    ...vars,
    hash: commandHash(key, command, vars.var1, salt),
  });
  const reply = readAs(
    session,
    command,
    commandReply,
    (await send(session, command, url, { method: 'POST', body })).body,
  );
  if (/invalid (hash|(merchant )?key)/i.test(reply.msg ?? '')) throw await authFailure(session, command);
  return reply;
}
