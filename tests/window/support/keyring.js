// A real keychain for a desktop: gnome-keyring, on a session bus of the test's own.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "./wait.js";

/** Gives the keyring's process. The bus knows no services, so it starts none. */
export async function startKeyring(desktop) {
  const address = `unix:path=${join(desktop.scratch, "bus")}`;
  const config = join(desktop.scratch, "bus.conf");
  const policy = '<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>';
  writeFileSync(
    config,
    `<busconfig><type>session</type><listen>${address}</listen><policy context="default">${policy}</policy></busconfig>`,
  );
  desktop.spawn("dbus-daemon", ["--nofork", "--print-address", `--config-file=${config}`], "bus");
  await until("the bus", () => desktop.log("bus").includes(address));
  desktop.env.DBUS_SESSION_BUS_ADDRESS = address;

  const command = "printf login | gnome-keyring-daemon --foreground --unlock --components=secrets";
  const keyring = desktop.spawn("sh", ["-c", command], "keyring");
  const alias = ["/org/freedesktop/secrets", "org.freedesktop.Secret.Service.ReadAlias", "string:default"];
  const ask = () => desktop.run("dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.secrets", ...alias);
  await until("the keyring", async () => (await ask()).includes("collection/login"));
  return keyring;
}
