// The choice of the language in which scans are read.

import { useAppRead } from "../../api/client";
import { Select } from "../../kit/fields";
import { t } from "../../locales";
import { locale } from "../../locales/language";
import { Setting } from "./Setting";

const SCRIPTS: Record<string, string> = { chi_sim: "zh-Hans", chi_tra: "zh-Hant" };

/** Most of Tesseract's names are a language's code of three letters. */
function nameOf(pack: string): string {
  const code = /^[a-z]{3}$/.test(pack) ? pack : SCRIPTS[pack];
  return (code && new Intl.DisplayNames(locale(), { type: "language" }).of(code)) ?? pack;
}

export function ScanLanguage({ chosen, onChange }: { chosen: string | null; onChange: (pack: string | null) => void }) {
  const packs = useAppRead("list_scan_languages").data;
  if (!packs) return null;
  if (packs.length === 0) return <Setting title={t("settings.scans.title")} text={t("settings.scans.none")} />;
  return (
    <Setting title={t("settings.scans.title")} text={t("settings.scans.text")}>
      <Select
        unlabelled
        label={t("settings.scans.title")}
        value={chosen ?? ""}
        onChange={(e) => onChange(e.target.value || null)}
      >
        <option value="">{t("settings.scans.detect")}</option>
        {packs.map((pack) => (
          <option key={pack} value={pack}>
            {nameOf(pack)}
          </option>
        ))}
      </Select>
    </Setting>
  );
}
