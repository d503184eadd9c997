// The first screen of the first run: what Carrel is, and the offer to download a model or install one from files.

import { useEffect } from "react";
import icon from "../../../../icons/icon.svg";
import { useAppRead } from "../../api/client";
import type { Catalogue } from "../../api/generated";
import { Button } from "../../kit/Button";
import { Choice } from "../../kit/fields";
import { Form, type Values } from "../../kit/Form";
import { formatBytes } from "../../kit/format";
import { Badge, Loaded, Loading } from "../../kit/states";
import { t } from "../../locales";
import { GateHeading } from "../workspaces/Gate";
import { catalogueHint, isOffered, modelTitle } from "./describe";
import { installFiles, startDownload } from "./download";

export function Welcome({ onDone }: { onDone: () => void }) {
  const catalogue = useAppRead("list_models");
  const ready = catalogue.data?.embedder_installed && catalogue.data.models.some((model) => model.installed);
  useEffect(() => {
    if (ready) onDone();
  }, [ready, onDone]);

  if (ready || catalogue.isPending) return <Loading />;
  return (
    <>
      <GateHeading
        emblem={<img src={icon} alt="" width={64} height={64} />}
        title={t("models.welcome.title")}
        text={t("models.welcome.text")}
      />
      <Loaded read={catalogue}>{(data) => <Offer catalogue={data} onDone={onDone} />}</Loaded>
      <p className="hint">{t("models.welcome.offline")}</p>
      <Button onClick={async () => (await installFiles()) && onDone()}>{t("models.files.action")}</Button>
      <Button look="quiet" onClick={onDone}>
        {t("models.welcome.skip")}
      </Button>
    </>
  );
}

function Offer({ catalogue, onDone }: { catalogue: Catalogue; onDone: () => void }) {
  const { embedder_bytes } = catalogue;
  const models = catalogue.models.filter((model) => model.installed || (model.fits && isOffered(model)));
  const preferred = models.find((model) => model.recommended) ?? models[0];

  function download(values: Values) {
    const chosen = models.find((model) => model.name === values("model"));
    if (chosen) void startDownload(chosen.name);
    onDone();
  }

  return (
    <Form submit={t("models.welcome.download")} onSubmit={download}>
      <div className="card" role="radiogroup" aria-label={t("models.title")}>
        {models.map((model) => (
          <Choice
            key={model.name}
            type="radio"
            name="model"
            value={model.name}
            defaultChecked={model === preferred}
            label={modelTitle(model.name)}
            hint={catalogueHint(model, catalogue)}
          >
            {model.recommended && <Badge tone="accent">{t("models.recommended")}</Badge>}
          </Choice>
        ))}
      </div>
      <p className="hint">
        {embedder_bytes > 0 && t("models.welcome.embedder", { size: formatBytes(embedder_bytes) })}{" "}
        {t("models.welcome.later")}
      </p>
    </Form>
  );
}
