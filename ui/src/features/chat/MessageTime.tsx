// When a message was written.

import type { Message } from "../../api/generated";
import { formatMinute } from "../../kit/format";

export function MessageTime({ message: { created_at } }: { message: Message }) {
  return <time dateTime={created_at}>{formatMinute(created_at)}</time>;
}
