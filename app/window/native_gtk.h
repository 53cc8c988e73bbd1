// Each may be called from any thread.
void osagentPrepare(void);
void osagentPlace(int width, int height);
void osagentPresent(void);
void osagentResize(int width, int height);
