import { baseName } from "../app/format";
import { attempt, gateway, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";

const fetchGrants = () => gateway.grants();

/** Offers Downloads and the like as folders that any chat may change. None is ticked at first. */
export function FolderOffer() {
  const folders = useSession((session) => session.status?.folders);
  const { value: grants, reload } = useFetched(fetchGrants);
  if (!folders?.length) return null;
  const grantOf = (folder: string) =>
    grants?.find(({ chat, permission }) => !chat && permission.kind === "folder" && permission.subject === folder);
  const toggle = (folder: string) => {
    const grant = grantOf(folder);
    return attempt(() => (grant ? gateway.revoke(grant.id) : gateway.grantFolder(folder)).then(reload));
  };
  return (
    <section className="section">
      <h2>Where may it work without asking?</h2>
      <p>Every change there can be undone. It asks before it changes any other folder.</p>
      <div className="folder-offer">
        {folders.map((folder) => (
          <label key={folder} className="option" title={folder}>
            <input type="checkbox" checked={grantOf(folder) !== undefined} onChange={() => toggle(folder)} />
            <bdi>{baseName(folder)}</bdi>
          </label>
        ))}
      </div>
    </section>
  );
}
