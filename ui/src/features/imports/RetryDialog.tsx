// Asks for the password or the encoding that a file needs, and has it read again.

import { Failure } from "../../api/failure";
import type { FileOutcome, Import } from "../../api/generated";
import { useClient } from "../../api/session";
import { FormDialog } from "../../kit/Dialog";
import { SecretField, Select } from "../../kit/fields";
import { t } from "../../locales";
import { whyNot } from "../../locales/words";

const ENCODINGS = [
  "windows-1252",
  "windows-1250",
  "windows-1251",
  "windows-1253",
  "windows-1254",
  "windows-1255",
  "windows-1256",
  "windows-1257",
  "windows-874",
  "macintosh",
  "shift_jis",
  "gb18030",
  "big5",
  "euc-kr",
  "utf-16le",
  "utf-16be",
] as const;

export const fileName = ({ path }: FileOutcome) => path.split(/[/\\]/).at(-1) ?? path;

export const remedyFor = ({ code }: Pick<FileOutcome, "code">) =>
  code === "needs_password" ? "password" : code === "encoding" ? "encoding" : null;

export function RetryDialog({ entry, file, onClose }: { entry: Import; file: FileOutcome; onClose: () => void }) {
  const client = useClient();

  async function retry(remedy: Remedy) {
    await client.change("retry_file", { import: entry.id, number: file.number, ...remedy });
    // Among other waiting files it takes its turn, and returns to the report if it fails again.
    if (entry.waiting > 0) return;
    await client.change("finish_import", { import: entry.id });
    const problems = await client.call("list_import_files", { import: entry.id, problems_only: true });
    const again = problems.find(({ number, status }) => number === file.number && status === "failed");
    if (again) throw new Failure("invalid_input", whyNot(again));
  }

  return <RemedyDialog name={fileName(file)} code={file.code} onRemedy={retry} onClose={onClose} />;
}

export type Remedy = { password?: string; encoding?: string };

interface RemedyProps extends Pick<FileOutcome, "code"> {
  name: string;
  onRemedy: (remedy: Remedy) => unknown;
  onClose: () => void;
}

export function RemedyDialog({ name, code, onRemedy, onClose }: RemedyProps) {
  const remedy = remedyFor({ code }) ?? "password";
  return (
    <FormDialog
      title={t(`documents.import.${remedy}.title`, { name })}
      submit={t("common.tryAgain")}
      onSubmit={(values) => onRemedy({ [remedy]: values("remedy") })}
      onClose={onClose}
    >
      {remedy === "password" ? (
        <SecretField name="remedy" label={t("documents.import.password.label")} autoFocus />
      ) : (
        <Select
          name="remedy"
          label={t("documents.import.encoding.label")}
          hint={t("documents.import.encoding.hint")}
          autoFocus
        >
          {ENCODINGS.map((encoding) => (
            <option key={encoding} value={encoding}>
              {t(`documents.encodings.${encoding}`)}
            </option>
          ))}
        </Select>
      )}
    </FormDialog>
  );
}
