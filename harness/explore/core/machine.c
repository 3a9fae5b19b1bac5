#include "explore/core/machine.h"

#include <stdbool.h>
#include <string.h>
#include <ucontext.h>

#if defined(__x86_64__)

#include <asm/hwcap2.h>
#include <asm/prctl.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Six registers, the return address, and a null one above it that ends backtraces. */
enum { SAVED_WORDS = 8, ENTRY_WORD = 6 };

__asm__(".text\n"
        ".globl machine_switch\n"
        ".hidden machine_switch\n"
        ".type machine_switch, @function\n"
        "machine_switch:\n"
        "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "  mov %rsp, (%rdi)\n"
        "  mov %rsi, %rsp\n"
        "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "  ret\n"
        ".size machine_switch, . - machine_switch\n");

static bool can_write_fs; /* since Linux 5.9 */

void machine_inspect(void) { can_write_fs = getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE; }

char *machine_thread_pointer(void)
{
    char *pointer;
    __asm__ volatile("mov %%fs:0, %0" : "=r"(pointer));
    return pointer;
}

void machine_set_thread_pointer(char *pointer)
{
    if (can_write_fs)
        __asm__ volatile("wrfsbase %0" : : "r"(pointer) : "memory");
    else
        syscall(SYS_arch_prctl, ARCH_SET_FS, pointer);
}

uintptr_t machine_signal_address(const void *context)
{
    return (uintptr_t)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

void *machine_signal_frame(const void *context)
{
    return (void *)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RBP];
}

#elif defined(__aarch64__)

/* x19 to x30, d8 to d15, and the address to continue at, padded to 16 bytes. */
enum { SAVED_WORDS = 22, ENTRY_WORD = 20 };

__asm__(".text\n"
        ".globl machine_switch\n"
        ".hidden machine_switch\n"
        ".type machine_switch, %function\n"
        "machine_switch:\n"
        "  sub sp, sp, #176\n"
        "  stp x19, x20, [sp]; stp x21, x22, [sp, #16]; stp x23, x24, [sp, #32]\n"
        "  stp x25, x26, [sp, #48]; stp x27, x28, [sp, #64]; stp x29, x30, [sp, #80]\n"
        "  stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]\n"
        "  stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]\n"
        "  str x30, [sp, #160]\n"
        "  mov x2, sp; str x2, [x0]\n"
        "  mov sp, x1\n"
        "  ldp x19, x20, [sp]; ldp x21, x22, [sp, #16]; ldp x23, x24, [sp, #32]\n"
        "  ldp x25, x26, [sp, #48]; ldp x27, x28, [sp, #64]; ldp x29, x30, [sp, #80]\n"
        "  ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]\n"
        "  ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]\n"
        "  ldr x2, [sp, #160]\n"
        "  add sp, sp, #176\n"
        "  ret x2\n"
        ".size machine_switch, . - machine_switch\n");

void machine_inspect(void) {}

char *machine_thread_pointer(void)
{
    char *pointer;
    __asm__ volatile("mrs %0, tpidr_el0" : "=r"(pointer));
    return pointer;
}

void machine_set_thread_pointer(char *pointer)
{
    __asm__ volatile("msr tpidr_el0, %0" : : "r"(pointer) : "memory");
}

uintptr_t machine_signal_address(const void *context)
{
    return ((const ucontext_t *)context)->uc_mcontext.pc;
}

void *machine_signal_frame(const void *context)
{
    return (void *)((const ucontext_t *)context)->uc_mcontext.regs[29];
}

#else
#error "explore runs on x86-64 and AArch64"
#endif

void *machine_prepare(char *stack_top, void (*entry)(void))
{
    uintptr_t *saved = (uintptr_t *)(void *)stack_top - SAVED_WORDS;
    memset(saved, 0, SAVED_WORDS * sizeof *saved);
    saved[ENTRY_WORD] = (uintptr_t)entry;
    return saved;
}
