#include "verify/child/record.h"

#include "support/child_protocol.h"
#include "verify/child/system.h"

#include <errno.h>

static int destination = CHILD_REPORT_FD;

void record_redirect(int fd) { destination = fd; }

static void flush(record *line)
{
    while (system_call(SYS_write, destination, line->text, line->length) < 0 && errno == EINTR) {
    }
    line->length = 0;
}

static void put(record *line, char letter)
{
    if (line->length == sizeof line->text)
        flush(line);
    line->text[line->length++] = letter;
}

static void put_text(record *line, const char *text)
{
    for (; *text; text++)
        put(line, (char)((unsigned char)*text < ' ' ? ' ' : *text));
}

static void put_number(record *line, uint64_t number)
{
    if (number >= 10)
        put_number(line, number / 10);
    put(line, (char)('0' + number % 10));
}

void record_start(record *line, const char *kind)
{
    line->length = 0;
    put_text(line, kind);
}

void record_text(record *line, const char *text)
{
    put(line, '\t');
    put_text(line, text);
}

void record_number(record *line, uint64_t number)
{
    put(line, '\t');
    put_number(line, number);
}

void record_numbers(record *line, const uintptr_t *numbers, size_t count)
{
    put(line, '\t');
    for (size_t i = 0; i < count; i++) {
        put_number(line, numbers[i]);
        put(line, ' ');
    }
}

void record_send(record *line)
{
    put(line, '\n');
    flush(line);
}

void record_say(const char *kind, const char *first, const char *second)
{
    record line;
    record_start(&line, kind);
    record_text(&line, first);
    if (second)
        record_text(&line, second);
    record_send(&line);
}

void record_exit(void)
{
    for (;;)
        system_call(SYS_exit_group, 0);
}
