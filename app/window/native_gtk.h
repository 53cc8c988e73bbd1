#include <gtk/gtk.h>
#include <stdint.h>

// Call this before GTK starts.
void osagentCatchWindow(void);
// This may be called from any thread. It runs a Go function on GTK's.
void osagentLater(uintptr_t work);

// The rest belongs to GTK's thread.
GtkWindow *osagentPrepare(gboolean isOverlay, GdkGeometry limits);
GdkMonitor *osagentActiveMonitor(void);
void osagentPresent(void);
gboolean osagentFocused(void);
void osagentPointer(gboolean *held, gboolean *over);
gboolean osagentPrefersDark(void);
void osagentPreferDark(gboolean dark);
gboolean osagentThemeIsDark(void);
// The caller frees the result. It is NULL if no image was copied.
GBytes *osagentCopiedPNG(GtkClipboard *clipboard);
