/* Included before each file of the pool that `explore` compiles. It includes nothing, so the
 * pool's own feature macros still come first. */
#if !defined(HARNESS_EXPLORE_PRELUDE_H) && !defined(__ASSEMBLER__)
#define HARNESS_EXPLORE_PRELUDE_H
#pragma GCC system_header

/* Check the code that ships, and not what a pool does to please ThreadSanitizer. */
#undef __SANITIZE_THREAD__

/* The __sync builtins are full barriers, but reach the hooks as mere seq_cst operations. */
void __explore_full_barrier(void);
#define __explore_sync(operation) (__explore_full_barrier(), operation)
#define __sync_fetch_and_add(...) __explore_sync(__sync_fetch_and_add(__VA_ARGS__))
#define __sync_fetch_and_sub(...) __explore_sync(__sync_fetch_and_sub(__VA_ARGS__))
#define __sync_fetch_and_or(...) __explore_sync(__sync_fetch_and_or(__VA_ARGS__))
#define __sync_fetch_and_and(...) __explore_sync(__sync_fetch_and_and(__VA_ARGS__))
#define __sync_fetch_and_xor(...) __explore_sync(__sync_fetch_and_xor(__VA_ARGS__))
#define __sync_fetch_and_nand(...) __explore_sync(__sync_fetch_and_nand(__VA_ARGS__))
#define __sync_add_and_fetch(...) __explore_sync(__sync_add_and_fetch(__VA_ARGS__))
#define __sync_sub_and_fetch(...) __explore_sync(__sync_sub_and_fetch(__VA_ARGS__))
#define __sync_or_and_fetch(...) __explore_sync(__sync_or_and_fetch(__VA_ARGS__))
#define __sync_and_and_fetch(...) __explore_sync(__sync_and_and_fetch(__VA_ARGS__))
#define __sync_xor_and_fetch(...) __explore_sync(__sync_xor_and_fetch(__VA_ARGS__))
#define __sync_nand_and_fetch(...) __explore_sync(__sync_nand_and_fetch(__VA_ARGS__))
#define __sync_bool_compare_and_swap(...) __explore_sync(__sync_bool_compare_and_swap(__VA_ARGS__))
#define __sync_val_compare_and_swap(...) __explore_sync(__sync_val_compare_and_swap(__VA_ARGS__))

/* The cycle counter follows the virtual clock, and a pause takes no time. */
unsigned long long __explore_cycles(void);
#define __builtin_ia32_rdtsc() __explore_cycles()
#define __builtin_ia32_rdtscp(cpu) (*(cpu) = 0, __explore_cycles())
#define __builtin_ia32_pause() __extension__({ __asm__ __volatile__("" ::: "memory"); })
#ifdef __clang__
#define __rdtsc() __explore_cycles()
#define __builtin_readcyclecounter() __explore_cycles()
#endif

#endif
