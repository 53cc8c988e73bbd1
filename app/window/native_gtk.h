// Each may be called from any thread.
void osagentPrepare(void);
void osagentShow(int width, int height);
void osagentResize(int width, int height);
