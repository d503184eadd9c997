// The settings that hold for every workspace on this computer.

import { useAppRead } from "../../api/client";
import type { Preferences, Theme } from "../../api/generated";
import { useSessionInfo } from "../../api/session";
import { ZOOMS } from "../../app/appearance";
import { changePreferences } from "../../app/preferences";
import { Choice, Select } from "../../kit/fields";
import { Section } from "../../kit/Page";
import { Loaded } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { LanguageSetting } from "./LanguageSetting";
import { ScanLanguage } from "./ScanLanguage";
import { Setting } from "./Setting";

const THEMES: Theme[] = ["system", "light", "dark"];
const IDLE_MINUTES = [1, 5, 15, 30, 60, 240];

export function AppSettings() {
  const toasts = useToasts();
  const { is_admin } = useSessionInfo();
  const read = useAppRead("get_preferences");
  const save = (preferences: Preferences) => toasts.attempt(changePreferences(preferences));
  return (
    <Section title={t("settings.app")} text={t("settings.appText")}>
      <Loaded read={read}>
        {(preferences) => (
          <div className="card">
            <LanguageSetting
              language={preferences.language}
              onChange={(language) => save({ ...preferences, language })}
            />
            <ScanLanguage
              chosen={preferences.scan_language}
              onChange={(scan_language) => save({ ...preferences, scan_language })}
            />
            <Setting title={t("settings.theme")}>
              <div className="themes" role="radiogroup" aria-label={t("settings.theme")}>
                {THEMES.map((theme) => (
                  <Choice
                    key={theme}
                    type="radio"
                    name="theme"
                    label={t(`settings.themes.${theme}`)}
                    checked={preferences.theme === theme}
                    onChange={() => save({ ...preferences, theme })}
                  />
                ))}
              </div>
            </Setting>
            <Setting title={t("settings.zoom")}>
              <Select
                unlabelled
                label={t("settings.zoom")}
                value={preferences.zoom}
                onChange={(e) => save({ ...preferences, zoom: Number(e.target.value) })}
              >
                {ZOOMS.map((percent) => (
                  <option key={percent} value={percent}>
                    {t("settings.percent", { percent })}
                  </option>
                ))}
              </Select>
            </Setting>
            <Choice
              label={t("workspaces.presenting.state")}
              hint={t("workspaces.presenting.hint")}
              checked={preferences.presenting}
              onChange={(e) => save({ ...preferences, presenting: e.target.checked })}
            />
            {is_admin && (
              <>
                <IdleTime
                  minutes={preferences.idle_minutes}
                  onChange={(idle_minutes) => save({ ...preferences, idle_minutes })}
                />
                <Choice
                  label={t("settings.lockWithScreen")}
                  hint={t("settings.lockWithScreenText")}
                  checked={preferences.lock_with_screen}
                  onChange={(e) => save({ ...preferences, lock_with_screen: e.target.checked })}
                />
                <Choice
                  label={t("settings.lockOnSwitch")}
                  hint={t("settings.lockOnSwitchText")}
                  checked={preferences.lock_on_switch}
                  onChange={(e) => save({ ...preferences, lock_on_switch: e.target.checked })}
                />
              </>
            )}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function IdleTime({ minutes, onChange }: { minutes: number; onChange: (minutes: number) => void }) {
  const choices = [...new Set([...IDLE_MINUTES, minutes])].filter((each) => each > 0).sort((a, b) => a - b);
  return (
    <Setting title={t("settings.idle.title")} text={t("settings.idle.text")}>
      <Select
        unlabelled
        label={t("settings.idle.title")}
        value={minutes}
        onChange={(e) => onChange(Number(e.target.value))}
      >
        {choices.map((each) => (
          <option key={each} value={each}>
            {each % 60 === 0
              ? t("settings.idle.hours", { count: each / 60 })
              : t("settings.idle.minutes", { count: each })}
          </option>
        ))}
        <option value={0}>{t("settings.idle.never")}</option>
      </Select>
    </Setting>
  );
}
