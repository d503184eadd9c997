// Putting something into the Trash, which needs no question as it can be undone.

import type { Item } from "../../api/generated";
import { useClient } from "../../api/session";
import { go, place } from "../../app/place";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";

/** Leaves a conversation that has gone, if it is the open one, and tells whether it was. */
export function leave({ id }: Item) {
  const open = place.get().id === id;
  if (open) go("chat");
  return open;
}

export function useTrash() {
  const client = useClient();
  const toasts = useToasts();

  async function trash(item: Item) {
    await client.call("trash_items", { items: [item] });
    const wasOpen = leave(item);
    toasts.say(t(`trash.moved.${item.kind}`), async () => {
      await client.change("keep_items", { items: [item] });
      if (wasOpen) go("chat", item.id);
    });
    await client.refresh();
  }
  return (item: Item) => toasts.attempt(trash(item));
}
