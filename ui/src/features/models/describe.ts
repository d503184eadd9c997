// The words for a model.

import type { Catalogue, CatalogueModel, ModelInUse, ModelName } from "../../api/generated";
import { formatBytes, formatFacts, formatMemory, formatNumber } from "../../kit/format";
import { t } from "../../locales";
import { languageStore } from "../../locales/language";

const MODELS = {
  starter: ["Starter (SmolLM2 360M)", "simple"],
  small: ["Small (SmolLM2 1.7B)", "superseded"],
  standard: ["Standard (Qwen3 4B)", "superseded"],
  "qwen3.5-0.8b": ["Qwen3.5 0.8B", "simple"],
  "gemma-4-e2b": ["Gemma 4 E2B", "good"],
  "gemma-4-e4b": ["Gemma 4 E4B", "better"],
  "gemma-4-12b": ["Gemma 4 12B", "gpu"],
  "gemma-4-26b": ["Gemma 4 26B", "best"],
} as const satisfies Record<ModelName, [title: string, about: string]>;

export const isModelName = (name: unknown): name is ModelName =>
  typeof name === "string" && Object.hasOwn(MODELS, name);

export const modelTitle = (name: ModelName): string => MODELS[name][0];

/** Whether it is worth downloading for someone who uses the window's language. */
export const isOffered = (model: CatalogueModel): boolean =>
  !model.superseded && (model.multilingual || languageStore.get().language === "en");

export function hostOf(url: string): string {
  try {
    return new URL(url).host;
  } catch {
    return url;
  }
}

export function describeModel(model: ModelInUse): string {
  switch (model.kind) {
    case "none":
      return t("models.none");
    case "catalogue":
      return t(model.installed ? "models.local" : "models.missing", { name: modelTitle(model.name) });
    case "file":
      return t("models.local", { name: model.name });
    case "server":
      return t("models.onServer", { name: model.model, host: hostOf(model.url) });
  }
}

export function catalogueHint(model: CatalogueModel, computer: Catalogue): string {
  const { name, download_bytes, installed_bytes, memory_bytes, installed, fits, multilingual, speed } = model;
  const size = installed
    ? t("models.onDisk", { size: formatBytes(installed_bytes) })
    : t("models.toDownload", { size: formatBytes(download_bytes) });
  const fit = fits ? "fits" : memory_bytes > computer.memory_bytes ? "lacksMemory" : "lacksCores";
  const pace =
    speed &&
    t("models.speed.measured", {
      words: formatNumber(speed.words_per_second, { maximumSignificantDigits: 2 }),
      seconds: formatNumber(speed.first_word_seconds, { maximumSignificantDigits: 2 }),
    });
  const facts = formatFacts([t(multilingual ? "models.languages.many" : "models.languages.english"), size, pace]);
  return t(`models.hint.${fit}`, {
    about: t(`models.about.${MODELS[name][1]}`),
    size: facts,
    memory: formatMemory(memory_bytes),
  });
}
