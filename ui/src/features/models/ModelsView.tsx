// The workspace's model, what this computer can run, and how the model is asked.

import { useState } from "react";
import { useAppRead } from "../../api/client";
import { useRead, useSessionInfo } from "../../api/session";
import { formatFacts, formatMemory } from "../../kit/format";
import { Page, Section } from "../../kit/Page";
import { Badge, Loaded, Loading } from "../../kit/states";
import { t } from "../../locales";
import { inWords } from "../../locales/words";
import { Setting } from "../settings/Setting";
import { FindServers } from "./FindServers";
import { ModelChoice } from "./ModelChoice";
import { Tuning } from "./Tuning";

export function ModelsView() {
  const { is_admin } = useSessionInfo();
  const hasArrived = useArrival();
  return (
    <Page title={t("models.view")}>
      {hasArrived ? (
        <>
          <ModelChoice />
          {is_admin && <FindServers />}
          <Tuning />
          <Computer />
        </>
      ) : (
        <Loading />
      )}
    </Page>
  );
}

/** The sections come together, as one that came late would push those below it from under the pointer. */
function useArrival() {
  const reads = [useAppRead("list_models"), useRead("describe_model", {}), useRead("get_chat_settings", {})];
  // It stays true while a section tries a failed read again.
  const [hasArrived, setArrived] = useState(false);
  if (!hasArrived && reads.every(({ data, error }) => data ?? error)) setArrived(true);
  return hasArrived;
}

function Computer() {
  const catalogue = useAppRead("list_models");
  const { data: device, error } = useRead("describe_device", {});
  const reason = device?.fallback_words && inWords(device.fallback_words);
  const running = device
    ? [device.name, reason && (device.gpu ? reason : t("models.computer.fallback", { reason }))]
    : [error?.message ?? t("models.computer.notLoaded")];
  return (
    <Section title={t("models.computer.title")}>
      <Loaded read={catalogue}>
        {({ memory_bytes, cores, gpu_memory_bytes }) => (
          <div className="card">
            <Setting
              title={t("models.computer.has")}
              text={formatFacts([
                t("models.computer.size", { memory: formatMemory(memory_bytes), count: cores }),
                gpu_memory_bytes > 0 && t("models.computer.gpuSize", { memory: formatMemory(gpu_memory_bytes) }),
              ])}
            />
            <Setting title={t("models.computer.device")} text={formatFacts(running)}>
              {device && (
                <Badge tone={device.gpu ? "accent" : "neutral"}>
                  {t(device.gpu ? "models.computer.gpu" : "models.computer.cpu")}
                </Badge>
              )}
            </Setting>
          </div>
        )}
      </Loaded>
    </Section>
  );
}
