#include "verify/token.h"

#include "support/error.h"

#define TOKEN_SHAPE "^[a-z]+\\.[a-z_]+\\.[A-Za-z0-9_-]+(\\.[A-Za-z0-9_-]{2,})?\\z"

char *token_format(const token *parts)
{
    g_autofree char *pool =
        parts->pool ? g_base64_encode((const guchar *)parts->pool, strlen(parts->pool)) : NULL;
    if (pool)
        g_strdelimit(g_strdelimit(g_strdelimit(pool, "+", '-'), "/", '_'), "=", '\0');
    return g_strjoin(".", parts->engine->name, parts->scenario, parts->schedule, pool, NULL);
}

static char *decode_pool(const char *encoded)
{
    g_autofree char *padded = g_strconcat(encoded, &"==="[(strlen(encoded) + 3) % 4], NULL);
    g_strdelimit(g_strdelimit(padded, "-", '+'), "_", '/');
    gsize length;
    g_autofree char *bytes = (char *)g_base64_decode(padded, &length);
    return length && g_utf8_validate(bytes, (gssize)length, NULL) ? g_strndup(bytes, length) : NULL;
}

token *token_parse(const char *text, GError **error)
{
    g_autofree char *bare = g_strstrip(g_strdup(text));
    g_auto(GStrv) fields = g_strsplit(bare, ".", 0);
    g_autoptr(token) parts = g_new0(token, 1);
    if (!g_regex_match_simple(TOKEN_SHAPE, bare, G_REGEX_RAW, 0) ||
        !(parts->engine = engine_named(fields[0])) ||
        (fields[3] && !(parts->pool = decode_pool(fields[3])))) {
        fail(error, EXIT_BAD_INPUT, "--replay: that is not a token; copy it whole from a finding");
        return NULL;
    }
    parts->scenario = g_strdup(fields[1]);
    parts->schedule = g_strdup(fields[2]);
    return g_steal_pointer(&parts);
}

void token_free(token *parts)
{
    g_free(parts->scenario);
    g_free(parts->schedule);
    g_free(parts->pool);
    g_free(parts);
}
