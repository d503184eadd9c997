// The ways in for those who are not members: passes for programs, and a guest's visit.

import "./passes.css";

import { Plug, UserRound } from "lucide-react";
import { useRef, useState } from "react";
import type { Pass } from "../../api/generated";
import { useClient, useSessionInfo } from "../../api/session";
import { Button } from "../../kit/Button";
import { formatFacts, formatList, formatMinute } from "../../kit/format";
import { Page, Section } from "../../kit/Page";
import { Rows } from "../../kit/Rows";
import { Badge, Empty, Loaded } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { HandOverDialog } from "../guest/HandOverDialog";
import { IssueDialog } from "./IssueDialog";
import { usePasses } from "./usePasses";

/** So many of a pass's folders and documents are named. */
const NAMED = 6;

export function PassesView() {
  const read = usePasses(useSessionInfo().workspace.id);
  const [dialog, setDialog] = useState<"issue" | "guest" | null>(null);
  const close = () => setDialog(null);
  const issuing = useRef<HTMLButtonElement>(null);
  // One dialog gives way to another, and a revoked pass takes its button along, so the keyboard would be lost.
  const refocus = () => void setTimeout(() => issuing.current?.focus());
  function closeIssuing() {
    close();
    refocus();
  }
  const issue = (
    <Button ref={issuing} icon={Plug} onClick={() => setDialog("issue")}>
      {t("passes.issue.open")}
    </Button>
  );
  const handOver = (
    <Button icon={UserRound} onClick={() => setDialog("guest")}>
      {t("guest.handOver.action")}
    </Button>
  );
  return (
    <Page title={t("passes.title")}>
      <Section title={t("guest.section")} text={t("guest.sectionText")} actions={handOver}>
        {dialog === "guest" && <HandOverDialog onClose={close} />}
      </Section>
      <Section title={t("passes.programs")} text={t("passes.programsText")} actions={issue}>
        <Loaded read={read}>
          {(passes) =>
            passes.length === 0 ? (
              <div className="card">
                <Empty icon={Plug} title={t("passes.empty")} text={t("passes.emptyText")} />
              </div>
            ) : (
              <>
                <Rows label={t("passes.list")} items={passes}>
                  {(pass) => <PassRow key={pass.id} pass={pass} onRevoked={refocus} />}
                </Rows>
                <p className="hint">{t("passes.ends")}</p>
              </>
            )
          }
        </Loaded>
        {dialog === "issue" && <IssueDialog onClose={closeIssuing} />}
      </Section>
    </Page>
  );
}

function PassRow({ pass, onRevoked }: { pass: Pass; onRevoked: () => void }) {
  const { id, name, issuer, targets, action, until, uses, used_at, paused } = pass;
  const client = useClient();
  const toasts = useToasts();
  const { shared } = useSessionInfo().workspace;
  const named = targets.map((target) => (target === "/" ? t("documents.all") : target));
  const reach = [...named.slice(0, NAMED), named.length > NAMED && t("common.more", { count: named.length - NAMED })];
  const facts = [
    shared && t("passes.issuer", { name: issuer }),
    t("passes.until", { time: formatMinute(until) }),
    used_at ? t("passes.used", { count: uses, time: formatMinute(used_at) }) : t("passes.unused"),
  ];

  async function revoke() {
    await client.change("revoke_pass", { pass: id });
    toasts.say(t("passes.revoked", { name }));
    onRevoked();
  }

  return (
    <li className="row">
      <Plug />
      <div className="grow">
        <div className="row">
          <strong className="clip">{name}</strong>
          {action !== "manage" && <Badge>{t(`passes.actions.${action}`)}</Badge>}
          {paused && <Badge tone="warning">{t("passes.paused")}</Badge>}
        </div>
        <p title={named.join("\n")}>{formatList(reach) || t("passes.noTargets")}</p>
        <p className="hint">{formatFacts(facts)}</p>
      </div>
      <Button
        small
        className="wary"
        aria-label={t("passes.revokeOne", { name })}
        onClick={() => toasts.attempt(revoke())}
      >
        {t("passes.revoke")}
      </Button>
    </li>
  );
}
