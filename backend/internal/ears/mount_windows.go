package ears

// IsMount is false, since an unplugged drive leaves no empty folder behind here.
func IsMount(string) bool { return false }
