// A call that carries a passphrase or a key travels encrypted, as the web view never wipes its copies of a message.

import { Decrypter, Encrypter, armor, generateX25519Identity, identityToRecipient } from "age-encryption";

/** Sends `request` as an age file for the shell's key, and opens the reply with a key made for it. */
export async function exchange(
  shellKey: () => Promise<string>,
  request: unknown,
  send: (sealed: unknown) => Promise<unknown>,
) {
  const [identity, encrypter, decrypter] = [await generateX25519Identity(), new Encrypter(), new Decrypter()];
  encrypter.addRecipient(await shellKey());
  decrypter.addIdentity(identity);
  const sealed = await encrypter.encrypt(JSON.stringify({ request, reply_to: await identityToRecipient(identity) }));
  const reply = await send(armor.encode(sealed));
  return JSON.parse(await decrypter.decrypt(armor.decode(String(reply)), "text")) as unknown;
}
