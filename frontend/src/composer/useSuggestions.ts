import { File, Folder, ListChecks } from "lucide-react";
import { useEffect, useState } from "react";
import { baseName, reveal, withTilde } from "../app/format";
import { gateway, get, set } from "../app/session";
import { commands } from "../commands/commands";
import { shortcut } from "../commands/keys";
import type { Location, Skill } from "../gateway/protocol.gen";
import type { Option } from "../picker/Options";
import { skills } from "../skills/api";
import { attach } from "./draft";

/** Offers commands and skills for a draft that is a slash and a word, and files for a word that starts with @. */
export function useSuggestions(draft: string, caret: number) {
  const [dismissed, setDismissed] = useState<string>();
  const [found, setFound] = useState<{ query: string; files: Location[] }>();
  const command = /^\/([\p{L}\d_-]*)$/u.exec(draft)?.[1]?.toLowerCase();
  const query = /(?:^|\s)@(\S*)$/.exec(draft.slice(Math.max(caret - 1000, 0), caret))?.[1];

  useEffect(() => {
    if (query === undefined) return setFound(undefined);
    let current = true;
    const timer = setTimeout(async () => {
      const files = await gateway.files(get().chatId ?? "", query).catch(() => []);
      if (current) setFound({ query, files });
    }, 60);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [query]);

  const slashed = command !== undefined;
  const [known, setKnown] = useState<Skill[]>([]);
  useEffect(() => {
    if (slashed) skills.list().then(setKnown, () => {}); // the commands are offered all the same
  }, [slashed]);

  let options: Option[] = [];
  if (dismissed !== draft && command !== undefined)
    options = [...commandOptions(command), ...skillOptions(command, known)];
  else if (dismissed !== draft && query !== undefined && found)
    options = found.files.map((file) => fileOption(file, draft.slice(0, caret - query.length - 1), draft.slice(caret)));
  return {
    options,
    open: options.length > 0 || (dismissed !== draft && query !== undefined && found !== undefined),
    /** Set while the files on show are not yet those for what is typed. */
    stale: dismissed !== draft && query !== undefined && found?.query !== query,
    empty: "No file here has that name. Start with ~/ to look elsewhere.",
    dismiss: () => setDismissed(draft),
  };
}

function commandOptions(typed: string): Option[] {
  const rank = (name: string) => (name === typed ? 0 : 1);
  return commands()
    .filter(({ name }) => name.startsWith(typed))
    .sort((a, b) => rank(a.name) - rank(b.name))
    .map(({ name, title, icon, keys, run }) => ({
      id: name,
      title: `/${name}`,
      detail: title,
      icon,
      keys: keys && shortcut(keys),
      run() {
        set({ draft: "" });
        void run();
      },
    }));
}

/** A command wins over a skill of its name, which then needs "/skill". */
function skillOptions(typed: string, known: Skill[]): Option[] {
  const fold = (name: string) => name.toLowerCase().replaceAll("_", "-");
  return known
    .filter(({ name, enabled, problem }) => enabled && !problem && fold(name).startsWith(fold(typed)))
    .map(({ name, description }) => {
      const title = commands().some((command) => command.name === fold(name)) ? `/skill ${name}` : `/${name}`;
      return {
        id: `skill ${name}`,
        title,
        detail: reveal(description),
        icon: ListChecks,
        run: () => set({ draft: `${title} ` }),
      };
    });
}

/** The file becomes a chip, and its name stays in the sentence. */
function fileOption({ path, folder }: Location, before: string, after: string): Option {
  return {
    id: path,
    title: reveal(baseName(path)),
    detail: withTilde(path.slice(0, path.lastIndexOf(baseName(path))), get().status?.home),
    icon: folder ? Folder : File,
    run() {
      set({ draft: `${before}${baseName(path)}${after || " "}` });
      void attach([path]);
    },
  };
}
