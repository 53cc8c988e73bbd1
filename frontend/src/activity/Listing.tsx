import type { ReactNode } from "react";
import { sentence } from "../app/Notice";
import { mostListed } from "./api";

interface Props<Item> {
  value?: Item[];
  problem?: string;
  none: string;
  limit: number;
  setLimit: (limit: number) => void;
  children: (item: Item) => ReactNode;
}

/** A fetched list that grows on request. */
export function Listing<Item>({ value, problem, none, limit, setLimit, children }: Props<Item>) {
  return (
    <div className="group">
      {value?.map(children)}
      {(problem || !value?.length) && (
        <p className="setting muted">{problem ? sentence(problem) : value ? none : "Loading…"}</p>
      )}
      {value?.length === limit && limit < mostListed && (
        <button type="button" className="setting add" onClick={() => setLimit(Math.min(limit * 3, mostListed))}>
          Show more
        </button>
      )}
    </div>
  );
}
