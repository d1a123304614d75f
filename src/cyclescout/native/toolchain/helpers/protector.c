/* What a stack protector needs. Firmware has its own, with a random guard; these only let the simulator run. */
#include "helper.h"

HELPER const uintptr_t __stack_chk_guard = 0x5ec7a900;

HELPER void __stack_chk_fail(void)
{
    __builtin_trap();
}
