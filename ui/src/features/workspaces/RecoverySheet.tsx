// The page that is printed for a recovery key.

import { useState } from "react";
import { formatDate } from "../../kit/format";
import { Printout } from "../../kit/Printout";
import { t } from "../../locales";

/** Short groups are easier to type from paper, and white space in a typed key is ignored. */
function inGroups(secret: string) {
  const start = secret.lastIndexOf("-") + 1;
  const lines = secret.slice(start).match(/.{1,20}/g) ?? [];
  return [secret.slice(0, start), ...lines.map((line) => line.replace(/.{5}(?=.)/g, "$& "))].join("\n");
}

export function RecoverySheet({ name, secret }: { name: string; secret: string }) {
  const [date] = useState(() => formatDate(new Date().toISOString()));
  return (
    <Printout>
      <h1>{t("workspaces.sheet.title")}</h1>
      <p>{t("workspaces.sheet.for", { name, date })}</p>
      <pre>{inGroups(secret)}</pre>
      <p>{t("workspaces.sheet.keep")}</p>
      {(["forgot", "lost"] as const).map((need) => (
        <section key={need}>
          <h2>{t(`workspaces.sheet.${need}.title`)}</h2>
          <ol>
            <li>{t(`workspaces.sheet.${need}.first`)}</li>
            <li>{t(`workspaces.sheet.${need}.second`)}</li>
            <li>{t("workspaces.sheet.type")}</li>
          </ol>
        </section>
      ))}
      <p>{t("workspaces.sheet.replaced")}</p>
    </Printout>
  );
}
