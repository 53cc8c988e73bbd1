import type { ReactNode } from "react";
import { Notice } from "../app/Notice";

interface Props {
  label: string;
  waiting?: string | false;
  problem?: string;
  children: ReactNode;
}

export function Output({ label, waiting, problem, children }: Props) {
  if (!waiting && !problem && !children) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="document-output" aria-label={label} tabIndex={0}>
      {waiting && <Notice tone="quiet">{waiting}</Notice>}
      {problem && <Notice tone="error">{problem}</Notice>}
      {children}
    </section>
  );
}
