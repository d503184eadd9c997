// How much the model is given at once, and how freely it writes.

import type { ChatSettings } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { Select } from "../../kit/fields";
import { formatNumber } from "../../kit/format";
import { Section } from "../../kit/Page";
import { Loaded } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { Setting } from "../settings/Setting";

const SIZES = Array.from({ length: 11 }, (_, step) => 1024 * 2 ** step);
const TEMPERATURES = [0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.3, 1.6, 2];

/** The command line can set a value between the usual ones. */
const including = (values: number[], value: number | null) =>
  [...new Set(value === null ? values : [...values, value])].sort((a, b) => a - b);

export function Tuning() {
  const client = useClient();
  const toasts = useToasts();
  const { is_admin } = useSessionInfo();
  const read = useRead("get_chat_settings", {});

  function lines(settings: ChatSettings) {
    const save = (change: Partial<ChatSettings>) =>
      toasts.attempt(client.change("set_chat_settings", { settings: { ...settings, ...change } }));
    // It arrives as a 32-bit number, in which 0.7 is not exact.
    const temperature = Math.round(settings.temperature * 100) / 100;
    return (
      <div className="card tuning">
        <Setting title={t("models.tuning.context")} text={t("models.tuning.contextText")}>
          <Select
            unlabelled
            label={t("models.tuning.context")}
            disabled={!is_admin}
            value={settings.context_tokens ?? ""}
            onChange={({ target }) => save({ context_tokens: Number(target.value) || null })}
          >
            <option value="">{t("models.automatic")}</option>
            {including(SIZES, settings.context_tokens).map((count) => (
              <option key={count} value={count}>
                {t("context.saw.tokens", { count })}
              </option>
            ))}
          </Select>
        </Setting>
        <Setting title={t("models.tuning.temperature")} text={t("models.tuning.temperatureText")}>
          <Select
            unlabelled
            label={t("models.tuning.temperature")}
            disabled={!is_admin}
            value={temperature}
            onChange={({ target }) => save({ temperature: Number(target.value) })}
          >
            {including(TEMPERATURES, temperature).map((value) => (
              <option key={value} value={value}>
                {formatNumber(value)}
              </option>
            ))}
          </Select>
        </Setting>
      </div>
    );
  }

  return (
    <Section title={t("models.tuning.title")}>
      <Loaded read={read}>{lines}</Loaded>
    </Section>
  );
}
