/* Runs the litmus test in the argument. '|' separates threads, and an operation is three letters:
 *   R, W, U or F   read, write, update (fetch and add 10), fence; M is membarrier
 *   x, y or z      the variable; any letter for a fence
 *   0 to 5         the memory_order
 * The nth write of the text stores n. The outcome is what each R and U read, in the text's order.
 */
#include "case.h"

#include <linux/membarrier.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAX_LENGTH 64
#define MAX_THREADS 6

static atomic_int variables[3];
static int operands[MAX_LENGTH]; /* by position in the text: what to write, or what was read */

static void *run_thread(void *text)
{
    for (const char *next = text; *next && *next != '|'; next += 3) {
        atomic_int *variable = &variables[(unsigned)(next[1] - 'x') % 3];
        memory_order order = (memory_order)(next[2] - '0');
        int *operand = &operands[next - case_argument];
        if (*next == 'R')
            *operand = atomic_load_explicit(variable, order);
        else if (*next == 'W')
            atomic_store_explicit(variable, *operand, order);
        else if (*next == 'U')
            *operand = atomic_fetch_add_explicit(variable, 10, order);
        else if (*next == 'M')
            syscall(SYS_membarrier, MEMBARRIER_CMD_GLOBAL, 0, 0);
        else
            atomic_thread_fence(order);
    }
    return NULL;
}

CASE(litmus, "")
{
    pthread_t threads[MAX_THREADS];
    size_t count = 0;
    int writes = 0;
    for (size_t i = 0; case_argument[i]; i++)
        if (case_argument[i] == 'W')
            operands[i] = ++writes;
    for (size_t i = 0; case_argument[i]; i++)
        if (i == 0 || case_argument[i - 1] == '|')
            pthread_create(&threads[count++], NULL, run_thread, (void *)&case_argument[i]);
    while (count > 0)
        pthread_join(threads[--count], NULL);

    char outcome[MAX_LENGTH] = "=";
    for (size_t i = 0, length = 1; case_argument[i]; i++)
        if (strchr("RU", case_argument[i]))
            length +=
                (size_t)snprintf(outcome + length, sizeof outcome - length, " %d", operands[i]);
    case_outcome(outcome);
}
