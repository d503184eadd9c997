// A receipt on paper, to sign and hand to a client. It has every line, and speaks to nobody as "you".

import { Fragment } from "react";
import type { Receipt } from "../../api/generated";
import { formatFacts } from "../../kit/format";
import { Printout } from "../../kit/Printout";
import { t } from "../../locales";
import { kindName } from "./ItemRow";
import { copyKind, copyPlace, receiptFacts } from "./receiptWords";

export function ReceiptFacts({ receipt }: { receipt: Receipt }) {
  return (
    <dl className="facts">
      {receiptFacts(receipt).map(([label, value]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>
            <bdi>{value}</bdi>
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function ReceiptSheet({ receipt }: { receipt: Receipt }) {
  const { erased, derived, twins, copies, complete } = receipt;
  return (
    <Printout>
      <h1>{t("trash.sheet.title")}</h1>
      <ReceiptFacts receipt={receipt} />
      <List
        title={t("trash.receipt.items")}
        lines={erased.map((line) => formatFacts([kindName(line), line.name || line.item?.id]))}
      />
      {erased.some(({ item }) => item?.kind === "document") && (
        <p>{t(derived === null ? "trash.receipt.derivedLeft" : "trash.sheet.derived")}</p>
      )}
      {!complete && <p>{t("trash.sheet.incomplete")}</p>}
      <List title={t("trash.receipt.twins")} lines={twins.map(({ document, name }) => name || document)} />
      <List
        title={t("trash.receipt.copies")}
        lines={copies.map((copy) => formatFacts([copyKind(copy), copyPlace(copy, receipt)]))}
      />
      <p>{t(copies.length > 0 ? "trash.sheet.copies" : "trash.receipt.noCopies")}</p>
      <p className="signature">{t("trash.sheet.signature")}</p>
    </Printout>
  );
}

function List({ title, lines }: { title: string; lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <section>
      <h2>{title}</h2>
      <ul>
        {lines.map((line, index) => (
          <li key={index}>
            <bdi>{line}</bdi>
          </li>
        ))}
      </ul>
    </section>
  );
}
