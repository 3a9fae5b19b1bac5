/* The records of protocol.h. */
#include "verify/protocol.h"

#include "verify/child/record.h"

static void start_about_run(record *line, const char *kind, const scenario *scene, unsigned waiver,
                            const char *schedule)
{
    record_start(line, kind);
    record_text(line, scene->name);
    record_text(line, scene->promise);
    record_number(line, waiver ? waiver : scene->waiver);
    record_text(line, schedule);
}

void protocol_running(const scenario *scene, const char *schedule)
{
    record line;
    start_about_run(&line, RECORD_RUNNING, scene, 0, schedule);
    record_send(&line);
}

void protocol_alive(void) { record_say(RECORD_ALIVE, "", NULL); }

void protocol_covered(const scenario *scene, uint64_t schedules, int bound)
{
    record line;
    record_start(&line, RECORD_COVERED);
    record_text(&line, scene->name);
    record_number(&line, schedules);
    record_number(&line, bound < 0 ? 0 : (uint64_t)bound + 1);
    record_send(&line);
}

void protocol_reached(uintptr_t address)
{
    record line;
    record_start(&line, RECORD_REACHED);
    record_number(&line, address);
    record_send(&line);
}

void protocol_finding(finding_kind kind, const scenario *scene, unsigned waiver,
                      const char *schedule, const char *message)
{
    record line;
    start_about_run(&line, RECORD_FINDING, scene, waiver, schedule);
    record_number(&line, kind);
    record_text(&line, message);
    record_send(&line);
}

static void send_located(const char *kind, const char *thread, const char *text,
                         const uintptr_t *frames, size_t count)
{
    record line;
    record_start(&line, kind);
    record_text(&line, thread);
    record_text(&line, text);
    record_numbers(&line, frames, count < PROTOCOL_MAX_FRAMES ? count : PROTOCOL_MAX_FRAMES);
    record_send(&line);
}

void protocol_thread(const char *thread, const char *state, const uintptr_t *frames, size_t count)
{
    send_located(RECORD_THREAD, thread, state, frames, count);
}

void protocol_step(const char *thread, const char *action, const uintptr_t *frames, size_t count)
{
    send_located(RECORD_STEP, thread, action, frames, count);
}

void protocol_remark(const char *text) { record_say(RECORD_REMARK, text, NULL); }

void protocol_unchecked(const char *cause)
{
    record_say(RECORD_UNCHECKED, cause, NULL);
    protocol_end();
}

void protocol_refuse(const char *cause)
{
    record_say(RECORD_REFUSED, cause, NULL);
    protocol_end();
}

void protocol_end(void)
{
    record_say(RECORD_END, "", NULL);
    record_exit();
}
