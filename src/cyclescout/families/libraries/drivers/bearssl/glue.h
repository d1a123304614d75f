/* What the drivers for BearSSL share. A program chooses among its implementations by name, so the header of settings
 * has a macro BR_TUNED_... for each name. */
#include <stdlib.h>
#include <string.h>

#include "bearssl.h"
#include "driver.h"

/* Its structures point to keys without `const`, and do not write to them. */
#define KEY_BYTES(operand) (unsigned char *)(operand)->bytes, (operand)->length
