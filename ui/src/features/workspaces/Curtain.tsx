// What presenting mode shows when it has no workspace to show, as after a restart.

import { Presentation } from "lucide-react";
import { Button } from "../../kit/Button";
import { useShortcut } from "../../kit/shortcuts";
import { t } from "../../locales";
import { Gate, GateHeading } from "./Gate";
import { setPresenting } from "./presenting";

export function Curtain() {
  const stop = () => setPresenting(null, false);
  useShortcut("presenting", stop);
  return (
    <Gate>
      <GateHeading
        emblem={
          <span className="emblem">
            <Presentation />
          </span>
        }
        title={t("workspaces.presenting.title")}
        text={t("workspaces.presenting.text")}
      />
      <Button look="primary" onClick={stop}>
        {t("workspaces.presenting.stop")}
      </Button>
    </Gate>
  );
}
