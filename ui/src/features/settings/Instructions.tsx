// The instructions that go with every question in the workspace.

import { useState } from "react";
import type { ChatSettings } from "../../api/generated";
import { useClient, useSessionInfo } from "../../api/session";
import { TextField } from "../../kit/fields";
import { Form } from "../../kit/Form";
import { Section } from "../../kit/Page";
import { Loaded, Notice, type Read } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";

export function Instructions({ read }: { read: Read<ChatSettings> }) {
  const { is_admin, workspace } = useSessionInfo();
  return (
    <Section
      title={t("settings.instructions.title")}
      text={t(workspace.shared ? "settings.instructions.textShared" : "settings.instructions.text")}
    >
      <Loaded read={read}>
        {(settings) => {
          if (is_admin) return <Editor settings={settings} />;
          if (!settings.instructions) return <Notice>{t("settings.instructions.none")}</Notice>;
          return (
            <div className="card">
              <p className="memory-text" dir="auto">
                {settings.instructions}
              </p>
            </div>
          );
        }}
      </Loaded>
    </Section>
  );
}

function Editor({ settings }: { settings: ChatSettings }) {
  const client = useClient();
  const toasts = useToasts();
  const [typed, setTyped] = useState<string | null>(null);
  const instructions = typed ?? settings.instructions;

  async function save() {
    await client.change("set_chat_settings", { settings: { ...settings, instructions: instructions.trim() } });
    // The Models view saves its settings together with the instructions that it has read.
    await client.renew("get_chat_settings");
    toasts.say(t("settings.instructions.saved"));
  }

  return (
    <Form
      submit={t("settings.instructions.save")}
      disabled={instructions.trim() === settings.instructions}
      onSubmit={save}
    >
      <TextField
        unlabelled
        rows={3}
        label={t("settings.instructions.label")}
        placeholder={t("settings.instructions.example")}
        value={instructions}
        onChange={(event) => setTyped(event.target.value)}
      />
    </Form>
  );
}
