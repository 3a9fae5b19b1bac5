/* Feeds any bytes to each of verify's parsers, and aborts if one breaks a rule that always holds.
 */
#ifndef HARNESS_TESTS_VERIFY_PARSERS_H
#define HARNESS_TESTS_VERIFY_PARSERS_H

#include "verify/mutation.h"
#include "verify/token.h"
#include "verify/transcript.h"
#include "verify/visibility.h"

static inline void feed_token(const char *text)
{
    g_autoptr(token) first = token_parse(text, NULL);
    if (!first)
        return;
    g_autofree char *written = token_format(first);
    g_autoptr(token) second = token_parse(written, NULL);
    g_assert_nonnull(second);
    g_assert_cmpstr(second->schedule, ==, first->schedule);
    g_assert_cmpstr(second->pool, ==, first->pool);
}

static inline unsigned lines_in(const char *text)
{
    unsigned count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static inline void feed_source(const char *text)
{
    g_autoptr(GPtrArray) changes = mutations_find(text);
    for (guint i = 0; i < changes->len; i++) {
        g_autofree char *changed = mutation_apply(changes->pdata[i], text);
        g_assert_cmpuint(lines_in(changed), ==, lines_in(text));
        g_assert_cmpstr(changed, !=, text);
    }
    g_free(find_unseen_instruction(text));
}

/* What a child wrote, and that it then exited with status 0. */
static inline check *read_child(const char *records, const char *errors)
{
    g_autoptr(GString) report = g_string_new(records), err = g_string_new(errors);
    child_result child = {CHILD_EXITED, .err = err, .report = report};
    g_autoptr(locator) places = locator_new(NULL, WORDS(NULL));
    g_autoptr(pool_facts) facts = pool_facts_new();
    check *done = check_new(&stress_engine, "");
    transcript_read(&child, places, done, facts, NULL);
    return done;
}

static inline void feed_transcript(const char *text)
{
    g_autoptr(check) done = read_child(text, text);
    g_assert_true(check_status(done) != EXIT_OK || strstr(text, "end"));
}

static inline void feed_parsers(const char *text)
{
    feed_token(text);
    feed_source(text);
    feed_transcript(text);
}

#endif
