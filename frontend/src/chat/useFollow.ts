import { useCallback, useLayoutEffect, useRef, useState } from "react";

/** How far from the end still counts as being there, in pixels. */
const slack = 32;

/** Keeps a list at its end as it grows, until the user scrolls up. Each new summons brings it back there. */
export function useFollow(summons: number | undefined) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [following, setFollowing] = useState(true);
  const attached = useRef(true);

  const follow = useCallback(() => {
    attached.current = true;
    setFollowing(true);
    scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, []);

  useLayoutEffect(() => {
    if (summons !== undefined) follow();
  }, [summons, follow]);

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box || !content.current) return;
    follow();
    let before = { top: box.scrollTop, height: box.scrollHeight };
    const observer = new ResizeObserver(() => {
      if (attached.current) box.scrollTo(0, box.scrollHeight);
      before = { top: box.scrollTop, height: box.scrollHeight };
    });
    observer.observe(content.current);
    observer.observe(box);
    // Rows that grow or shrink move the end too, so only a move upwards lets go of it.
    const onScroll = () => {
      const now = { top: box.scrollTop, height: box.scrollHeight };
      if (now.height - now.top - box.clientHeight < slack) attached.current = true;
      else if (now.top < before.top && now.height >= before.height) attached.current = false;
      before = now;
      setFollowing(attached.current);
    };
    // A card that the user opens stays where it is.
    const onOpen = ({ target }: Event) => {
      if (
        target instanceof Element &&
        target.closest("summary, [aria-expanded=false]") &&
        box.scrollHeight > box.clientHeight
      )
        attached.current = box.querySelector("[aria-busy]") !== null && attached.current;
    };
    box.addEventListener("scroll", onScroll);
    box.addEventListener("click", onOpen);
    return () => {
      observer.disconnect();
      box.removeEventListener("scroll", onScroll);
      box.removeEventListener("click", onOpen);
    };
  }, [follow]);

  return { scroller, content, following, follow };
}
