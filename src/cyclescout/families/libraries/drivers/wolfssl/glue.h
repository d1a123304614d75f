/* What the drivers for wolfSSL share. */
#include <stdlib.h>

#include <wolfssl/wolfcrypt/settings.h>

#include <wolfssl/wolfcrypt/random.h>

#include "driver.h"

static inline WC_RNG *new_generator(void)
{
    WC_RNG *generator = calloc(1, sizeof *generator);
    wc_InitRng(generator);
    return generator;
}
