// A call that carries a passphrase or a key travels encrypted, as the web view never wipes its copies of a message.

import { ed25519 } from "@noble/curves/ed25519.js";
import { Decrypter, Encrypter, armor, generateX25519Identity, identityToRecipient } from "age-encryption";
import { forceWebCryptoOff } from "../../node_modules/age-encryption/dist/x25519.js";

// WebKitGTK refuses one X25519 key in 256, those that begin with a zero byte (WebKit bug 307095). The library's own
// X25519 takes every key, and the package's index does not export the switch to it.
forceWebCryptoOff(true);
// It would first make a table of points, which pays after dozens of keys. A page makes a few.
ed25519.Point.BASE.precompute(1);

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
