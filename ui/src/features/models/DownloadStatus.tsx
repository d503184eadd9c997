// The state of the model download, in the window's corner.

import "./models.css";

import { X } from "lucide-react";
import { useAppRead } from "../../api/client";
import { Button, IconButton } from "../../kit/Button";
import { formatBytes } from "../../kit/format";
import { useStore } from "../../kit/store";
import { t } from "../../locales";
import { isOffered, modelTitle } from "./describe";
import { cancelDownload, downloadStore, installFiles, startDownload, type Download } from "./download";

export function DownloadStatus() {
  const download = useStore(downloadStore);
  if (!download) return null;
  return (
    <section className="download" aria-label={t("models.download.label")}>
      {download.state === "running" ? <Running download={download} /> : <Ended download={download} />}
    </section>
  );
}

function Running({ download: { model, progress } }: { download: Extract<Download, { state: "running" }> }) {
  const name = model && progress?.model !== null ? modelTitle(model) : t("models.embedder");
  const stage = progress?.stage ?? "downloading";
  const title = model ? t(`models.download.${stage}`, { name }) : t("models.files.running");
  const { done = 0, total = 0 } = progress ?? {};
  return (
    <>
      <strong role="status">{title}</strong>
      <progress aria-label={title} value={done} max={total || 1} />
      <div className="row">
        <span className="hint grow">
          {stage === "downloading" && total > 0
            ? t("models.download.bytes", { done: formatBytes(done), total: formatBytes(total) })
            : t("models.download.wait")}
        </span>
        {model && (
          <Button small aria-label={t("models.download.cancel")} onClick={cancelDownload}>
            {t("common.cancel")}
          </Button>
        )}
      </div>
    </>
  );
}

function Ended({ download }: { download: Download }) {
  const { model, state } = download;
  const failure = state === "failed" ? download.failure : null;
  const refused = failure?.code === "download_refused";
  const models = useAppRead("list_models").data?.models ?? [];
  const next = models.find(({ name }) => refused && name === model)?.smaller;
  const smaller = models.find((other) => other.name === next && isOffered(other))?.name;
  const outcome = refused ? "refused" : failure ? "failed" : state === "done" ? "done" : "paused";
  return (
    <>
      <div className="row">
        <strong className="grow" role={failure ? "alert" : "status"}>
          {model
            ? t(`models.download.${outcome}`, { name: modelTitle(model) })
            : t(state === "done" ? "models.files.done" : "models.files.failed")}
        </strong>
        <IconButton small icon={X} label={t("common.dismiss")} onClick={() => downloadStore.set(null)} />
      </div>
      {failure && <p className="hint">{failure.message}</p>}
      {smaller && (
        <Button small look="primary" onClick={() => startDownload(smaller)}>
          {t("models.download.instead", { name: modelTitle(smaller) })}
        </Button>
      )}
      {state !== "done" && model && (
        <Button small onClick={() => startDownload(model)}>
          {t(refused ? "common.tryAgain" : "models.download.resume")}
        </Button>
      )}
      {failure && (
        <Button small onClick={installFiles}>
          {t("models.files.action")}
        </Button>
      )}
    </>
  );
}
