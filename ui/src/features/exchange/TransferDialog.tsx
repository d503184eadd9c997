// Moving a conversation or a document to another workspace, after seeing what will cross.

import "./exchange.css";

import { useEffect, useState } from "react";
import { SessionClient, useAppRead } from "../../api/client";
import type { Crossing, FolderId, Item } from "../../api/generated";
import { ClientContext, useClient, useRead, useSessionInfo } from "../../api/session";
import { onEvent, type OpenSession } from "../../api/shell";
import { sessionStore } from "../../app/sessions";
import { Button } from "../../kit/Button";
import { Dialog, FormDialog } from "../../kit/Dialog";
import { Select } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { Loading, Notice } from "../../kit/states";
import { useStore } from "../../kit/store";
import { t } from "../../locales";
import { HoldNotice, useHeld } from "../retention/hold";
import { DerivedChoice } from "../trash/Derived";
import { leave } from "../trash/items";
import { useShowReceipt } from "../trash/Receipt";
import { usePresenting, useVisibleWorkspaces } from "../workspaces/presenting";

type Destination = OpenSession & { name: string };

function useDestinations(): Destination[] {
  const here = useSessionInfo().workspace.id;
  const sessions = useStore(sessionStore);
  const workspaces = useVisibleWorkspaces(here);
  return workspaces.flatMap(({ id, name }) => {
    const session = sessions.phase === "ready" && sessions.open.find(({ workspace }) => workspace === id);
    return session && id !== here ? [{ ...session, name }] : [];
  });
}

export function TransferDialog({ item, onClose }: { item: Item; onClose: () => void }) {
  const client = useClient();
  const showReceipt = useShowReceipt();
  const held = useHeld();
  const destinations = useDestinations();
  const locksOnSwitch = useAppRead("get_preferences").data?.lock_on_switch;
  // Among several clients, none is a safe default.
  const [chosen, choose] = useState(destinations.length === 1 ? destinations[0]?.workspace : undefined);
  const [folder, setFolder] = useState<FolderId | null>(null);
  const [moving, setMoving] = useState(false);
  const to = destinations.find(({ workspace }) => workspace === chosen);
  const request = { item, to: to?.handle ?? "", folder };
  const preview = useRead("preview_move", request, { enabled: to !== undefined && !held && !moving });
  const title = t(`exchange.move.title.${item.kind}`);
  const unlocking = t(locksOnSwitch ? "exchange.move.lockOnSwitch" : "exchange.move.unlock");
  const none = usePresenting() ? t("workspaces.presenting.noMove") : `${t("exchange.move.none")} ${unlocking}`;

  async function move(values: Values) {
    setMoving(true);
    try {
      const { receipt } = await client.call("move_item", { ...request, erase_derived: values("derived") !== "" });
      leave(item);
      showReceipt(receipt, t("exchange.move.done", { name: to?.name }));
    } catch (error) {
      setMoving(false);
      throw error;
    } finally {
      void client.refresh();
    }
  }

  if (held || destinations.length === 0) {
    return (
      <Dialog title={title} onClose={onClose}>
        <p>{held ? t("exchange.move.held") : none}</p>
        <HoldNotice />
        <div className="form-actions">
          <Button look="primary" autoFocus onClick={onClose}>
            {t("common.done")}
          </Button>
        </div>
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={title}
      submit={t("exchange.move.submit")}
      disabled={!preview.data}
      onSubmit={move}
      onClose={onClose}
    >
      <Select
        label={t("exchange.move.to")}
        hint={`${t("exchange.move.onlyUnlocked")} ${unlocking}`}
        value={chosen ?? ""}
        autoFocus
        onChange={(event) => {
          choose(event.target.value);
          setFolder(null);
        }}
      >
        {!to && <option value="">{t("exchange.move.choose")}</option>}
        {destinations.map(({ workspace, name }) => (
          <option key={workspace} value={workspace}>
            {name}
          </option>
        ))}
      </Select>
      {to && item.kind === "document" && <FolderThere key={to.handle} to={to} onChange={setFolder} />}
      {preview.error && <Notice tone="danger">{preview.error.message}</Notice>}
      {to &&
        !preview.error &&
        (preview.data ? <Facts item={item} name={to.name} crossing={preview.data} /> : <Loading />)}
      {item.kind === "document" && <DerivedChoice items={[item]} />}
    </FormDialog>
  );
}

/** The other workspace's folders are read over a line of their own, which closes with the dialog. */
function FolderThere({ to, onChange }: { to: OpenSession; onChange: (folder: FolderId | null) => void }) {
  const [there] = useState(() => new SessionClient(to.handle));
  useEffect(() => there.connect(), [there]);
  useEffect(
    () => onEvent(({ kind, workspace }) => kind === "changed" && workspace === to.workspace && there.withdraw()),
    [there, to.workspace],
  );
  return (
    <ClientContext value={there}>
      <FolderChoice onChange={onChange} />
    </ClientContext>
  );
}

function FolderChoice({ onChange }: { onChange: (folder: FolderId | null) => void }) {
  const folders = useRead("list_folders", {}).data?.filter(({ right, path }) => right === "manage" && path);
  if (!folders?.length) return null;
  return (
    <Select label={t("documents.move.to")} onChange={(event) => onChange(event.target.value || null)}>
      <option value="">{t("documents.move.top")}</option>
      {folders.map(({ id, path }) => (
        <option key={id} value={id}>
          {path}
        </option>
      ))}
    </Select>
  );
}

function Facts({ item, name, crossing }: { item: Item; name: string; crossing: Crossing }) {
  const { shared } = useSessionInfo().workspace;
  const { messages, revisions, withheld } = crossing;
  const title = crossing.name || t("exchange.untitled");
  return (
    <>
      <div className="crossing">
        <strong>{t("exchange.move.crosses", { name })}</strong>
        <ul>
          <li>
            {item.kind === "document"
              ? t("exchange.move.revisions", { title, count: revisions })
              : t("exchange.move.messages", { title, count: messages })}
          </li>
          {(["attachments", "quoted"] as const).map(
            (list) =>
              crossing[list].length > 0 && (
                <li key={list}>
                  {t(`exchange.move.${list}`, { count: crossing[list].length })}
                  <ul>
                    {crossing[list].map((each, index) => (
                      <li key={index}>{each}</li>
                    ))}
                  </ul>
                </li>
              ),
          )}
        </ul>
        <p className="hint">
          {t("exchange.move.erasedHere")} {shared && item.kind === "document" && t("exchange.move.rulesStay")}
        </p>
      </div>
      {withheld > 0 && <Notice tone="warning">{t("exchange.move.withheld", { count: withheld })}</Notice>}
    </>
  );
}
