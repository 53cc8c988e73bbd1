# Reads a process group's id, waits for the end of its input, then kills that
# group, every process whose environment has the mark, and their descendants. The
# input is a pipe that only OSagent holds open, so it also ends when OSagent is killed.
read -r group mark || exit 0
read -r _
kill -STOP "-$group" # so that the group starts nothing while it is listed
ps axeww -o pid= -o ppid= -o pgid= -o command= | awk -v group="$group" -v mark="$mark" '
  { parent[$1] = $2; if ($3 == group || index($0, " " mark "=1")) doomed[$1] = 1 }
  END {
    do {
      grew = 0
      for (pid in parent) if (!(pid in doomed) && (parent[pid] in doomed)) grew = doomed[pid] = 1
    } while (grew)
    for (pid in doomed) print pid
  }' | while read -r pid; do kill -KILL "$pid"; done
kill -KILL "-$group"
