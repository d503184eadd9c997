// What a conversation shows before its first question.

import { Cpu, FilePlus2, MessageSquareDashed, MessagesSquare } from "lucide-react";
import { useRead, useSessionInfo } from "../../api/session";
import { go } from "../../app/place";
import { Button } from "../../kit/Button";
import { Empty } from "../../kit/states";
import { useStore } from "../../kit/store";
import { t } from "../../locales";
import { useSearchable } from "../context/sources";
import { useAdding } from "../documents/useAdding";
import { downloadStore } from "../models/download";
import { AddSamples, isSample, Suggestions } from "./Samples";

export function Start() {
  const { workspace, is_admin } = useSessionInfo();
  const model = useRead("describe_model", {}).data;
  const downloading = useStore(downloadStore)?.state === "running";
  const lacksModel = model?.kind === "none" ? model.automatic : model?.kind === "catalogue" && !model.installed;
  const documents = useSearchable();
  const bare = documents?.length === 0;
  const sampling = !bare && documents?.every(isSample);
  const adding = useAdding(null);
  const text = bare ? (adding ? "noDocuments" : "nothingShared") : sampling ? "samplesText" : "text";
  return (
    <div className="chat-start">
      <Empty
        icon={MessagesSquare}
        title={t("chat.start.title", { name: workspace.name })}
        text={t(`chat.start.${text}`)}
      >
        {bare && adding && (
          <Button icon={FilePlus2} onClick={() => adding.pick("documents")}>
            {t("documents.add")}
          </Button>
        )}
        {bare && adding && <AddSamples />}
        {sampling && <Suggestions />}
        {lacksModel && downloading && !bare && <p className="hint">{t("chat.start.downloading")}</p>}
        {lacksModel && is_admin && !downloading && (
          <Button icon={Cpu} onClick={() => go("models")}>
            {t("chat.start.chooseModel")}
          </Button>
        )}
      </Empty>
    </div>
  );
}

export function TemporaryStart() {
  return (
    <div className="chat-start">
      <Empty icon={MessageSquareDashed} title={t("chat.temporary.start")} text={t("chat.temporary.text")} />
    </div>
  );
}
