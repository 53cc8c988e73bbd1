import { CalendarClock } from "lucide-react";
import { useCallback } from "react";
import { useFetched } from "../app/useFetched";
import { GatewayError } from "../gateway/client";
import { showPage } from "../main/navigation";
import { automations } from "./api";

/** Names the automation whose run began a chat. */
export function RunOf({ id }: { id: string }) {
  const { value: name } = useFetched(
    useCallback(
      () =>
        automations.find(id).then(
          ({ plan }) => plan.name,
          (error) => (error instanceof GatewayError && error.status === 404 ? "" : undefined),
        ),
      [id],
    ),
    "automations",
  );
  if (name === undefined) return null;
  return (
    <p className="run-of">
      <CalendarClock />
      {name ? (
        <span>
          A run of{" "}
          <button type="button" className="link" onClick={() => showPage(`automations/${id}`)}>
            <bdi>{name}</bdi>
          </button>
        </span>
      ) : (
        "A run of an automation that has been removed"
      )}
    </p>
  );
}
