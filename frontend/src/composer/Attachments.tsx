import { File, X } from "lucide-react";
import { baseName } from "../app/format";

export function Attachments({ paths, onRemove }: { paths: string[]; onRemove?: (path: string) => void }) {
  if (paths.length === 0) return null;
  return (
    <ul className="chips" aria-label="Attachments">
      {paths.map((path) => (
        <li key={path} title={path}>
          <File />
          <span>{baseName(path)}</span>
          {onRemove && (
            <button
              type="button"
              className="link"
              aria-label={`Remove ${baseName(path)}`}
              onClick={() => onRemove(path)}
            >
              <X />
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
