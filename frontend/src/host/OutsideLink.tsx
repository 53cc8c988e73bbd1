import type { MouseEvent, ReactNode } from "react";
import { attempt } from "../app/session";
import { bridge } from "./host";

/** A link to a web page, which opens in the user's own browser. */
export function OutsideLink({ href, className, children }: { href: string; className?: string; children: ReactNode }) {
  const open = (event: MouseEvent) => {
    if (!bridge) return;
    event.preventDefault();
    void attempt(async () => bridge?.OpenLink(href));
  };
  return (
    <a href={href} title={href} className={className} target="_blank" rel="noreferrer" onClick={open} draggable={false}>
      {children}
    </a>
  );
}
