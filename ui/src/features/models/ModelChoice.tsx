// The choice of a workspace's chat model, and the downloads that it may need.

import { Download, Gauge, Trash2 } from "lucide-react";
import { useState } from "react";
import { callApp, refreshApp, useAppRead, type RequestOf } from "../../api/client";
import type { Catalogue, CatalogueModel, ModelInUse, ModelName } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import { Choice } from "../../kit/fields";
import { formatBytes } from "../../kit/format";
import { Section } from "../../kit/Page";
import { Badge, Loaded, Notice } from "../../kit/states";
import { useStore } from "../../kit/store";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { Setting } from "../settings/Setting";
import { catalogueHint, describeModel, isOffered, modelTitle } from "./describe";
import { downloadStore, installFiles, startDownload } from "./download";
import { ServerDialog } from "./ServerDialog";

export function ModelChoice() {
  const { is_admin } = useSessionInfo();
  const inUse = useRead("describe_model", {});
  const catalogue = useAppRead("list_models");
  return (
    <Section title={t("models.title")} text={inUse.data && t("models.inUse", { model: describeModel(inUse.data) })}>
      <Loaded read={inUse}>
        {(model) =>
          is_admin ? (
            <Loaded read={catalogue}>{(data) => <Options inUse={model} catalogue={data} />}</Loaded>
          ) : (
            <Notice>{t("models.chosenByAdministrator")}</Notice>
          )
        }
      </Loaded>
    </Section>
  );
}

function optionOf(model: ModelInUse) {
  if ("automatic" in model && model.automatic) return "automatic";
  return model.kind === "catalogue" ? model.name : model.kind;
}

function Options({ inUse, catalogue }: { inUse: ModelInUse; catalogue: Catalogue }) {
  const client = useClient();
  const toasts = useToasts();
  const [editingServer, setEditingServer] = useState(false);
  const [removing, setRemoving] = useState<CatalogueModel | null>(null);
  const downloading = useStore(downloadStore)?.state === "running";
  const chosen = optionOf(inUse);
  const option = (value: typeof chosen) => ({ type: "radio", name: "model", checked: chosen === value });
  const choose = (choice: RequestOf<"use_model">["choice"]) => toasts.attempt(client.change("use_model", { choice }));
  const installed = catalogue.models.find((model) => model.installed);
  const listed = catalogue.models.filter((model) => model.installed || model.name === chosen || isOffered(model));

  async function pickFile() {
    const ticket = await client.pick({ kind: "model" });
    if (ticket) choose({ kind: "file", ticket });
  }

  const downloadButton = (model: ModelName, name: string) => (
    <Button
      small
      icon={Download}
      disabled={downloading}
      aria-label={t("models.downloadNamed", { name })}
      onClick={() => startDownload(model)}
    >
      {t("models.downloadButton")}
    </Button>
  );

  // An option that needs setting up is reached by its button, so that arrow keys never open a dialog.
  return (
    <>
      <div className="card" role="radiogroup" aria-label={t("models.title")}>
        <Choice
          {...option("automatic")}
          label={t("models.automatic")}
          hint={t("models.automaticHint")}
          onChange={() => choose({ kind: "automatic" })}
        />
        {listed.map((model) => (
          <Choice
            key={model.name}
            {...option(model.name)}
            disabled={!model.installed}
            label={modelTitle(model.name)}
            hint={catalogueHint(model, catalogue)}
            onChange={() => choose({ kind: "catalogue", name: model.name })}
          >
            {model.recommended && <Badge tone="accent">{t("models.recommended")}</Badge>}
            {model.installed ? (
              <>
                <Badge>{t("models.downloaded")}</Badge>
                <MeasureButton name={model.name} />
                <IconButton
                  small
                  icon={Trash2}
                  label={t("models.remove.named", { name: modelTitle(model.name) })}
                  onClick={() => setRemoving(model)}
                />
              </>
            ) : (
              downloadButton(model.name, modelTitle(model.name))
            )}
          </Choice>
        ))}
        <Choice
          {...option("file")}
          readOnly
          disabled={chosen !== "file"}
          label={t("models.file")}
          hint={inUse.kind === "file" ? inUse.name : t("models.fileHint")}
        >
          <Button small onClick={() => toasts.attempt(pickFile())}>
            {t("models.chooseFile")}
          </Button>
        </Choice>
        <Choice
          {...option("server")}
          readOnly
          disabled={chosen !== "server"}
          label={t("models.server.label")}
          hint={inUse.kind === "server" ? inUse.url : t("models.server.hint")}
        >
          <Button small onClick={() => setEditingServer(true)}>
            {t("models.server.setUp")}
          </Button>
        </Choice>
        <Choice
          {...option("none")}
          label={t("models.none")}
          hint={t("models.noneHint")}
          onChange={() => choose({ kind: "none" })}
        />
      </div>
      {catalogue.embedder_bytes > 0 && (
        <Notice action={installed && downloadButton(installed.name, t("models.embedder"))}>
          {t(catalogue.embedder_installed ? "models.noCheckers" : "models.noEmbedder", {
            size: formatBytes(catalogue.embedder_bytes),
          })}
        </Notice>
      )}
      <div className="card">
        <Setting title={t("models.files.title")} text={t("models.files.text")}>
          <Button small disabled={downloading} onClick={() => toasts.attempt(installFiles())}>
            {t("models.files.action")}
          </Button>
        </Setting>
      </div>
      {removing && <RemoveDialog model={removing} onClose={() => setRemoving(null)} />}
      {editingServer && (
        <ServerDialog current={inUse.kind === "server" ? inUse : undefined} onClose={() => setEditingServer(false)} />
      )}
    </>
  );
}

function MeasureButton({ name }: { name: ModelName }) {
  const toasts = useToasts();
  const [measuring, setMeasuring] = useState(false);

  async function measure() {
    if (measuring) return;
    setMeasuring(true);
    await callApp("measure_model", { name }).finally(() => setMeasuring(false));
    await refreshApp("list_models");
  }

  return (
    <>
      <span className="hint" role="status">
        {measuring && t("models.speed.measuring")}
      </span>
      <IconButton
        small
        icon={Gauge}
        label={t("models.speed.measure", { name: modelTitle(name) })}
        onClick={() => toasts.attempt(measure())}
      />
    </>
  );
}

function RemoveDialog({ model: { name, installed_bytes }, onClose }: { model: CatalogueModel; onClose: () => void }) {
  const client = useClient();

  async function remove() {
    await callApp("remove_model", { name });
    await Promise.all([refreshApp("list_models"), client.refresh("describe_model", "describe_device")]);
  }

  return (
    <FormDialog
      danger
      title={t("models.remove.named", { name: modelTitle(name) })}
      submit={t("common.remove")}
      onSubmit={remove}
      onClose={onClose}
    >
      <p>{t("models.remove.text", { size: formatBytes(installed_bytes) })}</p>
    </FormDialog>
  );
}
