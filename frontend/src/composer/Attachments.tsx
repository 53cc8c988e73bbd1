import { File, Image, X } from "lucide-react";
import { baseName, reveal } from "../app/format";

export function Attachments({ paths, onRemove }: { paths: string[]; onRemove?: (path: string) => void }) {
  if (paths.length === 0) return null;
  return (
    <ul className="chips" aria-label="Attachments">
      {paths.map((path) => (
        <li key={path} title={path}>
          {/\.(png|jpe?g|gif|webp|bmp|tiff?|heic)$/i.test(path) ? <Image /> : <File />}
          <bdi>{reveal(baseName(path))}</bdi>
          {onRemove && (
            <button
              type="button"
              className="quiet"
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
