/* Takes the place of the child protocol, to run one case and print the result as plain lines.
 *
 *   explore-cases                      lists each case and what it must print
 *   explore-cases NAME SCHEDULES [ARGUMENT]
 *
 * REPLAY, SEED and SEQUENTIAL in the environment do what their names say. */
#include "cases/case.h"
#include "verify/protocol.h"

#include <stdio.h>
#include <string.h>

#define MAX_OUTCOMES 4096
#define OUTCOME_SIZE 32

/* The runtime takes the plain names for a pool's calls. */
void *__real_calloc(size_t count, size_t size);
_Noreturn void __real__exit(int status);

extern const test_case *const __start_cases[], *const __stop_cases[];

scenario_subject subject;
const char *case_argument;

/* On libc's heap, since statics start afresh in each schedule. */
static struct notes {
    bool has_finding;
    char outcomes[MAX_OUTCOMES][OUTCOME_SIZE];
} * notes;

_Noreturn static void leave(int status)
{
    fflush(stdout);
    __real__exit(status);
}

void case_outcome(const char *text)
{
    size_t i = 0;
    while (notes->outcomes[i][0] && strcmp(notes->outcomes[i], text) != 0)
        i++;
    if (!notes->outcomes[i][0] && i + 1 < MAX_OUTCOMES) {
        snprintf(notes->outcomes[i], OUTCOME_SIZE, "%s", text);
        printf("outcome: %s\n", text);
    }
}

const protocol_request *protocol_begin(int argc, char **argv, unsigned offers)
{
    static protocol_request request = {.scenario_count = 1, .parts = 1};
    for (const test_case *const *one = __start_cases; one < __stop_cases; one++) {
        if (argc < 3)
            printf("%s\t%s\n", (*one)->scene.name, (*one)->expected);
        else if (strcmp(argv[1], (*one)->scene.name) == 0)
            request.scenarios[0] = &(*one)->scene;
    }
    if (!request.scenarios[0])
        leave(argc < 3 ? 0 : 2);
    const char *seed = getenv("SEED");
    subject.offers = offers;
    notes = __real_calloc(1, sizeof *notes);
    case_argument = argv[3];
    request.schedules = strtoull(argv[2], NULL, 10);
    request.seed = seed ? strtoull(seed, NULL, 10) : 1;
    request.replay = getenv("REPLAY");
    request.weak_memory = !getenv("SEQUENTIAL");
    return &request;
}

void protocol_alive(void) {}
void protocol_reached(uintptr_t address) { (void)address; }

void protocol_covered(const scenario *scene, uint64_t schedules, int bound)
{
    (void)scene;
    printf("covered: %llu schedules, bound %d\n", (unsigned long long)schedules, bound);
}

void protocol_finding(finding_kind kind, const scenario *scene, unsigned waiver,
                      const char *schedule, const char *message)
{
#define KIND_NAME(constant, name) name,
    static const char *const kinds[] = {FINDING_KINDS(KIND_NAME)};
    (void)scene, (void)waiver;
    notes->has_finding = true;
    printf("%s: %s\nschedule: %s\n", kinds[kind], message, schedule);
}

void protocol_thread(const char *thread, const char *state, const uintptr_t *frames, size_t count)
{
    printf("thread: %s %s @%#lx\n", thread, state, count ? (unsigned long)frames[0] : 0);
}

void protocol_step(const char *thread, const char *action, const uintptr_t *frames, size_t count)
{
    printf("step: %s %s @%#lx\n", thread, action, count ? (unsigned long)frames[0] : 0);
}

void protocol_remark(const char *text) { printf("remark: %s\n", text); }

void protocol_unchecked(const char *cause)
{
    printf("unchecked: %s\n", cause);
    leave(0);
}

void protocol_refuse(const char *cause)
{
    printf("refused: %s\n", cause);
    leave(0);
}

void protocol_end(void)
{
    if (!notes->has_finding)
        puts("pass");
    leave(0);
}
