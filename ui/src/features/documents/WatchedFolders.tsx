// The directories that folders of the workspace follow. They are for administrators.

import { FolderSync } from "lucide-react";
import type { Folder, Watch } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { go } from "../../app/place";
import { Button } from "../../kit/Button";
import { formatFacts } from "../../kit/format";
import { Section } from "../../kit/Page";
import { Badge, Empty, Loaded, Notice } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { useCheckFiles } from "./Doubts";

export function useWatches() {
  return useRead("list_watches", {}, { enabled: useSessionInfo().is_admin });
}

export function WatchedFolders({ folders }: { folders: Folder[] }) {
  const client = useClient();
  const toasts = useToasts();
  const read = useWatches();
  const check = useCheckFiles();

  async function watch() {
    const ticket = await client.pick({ kind: "directory" }).then(check);
    if (ticket) await client.change("watch_folder", { ticket });
  }

  const add = (
    <Button look="primary" icon={FolderSync} onClick={() => toasts.attempt(watch())}>
      {t("documents.watch.add")}
    </Button>
  );
  return (
    <Section title={t("documents.watch.title")} text={t("documents.watch.text")} actions={add}>
      <Loaded read={read}>
        {(watches) =>
          watches.length === 0 ? (
            <Empty icon={FolderSync} title={t("documents.watch.empty")} />
          ) : (
            <ul className="card">
              {watches.map((watch) => (
                <Row key={watch.id} watch={watch} folder={folders.find(({ id }) => id === watch.folder)} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}

function Row({ watch, folder }: { watch: Watch; folder: Folder | undefined }) {
  const { id, path, available, files } = watch;
  const client = useClient();
  const toasts = useToasts();

  async function stop() {
    await client.change("unwatch_folder", { watch: id });
    toasts.say(t("documents.watch.stopped"));
  }

  return (
    <li className="row">
      <div className="grow">
        <div className="row wrap document-title">
          {folder && <button onClick={() => go("documents", folder.id)}>{folder.path}</button>}
          {!available && <Badge tone="warning">{t("documents.watch.unavailable")}</Badge>}
        </div>
        <p className="hint">{formatFacts([path, t("documents.watch.files", { count: files })])}</p>
        {!available && <p className="hint">{t("documents.watch.unavailableText")}</p>}
        <Missing watch={watch} />
      </div>
      <Button small aria-label={t("documents.watch.stopOne", { path })} onClick={() => toasts.attempt(stop())}>
        {t("documents.watch.stop")}
      </Button>
    </li>
  );
}

function Missing({ watch: { id, missing } }: { watch: Watch }) {
  const client = useClient();
  const toasts = useToasts();
  const settle = (deletes: boolean) => () =>
    toasts.attempt(client.change("settle_watch", { watch: id, delete: deletes }));
  const actions = (
    <>
      <Button small onClick={settle(false)}>
        {t("retention.expiring.keep")}
      </Button>
      <Button small className="wary" onClick={settle(true)}>
        {t("common.delete")}
      </Button>
    </>
  );
  return (
    missing > 0 && (
      <Notice tone="warning" action={actions}>
        {t("documents.watch.missing", { count: missing })}
      </Notice>
    )
  );
}

/** Says so if this folder follows a directory that cannot be read, or that lacks files since a restore. */
export function WatchNotice({ folder }: { folder: Folder }) {
  const watch = useWatches().data?.find((watch) => watch.folder === folder.id);
  if (!watch) return null;
  return watch.available ? (
    <Missing watch={watch} />
  ) : (
    <Notice tone="warning">{t("documents.watch.unavailableText")}</Notice>
  );
}
