import { useFetched } from "../app/useFetched";
import { inbox } from "./api";

export function InboxCount() {
  const count = useFetched(inbox.list, "inbox").value?.count;
  return count ? <span className="inbox-count">{count > 99 ? "99+" : count}</span> : null;
}
