import { useCallback, useLayoutEffect, useRef, useState } from "react";

/** How near to the end a scroll downwards must come to follow it again, in pixels. */
const slack = 32;
/** How long after its cause a scroll may arrive, in milliseconds. */
const settling = 700;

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
    let top = box.scrollTop;
    let [resized, steered] = [-Infinity, -Infinity];
    const toEnd = () => attached.current && box.scrollTo(0, box.scrollHeight);
    const observer = new ResizeObserver(() => {
      resized = performance.now();
      toEnd();
    });
    observer.observe(content.current);
    observer.observe(box);
    // Rows that are replaced or measured scroll the list too, which must not count as the user's doing.
    const onScroll = () => {
      const now = performance.now();
      const byUser = box.matches(":active") || now - steered < settling || now - resized > settling;
      const left = box.scrollHeight - box.scrollTop - box.clientHeight;
      if (left < (box.scrollTop > top ? slack : 2)) attached.current = true;
      else if (!byUser) toEnd();
      else if (box.scrollTop < top) attached.current = false;
      top = box.scrollTop;
      setFollowing(attached.current);
    };
    const onSteer = () => {
      steered = performance.now();
    };
    // A browser would glide there, and stop short as soon as a row on the way is measured.
    const onJump = (event: KeyboardEvent) => {
      if (event.target !== box || (event.key !== "Home" && event.key !== "End")) return;
      event.preventDefault();
      if (event.key === "End") return follow();
      attached.current = box.scrollHeight <= box.clientHeight;
      box.scrollTo(0, 0);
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
    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    box.addEventListener("scroll", onScroll, options);
    box.addEventListener("click", onOpen, options);
    box.addEventListener("keydown", onJump, { signal: listening.signal });
    for (const kind of ["wheel", "keydown", "mousedown", "touchmove"]) box.addEventListener(kind, onSteer, options);
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [follow]);

  return { scroller, content, following, follow };
}
