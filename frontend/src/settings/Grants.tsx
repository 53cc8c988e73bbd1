import { withTilde } from "../app/format";
import { attempt, gateway, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { Row, Section } from "./rows";

const fetchGrants = () => gateway.grants();

export function Grants() {
  const home = useSession((session) => session.status?.home);
  const { value: grants, problem, reload } = useFetched(fetchGrants, "chats");
  const none = grants ? "Nothing yet. An answer for a chat, or for always, is listed here." : "Loading…";
  return (
    <Section title="What you have allowed">
      {grants?.toReversed().map(({ id, description, chat, chatTitle }) => (
        <Row
          key={id}
          label={withTilde(description.charAt(0).toUpperCase() + description.slice(1), home)}
          note={chat ? `In “${chatTitle}”` : "Always"}
        >
          <button
            type="button"
            className="button small"
            aria-label={`Revoke: ${description}`}
            onClick={() => attempt(() => gateway.revoke(id).then(reload))}
          >
            Revoke
          </button>
        </Row>
      ))}
      {(problem || !grants?.length) && <p className="setting muted">{problem ?? none}</p>}
    </Section>
  );
}
