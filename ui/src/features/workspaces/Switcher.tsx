// Says which workspace the window shows, in its colour, and leads to the others.

import "./workspaces.css";

import {
  ArchiveRestore,
  Check,
  ChevronsUpDown,
  KeyRound,
  Lock,
  LockKeyhole,
  Plus,
  Presentation,
  TriangleAlert,
} from "lucide-react";
import { Button, Menu, MenuItem, MenuTrigger, Popover, Separator } from "react-aria-components";
import type { Workspace } from "../../api/generated";
import { lock, lockAll, sessionStore, switchToRestore, switchWorkspace } from "../../app/sessions";
import { IconButton } from "../../kit/Button";
import { formatList } from "../../kit/format";
import { Item } from "../../kit/Menu";
import { shortcutLabel } from "../../kit/shortcuts";
import { Badge } from "../../kit/states";
import { useStore } from "../../kit/store";
import { t } from "../../locales";
import { setPresenting, usePresenting, useVisibleWorkspaces } from "./presenting";
import { nameOf, Tile } from "./Tile";

/** `workspace` is `null` while a new one is made. `person` is the name of whoever has unlocked a shared one. */
export function Switcher({ workspace, person }: { workspace: Workspace | null; person?: string }) {
  const sessions = useStore(sessionStore);
  const unlocked = new Set(sessions.phase === "ready" ? sessions.open.map((session) => session.workspace) : []);
  const current = workspace?.id ?? null;
  const workspaces = useVisibleWorkspaces(current);
  const presenting = usePresenting();
  const name = workspace ? nameOf(workspace) : t("workspaces.new");

  const notes = formatList([person, presenting && t("workspaces.presenting.state")]);

  function state({ id, problem, remembered }: Workspace) {
    if (problem) return <TriangleAlert role="img" aria-label={t("workspaces.cannotOpen")} />;
    if (unlocked.has(id)) return <Badge>{t("workspaces.unlocked")}</Badge>;
    if (remembered === "yes") return <KeyRound role="img" aria-label={t("workspaces.remember.state")} />;
    return <Lock role="img" aria-label={t("workspaces.locked")} />;
  }

  return (
    <div className="switcher">
      <MenuTrigger>
        <Button
          className="switcher-button"
          aria-label={t("workspaces.switch", { name: notes ? `${name} · ${notes}` : name })}
        >
          <span className="grow">
            <strong className="clip" dir="auto">
              {name}
            </strong>{" "}
            {notes && <small className="clip">{notes}</small>}
          </span>
          <ChevronsUpDown />
        </Button>
        <Popover className="popover switcher-popover" placement="bottom start" offset={4}>
          <Menu className="menu">
            {workspaces.map((other) => (
              <MenuItem
                key={other.id}
                className="menu-item"
                textValue={nameOf(other)}
                onAction={() => switchWorkspace(current, other.id)}
              >
                <Tile workspace={other} />
                <span className="grow clip">
                  <bdi>{nameOf(other)}</bdi>
                </span>
                {other.id === current && <Check role="img" aria-label={t("workspaces.shown")} />}
                {state(other)}
              </MenuItem>
            ))}
            <Separator />
            {!presenting && (
              <>
                <Item icon={Plus} label={t("workspaces.new")} onAction={() => switchWorkspace(current, null)} />
                <Item
                  icon={ArchiveRestore}
                  label={t("backups.restore.title")}
                  onAction={() => switchToRestore(current)}
                />
              </>
            )}
            {current && (
              <Item
                icon={Presentation}
                label={t(presenting ? "workspaces.presenting.stop" : "workspaces.presenting.start")}
                shortcut={shortcutLabel("presenting")}
                onAction={() => setPresenting(current, !presenting)}
              />
            )}
            {(unlocked.size > 0 || workspaces.some(({ remembered }) => remembered === "yes")) && (
              <Item
                icon={LockKeyhole}
                label={t("workspaces.lockAll")}
                shortcut={shortcutLabel("lockAll")}
                onAction={lockAll}
              />
            )}
          </Menu>
        </Popover>
      </MenuTrigger>
      {current && unlocked.has(current) && (
        <IconButton
          icon={Lock}
          label={t("workspaces.lock")}
          title={t("workspaces.lockHint", { keys: shortcutLabel("lock") })}
          onClick={() => lock(current)}
        />
      )}
    </div>
  );
}
