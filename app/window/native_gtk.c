//go:build linux && desktop

#include <gdk/gdkx.h>
#include <gtk/gtk.h>
#include <unistd.h>

#include "_cgo_export.h"

// window is used on GTK's thread only.
static GtkWindow *window;

// The service starts a new overlay when this one exits.
static void onWebViewCrash(void) { _exit(1); }

// Wails keeps its widgets to itself, so the window is found by its web view.
static void findWebView(GtkWidget *widget, gpointer unused) {
	if (g_strcmp0(G_OBJECT_TYPE_NAME(widget), "WebKitWebView") == 0) {
		window = GTK_WINDOW(gtk_widget_get_toplevel(widget));
		g_signal_connect(widget, "web-process-terminated", G_CALLBACK(onWebViewCrash), NULL);
	} else if (GTK_IS_CONTAINER(widget)) {
		gtk_container_foreach(GTK_CONTAINER(widget), findWebView, NULL);
	}
}

static gboolean prepare(gpointer unused) {
	GList *windows = gtk_window_list_toplevels();
	g_list_foreach(windows, (GFunc)findWebView, NULL);
	g_list_free(windows);
	gtk_window_set_skip_taskbar_hint(window, TRUE);
	gtk_window_set_position(window, GTK_WIN_POS_NONE);
	return G_SOURCE_REMOVE;
}

static gboolean resize(gpointer data) {
	GdkPoint *size = data;
	gtk_window_resize(window, size->x, size->y);
	return G_SOURCE_REMOVE;
}

// place puts the window on the screen that has the pointer.
static gboolean place(gpointer size) {
	GdkDisplay *display = gdk_display_get_default();
	int x, y;
	GdkRectangle screen;
	gdk_device_get_position(gdk_seat_get_pointer(gdk_display_get_default_seat(display)), NULL, &x, &y);
	gdk_monitor_get_workarea(gdk_display_get_monitor_at_point(display, x, y), &screen);
	osagentPlacement(screen.width, screen.height, &x, &y);
	resize(size);
	gtk_window_move(window, screen.x + x, screen.y + y);
	return G_SOURCE_REMOVE;
}

// present shows the window and takes the focus.
static gboolean present(gpointer unused) {
	gtk_window_set_keep_above(window, TRUE);
	gtk_widget_realize(GTK_WIDGET(window));
	// The hotkey went to another process. Without a fresh time, a window manager
	// takes this for focus stealing.
	guint32 now = GDK_CURRENT_TIME;
	GdkWindow *surface = gtk_widget_get_window(GTK_WIDGET(window));
	if (GDK_IS_X11_WINDOW(surface)) {
		now = gdk_x11_get_server_time(surface);
		gdk_x11_window_set_user_time(surface, now);
	}
	gtk_widget_show(GTK_WIDGET(window));
	gtk_window_present_with_time(window, now);
	return G_SOURCE_REMOVE;
}

static void later(GSourceFunc work, int width, int height) {
	GdkPoint *size = g_new(GdkPoint, 1);
	*size = (GdkPoint){width, height};
	g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, work, size, g_free);
}

void osagentPrepare(void) { g_idle_add(prepare, NULL); }
void osagentPlace(int width, int height) { later(place, width, height); }
void osagentPresent(void) { g_idle_add(present, NULL); }
void osagentResize(int width, int height) { later(resize, width, height); }
