#include <stdbool.h>

// Points from the top left of the first screen.
typedef struct {
	int x, y, width, height;
} OSagentRect;

// Each waits for the main thread, so none may be called on it.
void osagentPrepare(bool isOverlay);
int osagentScreens(OSagentRect *screens, int room);
OSagentRect osagentActiveScreen(void);
OSagentRect osagentFrame(void);
void osagentSetFrame(OSagentRect frame);
void osagentPresent(void);
void osagentHide(bool isOverlay);
bool osagentFocused(void);
void osagentPointer(bool *held, bool *over);
// It returns whether the window is now dark.
bool osagentSetAppearance(bool light, bool dark);

// Each returns bytes for the caller to free. A zero byte follows each path.
void *osagentCopiedFiles(int *length);
void *osagentCopiedPNG(int *length);
void *osagentCopiedText(int *length);
