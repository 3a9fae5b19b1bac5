/* Writes one record to the supervisor. Calls nothing of libc, so no engine's wrapper sees it. */
#ifndef HARNESS_VERIFY_CHILD_RECORD_H
#define HARNESS_VERIFY_CHILD_RECORD_H

#include "verify/records.h"

#include <stddef.h>
#include <stdint.h>

/* A record that fits is one write within PIPE_BUF, so those of different threads do not mix. */
typedef struct record {
    size_t length;
    char text[2048];
} record;

void record_start(record *line, const char *kind);
void record_text(record *line, const char *text);
void record_number(record *line, uint64_t number);
void record_numbers(record *line, const uintptr_t *numbers, size_t count);
void record_send(record *line);

/* A whole record of one or two texts; `second` may be NULL. */
void record_say(const char *kind, const char *first, const char *second);

void record_redirect(int fd);
_Noreturn void record_exit(void);

#endif
