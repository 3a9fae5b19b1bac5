#include "explore/core/fiber.h"

#include "explore/core/image.h"
#include "explore/core/machine.h"
#include "explore/core/region.h"
#include "verify/protocol.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define LENDER_STACK_SIZE ((size_t)256 << 10)

static sem_t lent;

static void *lend_thread_pointer(void *borrower)
{
    ((fiber *)borrower)->thread_pointer = machine_thread_pointer();
    sem_post(&lent);
    for (;;)
        pause();
    return NULL;
}

/* glibc puts thread-local storage at the top of a given stack, which fixes its address. */
static void borrow_thread_pointer(fiber *self, size_t lender_size)
{
    pthread_attr_t attributes;
    pthread_t lender;
    sigset_t all;
    sigfillset(&all);
    sem_init(&lent, 0, 0);
    pthread_attr_init(&attributes);
    if (pthread_attr_setstack(&attributes, self->stack_top, lender_size) != 0 ||
        pthread_attr_setsigmask_np(&attributes, &all) != 0 ||
        pthread_create(&lender, &attributes, lend_thread_pointer, self) != 0)
        protocol_unchecked("explore cannot start a thread (is the limit on threads low?)");
    pthread_attr_destroy(&attributes);
    while (sem_wait(&lent) != 0)
        continue;
}

/* From the bottom up, a slot is a guard, the fiber's stack and the lender's. */
static void build_slot(fiber *self, unsigned slot)
{
    size_t lender_size = round_up(LENDER_STACK_SIZE + image_locals(NULL).size, LARGEST_PAGE);
    if (lender_size > STACK_SLOT_SIZE / 2)
        protocol_unchecked("the pool has too much thread-local storage for explore");
    char *bottom = region_reserve(STACKS_BASE + slot * STACK_SLOT_SIZE, STACK_SLOT_SIZE);
    mprotect(bottom, LARGEST_PAGE, PROT_NONE);
    self->stack_top = bottom + STACK_SLOT_SIZE - lender_size;
    borrow_thread_pointer(self, lender_size);
}

void fiber_start(fiber *self, unsigned slot, void (*entry)(void))
{
    if (!self->stack_top)
        build_slot(self, slot);
    image_reset_locals(self->thread_pointer);
    self->stack_pointer = machine_prepare(self->stack_top, entry);
}

void fiber_switch(fiber *from, const fiber *to)
{
    machine_set_thread_pointer(to->thread_pointer);
    machine_switch(&from->stack_pointer, to->stack_pointer);
}
