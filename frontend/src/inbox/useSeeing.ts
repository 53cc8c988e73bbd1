import { useEffect } from "react";
import { useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { inbox } from "./api";

/** Marks as seen the items of the page on show, for as long as the user is looking at it. */
export function useSeeing(): void {
  const shown = useSession(({ page, chatId }) => page ?? `chat/${chatId}`);
  const items = useFetched(inbox.list, "inbox").value?.items;
  useEffect(() => {
    const see = () => {
      if (document.hidden || !document.hasFocus()) return;
      for (const { id, page, seen } of items ?? []) if (page === shown && !seen) inbox.see(id).catch(() => {}); // it then stays new
    };
    see();
    window.addEventListener("focus", see);
    return () => window.removeEventListener("focus", see);
  }, [items, shown]);
}
