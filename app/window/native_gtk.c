//go:build linux && desktop

#include <gdk/gdkx.h>
#include <unistd.h>

#include "_cgo_export.h"

static GtkWindow *window;

// Wails keeps its window to itself, and shows it for a moment even if it is to start
// hidden. So it is caught as it gets its content, and kept from being shown.
static gboolean onAdd(GSignalInvocationHint *hint, guint count, const GValue *arguments, gpointer unused) {
	gpointer container = g_value_get_object(arguments);
	if (!GTK_IS_WINDOW(container)) {
		return TRUE;
	}
	window = container;
	gtk_widget_set_no_show_all(container, TRUE);
	return FALSE;
}

void osagentCatchWindow(void) {
	g_type_class_ref(GTK_TYPE_CONTAINER);
	g_signal_add_emission_hook(g_signal_lookup("add", GTK_TYPE_CONTAINER), 0, onAdd, NULL, NULL);
}

static gboolean runWork(gpointer work) {
	osagentRun((uintptr_t)work);
	return G_SOURCE_REMOVE;
}

void osagentLater(uintptr_t work) { g_idle_add(runWork, (gpointer)work); }

// The service starts a new window when this one exits.
static void onWebViewCrash(void) { _exit(1); }

static void watchWebView(GtkWidget *widget, gpointer unused) {
	if (g_strcmp0(G_OBJECT_TYPE_NAME(widget), "WebKitWebView") == 0) {
		g_signal_connect(widget, "web-process-terminated", G_CALLBACK(onWebViewCrash), NULL);
		gtk_widget_grab_focus(widget);
	} else if (GTK_IS_CONTAINER(widget)) {
		gtk_container_foreach(GTK_CONTAINER(widget), watchWebView, NULL);
	}
}

static void onActive(void) { osagentFocusHint(gtk_window_is_active(window)); }

static gboolean onMove(void) {
	osagentMoved();
	return GDK_EVENT_PROPAGATE;
}

static void onTheme(void) { osagentThemeChanged(); }

GtkWindow *osagentPrepare(gboolean isOverlay, GdkGeometry limits) {
	GtkWidget *content = gtk_bin_get_child(GTK_BIN(window));
	gtk_widget_show_all(content);
	watchWebView(content, NULL);
	gtk_window_set_skip_taskbar_hint(window, isOverlay);
	gtk_window_set_skip_pager_hint(window, isOverlay);
	gtk_window_set_geometry_hints(window, NULL, &limits, GDK_HINT_MIN_SIZE | GDK_HINT_MAX_SIZE);
	g_signal_connect(window, "notify::is-active", G_CALLBACK(onActive), NULL);
	if (!isOverlay) {
		g_signal_connect(window, "configure-event", G_CALLBACK(onMove), NULL);
		g_signal_connect(window, "window-state-event", G_CALLBACK(onMove), NULL);
	}
	g_signal_connect(gtk_settings_get_default(), "notify::gtk-theme-name", G_CALLBACK(onTheme), NULL);
	gtk_widget_realize(GTK_WIDGET(window)); // the page gets its size before it is shown
	return window;
}

static GdkDevice *pointer(void) { return gdk_seat_get_pointer(gdk_display_get_default_seat(gdk_display_get_default())); }

GdkMonitor *osagentActiveMonitor(void) {
	GdkDisplay *display = gdk_display_get_default();
	int x, y;
	gdk_device_get_position(pointer(), NULL, &x, &y);
	if (GDK_IS_X11_DISPLAY(display)) {
		gdk_x11_display_error_trap_push(display); // another program's window may go at any time
		G_GNUC_BEGIN_IGNORE_DEPRECATIONS
		GdkWindow *active = gdk_screen_get_active_window(gdk_screen_get_default());
		G_GNUC_END_IGNORE_DEPRECATIONS
		// The desktop's own window covers every screen.
		if (active != NULL && gdk_window_get_type_hint(active) != GDK_WINDOW_TYPE_HINT_DESKTOP) {
			gdk_window_get_root_coords(active, gdk_window_get_width(active) / 2, gdk_window_get_height(active) / 2, &x, &y);
		}
		g_clear_object(&active);
		gdk_x11_display_error_trap_pop_ignored(display);
	}
	return gdk_display_get_monitor_at_point(display, x, y);
}

void osagentPresent(void) {
	// The hotkey or the click went to another process. Without a fresh time, a window
	// manager takes this for focus stealing.
	guint32 now = GDK_CURRENT_TIME;
	GdkWindow *surface = gtk_widget_get_window(GTK_WIDGET(window));
	if (GDK_IS_X11_WINDOW(surface)) {
		now = gdk_x11_get_server_time(surface);
		gdk_x11_window_set_user_time(surface, now);
	}
	gtk_widget_show(GTK_WIDGET(window));
	gtk_window_present_with_time(window, now);
}

// To GTK, any program's grab of the keyboard is a loss of the focus. X11 knows better.
gboolean osagentFocused(void) {
	GdkDisplay *display = gdk_display_get_default();
	if (!GDK_IS_X11_DISPLAY(display)) {
		return gtk_window_is_active(window);
	}
	Window focus;
	int fallback;
	XGetInputFocus(GDK_DISPLAY_XDISPLAY(display), &focus, &fallback);
	GdkWindow *ours = gdk_x11_window_lookup_for_display(display, focus);
	return ours != NULL && gdk_window_get_toplevel(ours) == gtk_widget_get_window(GTK_WIDGET(window));
}

void osagentPointer(gboolean *held, gboolean *over) {
	GdkWindow *surface = gtk_widget_get_window(GTK_WIDGET(window));
	int x, y;
	GdkModifierType buttons;
	gdk_window_get_device_position(surface, pointer(), &x, &y, &buttons);
	*held = (buttons & GDK_BUTTON1_MASK) != 0;
	*over = x >= 0 && y >= 0 && x < gdk_window_get_width(surface) && y < gdk_window_get_height(surface);
}

gboolean osagentPrefersDark(void) {
	gboolean dark;
	g_object_get(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", &dark, NULL);
	return dark;
}

void osagentPreferDark(gboolean dark) {
	if (dark != osagentPrefersDark()) {
		g_object_set(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", dark, NULL);
	}
}

// This goes by the theme's name, as WebKit does.
gboolean osagentThemeIsDark(void) {
	gchar *name;
	g_object_get(gtk_settings_get_default(), "gtk-theme-name", &name, NULL);
	const gchar *forced = g_getenv("GTK_THEME");
	gboolean dark = g_regex_match_simple("[-:]dark$", forced ? forced : name ? name : "", G_REGEX_CASELESS, 0);
	g_free(name);
	return dark;
}

GBytes *osagentCopiedPNG(GtkClipboard *clipboard) {
	// Some owners answer for any format with whatever they hold, so ask what is offered first.
	GdkPixbuf *picture = gtk_clipboard_wait_is_image_available(clipboard) ? gtk_clipboard_wait_for_image(clipboard) : NULL;
	gchar *data;
	gsize length;
	gboolean saved = picture != NULL && gdk_pixbuf_save_to_buffer(picture, &data, &length, "png", NULL, NULL);
	g_clear_object(&picture);
	return saved ? g_bytes_new_take(data, length) : NULL;
}
