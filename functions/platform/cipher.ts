import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { DecryptCommand, GenerateDataKeyCommand, KMSClient } from '@aws-sdk/client-kms';
import { quickCallOptions, type Runtime, setting } from './runtime';

const ALGORITHM = 'aes-256-gcm';

/** Envelope encryption, in base64. Each value has a data key of its own, which dies with the item. */
export interface Sealed {
  wrappedKey: string;
  iv: string;
  tag: string;
  ciphertext: string;
}

export interface Cipher<Owner, Usual> {
  seal(owner: Owner, value: Usual | string): Promise<Sealed>;
  open<Value = Usual>(owner: Owner, sealed: Sealed): Promise<Value>;
}

const bytes = (base64: string): Buffer => Buffer.from(base64, 'base64');
const base64 = (data: Uint8Array): string => Buffer.from(data).toString('base64');

const clients = new WeakMap<Runtime, KMSClient>();

/** `contextOf` gives KMS's encryption context, which binds a value to its owner and which IAM grants go by. */
export function createCipher<Owner, Usual>(
  runtime: Runtime,
  contextOf: (owner: Owner) => Record<string, string>,
): Cipher<Owner, Usual> {
  const kms = clients.get(runtime) ?? new KMSClient(quickCallOptions(runtime));
  clients.set(runtime, kms);
  const KeyId = setting(runtime, 'BUYER_KEY_ID');

  return {
    async seal(owner, value) {
      const { Plaintext, CiphertextBlob } = await kms.send(
        new GenerateDataKeyCommand({ KeyId, KeySpec: 'AES_256', EncryptionContext: contextOf(owner) }),
      );
      if (!Plaintext || !CiphertextBlob) throw new Error('KMS returned no data key.');
      const iv = randomBytes(12);
      const cipher = createCipheriv(ALGORITHM, Plaintext, iv);
      const ciphertext = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
      return {
        wrappedKey: base64(CiphertextBlob),
        iv: base64(iv),
        tag: base64(cipher.getAuthTag()),
        ciphertext: base64(ciphertext),
      };
    },

    async open<Value>(owner: Owner, sealed: Sealed): Promise<Value> {
      const { Plaintext } = await kms.send(
        new DecryptCommand({
          KeyId,
          CiphertextBlob: bytes(sealed.wrappedKey),
          EncryptionContext: contextOf(owner),
        }),
      );
      if (!Plaintext) throw new Error('KMS returned no data key.');
      const decipher = createDecipheriv(ALGORITHM, Plaintext, bytes(sealed.iv), { authTagLength: 16 });
      decipher.setAuthTag(bytes(sealed.tag));
      const json = Buffer.concat([decipher.update(bytes(sealed.ciphertext)), decipher.final()]);
      return JSON.parse(json.toString()) as Value;
    },
  };
}
