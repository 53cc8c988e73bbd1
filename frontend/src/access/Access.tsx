import { useCallback, useEffect, useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { count, size, withTilde } from "../app/format";
import { Page } from "../app/Page";
import { attempt, filesMayHaveChanged, gateway, useSession } from "../app/session";
import type { Grant, Status, UndoUsage } from "../gateway/protocol.gen";

export function Access({ status }: { status: Status }) {
  const chatId = useSession((session) => session.chatId);
  const [loaded, setLoaded] = useState<[Grant[], UndoUsage]>();
  const reloadAfter = useCallback(
    (change?: () => Promise<object>) =>
      attempt(async () => {
        await change?.();
        setLoaded(await Promise.all([gateway.grants(), gateway.undoUsage()]));
        filesMayHaveChanged();
      }),
    [],
  );
  useEffect(() => void reloadAfter(), [reloadAfter]);
  const [grants, usage] = loaded ?? [];
  const scopeOf = ({ chat, chatTitle }: Grant) =>
    !chat ? "Always" : chat === chatId ? "This chat" : `In “${chatTitle}”`;

  return (
    <Page title="Permissions and undo" close="Done">
      <section>
        <h2>Sandbox</h2>
        {status.sandboxProblem ? (
          <p className="warning">Commands are not confined, because {status.sandboxProblem}. So each one asks first.</p>
        ) : (
          <p>Commands can change only their chat’s folders, and ask for anything more. {status.sandboxLimits}</p>
        )}
      </section>
      <section>
        <h2>What you have allowed</h2>
        {!grants?.length && (
          <p>{grants ? "Nothing yet. An answer for a chat, or for always, is listed here." : "Loading…"}</p>
        )}
        <ul className="rows" aria-label="Grants">
          {grants?.toReversed().map((grant) => (
            <li key={grant.id}>
              <div className="grant">
                {withTilde(grant.description, status.home)}
                <p>{scopeOf(grant)}</p>
              </div>
              <button
                type="button"
                className="button small"
                aria-label={`Revoke: ${grant.description}`}
                onClick={() => reloadAfter(() => gateway.revoke(grant.id))}
              >
                Revoke
              </button>
            </li>
          ))}
        </ul>
      </section>
      {usage && (
        <section>
          <h2>Undo</h2>
          <div className="usage">
            <p>
              {count(usage.runs, "run")} on record. Copies take {size(usage.copiedBytes)} of {size(usage.quotaBytes)},
              and the oldest go first.
              {usage.heldBytes > 0 && ` Deleted large files take ${size(usage.heldBytes)} more.`}
            </p>
            {usage.runs + usage.copiedBytes > 0 && (
              <ConfirmButton
                label="Free it all"
                confirm="Give up undo for every run"
                run={() => reloadAfter(gateway.freeAll)}
              />
            )}
          </div>
        </section>
      )}
    </Page>
  );
}
