#include "measure/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct journal {
    char *path;
    int fd;
    off_t length;
};

static gboolean fail_to_write(GError **error, const char *path, int cause)
{
    return fail(error, EXIT_UNCHECKED, "cannot write %s: %s", path, g_strerror(cause));
}

journal *journal_start(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, JOURNAL_FILE, NULL);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0) {
        fail_to_write(error, path, errno);
        return NULL;
    }
    journal *log = g_new(journal, 1);
    *log = (journal){g_steal_pointer(&path), fd, 0};
    return log;
}

void journal_close(journal *log)
{
    close(log->fd);
    g_free(log->path);
    g_free(log);
}

/* With no fsync: the kernel keeps what a killed process wrote, and the disk stays quiet for the
 * next sample. */
static gboolean append(journal *log, const json_t *entry, GError **error)
{
    g_autofree char *text = json_dumps(entry, JSON_COMPACT | JSON_DIGITS);
    g_autofree char *line = g_strconcat(text ? text : "", "\n", NULL);
    size_t length = strlen(line);
    for (size_t done = 0; done < length;) {
        ssize_t count = write(log->fd, line + done, length - done);
        if (count < 0) {
            int cause = errno;
            return fail_to_write(error, log->path, ftruncate(log->fd, log->length) ? errno : cause);
        }
        done += (size_t)count;
    }
    log->length += (off_t)length;
    return TRUE;
}

gboolean journal_add_sample(journal *log, const cell *target, const sample *taken, GError **error)
{
    g_autoptr(json_t) entry = json_pack("{si si so}", "cell", (int)target->index, "number",
                                        (int)target->samples->len, "sample", sample_to_json(taken));
    return append(log, entry, error);
}

gboolean journal_add_observation(journal *log, const cell *target, const sample *taken,
                                 GError **error)
{
    g_autoptr(json_t) entry =
        json_pack("{si so}", "cell", (int)target->index, "observation", sample_to_json(taken));
    return append(log, entry, error);
}

static bool replay_entry(results *run, json_t *entry)
{
    json_int_t index, number = 0;
    json_t *timed = NULL, *observation = NULL;
    if (json_unpack(entry, "{sI s?I s?o s?o}", "cell", &index, "number", &number, "sample", &timed,
                    "observation", &observation) != 0)
        return false;
    cell *target = results_find_cell(run, index);
    if (!target)
        return false;
    if (timed)
        return number < target->samples->len || cell_add_stored_sample(target, timed);
    sample *taken = sample_from_json(observation);
    if (taken)
        cell_add_observation(target, taken);
    return taken != NULL;
}

gboolean journal_replay(results *run, const char *text, size_t length, GError **error)
{
    const char *end = text + length, *line_end;
    for (unsigned line = 1; (line_end = memchr(text, '\n', (size_t)(end - text))); line++) {
        g_autoptr(json_t) entry = json_loadb(text, (size_t)(line_end - text), 0, NULL);
        if (!replay_entry(run, entry))
            return fail(error, EXIT_BAD_INPUT, "line %u is damaged", line);
        text = line_end + 1;
    }
    return TRUE;
}
