package shellrules

import (
	"path"
	"slices"
	"strings"
)

var systemFolders = strings.Fields(`/ /bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /srv /usr /usr/bin /usr/lib /usr/local /var
	/media /mnt /Applications /Library /System /Users /Volumes /private`)

var diskPrefixes = strings.Fields("/dev/sd /dev/hd /dev/vd /dev/xvd /dev/nvme /dev/mmcblk /dev/disk /dev/rdisk /dev/md /dev/dm- /dev/mapper/ /dev/loop /dev/mem")

func isOneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func hasAnyOf(arguments []string, list string) bool {
	return slices.ContainsFunc(arguments, func(argument string) bool { return isOneOf(argument, list) })
}

func (w *walker) checkDestructive(name string, arguments []string) {
	recursive := hasOption(arguments, "R") || slices.Contains(arguments, "--recursive")
	switch {
	case name == "rm" && (recursive || hasOption(arguments, "r")):
		w.checkVital("delete", arguments)
	case isOneOf(name, "chmod chown chgrp") && recursive:
		w.checkVital("change the permissions of", arguments)
	case name == "mkfs" || strings.HasPrefix(name, "mkfs.") || strings.HasPrefix(name, "newfs") || isOneOf(name, "mke2fs mkswap wipefs blkdiscard"),
		isOneOf(name, "fdisk sfdisk cfdisk gdisk sgdisk parted") && !hasAnyOf(arguments, "-l --list --help --version"),
		name == "diskutil" && hasAnyOf(arguments, "eraseDisk eraseVolume zeroDisk randomDisk secureErase partitionDisk reformat deleteContainer deleteVolume"):
		w.refuse(never(name + " would format or repartition a disk"))
	case name == "dd":
		for _, argument := range arguments {
			w.checkDisks(strings.TrimPrefix(argument, "of="))
			if strings.HasPrefix(argument, "if=") {
				w.refuse("dd is not allowed, since one slip overwrites a disk; use cp, head -c or truncate")
			}
		}
	case isOneOf(name, "tee shred"):
		w.checkDisks(arguments...)
	case name == "cp" && len(arguments) > 0:
		w.checkDisks(arguments[len(arguments)-1])
	}
}

// checkVital refuses a recursive change to the home folder or a system folder,
// or to all that is in one.
func (w *walker) checkVital(verb string, arguments []string) {
	for _, argument := range arguments {
		if argument == "" || strings.HasPrefix(argument, "-") {
			continue
		}
		target := w.absolute(argument)
		for strings.Trim(path.Base(target), "*.") == "" && strings.HasSuffix(target, "*") {
			target = path.Dir(target)
		}
		if slices.Contains(systemFolders, target) || strings.HasPrefix(w.Home+"/", target+"/") {
			w.refuse(never("that would " + verb + " everything in " + target))
		}
	}
}

func (w *walker) checkDisks(targets ...string) {
	for _, target := range targets {
		if target = w.absolute(target); slices.ContainsFunc(diskPrefixes, func(prefix string) bool { return strings.HasPrefix(target, prefix) }) {
			w.refuse(never("that would write straight to the disk " + strings.ReplaceAll(target, unknown, "…")))
		}
	}
}

// sshValued lists ssh's options that take a value.
const sshValued = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"

func (w *walker) checkInteractive(name string, arguments []string) {
	if hasAnyOf(arguments, "--version --help -V") {
		return
	}
	switch {
	case isOneOf(name, "vi vim nvim nano pico emacs") && !hasAnyOf(arguments, "-es -Es --batch --headless"):
		w.refuse(interactive(name, "use edit_file or write_file"))
	case isOneOf(name, "less more"):
		w.refuse(interactive(name, "use read_file, cat or head"))
	case isOneOf(name, "htop btop watch"), name == "top" && !hasOption(arguments, "bl"):
		w.refuse(interactive(name, "use a command that prints once, such as ps"))
	case name == "ssh" && !w.piped && len(operands(arguments, sshValued)) == 1 && !hasOption(arguments, "TNG"):
		w.refuse(interactive(name, "give it a command to run"))
	case isOneOf(strings.TrimRight(name, "0123456789."), "python node irb ipython") && !w.piped && (len(arguments) == 0 || slices.Equal(arguments, []string{"-i"})):
		w.refuse(interactive("a bare "+name, "give it a script, or code with -c or -e"))
	}
}
