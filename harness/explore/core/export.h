/* How the runtime offers a function to the child program. All else in it is hidden. */
#ifndef HARNESS_EXPLORE_CORE_EXPORT_H
#define HARNESS_EXPLORE_CORE_EXPORT_H

#define EXPORT(type, name, ...)                                                                    \
    __attribute__((visibility("default"))) type name(__VA_ARGS__);                                 \
    type name(__VA_ARGS__)

/* The child is linked with --wrap=NAME, so its calls of NAME arrive here. The runtime is a shared
 * library and is not, so its own calls reach libc. */
#define WRAP(type, name, ...) EXPORT(type, __wrap_##name, __VA_ARGS__)

#define EXPORT_ALIAS(name, original)                                                               \
    __attribute__((visibility("default"), alias(#original))) __typeof__(original)(name)

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))

#endif
