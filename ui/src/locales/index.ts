// All the words of the window. A language is a folder with one file for each feature. English is always
// here, and `language.ts` loads another.

import i18next from "i18next";
import activity from "./en/activity.json";
import backups from "./en/backups.json";
import chat from "./en/chat.json";
import common from "./en/common.json";
import context from "./en/context.json";
import desk from "./en/desk.json";
import documents from "./en/documents.json";
import errors from "./en/errors.json";
import exchange from "./en/exchange.json";
import guest from "./en/guest.json";
import language from "./en/language.json";
import memory from "./en/memory.json";
import models from "./en/models.json";
import passes from "./en/passes.json";
import people from "./en/people.json";
import reader from "./en/reader.json";
import records from "./en/records.json";
import retention from "./en/retention.json";
import settings from "./en/settings.json";
import sharing from "./en/sharing.json";
import tools from "./en/tools.json";
import trash from "./en/trash.json";
import workspaces from "./en/workspaces.json";

const en = {
  translation: {
    activity,
    backups,
    chat,
    common,
    context,
    desk,
    documents,
    errors,
    exchange,
    guest,
    language,
    memory,
    models,
    passes,
    people,
    reader,
    records,
    retention,
    settings,
    sharing,
    tools,
    trash,
    workspaces,
  },
};

declare module "i18next" {
  interface CustomTypeOptions {
    resources: typeof en;
  }
}

// React escapes text itself.
void i18next.init({
  lng: "en",
  fallbackLng: "en",
  resources: { en },
  initAsync: false,
  interpolation: { escapeValue: false },
});

export const t = i18next.t;
