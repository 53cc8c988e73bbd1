package knowledge

// isMount is false, since an unplugged drive leaves no empty folder behind here.
func isMount(string) bool { return false }
