#include "support/error.h"

static GQuark domain(void) { return g_quark_from_static_string("poolbench"); }

gboolean fail(GError **error, exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(domain(), (int)status, format, arguments));
    va_end(arguments);
    return FALSE;
}

exit_status print_error(const GError *error)
{
    g_printerr("poolbench: %s\n", error->message);
    return error->domain == domain() ? (exit_status)error->code : EXIT_BAD_INPUT;
}
