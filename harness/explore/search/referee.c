#include "explore/search/referee.h"

#include "explore/search/guard.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define CONFIRMED 42

typedef struct claim {
    run_settings settings;
    symptom wanted;
    script faulty;
} claim;

static claim *shared;
static pid_t referee;
static int go_ahead[2];

_Noreturn static void judge_when_asked(void)
{
    char word;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(go_ahead[1]);
    if (read(go_ahead[0], &word, 1) != 1)
        _exit(0);
    guard_start(true);
    _exit(reproduces(&shared->settings, follow(&shared->faulty), shared->wanted) ? CONFIRMED : 0);
}

void referee_start(void)
{
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED || pipe(go_ahead) != 0 || (referee = fork()) < 0)
        protocol_unchecked("explore cannot start a process (is the limit on processes low?)");
    if (referee == 0)
        judge_when_asked();
}

bool referee_confirms(const run_settings *settings, symptom wanted, const script *faulty)
{
    int status = 0;
    shared->settings = *settings;
    shared->wanted = wanted;
    script_copy(&shared->faulty, faulty);
    if (write(go_ahead[1], "?", 1) != 1)
        return false;
    while (waitpid(referee, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) && WEXITSTATUS(status) == CONFIRMED;
}
