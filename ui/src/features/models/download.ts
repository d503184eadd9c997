// The one model download, or installation from files. It belongs to the app, so it goes on while workspaces are made, switched and locked.

import { callApp, refreshApp } from "../../api/client";
import { Failure } from "../../api/failure";
import type { ModelName, Progress } from "../../api/generated";
import { pick, type OnProgress } from "../../api/shell";
import { recall, remember } from "../../app/place";
import { createStore } from "../../kit/store";
import { t } from "../../locales";
import { isModelName } from "./describe";

/** `model` is `null` for whatever a folder of model files holds. */
export type Download = { model: ModelName | null } & (
  | { state: "running"; progress: Extract<Progress, { kind: "download" }> | null }
  | { state: "failed"; failure: Failure }
  | { state: "paused" | "done" }
);

export const downloadStore = createStore<Download | null>(null);

export const startDownload = (model: ModelName) =>
  follow(model, (onProgress) => callApp("pull_model", { name: model }, onProgress));

/** Asks for a folder, and tells whether one was chosen. Its models are then installed in the background. */
export async function installFiles() {
  const ticket = await pick({ kind: "directory", title: t("models.files.dialog") });
  if (ticket) void follow(null, (onProgress) => callApp("install_model_files", { ticket }, onProgress));
  return ticket !== null;
}

async function follow(model: ModelName | null, install: (onProgress: OnProgress) => Promise<unknown>) {
  if (downloadStore.get()?.state === "running") return;
  downloadStore.set({ model, state: "running", progress: null });
  remember({ pull: model });
  let outcome: Download = { model, state: "done" };
  try {
    await install((progress) => {
      if (progress.kind === "download") downloadStore.set({ model, state: "running", progress });
    });
  } catch (error) {
    const failure = Failure.from(error);
    outcome = failure.code === "cancelled" ? { model, state: "paused" } : { model, state: "failed", failure };
  }
  remember({ pull: null });
  await refreshApp("list_models");
  downloadStore.set(outcome);
}

export const cancelDownload = () => callApp("cancel_pull", {});

/** A reload cuts the line to a running download. Stopping and resuming it brings its progress back. */
export async function resumeDownload() {
  const model = recall("pull");
  if (isModelName(model)) await cancelDownload().finally(() => startDownload(model));
}

export function onDownloaded(listener: () => void) {
  return downloadStore.subscribe(() => {
    if (downloadStore.get()?.state === "done") listener();
  });
}
