/* custom.py puts semantics.h and every extension's header before this file, and lists their functions. */
uint64_t (*const executors[])(uint64_t *, unsigned) = {EXECUTORS};
