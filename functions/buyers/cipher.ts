import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { DecryptCommand, GenerateDataKeyCommand, KMSClient } from '@aws-sdk/client-kms';
import { quickCallOptions, type Runtime, setting } from '../platform/runtime';
import type { BuyerDetails } from './details';

const ALGORITHM = 'aes-256-gcm';

/** Envelope encryption, in base64. Each ref has a data key of its own, which dies with the item. */
export interface SealedDetails {
  wrappedKey: string;
  iv: string;
  tag: string;
  ciphertext: string;
}

interface Owner {
  merchantKey: string;
  buyerRef: string;
}

export interface BuyerCipher {
  seal(owner: Owner, details: BuyerDetails | string): Promise<SealedDetails>;
  open<Value = BuyerDetails>(owner: Owner, sealed: SealedDetails): Promise<Value>;
}

const bytes = (base64: string): Buffer => Buffer.from(base64, 'base64');
const base64 = (data: Uint8Array): string => Buffer.from(data).toString('base64');

export function createBuyerCipher(runtime: Runtime): BuyerCipher {
  const kms = new KMSClient(quickCallOptions(runtime));
  const KeyId = setting(runtime, 'BUYER_KEY_ID');

  return {
    async seal({ merchantKey, buyerRef }, details) {
      const { Plaintext, CiphertextBlob } = await kms.send(
        new GenerateDataKeyCommand({
          KeyId,
          KeySpec: 'AES_256',
          EncryptionContext: { merchantKey, buyerRef },
        }),
      );
      if (!Plaintext || !CiphertextBlob) throw new Error('KMS returned no data key.');
      const iv = randomBytes(12);
      const cipher = createCipheriv(ALGORITHM, Plaintext, iv);
      const ciphertext = Buffer.concat([cipher.update(JSON.stringify(details)), cipher.final()]);
      return {
        wrappedKey: base64(CiphertextBlob),
        iv: base64(iv),
        tag: base64(cipher.getAuthTag()),
        ciphertext: base64(ciphertext),
      };
    },

    async open<Value>({ merchantKey, buyerRef }: Owner, sealed: SealedDetails): Promise<Value> {
      const { Plaintext } = await kms.send(
        new DecryptCommand({
          KeyId,
          CiphertextBlob: bytes(sealed.wrappedKey),
          EncryptionContext: { merchantKey, buyerRef },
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
