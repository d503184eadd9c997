// The documents that the member may discover, beside the tree of their folders.

import "./documents.css";

import { FilePlus2, Files, FolderInput, FolderPlus, Share2, TextSearch } from "lucide-react";
import { useDeferredValue, useState } from "react";
import type { Document, Folder } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { go } from "../../app/place";
import { Button } from "../../kit/Button";
import { NameDialog } from "../../kit/Dialog";
import { SearchField, Select } from "../../kit/fields";
import { formatNumber, matches } from "../../kit/format";
import { PageHeader } from "../../kit/Page";
import { Badge, Empty, Loaded, Working } from "../../kit/states";
import { t } from "../../locales";
import { ImportReport } from "../imports/ImportReport";
import { Results } from "../search/SearchView";
import { ShareDialog } from "../sharing/ShareDialog";
import { DocumentTable } from "./DocumentTable";
import { FolderMenu } from "./FolderMenu";
import { folderLabel, isWithin } from "./folders";
import { FolderTree, WATCHED } from "./FolderTree";
import { Reviews } from "./Reviews";
import { useAdding } from "./useAdding";
import { WatchedFolders, WatchNotice } from "./WatchedFolders";

const STATES = {
  any: () => true,
  incomplete: (document) => document.incomplete,
  awaitingReview: (document) => document.state === "awaiting_review",
  archived: (document) => document.state === "archived",
  watched: (document) => document.watched,
} satisfies Record<string, (document: Document) => boolean>;

type State = keyof typeof STATES;

export function DocumentsView({ folder: open }: { folder: string | null }) {
  const client = useClient();
  const read = useRead("list_folders", {});
  const adding = useAdding(open);
  const [naming, setNaming] = useState(false);
  const { is_admin } = useSessionInfo();
  const watched = open === WATCHED && is_admin;

  const actions = adding && !watched && (
    <>
      <Button
        className="collapsible"
        icon={FolderPlus}
        title={t("documents.folder.new")}
        onClick={() => setNaming(true)}
      >
        <span>{t("documents.folder.new")}</span>
      </Button>
      <Button
        className="collapsible"
        icon={FolderInput}
        title={t("documents.addDirectory")}
        onClick={() => adding.pick("directory")}
      >
        <span>{t("documents.addDirectory")}</span>
      </Button>
      <Button look="primary" icon={FilePlus2} onClick={() => adding.pick("documents")}>
        {t("documents.add")}
      </Button>
    </>
  );

  return (
    <>
      <PageHeader title={t("documents.title")} actions={actions} />
      <Loaded read={read}>
        {(folders) => {
          const folder = folders.find(({ id }) => id === open) ?? folders[0];
          return (
            <div className="documents">
              <FolderTree folders={folders} current={watched ? open : folder?.id} />
              <div className="page-scroll">
                <div className="page wide">
                  <ImportReport />
                  {watched ? (
                    <WatchedFolders folders={folders} />
                  ) : folder ? (
                    <Contents key={folder.id} folder={folder} folders={folders} />
                  ) : (
                    <Nothing />
                  )}
                </div>
              </div>
            </div>
          );
        }}
      </Loaded>
      {naming && adding && (
        <NameDialog
          title={t("documents.folder.new")}
          submit={t("common.create")}
          onName={async (path) =>
            go("documents", await client.change("create_folder", { parent: adding.folder.id, path }))
          }
          onClose={() => setNaming(false)}
        />
      )}
    </>
  );
}

/** The background reads again those that the member manages, so their number falls as it goes. */
function ReadingAgain({ documents }: { documents: Document[] }) {
  const managed = documents.filter(({ right }) => right === "manage");
  const count = managed.filter(({ outdated }) => outdated).length;
  return (
    count > 0 && (
      <Working label={t("documents.readingAgain", { count })} done={managed.length - count} total={managed.length} />
    )
  );
}

function Nothing() {
  return <Empty icon={Files} title={t("documents.empty.title")} text={t("documents.empty.nothingShared")} />;
}

function Contents({ folder, folders }: { folder: Folder; folders: Folder[] }) {
  const { is_admin, workspace } = useSessionInfo();
  const read = useRead("list_documents", { deleted: false });
  const [filter, setFilter] = useState("");
  const typed = useDeferredValue(filter);
  const [searched, setSearched] = useState("");
  const [state, setState] = useState<State>("any");
  const [sharing, setSharing] = useState(false);
  const name = folderLabel(folder.path);
  const within = read.data?.filter((document) => isWithin(document.folder, folder)) ?? [];
  const found = within.filter((document) => STATES[state](document) && (!typed || matches(document.name, typed)));
  const states = (Object.keys(STATES) as State[]).filter((each) => each === state || within.some(STATES[each]));

  const query = filter.trim();
  const inText = query !== "" && query === searched;

  function list() {
    if (inText) return <Results query={query} />;
    if (found.length > 0)
      return <DocumentTable filter={`${state} ${typed}`} documents={found} below={folder} folders={folders} />;
    if (within.length > 0) {
      return (
        <Empty icon={Files} title={t("documents.empty.noMatch")}>
          {query && (
            <Button icon={TextSearch} onClick={() => setSearched(query)}>
              {t("documents.search.inText")}
            </Button>
          )}
        </Empty>
      );
    }
    if (folder.right !== "manage") return <Nothing />;
    return (
      <div className="drop-hint">
        <Empty
          icon={FilePlus2}
          title={t(folder.path ? "documents.empty.folder" : "documents.empty.title")}
          text={t("documents.empty.text")}
        />
      </div>
    );
  }

  return (
    <>
      <ReadingAgain documents={read.data ?? []} />
      <Reviews documents={within} />
      <div className="row wrap folder-bar">
        <h2 className="clip">{inText ? t("documents.search.everywhere") : name}</h2>
        <span className="hint grow">{within.length > 0 && !inText && formatNumber(found.length)}</span>
        {folder.holds_for_review && <Badge tone="warning">{t("documents.folder.holding")}</Badge>}
        {states.length > 1 && (
          <Select
            unlabelled
            label={t("documents.states.label")}
            value={state}
            onChange={(e) => setState(e.target.value as State)}
          >
            {states.map((each) => (
              <option key={each} value={each}>
                {t(`documents.states.${each}`)}
              </option>
            ))}
          </Select>
        )}
        {within.length > 0 && (
          <SearchField
            label={t("documents.filter")}
            value={filter}
            title={t("documents.search.inTextHint")}
            onChange={(e) => setFilter(e.target.value)}
            onKeyDown={({ key }) => key === "Enter" && setSearched(query)}
          />
        )}
        {is_admin && workspace.shared && (
          <Button icon={Share2} aria-label={t("sharing.title", { name })} onClick={() => setSharing(true)}>
            {t("sharing.share")}
          </Button>
        )}
        <FolderMenu folder={folder} folders={folders} />
      </div>
      <WatchNotice folder={folder} />
      <Loaded read={read}>{list}</Loaded>
      {sharing && (
        <ShareDialog target={{ kind: "folder", id: folder.id }} name={name} onClose={() => setSharing(false)} />
      )}
    </>
  );
}
